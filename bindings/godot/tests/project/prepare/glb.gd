extends RefCounted
## A binary glTF that can be edited.

const MAGIC := 0x46546C67
const JSON_CHUNK := 0x4E4F534A
const BINARY_CHUNK := 0x004E4942
const FLOAT := 5126

var json := {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}

var _binary := PackedByteArray()


func _init(path := "") -> void:
	if path:
		var bytes := FileAccess.get_file_as_bytes(path)
		var json_end := 20 + bytes.decode_u32(12)
		json = _with_integers(JSON.parse_string(bytes.slice(20, json_end).get_string_from_utf8()))
		_binary = bytes.slice(json_end + 8)


func find(node_name: String) -> int:
	return json.nodes.find_custom(func(node: Dictionary) -> bool: return node.get("name") == node_name)


func node(node_name: String) -> Dictionary:
	return json.nodes[find(node_name)]


func add_node(node_name: String, parent: String, offset: Vector3, turn := Quaternion.IDENTITY) -> int:
	var index: int = json.get_or_add("nodes", []).size()
	if parent:
		node(parent).get_or_add("children", []).append(index)
	json.nodes.append({"name": node_name, "translation": numbers(offset), "rotation": numbers(turn)})
	return index


## Godot makes bones of a skin's joints, even without a mesh.
func skin_from(first_node: int) -> void:
	json.skins = [{"joints": range(first_node, json.nodes.size())}]


## Adds four seconds of `value_at(seconds)` to the only clip, with a key in every frame.
func animate(node_name: String, path: String, value_at: Callable) -> void:
	var times := PackedFloat32Array()
	var values := PackedFloat32Array()
	for frame in 241:
		times.append(frame / 60.0)
		values.append_array(numbers(value_at.call(frame / 60.0)))
	var clip: Dictionary = json.get_or_add("animations", [{"name": "motion", "channels": [], "samplers": []}])[0]
	var input := _add_accessor(times, "SCALAR", 241)
	json.accessors[input].merge({"min": [0], "max": [4]})
	clip.channels.append({"sampler": clip.samplers.size(), "target": {"node": find(node_name), "path": path}})
	clip.samplers.append(
		{"input": input, "output": _add_accessor(values, "VEC4" if path == "rotation" else "VEC3", 241)}
	)


func save(path: String) -> void:
	json.buffers = [{"byteLength": _binary.size()}]
	var text := JSON.stringify(json, "", false, true).to_utf8_buffer()
	while text.size() % 4 != 0:
		text.append(ord(" "))
	var file := FileAccess.open(path, FileAccess.WRITE)
	for word: int in [MAGIC, 2, 28 + text.size() + _binary.size(), text.size(), JSON_CHUNK]:
		file.store_32(word)
	file.store_buffer(text)
	file.store_32(_binary.size())
	file.store_32(BINARY_CHUNK)
	file.store_buffer(_binary)


static func numbers(value: Variant) -> Array:
	return [value.x, value.y, value.z, value.w] if value is Quaternion else [value.x, value.y, value.z]


func _add_accessor(values: PackedFloat32Array, type: String, count: int) -> int:
	json.bufferViews.append({"buffer": 0, "byteOffset": _binary.size(), "byteLength": values.size() * 4})
	json.accessors.append(
		{"bufferView": json.bufferViews.size() - 1, "componentType": FLOAT, "count": count, "type": type}
	)
	_binary.append_array(values.to_byte_array())
	return json.accessors.size() - 1


## Godot reads every number as a float, and would write an index as 1.0.
static func _with_integers(value: Variant) -> Variant:
	if value is Array:
		return value.map(_with_integers)
	if value is Dictionary:
		for key: String in value:
			value[key] = _with_integers(value[key])
	return int(value) if value is float and value == floorf(value) else value
