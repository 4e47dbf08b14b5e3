class_name CamsyncCamera
extends Camera3D
## Shows the program of a [CamsyncRoom], or one of its cameras.

## Empty for the first room in the tree. Set it before the node enters the tree.
@export var room: CamsyncRoom
## Empty for the program.
@export var camera_name := ""

## The fields of camsync_pose_ex. Until its flags have POSE_READY, the node stays where it is.
var pose := {}


func _enter_tree() -> void:
	keep_aspect = KEEP_HEIGHT
	request_ready()


func _ready() -> void:
	if not is_instance_valid(room):
		room = CamsyncRoom.first(self)
	if not room:
		push_error("camsync: %s needs a CamsyncRoom in the scene" % name)
		return
	room.add_camera(self)
	if not room.steps_with_physics():
		physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


func _exit_tree() -> void:
	if is_instance_valid(room):
		room.remove_camera(self)


## The room calls this after each update.
func show_pose(client: CamsyncClient) -> void:
	var size := get_viewport().get_visible_rect().size
	pose = client.solve(camera_name, size.aspect() if size.x * size.y > 0.0 else 1.0)
	if pose.get("flags", 0) & Camsync.POSE_READY:
		var turned: Quaternion = pose.rotation
		var placed: Vector3 = pose.position
		global_transform = Transform3D(Basis(turned), placed)
		fov = pose.fov
