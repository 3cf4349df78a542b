@tool
class_name Follower
extends RefCounted
## Measures every bone of an avatar against a trace, from where the avatar stands.
##
## Bones are paired with nodes by their places in the first frame, so that this owes nothing to the add-on's matching of
## names. Turns are measured from that frame too, since retargeting changes a bone's axes.

## A wrong turn shows in points this far from the bone's origin.
const LEVER := 0.1

var error := 0.0
var worst := "every bone"
var swing := 0.0

var _trace: Trace
var _avatar: Avatar
var _to_trace: Transform3D
var _nodes := PackedInt32Array()
var _node_axes: Array[Basis] = []


func _init(trace: Trace, avatar: Avatar) -> void:
	_trace = trace
	_avatar = avatar
	_to_trace = avatar.global_transform.affine_inverse()
	for bone in avatar.skeleton.get_bone_count():
		var pose := _to_trace * avatar.animated(bone)
		var node := _nearest_node(pose.origin, avatar.skeleton.get_bone_name(bone))
		_nodes.append(node)
		_node_axes.append(pose.basis.inverse() * trace.pose(0, node).basis)


func compare(frame: int) -> void:
	for bone in _nodes.size():
		var drawn := _to_trace * _avatar.drawn(bone)
		var expected := _trace.pose(frame, _nodes[bone])
		var axes := drawn.basis * _node_axes[bone]
		var offset := drawn.origin - expected.origin
		var along_x := offset + (axes.x - expected.basis.x) * LEVER
		var along_y := offset + (axes.y - expected.basis.y) * LEVER
		var distance := maxf(offset.length(), maxf(along_x.length(), along_y.length())) if drawn.is_finite() else INF
		if distance > error:
			error = distance
			worst = "%s in frame %d" % [_avatar.skeleton.get_bone_name(bone), frame]
		swing = maxf(swing, drawn.origin.distance_to(_to_trace * _avatar.animated(bone).origin))


## Of nodes in one place, that with the bone's name is taken.
func _nearest_node(origin: Vector3, bone_name: String) -> int:
	var nearest := 0
	var least := INF
	for node in _trace.names.size():
		var distance := origin.distance_to(_trace.pose(0, node).origin)
		if _trace.names[node] == bone_name:
			distance -= 0.0001
		if distance < least:
			least = distance
			nearest = node
	return nearest
