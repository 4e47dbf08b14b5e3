# Calls any function of camsync's headers by name, for what client.gd has no method for:
#
#     var mark: Dictionary = {}
#     client.api.invoke("mark_at", [client, 0, mark])
#
# A struct is a Dictionary, whose `size` is filled in. A list is an Array, which for a result must be
# as long as the function is told. Both are filled in place, and so is the first item of an Array that
# is given for text or a handle. A handle is an int or a client, and null is NULL.
extends Reference

const Declared = preload("declared.gd")
# Above the most that any function writes without being told a size.
const LEAST_BYTES: int = 8192

var _native: GDNative
var _blocks: Array = []
var _fault: String = ""


func _init(native: GDNative) -> void:
	_native = native


# Returns the function's result; or null, with an error in the console, if the arguments do not fit.
func invoke(function: String, arguments: Array = []):
	var types: Array = Declared.FUNCTIONS.get(function, [])
	_fault = "" if types.size() == arguments.size() + 1 else "no such function takes those arguments"
	var passed: Array = []
	for i in 0 if _fault else arguments.size():
		passed.append(_pass(types[i + 1], arguments[i]))
	var result = null if _fault else _shim("call_" + function, passed)
	for i in 0 if _fault else arguments.size():
		_take_back(types[i + 1], arguments[i], passed[i])
	if not _fault and types[0] == "const char*":
		result = _read("char", result, 0)
	while _blocks:
		_shim("free", [_blocks.pop_back()])
	if _fault:
		push_error("camsync_%s: %s" % [function, _fault])
	return result


func _shim(function: String, arguments: Array):
	return _native.call_native("standard_varcall", "camsync_godot_" + function, arguments)


func _allocate(size: int) -> int:
	_blocks.append(_shim("allocate", [size + LEAST_BYTES]))
	if not _blocks.back():
		_fault = "out of memory"
	return _blocks.back()


func _pass(type: String, value):
	var item: String = type.trim_prefix("const ").trim_suffix("*")
	if value is Object and value.has_method("get_handle"):
		value = value.get_handle()
	if not type.ends_with("*") or value == null or (value is int and item in ["handle", "void"]):
		_expect(value == null or value is int or value is float or value is bool, type, value)
		return value if value else 0
	if value is String and type == "const char*":
		var text: int = _allocate(value.to_utf8().size())
		_shim("write_text", [text, value] if not _fault else [0, ""])
		return text
	var items: Array = [value] if value is Dictionary else _list(type, value)
	var address: int = _allocate(items.size() * _size(item))
	if type != "char*":
		_write(item, address, items)
	return address


func _take_back(type: String, value, address) -> void:
	var item: String = type.trim_suffix("*")
	if type.begins_with("const ") or item == "handle" or not (value is Dictionary or value is Array):
		return
	if value is Dictionary:
		var struct: Dictionary = _read(item, address, 1)[0]
		for key in struct:
			value[key] = struct[key]
		return
	var items: Array = [_read(item, address, 0)] if item == "char" else _read(item, address, value.size())
	value.resize(items.size())
	for i in items.size():
		value[i] = items[i]


func _expect(fits: bool, type: String, value) -> void:
	if not fits:
		_fault = "%s is no %s" % [value, type]


func _list(type: String, value) -> Array:
	if value is Vector3:
		return [value.x, value.y, value.z]
	if value is Quat:
		return [value.x, value.y, value.z, value.w]
	_expect(typeof(value) >= TYPE_ARRAY, type, value)
	var flat: Array = []
	for each in [] if _fault else Array(value):
		flat += _list(type, each) if each is Vector3 or each is Array else [each]
	return flat


func _size(type: String) -> int:
	return Declared.STRUCTS[type]["size"] if type in Declared.STRUCTS else Declared.SCALARS.get(type, 8)


func _write(type: String, address: int, items: Array) -> void:
	for i in items.size() if type in Declared.STRUCTS else 0:
		_expect(items[i] is Dictionary, type, items[i])
		if not _fault:
			_write_struct(type, address + i * _size(type), items[i])
	if type in Declared.STRUCTS:
		return
	var numbers: Array = []
	for each in items:
		numbers.append(_pass("const " + type.trim_prefix("const ") if each is String else "number", each))
	if not _fault:
		_shim("write", [address, _size(type), int(type in ["float", "double"]), numbers.size()] + numbers)


func _write_struct(type: String, address: int, values: Dictionary) -> void:
	var fields: Dictionary = Declared.STRUCTS[type].fields
	for key in values:
		_expect(key in fields, "field of " + type, key)
		if _fault or (fields[key][1] == "char"):
			continue
		var count: int = fields[key][2]
		var items: Array = _list(fields[key][1], values[key]) if count else [values[key]]
		_expect(items.size() <= max(count, 1), key, values[key])
		if not _fault:
			_write(fields[key][1], address + fields[key][0], items)
	if "size" in fields:
		_write("uint32_t", address, [_size(type)])


# Text for "char", or else a list of `count` items.
func _read(type: String, address: int, count: int):
	var outputs: Array = [address]
	if type == "char":
		_shim("read_text", outputs)
		return outputs.back()
	var items: Array = []
	if not type in Declared.STRUCTS:
		outputs += [_size(type), int(type in ["float", "double"]), int(type == "int32_t"), count]
		_shim("read", outputs)
		for i in count:
			items.append(outputs[6 + 2 * i])
		return items
	for i in count:
		var struct: Dictionary = {}
		for key in Declared.STRUCTS[type].fields:
			var field: Array = Declared.STRUCTS[type].fields[key]
			var value = _read(field[1], address + i * _size(type) + field[0], int(max(field[2], 1)))
			struct[key] = value if field[2] else value[0]
		items.append(struct)
	return items
