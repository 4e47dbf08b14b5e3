class_name CamsyncPlayer
extends Node3D
## Makes whatever it is a child of a player that cameras can follow. Its own position is the player's
## root, on the ground, and it faces along its own -Z.

const BONES: Array[String] = [
	"head", "neck", "chest", "hips", "left_hand", "right_hand", "left_foot", "right_foot"
]

## Empty for the first room in the tree. Set it before the node enters the tree.
@export var room: CamsyncRoom
## The same on every machine. A multiplayer peer id will do.
@export var id := 1
@export var height := 1.7
## Empty for the parent, if that is a skeleton.
@export var skeleton: Skeleton3D
## The skeleton's name for a bone, as {"left_hand": "Wrist.L"}. Others are found by usual names.
@export var bone_names: Dictionary[String, String] = {}
## Nodes that stand for bones, as {"head": $Helmet}. They win over the skeleton.
@export var bone_nodes: Dictionary[String, Node3D] = {}
## Gives the node's whole rotation in place of its facing, for what can loop or roll.
@export var oriented := false

## Degrees; positive is upward.
var aim_pitch := 0.0

var _indices: Dictionary[String, int] = {}
var _warped := false
## The id that the client knows this player by: none, or one.
var _put_ids: Array[int] = []


## "left_hand" finds LeftHand, mixamorig_LeftHand, hand.L and hand_l; -1 if there is none.
static func find_bone(rig: Skeleton3D, bone: String) -> int:
	var words := bone.split("_")
	var usual: Array[String] = ["".join(words)]
	if words.size() > 1:
		usual.append(words[1] + words[0].left(1))
	for index in rig.get_bone_count():
		var plain := rig.get_bone_name(index).to_lower().trim_prefix("mixamorig")
		for separator in "_.:- ":
			plain = plain.replace(separator, "")
		if plain in usual:
			return index
	return -1


func _enter_tree() -> void:
	request_ready()


func _ready() -> void:
	if not skeleton:
		skeleton = get_parent() as Skeleton3D
	if skeleton:
		_find_bones()
	if not is_instance_valid(room):
		room = CamsyncRoom.first(self)
	if room:
		room.add_player(self)
	else:
		push_error("camsync: %s needs a CamsyncRoom in the scene" % name)


func _exit_tree() -> void:
	if is_instance_valid(room):
		room.remove_player(self)


## Call it when the player teleports or respawns, so that cameras jump with it.
func warp() -> void:
	_warped = true


## The nearest collider above this node, which is no wall to a camera; or null.
func body() -> CollisionObject3D:
	var node := get_parent()
	while node and node is not CollisionObject3D:
		node = node.get_parent()
	return node as CollisionObject3D


## The room calls this before each update.
func put(client: CamsyncClient) -> int:
	if id not in _put_ids:
		leave(client)
		_put_ids.append(id)
	var place := _drawn(self)
	var sample := {"id": id, "root": place.origin, "height": height, "aim_pitch": aim_pitch}
	sample.facing = rad_to_deg(atan2(place.basis.z.x, place.basis.z.z))
	sample.flags = Camsync.PLAYER_WARP if _warped else 0
	_warped = false
	if oriented:
		sample.orientation = place.basis.get_rotation_quaternion()
	if is_instance_valid(skeleton):
		var rig := _drawn(skeleton)
		for bone in _indices:
			sample[bone] = rig * skeleton.get_bone_global_pose(_indices[bone]).origin
	for bone in bone_nodes:
		if is_instance_valid(bone_nodes[bone]):
			sample[bone] = _drawn(bone_nodes[bone]).origin
	return client.put_player(sample)


## The room calls this when the node leaves the tree.
func leave(client: CamsyncClient) -> void:
	for each in _put_ids:
		client.remove_player(each)
	_put_ids.clear()


func _drawn(node: Node3D) -> Transform3D:
	if Engine.is_in_physics_frame():
		return node.global_transform
	return node.get_global_transform_interpolated()


func _find_bones() -> void:
	for bone in bone_names:
		if bone not in BONES:
			push_error('camsync: "%s" is not one of the bones %s' % [bone, BONES])
	for bone in BONES:
		var named := bone in bone_names
		var index := skeleton.find_bone(bone_names[bone]) if named else find_bone(skeleton, bone)
		if index >= 0:
			_indices[bone] = index
		elif named:
			push_error('camsync: %s has no bone "%s"' % [skeleton.name, bone_names[bone]])
