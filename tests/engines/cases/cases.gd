# The Godot side of test_bindings.py: CASE and ARGUMENT come from the environment, and it prints
# lines of tab-separated fields.
extends SceneTree

const Camsync = preload("res://addons/camsync/constants.gd")
const Client = preload("res://addons/camsync/client.gd")
const Declared = preload("res://addons/camsync/declared.gd")
const SyncedCamera = preload("res://addons/camsync/camera.gd")
const BIG: int = -59
const CAMERA: String = "カメラ 🎥"


func _initialize() -> void:
	var running = call(OS.get_environment("CASE"), OS.get_environment("ARGUMENT"))
	if running is GDScriptFunctionState:
		yield(running, "completed")
	quit()


func say(fields: Array) -> void:
	print(PoolStringArray(fields).join("\t"))


func say_pose(time: float, where: Transform, fov: float) -> void:
	var p: Vector3 = where.origin
	var q: Quat = where.basis.get_rotation_quat()
	say(["pose", time, p.x, p.y, p.z, q.x, q.y, q.z, q.w, fov])


func say_solved(client: Client) -> void:
	var pose: Dictionary = client.solve(16 / 9.0)
	say_pose(pose.time, pose.transform, pose.fov)


func digits(id: int) -> String:
	return "18446744073709551557" if id == BIG else str(id)


func must(result: int) -> void:
	if result < 0:
		say(["failed", result])


func opened(options: Dictionary) -> Client:
	var client: Client = Client.new()
	must(client.open(options))
	return client


func frame(client: Client) -> void:
	var bones: Dictionary = {"left_hand": Vector3(1, 1, 2.5), "head": Vector3(1, 1.75, 2)}
	must(client.put_player(BIG, bones, 30 - 180))
	must(client.update(1 / 60.0))


func await_event(client: Client, type: int) -> Dictionary:
	var event: Dictionary = {}
	while event.get("type") != type:
		if not event:
			frame(client)
			OS.delay_msec(16)
		event = client.poll()
	return event


func live(server: String) -> void:
	var client: Client = opened({"server": server, "room": "salle é", "name": "Zoë"})
	say(["ready", int(client.solve(1).ready)])
	must(client.set_rail("voie", PoolVector3Array([Vector3(0, 1, 0), Vector3(4, 1, 2)])))
	must(client.set_camera("wide", {"group": [BIG, 0], "anchor": Vector3(1, 2, 3), "rail_follow": true}))
	must(client.set_camera(CAMERA, {"target": BIG, "bone": "left_hand"}))
	must(client.name_player(BIG, "Åsa"))
	# A take from before the client's first live frame would give no event.
	var _connected: Dictionary = await_event(client, Camsync.EVENT_CONNECTED)
	must(client.take(CAMERA))
	say(["take", await_event(client, Camsync.EVENT_TAKE).name])
	var blend: Dictionary = {"seconds": 30, "ease": Camsync.EASE_LINEAR, "after": 0.01, "turns": 1}
	var ticket: int = client.set_camera(CAMERA, {"yaw": 90}, blend)
	var stored: Dictionary = {}
	while stored.get("ticket") != ticket:
		stored = await_event(client, Camsync.EVENT_STORED)
	say(["stored", stored.rev])
	for _i in 5:
		must(client.mark("début"))
		say(["mark", await_event(client, Camsync.EVENT_MARK).name])
		say_solved(client)
	assert(client.get_value("", "target") == BIG and client.get_value("wide", "target") == "none")
	assert(client.get_value("wide", "rail_follow") and not client.get_value("", "rail_follow"))
	assert(client.get_status().state == Camsync.STATE_LIVE)
	say(["got", digits(client.get_value("wide", "group")[0]), client.get_value("", "bone"),
		client.get_value("", "yaw"), client.get_value("wide", "anchor").z])
	say(["cameras", client.get_cameras()[0].name, client.get_cameras()[1].name])
	must(client.remove_player(BIG))
	must(client.update(0.01))
	say(["lost", digits(await_event(client, Camsync.EVENT_LOST).player)])


