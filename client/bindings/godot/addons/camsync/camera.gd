# A Camera that shows a camsync room, and feeds it the bones of Skeletons.
class_name CamsyncCamera
extends Camera

# `event` has the fields of camsync_event.
signal received(event)

const Camsync = preload("constants.gd")
const Client = preload("client.gd")
const AFTER_ANIMATION: int = 1000

# HOST:PORT of camsyncd; empty for a local room.
export var server: String = "127.0.0.1:7470"
export var room: String = "default"
# Empty for the program.
export var camera_name: String = ""
# One Skeleton to follow from the start, as this player.
export var skeleton: NodePath
export var player_id: int = 1
# The layers that a camera with `avoid` keeps clear of.
export (int, LAYERS_3D_PHYSICS) var walls: int = 0

# Set it before the node enters the tree. It is never saved in a scene.
var token: String = ""
var client: Client = Client.new()
var pose: Dictionary = {}

var _players: Dictionary = {}
var _query: PhysicsShapeQueryParameters = PhysicsShapeQueryParameters.new()
var _sphere: SphereShape = SphereShape.new()
var _space: PhysicsDirectSpaceState
var _last_usec: int = 0


func _ready() -> void:
	process_priority = AFTER_ANIMATION
	pause_mode = PAUSE_MODE_PROCESS
	keep_aspect = KEEP_HEIGHT
	_last_usec = OS.get_ticks_usec()
	if client.open({"server": server, "room": room, "token": token}) < 0:
		set_process(false)
		push_error("camsync: " + client.last_error)
		return
	_report(client.set_walls(funcref(self, "_cast")))
	if not skeleton.is_empty():
		follow(player_id, get_node(skeleton))


# GodotPhysics hands the space out only within the physics step, though it answers at any time.
func _physics_process(_delta: float) -> void:
	_space = get_world().direct_space_state


func _process(delta: float) -> void:
	for id in _players.keys():
		_put(id)
	# The room's clock runs on through a pause or slow motion; following does not.
	var now: int = OS.get_ticks_usec()
	_report(client.update((now - _last_usec) / 1e6, 0.0 if get_tree().paused else delta))
	_last_usec = now
	var size: Vector2 = get_viewport().get_visible_rect().size
	pose = client.solve(size.aspect() if size.x * size.y > 0 else 1.0, camera_name)
	if pose.get("ready"):
		global_transform = pose.transform
		fov = pose.fov
	var event: Dictionary = client.poll()
	while event:
		emit_signal("received", event)
		event = client.poll()


# Makes `rig` player `id`, until it leaves the tree. It faces along its -Z. `names` has the rig's
# name for each bone, as {"left_hand": "Wrist.L"}; others are looked for by their usual names.
func follow(id: int, rig: Skeleton, names: Dictionary = {}) -> void:
	var indices: Dictionary = {}
	for bone in Camsync.BONES:
		var index: int = rig.find_bone(names[bone]) if bone in names else _find_bone(rig, bone)
		if index >= 0:
			indices[bone] = index
		elif bone in names:
			push_error("camsync: %s has no bone \"%s\"" % [rig.name, names[bone]])
	_players[id] = {"rig": weakref(rig), "indices": indices}


# "left_hand" finds LeftHand, mixamorig_LeftHand, hand.L and hand_l.
func _find_bone(rig: Skeleton, bone: String) -> int:
	var words: PoolStringArray = bone.split("_")
	var usual: Array = [words.join("")]
	if words.size() > 1:
		usual.append(words[1] + words[0].left(1))
	for index in rig.get_bone_count():
		var plain: String = rig.get_bone_name(index).to_lower().trim_prefix("mixamorig")
		for separator in ["_", ".", ":", "-", " "]:
			plain = plain.replace(separator, "")
		if plain in usual:
			return index
	return -1


func _put(id: int) -> void:
	var rig: Skeleton = _players[id].rig.get_ref()
	if not rig or not rig.is_inside_tree():
		var _followed: bool = _players.erase(id)
		var _result: int = client.remove_player(id)
		return
	var world: Transform = rig.global_transform
	var bones: Dictionary = {"root": world.origin}
	var indices: Dictionary = _players[id].indices
	for bone in indices:
		bones[bone] = world * rig.get_bone_global_pose(indices[bone]).origin
	_report(client.put_player(id, bones, rad2deg(atan2(world.basis.z.x, world.basis.z.z))))


func _cast(from: Vector3, to: Vector3, radius: float) -> float:
	if not walls or not is_instance_valid(_space):
		return 1.0
	# The library asks for a ray as a sphere of radius 0, which Godot has no shape for.
	_sphere.radius = max(radius, 0.001)
	_query.set_shape(_sphere)
	_query.transform = Transform(Basis(), from)
	_query.collision_mask = walls
	var shares: Array = _space.cast_motion(_query, to - from)
	if shares and shares[0] > 0:
		return shares[0]
	# The sphere starts at a wall, which only counts if the way leads further in.
	var hit: Dictionary = _space.intersect_ray(from, to + (to - from).normalized() * radius, [], walls)
	if not hit or from == to:
		return 1.0
	return clamp((from.distance_to(hit.position) - radius) / from.distance_to(to), 0, 1)


func _report(result: int) -> void:
	if result < 0:
		push_error("camsync: " + client.last_error)
