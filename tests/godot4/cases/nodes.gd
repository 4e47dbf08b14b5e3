extends "case.gd"
## The nodes in a local room, against the project's physics engine.

var room := CamsyncRoom.new()
var camera := CamsyncCamera.new()


func run() -> void:
	room.walls = 1
	add_child(room)
	add_child(camera)
	add_child(box(Vector3(0, 0, 4.5), Vector3(20, 20, 1)))
	await frames(2)
	await get_tree().physics_frame
	print("physics ", room.get_world_3d().direct_space_state.get_class())
	casts()
	await skeleton()
	await avoiding()


func box(at: Vector3, size: Vector3) -> StaticBody3D:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	collider.shape.margin = 0.0  # by which Jolt rounds the edges
	body.add_child(collider)
	body.position = at
	return body


func casts() -> void:
	var cast := room.client.cast
	var touching := Vector3(0, 0, 3.7)
	near("ray", cast.call(Vector3.ZERO, Vector3(0, 0, 10), 0), 0.4)
	near("sphere", cast.call(Vector3.ZERO, Vector3(0, 0, 10), 0.5), 0.35, 2e-4)
	near("from afar", cast.call(Vector3(0, 0, -96), Vector3(0, 0, 104), 0.5), 99.5 / 200, 2e-5)
	near("past an edge", cast.call(Vector3(10.3, 0, 0), Vector3(10.3, 0, 10), 0.5), 0.36, 1e-3)
	near("clear", cast.call(Vector3.ZERO, Vector3(0, 0, 3), 0.5), 1.0)
	near("further in", cast.call(touching, Vector3(0, 0, 3.9), 0.5), 0.0)
	near("out again", cast.call(touching, Vector3.ZERO, 0.5), 1.0)
	near("along", cast.call(touching, touching + Vector3.RIGHT, 0.5), 1.0)


func skeleton() -> void:
	var rig := Skeleton3D.new()
	rig.set_bone_pose_position(rig.add_bone("mixamorig_LeftHand"), Vector3(-0.5, 1.25, 0))
	rig.set_bone_pose_position(rig.add_bone("Skull"), Vector3(0, 1.75, 0))
	rig.position = Vector3(5, 0, -8)
	rig.rotation_degrees.y = 90
	var player := CamsyncPlayer.new()
	player.id = 7
	player.bone_names = {"head": "Skull"}
	rig.add_child(player)
	add_child(rig)
	var heard := []
	room.taken.connect(func(taken: String) -> void: heard.append(taken))
	room.marked.connect(func(mark: String, id: int) -> void: heard.append([mark, id]))
	room.target_lost.connect(func(lost: String, id: int) -> void: heard.append([lost, id]))
	await frames(2)
	room.client.set_camera("hand", {"target": 7, "bone": "left_hand", "fov": 35, "distance": 2})
	room.client.take("hand")
	room.client.mark_players("goal", [7])
	await frames(3)
	var put := room.client.player_at(0)
	near("head", put.head, Vector3(5, 1.75, -8))
	near("facing", put.facing, 90.0)
	near("aim", -camera.global_basis.z, camera.position.direction_to(Vector3(5, 1.25, -7.5)))
	near("fov", camera.fov, 35.0)
	rig.free()
	await frames(3)
	same("signals", heard, ["hand", ["goal", 7], ["hand", 7]])


func avoiding() -> void:
	var body := box(Vector3.ZERO, Vector3.ONE)
	var player := CamsyncPlayer.new()
	player.bone_nodes = {"head": body}
	body.add_child(player)
	add_child(body)
	await frames(2)
	room.client.set_camera("far", {"target": 1, "mode": "world", "pitch": 0, "distance": 10, "avoid": 0.5})
	camera.camera_name = "far"
	await frames(3)
	near("stopped by the wall, not by the player's own body", camera.position.z, 3.5, 0.06)
	room.walls = 0
	await until("the camera to go back", func() -> bool: return camera.position.z > 9.9)
