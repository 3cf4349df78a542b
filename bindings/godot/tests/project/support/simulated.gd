class_name Simulated
extends RefCounted
## Two like avatars: one that Godot's simulator swings, and one whose modifier reads an inactive copy of it.

var theirs: Avatar
var ours: Avatar
var simulators: Array[SpringBoneSimulator3D] = []


## `configure` is given each simulator, which has the tail as its only chain.
func _init(parent: Node, configure := Callable()) -> void:
	theirs = _add_avatar(parent, configure)
	ours = _add_avatar(parent, configure)
	theirs.modifier.free()
	ours.modifier.source = ""
	edit(func(simulator: SpringBoneSimulator3D) -> void: simulator.active = false)
	# Our first frame only puts the chains at rest on its pose, so theirs start from that pose too.
	parent.get_tree().create_timer(0).timeout.connect(simulators[0].set_active.bind(true))


## Makes the same change to both simulators.
func edit(change: Callable) -> void:
	for simulator in simulators:
		change.call(simulator)


static func add_chain(simulator: SpringBoneSimulator3D, root: String, end: String) -> void:
	var index := simulator.setting_count
	simulator.setting_count += 1
	simulator.set_root_bone_name(index, root)
	simulator.set_end_bone_name(index, end)
	simulator.set_stiffness(index, 1.5)
	simulator.set_drag(index, 0.3)
	simulator.set_gravity(index, 0.3)
	simulator.set_radius(index, 0.02)


static func add_sphere(simulator: SpringBoneSimulator3D, radius: float, at: Vector3) -> SpringBoneCollisionSphere3D:
	var sphere := SpringBoneCollisionSphere3D.new()
	sphere.radius = radius
	sphere.position = at
	simulator.add_child(sphere)
	return sphere


func _add_avatar(parent: Node, configure: Callable) -> Avatar:
	var avatar := Avatar.new(Case.TAIL)
	parent.add_child(avatar)
	var simulator := SpringBoneSimulator3D.new()
	avatar.skeleton.add_child(simulator)
	add_chain(simulator, "Tail0", "Tail4")
	if configure:
		configure.call(simulator)
	simulators.append(simulator)
	avatar.play()
	return avatar
