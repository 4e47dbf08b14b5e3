extends Node
## Connects the game: `godot -- host [PORT]` or `godot -- join [PORT [ADDRESS]]`.

const Game := preload("game.gd")

@onready var _game: Game = $Game


func _ready() -> void:
	var words := OS.get_cmdline_user_args()
	var hosting := words.is_empty() or words[0] == "host"
	var port := words[1].to_int() if words.size() > 1 else 7480
	var address := words[2] if words.size() > 2 else "127.0.0.1"
	var peer := ENetMultiplayerPeer.new()
	if hosting:
		peer.set_bind_ip(address)
	var error := peer.create_server(port) if hosting else peer.create_client(address, port)
	if error:
		push_error("cannot use %s port %d: %s" % [address, port, error_string(error)])
		get_tree().quit(1)
		return
	multiplayer.multiplayer_peer = peer
	_game.room.taken.connect(func(camera: String) -> void: print("on air: ", camera))
	if hosting:
		_game.serve("user://matches")
		print("hosting on port ", peer.host.get_local_port())
