# Run it as often as you like: every window shows the same shot, and Space swings it round.
# The dancer moves by the room's clock, so the windows need no netcode of their own.
extends Spatial

const Camsync = preload("res://addons/camsync/constants.gd")
const SyncedCamera = preload("res://addons/camsync/camera.gd")

onready var _camera: SyncedCamera = $Camera
onready var _dancer: Skeleton = $Dancer


func _enter_tree() -> void:
	if OS.has_environment("CAMSYNC_SERVER"):
		$Camera.server = OS.get_environment("CAMSYNC_SERVER")


func _process(delta: float) -> void:
	var time: float = _camera.pose.get("time", 0.0) + delta
	_dancer.transform = Transform(Basis(), Vector3(3, 0, 0)).rotated(Vector3.UP, 0.4 * time)
	_dancer.set_bone_pose(0, Transform(Basis(), Vector3(0, 0.05 * sin(6 * time), 0)))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept") and _camera.pose.get("ready"):
		_direct({"yaw": _camera.client.get_value("main", "yaw") + 90}, 1.0)


func _on_received(event: Dictionary) -> void:
	if event.type == Camsync.EVENT_SNAPSHOT and _camera.client.get_cameras().empty():
		_direct({"target": _camera.player_id, "yaw": -60, "distance": 4, "height": -0.5}, 0.0)
	elif event.code < 0:
		printerr(event.text)


func _direct(values: Dictionary, seconds: float) -> void:
	if _camera.client.set_camera("main", values, {"seconds": seconds}) < 0:
		printerr(_camera.client.last_error)
