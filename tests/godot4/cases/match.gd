extends "case.gd"
## The example's game three times in one process, each in its own world: a server and two clients.

const LinkedPeer := preload("linked_peer.gd")


func run() -> void:
	var server := start(1)
	server.serve("")
	var clients := [start(2), start(3)]
	var tags := []
	for client: Node in clients:
		client.room.marked.connect(func(mark: String, by: int) -> void: tags.append([mark, by]))
		client.multiplayer.multiplayer_peer.link(server.multiplayer.multiplayer_peer)
		server.multiplayer.multiplayer_peer.link(client.multiplayer.multiplayer_peer)
	var agree := func() -> bool: return clients.all(shows_the_same.bind(server))
	await until("the auto-director's shot on every screen", agree)
	for client: Node in clients:
		var status: Dictionary = client.room.client.get_status()
		same("a viewer", status.role, Camsync.ROLE_VIEWER)
		holds("on the game's clock", status.flags & Camsync.STATUS_GAME_CLOCK)
	Input.action_press("ui_right")
	Input.action_press("ui_down")
	await until("both to hear of a tag in the corner", func() -> bool: return tags.size() >= 2)
	same("tags", tags.slice(0, 2), [["tag", 2], ["tag", 2]])
	Input.action_release("ui_right")
	Input.action_release("ui_down")
	await until("the same shot after the run", agree)
	var desk := CamsyncRoom.new()
	desk.open_on_ready = false
	desk.carrier = server.room.carrier
	add_child(desk)
	desk.open({"name": "desk"})
	await desk.connected
	desk.client.set_camera("mine", {"target": 3, "fov": 33})
	desk.client.take("mine")
	await until("a take by hand", func() -> bool: return agree.call() and clients[0].camera.fov == 33)
	await until("the auto-director to yield", func() -> bool: return server.room.direct.yielding() > 0)


func start(id: int) -> Node:
	var world := SubViewport.new()
	world.own_world_3d = true
	add_child(world)
	var peer := LinkedPeer.new()
	peer.id = id
	var network := SceneMultiplayer.new()
	get_tree().set_multiplayer(network, world.get_path())
	network.multiplayer_peer = peer
	world.add_child(load("res://game.tscn").instantiate())
	return world.get_child(0)


func shows_the_same(client: Node, server: Node) -> bool:
	var a: CamsyncCamera = client.camera
	var b: CamsyncCamera = server.camera
	var placed := a.position.distance_to(b.position) < 0.02
	var showing: int = a.pose.get("flags", 0) & b.pose.get("flags", 0) & Camsync.POSE_READY
	return showing and placed and a.quaternion.angle_to(b.quaternion) < 0.01
