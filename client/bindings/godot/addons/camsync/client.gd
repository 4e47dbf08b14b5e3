# A camsync_client, in Godot's axes. The camera "" is the program. A method that returns int gives a
# negative Camsync.E_ code on failure, and last_error has the cause. An id above 2^63 - 1 is the
# negative int that has its bits.
extends Reference

const Api = preload("api.gd")
const Camsync = preload("constants.gd")
const OPTIONS: Array = [
	"server", "room", "token", "name", "log", "delay", "flags", "look_ahead", "history"
]

var last_error: String = ""
# Every function of the headers, once `open` or `load_library` has been called.
var api: Api

var _native: GDNative = GDNative.new()
var _handle: int = 0
var _client: int = 0
# The last call's outputs: a key, a value, a key...
var _outputs: Array = []


func _notification(what: int) -> void:
	# By now a Reference can no longer call its own methods.
	if what == NOTIFICATION_PREDELETE and _native.library:
		_native.call_native("standard_varcall", "camsync_godot_close", [_handle])
		var _unloaded: bool = _native.terminate()


# Live with "server", a replay with "log", and a local room with neither. The other options are
# "room", "token", "name", "delay", "flags", "look_ahead" and "history". With "host", a handle, it
# joins that host; with "carried", an MTU or 0, the game carries its datagrams.
func open(options: Dictionary = {}) -> int:
	close()
	if not load_library():
		return _fail("cannot load libcamsync_godot.so, which belongs beside client.gd")
	var config: Dictionary = {"axes": Camsync.AXES_GODOT, "flags": 0}
	for key in options:
		if not key in OPTIONS + ["host", "carried"]:
			return _fail("there is no option \"%s\"" % key)
		if key in OPTIONS and str(options[key]):
			config[key] = ProjectSettings.globalize_path(options[key]) if key == "log" else options[key]
	config.flags |= Camsync.OPEN_NO_DELAY if "delay" in options else 0
	var opened: Array = [0]
	var result = (
		api.invoke("host_join", [options.host, config, opened]) if "host" in options
		else api.invoke("open_carried", [config, options.carried, opened]) if "carried" in options
		else api.invoke("open", [config, opened])
	)
	if _checked(result) >= 0:
		result = _run_on(0, "adopt", opened)
		_handle = result if result > 0 else 0
		_client = opened[0] if result > 0 else 0
	return OK if _handle else _checked(result)


func close() -> void:
	if _handle:
		var _result: int = _run("close")
		_handle = 0
		_client = 0


func get_handle() -> int:
	return _client


# Calls any function whose first argument is the client and whose result is a code; see api.gd.
func invoke(function: String, arguments: Array = []) -> int:
	if not _handle:
		return _fail("the client is not open")
	return _checked(api.invoke(function, [_client] + arguments))


func set_token(token: String) -> int:
	return _run("set_token", [token])


