# A camsync_client, in Godot's axes. The camera "" is the program. A method that returns int gives a
# negative Camsync.E_ code on failure, and last_error has the cause. An id above 2^63 - 1 is the
# negative int that has its bits.
extends Reference

const Camsync = preload("constants.gd")

var last_error: String = ""

var _native: GDNative = GDNative.new()
var _handle: int = 0
# The last call's outputs: a key, a value, a key...
var _outputs: Array = []


func _notification(what: int) -> void:
	# By now a Reference can no longer call its own methods.
	if what == NOTIFICATION_PREDELETE and _native.library:
		_native.call_native("standard_varcall", "camsync_godot_close", [_handle])
		var _unloaded: bool = _native.terminate()


# Live with "server", a replay with "log", and a local room with neither. The other options are
# "room", "token", "name" and "delay".
func open(options: Dictionary = {}) -> int:
	close()
	if not _native.library and not _load_shim():
		return _fail("cannot load libcamsync_godot.so, which belongs beside client.gd")
	var rest: Dictionary = options.duplicate()
	var arguments: Array = []
	for key in ["server", "room", "token", "name", "log"]:
		var text: String = options.get(key, "")
		arguments.append(ProjectSettings.globalize_path(text) if key == "log" else text)
		var _given: bool = rest.erase(key)
	var flags: int = Camsync.OPEN_NO_DELAY if rest.erase("delay") else 0
	if not rest.empty():
		return _fail("there is no option \"%s\"" % rest.keys()[0])
	var result: int = _run("open", arguments + [options.get("delay", 0.0), flags])
	_handle = result if result > 0 else 0
	return OK if result > 0 else result


func close() -> void:
	if _handle:
		var _result: int = _run("close")
		_handle = 0


func set_token(token: String) -> int:
	return _run("set_token", [token])


# `bones` has world positions by name: {"head": Vector3(...)}. `facing` is rotation_degrees.y.
func put_player(
	id: int, bones: Dictionary, facing: float = 0.0, height: float = 0.0, warp: bool = false
) -> int:
	var mask: int = 0
	var positions: Array = []
	for bone in Camsync.BONES:
		if bones.get(bone) is Vector3:
			mask |= 1 << Camsync.BONES[bone]
			positions.append(bones[bone])
	if positions.size() != bones.size():
		return _fail("bones are Vector3s with names from %s" % [Camsync.BONES.keys()])
	var flags: int = Camsync.PLAYER_WARP if warp else 0
	return _run("put_player", [id, flags, facing, height, mask] + positions)


func remove_player(id: int) -> int:
	return _run("remove_player", [id])


# `dt` is in real seconds, and `game_dt` in the game's, if it slows or pauses its time.
func update(dt: float, game_dt: float = -1.0) -> int:
	return _run("update", [dt, dt if game_dt < 0 else game_dt])


# Gives "transform", "fov", "ready", "position", "rotation", "forward", "pivot", "time" and
# "flags"; or nothing on failure. While there is no camera, it is a default pose and not ready.
func solve(aspect: float, camera: String = "") -> Dictionary:
	if _run("solve", [camera, aspect]) < 0:
		return {}
	var pose: Dictionary = _given()
	pose["transform"] = Transform(Basis(pose.rotation), pose.position)
	pose["ready"] = pose.flags & Camsync.POSE_READY != 0
	return pose


# `cast` is (from: Vector3, to: Vector3, radius: float) -> float: the share of the way at which the
# sphere first touches a wall, or 1. It must not call this client.
func set_walls(cast: FuncRef) -> int:
	return _run("set_walls", [cast, int(cast != null)])


# Changes or makes a camera: all of `values`, or none. Returns the ticket that its event will have.
# `blend` may have "seconds", "ease", "after" and "turns".
func set_camera(camera: String, values: Dictionary, blend: Dictionary = {}) -> int:
	var result: int = _stage(camera, values)
	if result >= 0:
		result = _run("commit", _blend(blend))
	return result if result < 0 else _run("last_ticket")


func take(camera: String, blend: Dictionary = {}) -> int:
	return _run("take", [camera] + _blend(blend))


func remove(camera: String) -> int:
	return _run("remove", [camera])


func mark(name: String) -> int:
	return _run("mark", [name])


func set_rail(rail: String, points: PoolVector3Array, loop: bool = false) -> int:
	return _run("set_rail", [rail, int(loop), points.size()] + Array(points))


func name_player(id: int, name: String) -> int:
	return _run("name_player", [id, name])


