class_name CamsyncRoom
extends Node3D
## A camsync client in the scene. Each frame, after animation, it puts its [CamsyncPlayer]s, updates,
## runs the auto-director, poses its [CamsyncCamera]s and emits the room's events.

## The players have been put and the cameras posed.
signal updated
## Every event, with the fields of camsync_event. The signals below are the common ones.
signal received(event: Dictionary)
signal connected
signal disconnected(code: int, cause: String)
signal refused(ticket: int, code: int, cause: String)
signal taken(camera: String)
signal marked(mark: String, player: int)
signal target_lost(camera: String, player: int)
signal target_found(camera: String, player: int)
signal rewound(from_game_time: float)
signal went_live

enum Clock {
	REAL_TIME,  ## The room plays in real time.
	TIE,  ## A game server: ties the room to [member game_time].
	FOLLOW,  ## Plays the room at [member game_time], through that tie.
}
enum Feed {
	NONE,
	PUBLISH,  ## A game server: publishes its players.
	FOLLOW,  ## Takes the players from the feed, and the walls from the room's level.
}

const GROUP := &"camsync_rooms"
const AFTER_ANIMATION := 1000
const Walls := preload("walls.gd")

## Turn it off to call [method open] yourself, once you have a token or a connection.
@export var open_on_ready := true
## HOST:PORT of camsyncd. With neither this nor a carrier, the room is local.
@export var server := ""
## Carries the room over the game's own multiplayer connection.
@export var carrier: CamsyncCarrier
@export var room_name := "default"
@export var clock := Clock.REAL_TIME
@export var feed := Feed.NONE
## The layers that a camera with `avoid` keeps clear of.
@export_flags_3d_physics var walls := 0
## Cuts between cameras with nobody at the desk. Turn it on in one place only.
@export var auto_direct := false

var client := CamsyncClient.new()
var direct := CamsyncDirect.new()
## What [member direct] is opened with: the fields of camsync_direct_rules.
var direct_rules := {}
## The instant that this frame draws, in seconds on the game's clock; NAN while it is not known.
var game_time := NAN

var _players: Array[CamsyncPlayer] = []
var _cameras: Array[CamsyncCamera] = []
var _walls := Walls.new()
var _has_walls := false
var _last_usec := 0
var _last_complaint := ""


## The first room in the tree of `node`, or null.
static func first(node: Node) -> CamsyncRoom:
	return node.get_tree().get_first_node_in_group(GROUP) as CamsyncRoom


func _init() -> void:
	add_to_group(GROUP)
	process_priority = AFTER_ANIMATION
	process_physics_priority = AFTER_ANIMATION
	process_mode = PROCESS_MODE_ALWAYS


func _ready() -> void:
	if open_on_ready:
		open()


func _process(delta: float) -> void:
	if not steps_with_physics():
		_step(delta)


func _physics_process(delta: float) -> void:
	if steps_with_physics():
		_step(delta)


## `options` has fields of camsync_config, such as "token", "name", "delay", "history" or "log".
## Returns 0, or a negative Camsync.E_ code.
func open(options := {}) -> int:
	var config := {"server": server, "room": room_name}
	config.merge(options, true)
	var flags: int = config.get("flags", 0)
	flags |= Camsync.OPEN_GAME_CLOCK if clock == Clock.FOLLOW else 0
	flags |= Camsync.OPEN_PUBLISH if feed == Feed.PUBLISH else 0
	flags |= Camsync.OPEN_FEED if feed == Feed.FOLLOW else 0
	config.flags = flags
	_has_walls = false
	_last_usec = Time.get_ticks_usec()
	return check(carrier.open_client(client, config) if carrier else client.open(config))


## Physics on a thread of its own can be queried only in a physics step, so the room steps there.
func steps_with_physics() -> bool:
	return walls != 0 and Walls.threaded()


## Reports a failed call of [member client], once for each run of the same failure.
func check(result: int) -> int:
	if result < 0:
		_complain(client.last_error())
	return result


func add_player(player: CamsyncPlayer) -> void:
	_players.append(player)
	_walls.ignore(player.body(), true)


func remove_player(player: CamsyncPlayer) -> void:
	_players.erase(player)
	_walls.ignore(player.body(), false)
	player.leave(client)


func add_camera(camera: CamsyncCamera) -> void:
	_cameras.append(camera)


func remove_camera(camera: CamsyncCamera) -> void:
	_cameras.erase(camera)


func _step(delta: float) -> void:
	if not client.is_open():
		return
	_set_walls()
	# The room's clock runs on through a pause or slow motion; following does not.
	var now := Time.get_ticks_usec()
	var paused := get_tree().paused
	var step := {"dt": (now - _last_usec) / 1e6, "follow_dt": 0.0 if paused else delta}
	_last_usec = now
	if not is_nan(game_time):
		step.game_time = game_time
		if clock == Clock.TIE:
			check(client.tie_clock(game_time, 0.0 if paused else Engine.time_scale))
	if feed != Feed.FOLLOW:
		for player in _players:
			check(player.put(client))
	check(client.update_step(step))
	_direct()
	for camera in _cameras:
		camera.show_pose(client)
	_emit_events()
	updated.emit()


## With no layers, walls that the game set on the client itself are left alone.
func _set_walls() -> void:
	_walls.world = get_world_3d()
	_walls.mask = walls
	if _has_walls != (walls != 0):
		_has_walls = walls != 0
		check(client.set_walls(_walls.cast) if _has_walls else client.set_walls(null))


func _direct() -> void:
	if not auto_direct:
		direct.close()
	elif (direct.update() if direct.is_open() else direct.open(client, direct_rules)) < 0:
		_complain(direct.last_error())


func _emit_events() -> void:
	var event := client.poll()
	while event:
		received.emit(event)
		match event.type:
			Camsync.EVENT_CONNECTED:
				connected.emit()
			Camsync.EVENT_DISCONNECTED:
				disconnected.emit(event.code, event.text)
			Camsync.EVENT_REFUSED:
				refused.emit(event.ticket, event.code, event.text)
			Camsync.EVENT_TAKE:
				taken.emit(event.name)
			Camsync.EVENT_MARK:
				marked.emit(event.name, event.player)
			Camsync.EVENT_LOST:
				target_lost.emit(event.name, event.player)
			Camsync.EVENT_FOUND:
				target_found.emit(event.name, event.player)
			Camsync.EVENT_REWIND:
				rewound.emit(event.game_time)
			Camsync.EVENT_LIVE:
				went_live.emit()
			Camsync.EVENT_WARNING:
				push_warning("camsync: ", event.text)
		event = client.poll()


func _complain(cause: String) -> void:
	if cause != _last_complaint:
		push_error("camsync: ", cause)
	_last_complaint = cause
