extends "case.gd"
## Plays show.camlog, with a player who walks, and prints each pose as JSON.


func run() -> void:
	var client := CamsyncClient.new()
	same("open", client.open({"log_data": FileAccess.get_file_as_bytes("res://show.camlog")}), 0)
	for time: float in [0, 2]:
		var head := Vector3(1 + 2 * time, 1.75, 2)
		var hand := Vector3(head.x, 1, 2.5)
		client.put_player({"id": -59, "time": time, "facing": 210, "head": head, "left_hand": hand})
	for frame in 121:
		client.update_step({"dt": 1 / 60.0 if frame else 0.0, "game_time": frame / 60.0})
		var pose := client.solve("", 16 / 9.0)
		var at: Vector3 = pose.position
		var turned: Quaternion = pose.rotation
		print("pose ", [pose.time, at.x, at.y, at.z, turned.x, turned.y, turned.z, turned.w, pose.fov])
