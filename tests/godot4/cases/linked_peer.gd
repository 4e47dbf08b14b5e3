extends MultiplayerPeerExtension
## A multiplayer connection inside one process, which loses one unreliable packet in ten.

var id := 1
var others := {}
var inbox := []

var _target := 0
var _mode := TRANSFER_MODE_RELIABLE
var _channel := 0
var _random := RandomNumberGenerator.new()


func link(other: MultiplayerPeerExtension) -> void:
	_random.seed = id
	others[other.id] = weakref(other)
	peer_connected.emit(other.id)


func _put_packet_script(packet: PackedByteArray) -> Error:
	for other: int in others:
		var meant := _target == other or (_target <= 0 and _target != -other)
		if meant and (_mode == TRANSFER_MODE_RELIABLE or _random.randf() > 0.1):
			others[other].get_ref().inbox.append([id, _mode, _channel, packet])
	return OK


func _get_packet_script() -> PackedByteArray:
	return inbox.pop_front()[3]


func _get_available_packet_count() -> int:
	return inbox.size()


func _get_packet_peer() -> int:
	return inbox[0][0]


func _get_packet_mode() -> TransferMode:
	return inbox[0][1]


func _get_packet_channel() -> int:
	return inbox[0][2]


func _set_target_peer(peer: int) -> void:
	_target = peer


func _set_transfer_mode(mode: TransferMode) -> void:
	_mode = mode


func _set_transfer_channel(channel: int) -> void:
	_channel = channel


func _get_unique_id() -> int:
	return id


func _is_server() -> bool:
	return id == 1


func _is_server_relay_supported() -> bool:
	return false


func _get_connection_status() -> ConnectionStatus:
	return CONNECTION_CONNECTED


func _poll() -> void:
	pass