func replay(path: String) -> void:
	var client: Client = opened({"log": path})
	for t in [0, 2]:
		var more: Dictionary = {"time": t, "aim_pitch": 10 * t, "aim_roll": 5}
		var x: float = 1 + 2 * t
		var bones: Dictionary = {"head": Vector3(x, 1.75, 2), "left_hand": Vector3(x, 1, 2.5)}
		must(client.put_player(BIG, bones, 30 - 180, 0, false, more))
	for k in 121:
		must(client.update(1 / 60.0 if k else 0.0, -1, k / 60.0))
		say_solved(client)


func carry(host: int, server: Client, viewer: Client) -> void:
	var datagram: Array = range(Camsync.DATAGRAM_SIZE)
	must(server.tie_clock(50, 0))
	frame(server)
	must(viewer.update(1 / 60.0))
	var size: int = viewer.invoke("next_datagram", [datagram])
	while size > 0:
		must(server.api.invoke("host_receive", [host, 1, datagram, size]))
		size = viewer.invoke("next_datagram", [datagram])
	must(server.api.invoke("host_update", [host]))
	size = server.api.invoke("host_next_datagram", [host, [0], datagram])
	while size > 0:
		must(viewer.invoke("receive", [datagram, size]))
		size = server.api.invoke("host_next_datagram", [host, [0], datagram])
	OS.delay_msec(16)


func hosted(_unused: String) -> void:
	var server: Client = Client.new()
	var host: Array = [0]
	assert(server.load_library())
	must(server.api.invoke("host_open", [{}, host]))
	must(server.open({"host": host[0], "flags": Camsync.OPEN_PUBLISH}))
	var viewer: Client = opened({"carried": 0, "flags": Camsync.OPEN_FEED})
	must(server.set_camera("main", {"group": [BIG, 2], "weights": [2, 0.5]}))
	must(server.set_roster({BIG: "Åsa"}))
	must(server.invoke("set_rail_keys", ["move", [
		{"position": Vector3(0, 1, 0), "flags": Camsync.KEY_TIME | Camsync.KEY_FOV, "fov": 30},
		{"position": Vector3(4, 1, 0), "flags": Camsync.KEY_TIME, "time": 3}], 2, 0]))
	while not (viewer.get_all("player_at") and viewer.get_all("rail_at")):
		carry(host[0], server, viewer)
	must(server.mark("frag", [BIG, 2]))
	while not viewer.get_all("mark_at"):
		carry(host[0], server, viewer)
	var player: Dictionary = viewer.get_all("player_at")[0].player
	var mark: Dictionary = viewer.get_all("mark_at")[0]
	say(["player", digits(player.id), player.bones[1]])
	say(["mark", mark.name, digits(mark.players[0]), mark.player_count])
	say(["room", viewer.get_all("rail_at")[0].end, viewer.get_value("main", "weights")[1],
		server.invoke("needed_players", [null, 0])])
	must(server.rewind(42, 0, 0))
	while viewer.shown_time(50) == 50:
		carry(host[0], server, viewer)
	say(["shown", viewer.shown_time(50)])
	server.close()
	must(server.api.invoke("host_close", [host[0]]))


func layout(names: String) -> void:
	for name in names.replace("camsync_", "").split(" "):
		var struct: Dictionary = Declared.STRUCTS[name.get_basename()]
		say(["layout", struct["size"], struct.fields[name.get_extension()][0]])


func errors(server: String) -> void:
	var client: Client = Client.new()
	say(["error", client.open({"log": "absent-é.camlog"}), client.last_error])
	assert(client.open({"sever": server}) < 0 and "sever" in client.last_error)
	must(client.open({"server": server}))
	say(["error", client.set_camera("main", {"fov": 500}), client.last_error])
	say(["error", client.set_camera("main", {"bone": "elbow"}), client.last_error])
	say(["error", client.set_camera("é".repeat(500), {"fov": 50}), client.last_error])
	var refused: Dictionary = await_event(client, Camsync.EVENT_DISCONNECTED)
	say(["error", refused.code, refused.text])
	assert(client.set_camera("main", {"yaww": 1}) < 0 and "yaww" in client.last_error)
	assert(client.put_player(1, {"elbow": Vector3()}) < 0 and "left_hand" in client.last_error)
	client.close()
	client.close()
	if client.update(0) < 0 and "not open" in client.last_error:
		say(["closed"])


