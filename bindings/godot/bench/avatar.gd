extends RefCounted
## A VRM 1.0 file as a scene with a looping clip, and its springs as a [SpringBoneSimulator3D].

var path: String
var scene := PackedScene.new()
var clip: StringName
## The bones whose places the springs decide: each chain's but the first. There is one for each joint that swings.
var tails: PackedStringArray

var _bone_names: PackedStringArray
var _springs: Dictionary


## Returns what is wrong with the file, or nothing.
func open(file: String) -> String:
	path = file
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	# Without a skin, Godot would make nodes and no skeleton.
	state.import_as_skeleton_bones = true
	if not FileAccess.file_exists(path) or document.append_from_file(path, state) != OK:
		return "Cannot read %s." % path
	_springs = state.json.get("extensions", {}).get("VRMC_springBone", {})
	if _springs.get("springs", []).is_empty() or state.get_animations().is_empty():
		return "%s needs VRM 1.0 springs and a clip." % path

	var model := document.generate_scene(state)
	var player: AnimationPlayer = model.get_node("AnimationPlayer")
	clip = player.get_animation_list()[0]
	player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	scene.pack(model)
	model.free()

	for node in state.get_nodes():
		_bone_names.append(node.resource_name)
	for spring: Dictionary in _springs.springs:
		for joint: Dictionary in spring.joints.slice(1):
			tails.append(_bone_names[joint.node])
	return ""


## The skeleton must be in the tree, as the simulator finds its joints at once.
func add_simulator(skeleton: Skeleton3D) -> SpringBoneSimulator3D:
	var simulator := SpringBoneSimulator3D.new()
	skeleton.add_child(simulator)
	var collisions: Array[NodePath] = []
	for collider: Dictionary in _springs.get("colliders", []):
		var collision := _make_collision(collider.shape)
		simulator.add_child(collision)
		collision.bone_name = _bone_names[collider.node]
		collisions.append(simulator.get_path_to(collision))

	simulator.setting_count = _springs.springs.size()
	for chain in simulator.setting_count:
		var spring: Dictionary = _springs.springs[chain]
		_set_joints(simulator, chain, spring.joints)
		if "center" in spring:
			simulator.set_center_from(chain, SpringBoneSimulator3D.CENTER_FROM_BONE)
			simulator.set_center_bone_name(chain, _bone_names[spring.center])
		# By default a chain would test every collider, which is more work than the file asks for.
		var own := _colliders_of(spring)
		simulator.set_enable_all_child_collisions(chain, false)
		simulator.set_collision_count(chain, own.size())
		for slot in own.size():
			simulator.set_collision_path(chain, slot, collisions[own[slot]])
	return simulator


func _set_joints(simulator: SpringBoneSimulator3D, chain: int, joints: Array) -> void:
	simulator.set_root_bone_name(chain, _bone_names[joints.front().node])
	simulator.set_end_bone_name(chain, _bone_names[joints.back().node])
	simulator.set_individual_config(chain, true)
	for index in joints.size():
		var joint: Dictionary = joints[index]
		simulator.set_joint_stiffness(chain, index, joint.get("stiffness", 1.0))
		simulator.set_joint_drag(chain, index, joint.get("dragForce", 0.5))
		simulator.set_joint_gravity(chain, index, joint.get("gravityPower", 0.0))
		simulator.set_joint_gravity_direction(chain, index, _vector(joint.get("gravityDir", [0, -1, 0])))
		simulator.set_joint_radius(chain, index, joint.get("hitRadius", 0.0))


func _colliders_of(spring: Dictionary) -> PackedInt32Array:
	var colliders := PackedInt32Array()
	for group: int in spring.get("colliderGroups", []):
		colliders.append_array(_springs.colliderGroups[group].colliders)
	return colliders


static func _make_collision(shape: Dictionary) -> SpringBoneCollision3D:
	if "sphere" in shape:
		var sphere := SpringBoneCollisionSphere3D.new()
		sphere.radius = shape.sphere.get("radius", 0.0)
		sphere.position_offset = _vector(shape.sphere.get("offset", [0, 0, 0]))
		return sphere
	var start := _vector(shape.capsule.get("offset", [0, 0, 0]))
	var end := _vector(shape.capsule.get("tail", [0, 0, 0]))
	var capsule := SpringBoneCollisionCapsule3D.new()
	capsule.radius = shape.capsule.get("radius", 0.0)
	capsule.height = start.distance_to(end) + 2.0 * capsule.radius
	capsule.position_offset = (start + end) / 2.0
	capsule.rotation_offset = Quaternion(Vector3.UP, start.direction_to(end))
	return capsule


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
