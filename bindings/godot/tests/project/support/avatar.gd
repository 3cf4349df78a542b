@tool
class_name Avatar
extends Node3D
## An imported scene with a modifier, and the pose in which Godot last drew it.

var skeleton: Skeleton3D
var modifier: TasselModifier3D
var player: AnimationPlayer

var _drawn: Array[Transform3D] = []


## A scene that has a modifier keeps it. Any other gets one, with the scene's own file as its source.
func _init(file: String, setup := "") -> void:
	var scene: Node = load(file).instantiate()
	add_child(scene)
	skeleton = scene.find_children("", "Skeleton3D")[-1]
	player = scene.find_child("AnimationPlayer")
	skeleton.skeleton_updated.connect(_remember_pose)
	modifier = skeleton.get_node_or_null("TasselModifier3D")
	if modifier == null:
		modifier = TasselModifier3D.new()
		modifier.source = file
		modifier.setup = setup
		skeleton.add_child(modifier)


## The next frame shows the clip's first pose.
func play() -> void:
	player.play("motion")


func bone(bone_name: String) -> int:
	return skeleton.find_bone(bone_name)


## A bone as it is drawn, in the world.
func drawn(index: int) -> Transform3D:
	return skeleton.global_transform * _drawn[index]


## A bone as the animation has it, in the world. Godot has taken the modifiers' changes back by the time a test runs.
func animated(index: int) -> Transform3D:
	return skeleton.global_transform * skeleton.get_bone_global_pose(index)


func point(bone_name: String) -> Vector3:
	return drawn(bone(bone_name)).origin


## The origins of the drawn bones, in the skeleton's space.
func shape() -> PackedVector3Array:
	var origins := PackedVector3Array()
	for pose in _drawn:
		origins.append(pose.origin)
	return origins


## The largest distance of a drawn bone from its place in another shape.
func gap_to(other: PackedVector3Array) -> float:
	var largest := 0.0 if _drawn and other else INF
	for index in mini(_drawn.size(), other.size()):
		var distance := _drawn[index].origin.distance_to(other[index])
		largest = maxf(largest, distance) if is_finite(distance) else INF
	return largest


## The largest distance of a drawn bone from where the animation has it.
func swing() -> float:
	var origins := PackedVector3Array()
	for index in skeleton.get_bone_count():
		origins.append(skeleton.get_bone_global_pose(index).origin)
	return gap_to(origins)


func swing_of(bone_name: String) -> float:
	return point(bone_name).distance_to(animated(bone(bone_name)).origin)


func _remember_pose() -> void:
	_drawn.resize(skeleton.get_bone_count())
	for index in _drawn.size():
		_drawn[index] = skeleton.get_bone_global_pose(index)