func hold(holder: Client, rival: Client) -> void:
	frame(holder)
	must(holder.grab("main", Transform(Basis(), Vector3(3, 0, 4)).looking_at(Vector3(), Vector3.UP)))
	must(rival.update(0.01))
	OS.delay_msec(10)


func grab(server: String) -> void:
	var holder: Client = opened({"server": server, "name": "Zoë"})
	var rival: Client = opened({"server": server})
	must(holder.mark("joined"))
	var _joined: Dictionary = await_event(holder, Camsync.EVENT_MARK)
	while not (rival.get_cameras() and rival.get_cameras()[0].holder):
		hold(holder, rival)
	say(["holder", rival.get_cameras()[0].holder])
	while rival.drag("main", {"fov": 20}) != Camsync.E_HELD:
		hold(holder, rival)
	say(["denied"])
	rival = null  # The shim must stay loaded for the other client.
	must(holder.release("main"))
	must(holder.mark("done"))
	var _marked: Dictionary = await_event(holder, Camsync.EVENT_MARK)


func add_camera(server: String) -> SyncedCamera:
	var camera: SyncedCamera = SyncedCamera.new()
	camera.server = server
	root.add_child(camera)
	return camera


func say_node(camera: SyncedCamera):
	for _i in 4:
		yield(self, "idle_frame")
	say_pose(camera.pose.time, camera.global_transform, camera.fov)


# The wall is a body in Godot's physics.
func walls(_unused: String):
	yield(self, "idle_frame")
	var wall: StaticBody = StaticBody.new()
	var box: BoxShape = BoxShape.new()
	box.extents = Vector3(9, 9, 1)
	wall.shape_owner_add_shape(wall.create_shape_owner(wall), box)
	wall.translation.z = 5
	root.add_child(wall)
	for layers in [1, 2]:
		var camera: SyncedCamera = add_camera("")
		camera.walls = layers
		must(camera.client.set_camera("main", {"pitch": 0, "distance": 10, "avoid": 0.5}))
		for _i in 2:
			yield(self, "physics_frame")
		yield(say_node(camera), "completed")


# The rig stands at (5, 0, 1), turned 90 degrees, and its hand is posed 0.25 m above its rest.
func node(server: String):
	yield(self, "idle_frame")
	var rig: Skeleton = Skeleton.new()
	rig.add_bone("mixamorig_Hips")
	rig.add_bone("hand.L")
	rig.set_bone_parent(1, 0)
	rig.set_bone_rest(0, Transform(Basis(), Vector3(0, 1, 0)))
	rig.set_bone_rest(1, Transform(Basis(), Vector3(-0.5, 0, 0)))
	rig.transform = Transform(Basis(Vector3.UP, PI / 2), Vector3(5, 0, 1))
	root.add_child(rig)
	rig.set_bone_pose(1, Transform(Basis(), Vector3(0, 0.25, 0)))
	var camera: SyncedCamera = add_camera(server)
	camera.follow(BIG, rig)
	while not camera.pose.get("ready"):
		yield(self, "idle_frame")
	yield(say_node(camera), "completed")
	rig.free()
	var event: Dictionary = {}
	while event.get("type") != Camsync.EVENT_LOST:
		event = yield(camera, "received")
	say(["lost", digits(event.player)])


func leak(_unused: String) -> void:
	var client: Client = opened({})
	must(client.set_camera(CAMERA, {"target": BIG}))
	var before: int = 0
	for i in 2000:
		before = OS.get_static_memory_usage() if i == 1000 else before
		frame(client)
		var _pose: Dictionary = client.solve(1, CAMERA)
	say(["bytes", OS.get_static_memory_usage() - before, before])