# Call it each frame while the camera is held. `hand` looks along its -Z, as a Camera does.
func grab(camera: String, hand: Transform, aspect: float = 0.0) -> int:
	return _run("grab", [camera, aspect, hand.origin, -hand.basis.z])


# set_camera for a slider or a mouse. Call it each frame while the camera is held.
func drag(camera: String, values: Dictionary) -> int:
	var result: int = _stage(camera, values)
	return result if result < 0 else _run("drag", [camera])


func release(camera: String) -> int:
	return _run("release", [camera])


# A parameter's value, as set_camera takes it, or null on failure.
func get_value(camera: String, name: String):
	var param: int = _param(name)
	if param < 0:
		return null
	var kind: String = Camsync.KINDS[param]
	var getter: String = {"player": "players", "group": "players", "text": "text"}.get(kind, "numbers")
	if _run("get_" + getter, [camera, param]) < 0:
		return null
	if getter != "players":
		return _given().number != 0 if kind == "flag" else _given()[kind]
	var ids: Array = []
	for i in range(1, _outputs.size(), 2):
		ids.append(_outputs[i])
	return ids if kind == "group" else (ids + ["none"])[0]


# Each has "name", "holder", "flags" and "share".
func get_cameras() -> Array:
	var cameras: Array = []
	while _run("camera_at", [cameras.size()]) > 0:
		cameras.append(_given())
	return cameras


# "state", "role", "rev", "unsent", "room_time", "play_time", "end_time", "round_trip" and "reason".
func get_status() -> Dictionary:
	return _given() if _run("get_status") >= 0 else {}


# The oldest event, with the fields of camsync_event, or nothing.
func poll() -> Dictionary:
	return _given() if _run("poll") > 0 else {}


func seek(time: float) -> int:
	return _run("seek", [time])


func set_speed(speed: float) -> int:
	return _run("set_speed", [speed])


func _load_shim() -> bool:
	var config: ConfigFile = ConfigFile.new()
	var folder: String = get_script().resource_path.get_base_dir()
	for platform in ["X11.64", "Server.64"]:
		config.set_value("entry", platform, folder.plus_file("libcamsync_godot.so"))
		config.set_value("dependencies", platform, [])
	# Sharing one load between clients would let the first to close unload it for all.
	config.set_value("general", "load_once", false)
	var library: GDNativeLibrary = GDNativeLibrary.new()
	library.config_file = config
	_native.library = library
	if not _native.initialize():
		_native = GDNative.new()
	return _native.library != null


func _fail(cause: String) -> int:
	last_error = cause
	return Camsync.E_INVALID


func _run(function: String, arguments: Array = []) -> int:
	if not _handle and function != "open":
		return _fail("the client is not open")
	return _run_on(_handle, function, arguments)


func _run_on(handle: int, function: String, arguments: Array) -> int:
	var all: Array = [handle] + arguments
	var result: int = _native.call_native("standard_varcall", "camsync_godot_" + function, all)
	var first: int = arguments.size() + 1
	_outputs = all.slice(first, all.size() - 1) if all.size() > first else []
	if result < 0 and _run_on(handle, "last_error", []) == OK:
		last_error = _given().text
	return result


func _given() -> Dictionary:
	var given: Dictionary = {}
	for i in range(0, _outputs.size(), 2):
		given[_outputs[i]] = _outputs[i + 1]
	return given


func _param(name: String) -> int:
	return _run_on(0, "param_id", [name]) if _handle else _fail("the client is not open")


func _blend(blend: Dictionary) -> Array:
	return [
		blend.get("seconds", 0.0), blend.get("ease", 0), blend.get("after", 0.0), blend.get("turns", 0)
	]


# Discarding first drops whatever a call that failed half way had staged.
func _stage(camera: String, values: Dictionary) -> int:
	var result: int = _run("discard")
	for name in values:
		if result >= 0:
			result = _param(name)
		if result >= 0:
			result = _stage_one(camera, result, values[name])
	return result


func _stage_one(camera: String, param: int, value) -> int:
	if value is int and Camsync.KINDS[param] == "player":
		return _run("set_players", [camera, param, 1, value])
	if value is int or value is float:
		return _run("set_number", [camera, param, value])
	if value is Vector3:
		return _run("set_vector", [camera, param, value])
	if not value is Array:
		return _run("set_text", [camera, param, str(value)])
	for id in value:
		if not id is int:
			return _fail("%s is not a player id" % [id])
	return _run("set_players", [camera, param, value.size()] + value)
