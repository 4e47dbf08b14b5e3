extends "case.gd"
## The extension's classes, with no nodes.

const BIG := -59  # 18446744073709551557
const WALL := [Vector3(-50, -50, 4), Vector3(50, -50, 4), Vector3(0, 50, 4)]


func run() -> void:
	for each: Callable in [values, errors, poses, walls, lifetimes]:
		var client := CamsyncClient.new()
		same("open", client.open(), 0)
		each.call(client)
	await hosted()


func values(client: CamsyncClient) -> void:
	var given := {
		"target": BIG, "bone": "left_hand", "yaw": 90.0, "anchor": Vector3(1, 2, 3), "group": [BIG, 0],
		"weights": [2.0, 0.5], "rail_follow": true, "fallback": "none"
	}
	same("ticket", client.set_camera("カメラ 🎥", given), 1)
	client.take("カメラ 🎥", {"seconds": 0, "ease": Camsync.EASE_LINEAR})
	client.set_rail("voie", PackedVector3Array([Vector3(0, 1, 0), Vector3(3, 1, 4)]))
	client.set_rail_keys("keyed", [{"position": Vector3.ZERO, "fov": 30}, {"position": Vector3.ONE}])
	client.set_roster([BIG], PackedStringArray(["Åsa"]))
	client.mark_players("début", [7, BIG])
	client.update(0.1)
	for param: String in given:
		same(param, client.get_value("", param), given[param])
	same("by id", client.get_current("", Camsync.YAW), 90.0)
	same("camera", client.camera_at(0).name, "カメラ 🎥")
	same("past the last", [client.camera_at(1), client.last_code()], [{}, Camsync.E_NOT_FOUND])
	near("rail", client.rail_position("voie", 2.5), Vector3(1.5, 1, 2), 0.01)
	same("key", [client.rail_key_at("keyed", 0).fov, "fov" in client.rail_key_at("keyed", 1)], [30.0, false])
	same("roster", client.roster_at(0), {"id": BIG, "name": "Åsa"})
	same("mark", client.mark_at(0).players, [7, BIG])
	holds("needed", BIG in client.needed_players())
	same("state", client.get_status().state, Camsync.STATE_LOCAL)


func errors(client: CamsyncClient) -> void:
	var invalid := Camsync.E_INVALID
	fails(client, client.set_camera("a", {"yaw": 5, "fov": 500}), invalid, "179")
	fails(client, client.set_camera("a", {"bone": "elbow"}), invalid, "elbow")
	holds("a misspelt parameter", client.set_camera("a", {"yow": 1}) < 0 and "yow" in client.last_error())
	fails(client, client.set_camera("a", {"yaw": 1}, {"secs": 1}), invalid, "secs")
	fails(client, client.put_player({"id": 1, "head": 3}), invalid, "head must be a Vector3")
	fails(client, client.put_player({"id": 1.5}), invalid, "id must be an int")
	fails(client, client.put_player({"flags": -1}), invalid, "out of range")
	fails(client, client.set_roster([1, 2], ["a"]), invalid, "as long as")
	fails(client, client.set_rail("a", [1, 2]), invalid, "each of points")
	fails(client, client.set_walls(self), invalid, "CamsyncLevel")
	client.commit()
	client.update(0.1)
	same("nothing was left staged", client.camera_at(0), {})
	fails(client, client.open({"log": "/tmp/absent-é.camlog"}), Camsync.E_STORAGE, "absent-é")
	fails(client, client.update(0.1), invalid, "not open")
	same("a token with no key", [Camsync.make_token("", {}), Camsync.last_code() < 0], ["", true])