# `bones` has world positions by name: {"head": Vector3(...)}. `facing` is rotation_degrees.y.
# `more` may have "time", "aim_pitch", "aim_roll" and "orientation", a Quat.
func put_player(
	id: int, bones: Dictionary, facing: float = 0.0, height: float = 0.0, warp: bool = false,
	more: Dictionary = {}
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
	flags |= Camsync.PLAYER_TIMED if "time" in more else 0
	flags |= Camsync.PLAYER_ORIENTED if "orientation" in more else 0
	var aim: Array = [more.get("time", 0.0), more.get("aim_pitch", 0.0), more.get("aim_roll", 0.0)]
	var q: Quat = more.get("orientation", Quat())
	return _run("put_player", [id, flags, facing, height] + aim + [q.x, q.y, q.z, q.w, mask] + positions)


func remove_player(id: int) -> int:
	return _run("remove_player", [id])


# `dt` is in real seconds, and `game_dt` in the game's, if it slows or pauses its time.
# `game_time` is the instant that the frame draws, on the clock of timed samples.
func update(dt: float, game_dt: float = -1.0, game_time: float = NAN) -> int:
	var flags: int = 0 if game_dt < 0 else Camsync.STEP_FOLLOW_DT
	flags |= 0 if is_nan(game_time) else Camsync.STEP_GAME_TIME
	return _run("update", [flags, dt, game_dt, game_time])


# Gives "transform", "fov", "ready", "position", "rotation", "forward", "pivot", "time", "flags" and
# the fields of camsync_pose_ex; or nothing on failure. While there is no camera, it is a default
# pose and not ready.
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
# `blend` may have "seconds", "ease", "after", "turns" and "deadline".
func set_camera(camera: String, values: Dictionary, blend: Dictionary = {}) -> int:
	var result: int = _stage(camera, values)
	if result >= 0:
		result = _run("commit", _blend(blend))
	return result if result < 0 else _run("last_ticket")


func take(camera: String, blend: Dictionary = {}) -> int:
	return _run("take", [camera] + _blend(blend))


func remove(camera: String) -> int:
	return _run("remove", [camera])


func mark(name: String, players: Array = []) -> int:
	return invoke("mark_players", [name, players, players.size()])


# For the game server, on every tick. A `rate` of 0 is a pause.
func tie_clock(game_time: float, rate: float = 1.0) -> int:
	return invoke("tie_clock", [game_time, rate])


func rewind(from: float, seconds: float = 0.0, speed: float = 1.0) -> int:
	return invoke("rewind", [from, seconds, speed])


func go_live() -> int:
	return invoke("go_live")


# The game time to draw, which differs during an instant replay.
func shown_time(game_time: float) -> float:
	var shown: Array = [game_time]
	var _rewinding: int = invoke("shown_time", [game_time, shown])
	return shown[0]


# The whole roster, as {id: name}. Only differences are sent.
func set_roster(names: Dictionary) -> int:
	return invoke("set_roster", [names.keys(), names.values(), names.size()])


# Each entry of a function such as "mark_at", "player_at" or "scheduled_at".
func get_all(function: String) -> Array:
	var all: Array = [{}]
	while invoke(function, [all.size() - 1, all.back()]) >= 0:
		all.append({})
	all.pop_back()
	return all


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
	if kind == "list":
		var numbers: Array = range(Camsync.GROUP_SIZE)
		var count: int = invoke("get_numbers", [camera, param, numbers, numbers.size()])
		if count < 0:
			return null
		numbers.resize(count)
		return numbers
	var getter: String = {"player": "players", "group": "players", "text": "text"}.get(kind, "numbers")
	if _run("get_" + getter, [camera, param]) < 0:
		return null
	if getter != "players":
		return _given().number != 0 if kind == "flag" else _given()[kind]
	var ids: Array = []
	for i in range(1, _outputs.size(), 2):
		ids.append(_outputs[i])
	return ids if kind == "group" else (ids + ["none"])[0]


# Each has the fields of camsync_camera_info.
func get_cameras() -> Array:
	return get_all("camera_at")


# The fields of camsync_status.
func get_status() -> Dictionary:
	var status: Dictionary = {}
	return status if invoke("get_status", [status]) >= 0 else {}


# The oldest event, with the fields of camsync_event, or nothing.
func poll() -> Dictionary:
	return _given() if _run("poll") > 0 else {}


func seek(time: float) -> int:
	return _run("seek", [time])


func set_speed(speed: float) -> int:
	return _run("set_speed", [speed])


func load_library() -> bool:
	if _native.library:
		return true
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
	else:
		api = Api.new(_native)
	return _native.library != null


func _checked(result) -> int:
	if result == null:
		return _fail("the arguments do not fit the function")
	if result < 0:
		last_error = api.invoke("last_error", [_client])
	return result


func _fail(cause: String) -> int:
	last_error = cause
	return Camsync.E_INVALID


func _run(function: String, arguments: Array = []) -> int:
	if not _handle:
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
		blend.get("seconds", 0.0), blend.get("ease", 0), blend.get("after", 0.0), blend.get("turns", 0),
		blend.get("deadline", 0.0)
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
	if Camsync.KINDS[param] == "list":
		return invoke("set_numbers", [camera, param, value, value.size()])
	for id in value:
		if not id is int:
			return _fail("%s is not a player id" % [id])
	return _run("set_players", [camera, param, value.size()] + value)
