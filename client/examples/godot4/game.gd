extends Node3D
## Tag. The server moves the runners and sends where they are; each client steers one with the arrow
## keys. The server also hosts the camsync room and directs it, so every screen shows the same shot.

const SPEED := 4.0
const REACH := 1.0
const FIELD := Vector3(8, 0, 8)
## Seconds before one who has been tagged can tag.
const TRUCE := 2.0

var runners: Dictionary[int, Node3D] = {}
var chaser := 0

var _steering: Dictionary[int, Vector2] = {}
var _key := ""
var _tagged_at := 0.0

@onready var room: CamsyncRoom = $Room
@onready var camera: CamsyncCamera = $Camera
@onready var _carrier: CamsyncCarrier = $Carrier


func _process(delta: float) -> void:
	if _key:
		_play(delta)
	elif multiplayer.get_peers():
		_steer.rpc_id(1, Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down"))


## Makes this peer the server. The match's log and feed are kept in `folder`, or for "" in memory.
func serve(folder: String) -> void:
	_key = Camsync.make_key()
	if _carrier.host.open({"keys": _key, "folder": folder}) < 0:
		push_error(_carrier.host.last_error())
	room.clock = CamsyncRoom.Clock.TIE
	room.feed = CamsyncRoom.Feed.PUBLISH
	room.auto_direct = true
	room.game_time = 0.0
	room.open()
	multiplayer.peer_connected.connect(_add_peer)
	multiplayer.peer_disconnected.connect(_remove_runner)


func _add_peer(id: int) -> void:
	var angle := runners.size() * 2.4
	_add_runner(id).position = Vector3(cos(angle), 0, sin(angle)) * 3
	var grant := {"room": room.room_name, "role": Camsync.ROLE_VIEWER}
	_admit.rpc_id(id, Camsync.make_token(_key, grant))


func _add_runner(id: int) -> Node3D:
	var runner := Node3D.new()
	var figure := CSGCylinder3D.new()
	figure.radius = 0.3
	figure.height = 1.7
	figure.position.y = 0.85
	figure.material = StandardMaterial3D.new()
	runner.add_child(figure)
	var player := CamsyncPlayer.new()
	player.room = room
	player.id = id
	runner.add_child(player)
	add_child(runner)
	runners[id] = runner
	return runner


func _remove_runner(id: int) -> void:
	runners[id].queue_free()
	runners.erase(id)
	_steering.erase(id)


func _play(delta: float) -> void:
	room.game_time += delta
	var places := {}
	for id in runners:
		var runner := runners[id]
		var way: Vector2 = _steering.get(id, Vector2.ZERO)
		if way:
			var moved := runner.position + Vector3(way.x, 0, way.y) * SPEED * delta
			runner.position = moved.clamp(-FIELD, FIELD)
			runner.rotation.y = atan2(-way.x, -way.y)
		places[id] = runner.transform
		_tag(id)
	_show.rpc(room.game_time, places, chaser)


func _tag(id: int) -> void:
	if chaser not in runners:
		chaser = id
	var near := runners[id].position.distance_to(runners[chaser].position) < REACH
	if id != chaser and near and room.game_time > _tagged_at + TRUCE:
		room.check(room.client.mark_players("tag", [chaser, id]))
		chaser = id
		_tagged_at = room.game_time


@rpc("any_peer", "unreliable_ordered")
func _steer(way: Vector2) -> void:
	if way.is_finite():
		_steering[multiplayer.get_remote_sender_id()] = way.limit_length()


@rpc("authority", "reliable")
func _admit(token: String) -> void:
	room.clock = CamsyncRoom.Clock.FOLLOW
	room.open({"token": token})


@rpc("authority", "call_local", "unreliable_ordered")
func _show(time: float, places: Dictionary, chasing: int) -> void:
	room.game_time = time
	for id: int in runners.keys():
		if id not in places:
			_remove_runner(id)
	for id: int in places:
		var runner := runners[id] if id in runners else _add_runner(id)
		runner.transform = places[id]
		var figure: CSGCylinder3D = runner.get_child(0)
		var paint: StandardMaterial3D = figure.material
		paint.albedo_color = Color.ORANGE if id == chasing else Color.STEEL_BLUE