func poses(client: CamsyncClient) -> void:
	same("no camera", client.solve("", 1.5).flags & Camsync.POSE_READY, 0)
	client.set_camera("a", {"target": 1, "mode": "world", "yaw": 30, "pitch": 20, "fov": 40})
	client.put_player({"id": 1, "head": Vector3(1, 2, 3)})
	client.update(0.1)
	var pose := client.solve("a", 1.5)
	var placed := Transform3D(Basis(pose.rotation), pose.position)
	near("forward", -placed.basis.z, pose.position.direction_to(Vector3(1, 2, 3)))
	near("euler", Camsync.pose_euler(pose), placed.basis.get_euler() * 180 / PI, 1e-3)
	holds("view", Transform3D(Camsync.pose_view(pose)).is_equal_approx(placed.affine_inverse()))
	var projection: Projection = Camsync.pose_projection(pose, 0.1, 100, 0)
	near("projection", projection.y.y, Projection.create_perspective(40, 1.5, 0.1, 100).y.y)
	near("front", Camsync.pose_front(pose, Vector3(0, 0, 2)).position, placed * Vector3(0, 0, -2))
	var ball := {"position": Vector3.ZERO, "radius": 1}
	var fitted := Camsync.fit({"fit": Camsync.FIT_MOVE}, [ball], pose)
	near("fit", fitted.position.length(), 1 / sin(deg_to_rad(20)), 0.01)
	near("unreal", Camsync.convert_point(Camsync.AXES_GODOT, Camsync.AXES_UNREAL, Vector3.UP), Vector3(0, 0, 100))
	same("player", client.player_at(0).head, Vector3(1, 2, 3))


func walls(client: CamsyncClient) -> void:
	var level := CamsyncLevel.new()
	same("level", level.create(WALL, [0, 1, 2]), 0)
	same("mesh", level.mesh(), {"vertices": WALL, "indices": [0, 1, 2]})
	client.set_walls(level)
	near("level", client.cast(Vector3.ZERO, Vector3(0, 0, 10), 0.5), 0.35)
	level.close()
	near("a closed level", client.cast(Vector3.ZERO, Vector3(0, 0, 10), 0.5), 1.0)
	var inside := []
	client.set_walls(func(_from: Vector3, to: Vector3, radius: float) -> float:
		inside.append(client.close())
		inside.append(CamsyncDirect.new().open(client))
		return radius / to.z)
	near("callable", client.cast(Vector3.ZERO, Vector3(0, 0, 10), 0.5), 0.05)
	fails(client, inside[0], Camsync.E_INVALID, "from a cast")
	same("opening from a cast", inside[1], Camsync.E_INVALID)
	same("no walls", client.set_walls(null), 0)


func lifetimes(client: CamsyncClient) -> void:
	var director := CamsyncDirector.new()
	var direct := CamsyncDirect.new()
	same("open", [director.open(client, "a"), direct.open(client)], [0, 0])
	client.close()
	same("closed with the client", [director.is_open(), direct.is_open()], [false, false])
	var other := CamsyncClient.new()
	other.open()
	director.open(other, "a", {"pick": Camsync.PICK_NEAREST})
	other.put_player({"id": 4, "head": Vector3.ONE})
	other.update(0.1)
	var watched: WeakRef = weakref(other)
	other = null
	same("the director keeps its client", director.update(0.1), 1)
	director.close()
	same("and lets it go", watched.get_ref(), null)


func hosted() -> void:
	var host := CamsyncHost.new()
	var server := CamsyncClient.new()
	var viewer := CamsyncClient.new()
	var level := CamsyncLevel.new()
	level.create(WALL, [0, 1, 2])
	host.open()
	server.join(host, {"flags": Camsync.OPEN_PUBLISH})
	viewer.open_carried({"flags": Camsync.OPEN_FEED | Camsync.OPEN_RECORDS})
	server.set_level(level)
	var clock := {"game": 0.0, "real": Time.get_ticks_usec() / 1e6}
	await until("the feed and the level", func() -> bool:
		var dt: float = Time.get_ticks_usec() / 1e6 - clock.real
		clock.real += dt
		clock.game += dt
		server.tie_clock(clock.game, 1)
		server.put_player({"id": 9, "head": Vector3(1, 2, 3), "time": clock.game})
		server.update(dt)
		viewer.update(dt)
		carry(host, viewer)
		return not viewer.player_at(0).is_empty() and viewer.room_level() != null)
	near("fed", viewer.player_at(0).get("head", Vector3.ZERO), Vector3(1, 2, 3), 0.01)
	same("record", viewer.next_record().get("kind"), Camsync.RECORD_SNAPSHOT)
	host.close()
	same("closed with the host", [server.is_open(), viewer.is_open()], [false, true])


func carry(host: CamsyncHost, client: CamsyncClient) -> void:
	var datagram := client.next_datagram()
	while datagram:
		host.receive(5, datagram)
		datagram = client.next_datagram()
	host.update()
	var next := host.next_datagram()
	while next:
		client.receive(next.datagram)
		next = host.next_datagram()
