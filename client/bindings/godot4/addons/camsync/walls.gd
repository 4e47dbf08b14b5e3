extends RefCounted
## Answers camsync's casts from Godot's physics.
##
## cast_motion alone will not do: it takes no ray, passes over whatever the sphere starts in, and is
## only as exact as a share of the way. So a cast is a ray, a check of the start, and two sweeps.

## How many contacts at the start are looked at.
const CONTACTS := 8
## The cosine from which a way leads into a wall, rather than along it.
const INWARD := 0.01

var world: World3D
var mask := 0

var _ignored: Array[RID] = []
var _ray := PhysicsRayQueryParameters3D.new()
var _sweep := PhysicsShapeQueryParameters3D.new()
var _sphere := SphereShape3D.new()


static func threaded() -> bool:
	return ProjectSettings.get_setting("physics/3d/run_on_separate_thread", false)


func ignore(body: CollisionObject3D, ignored: bool) -> void:
	if not body:
		return
	if ignored:
		_ignored.append(body.get_rid())
	else:
		_ignored.erase(body.get_rid())
	_ray.exclude = _ignored
	_sweep.exclude = _ignored


## The share of the way at which the sphere first touches a wall, or 1.
func cast(from: Vector3, to: Vector3, radius: float) -> float:
	var length := from.distance_to(to)
	if length == 0.0 or (threaded() and not Engine.is_in_physics_frame()):
		return 1.0
	var space := world.direct_space_state
	_ray.from = from
	_ray.to = to
	_ray.collision_mask = mask
	var hit := space.intersect_ray(_ray)
	var share := 1.0
	if hit:
		var point: Vector3 = hit.position
		share = from.distance_to(point) / length
	return share if radius <= 0.0 else share * _cast_sphere(space, from, (to - from) * share, radius)


func _cast_sphere(
	space: PhysicsDirectSpaceState3D, from: Vector3, way: Vector3, radius: float
) -> float:
	if not is_equal_approx(_sphere.radius, radius):
		_sphere.radius = radius
	_sweep.shape = _sphere
	_sweep.collision_mask = mask
	_sweep.transform = Transform3D(Basis(), from)
	_sweep.motion = Vector3.ZERO
	# Points come in pairs: the sphere's deepest in the wall, and the wall's surface.
	var points := space.collide_shape(_sweep, CONTACTS)
	for i in range(0, points.size(), 2):
		if (points[i] - points[i + 1]).normalized().dot(way.normalized()) > INWARD:
			return 0.0
	_sweep.motion = way
	var rough := space.cast_motion(_sweep)
	if rough[0] >= 1.0:
		return 1.0
	var gap := rough[1] - rough[0]
	_sweep.transform = Transform3D(Basis(), from + way * rough[0])
	_sweep.motion = way * gap
	return rough[0] + gap * space.cast_motion(_sweep)[0]
