class_name CamsyncCarrier
extends Node
## Carries camsync's datagrams over Godot's multiplayer connection, so that it needs no daemon and no
## socket of its own. It must have the same path on every peer. The server opens [member host].

## After the rooms, so that what they send leaves in the same frame.
const AFTER_ROOMS := 1001

var host := CamsyncHost.new()

var _carried: CamsyncClient


func _init() -> void:
	process_priority = AFTER_ROOMS
	process_mode = PROCESS_MODE_ALWAYS


func _ready() -> void:
	multiplayer.peer_disconnected.connect(_drop)


func _process(_delta: float) -> void:
	if host.is_open():
		_serve()
	elif _carried:
		var datagram := _carried.next_datagram()
		while datagram:
			if get_multiplayer_authority() in multiplayer.get_peers():
				_to_host.rpc_id(get_multiplayer_authority(), datagram)
			datagram = _carried.next_datagram()


## Opens `client` on the host: directly on the server, and elsewhere through the connection.
func open_client(client: CamsyncClient, config: Dictionary) -> int:
	if host.is_open():
		return client.join(host, config)
	_carried = client
	return client.open_carried(config)


func _serve() -> void:
	host.update()
	var peers := multiplayer.get_peers()
	var next := host.next_datagram()
	while next:
		var peer: int = next.peer
		if peer in peers:
			_to_client.rpc_id(peer, next.datagram)
		next = host.next_datagram()
	var warning := host.poll()
	while warning:
		push_warning("camsync: room %s: %s" % [warning.name, warning.text])
		warning = host.poll()


func _drop(peer: int) -> void:
	host.drop(peer)


@rpc("any_peer", "unreliable")
func _to_host(datagram: PackedByteArray) -> void:
	host.receive(multiplayer.get_remote_sender_id(), datagram)


@rpc("authority", "unreliable")
func _to_client(datagram: PackedByteArray) -> void:
	if _carried:
		_carried.receive(datagram)
