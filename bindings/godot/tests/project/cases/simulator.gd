extends Case
## Chains from an inactive simulator move as the simulator itself moves them.

const BELOW_TAIL := Vector3(0.02, 0.78, -0.5)


func _ready() -> void:
	exact_world()


func test_plain_chains_move_as_the_simulators() -> void:
	await _check_like_simulator(func(it: SpringBoneSimulator3D) -> void: Simulated.add_chain(it, "Ear0", "Ear2"))


func test_curves_move_as_the_simulators() -> void:
	var curve := Curve.new()
	curve.add_point(Vector2(0, 1), 0, -1.5)
	curve.add_point(Vector2(1, 0.4))
	var configure := func(it: SpringBoneSimulator3D) -> void:
		for quantity: String in ["stiffness", "drag", "gravity", "radius"]:
			it.call("set_%s_damping_curve" % quantity, 0, curve)
		it.set_radius(0, 0.06)
		it.set_gravity_direction(0, Vector3(0.3, -1, 0))
		Simulated.add_sphere(it, 0.1, BELOW_TAIL)
	await _check_like_simulator(configure)


func test_each_joints_own_numbers_move_as_the_simulators() -> void:
	var configure := func(it: SpringBoneSimulator3D) -> void:
		it.set_individual_config(0, true)
		for joint in it.get_joint_count(0):
			it.set_joint_stiffness(0, joint, 3.0 - 0.5 * joint)
			it.set_joint_drag(0, joint, 0.2 + 0.1 * joint)
			it.set_joint_gravity(0, joint, 0.1 * joint)
			it.set_joint_gravity_direction(0, joint, Vector3(1, -joint, 0))
	await _check_like_simulator(configure)


func test_end_bones_move_as_the_simulators() -> void:
	for direction: int in [SkeletonModifier3D.BONE_DIRECTION_FROM_PARENT, SkeletonModifier3D.BONE_DIRECTION_MINUS_X]:
		var configure := func(it: SpringBoneSimulator3D) -> void:
			it.set_end_bone_name(0, "Tail2")
			it.set_extend_end_bone(0, true)
			it.set_end_bone_direction(0, direction)
			it.set_end_bone_length(0, 0.2)
		await _check_like_simulator(configure)


func test_a_rotation_axis_moves_as_the_simulators() -> void:
	for axis: int in [SkeletonModifier3D.ROTATION_AXIS_X, SkeletonModifier3D.ROTATION_AXIS_CUSTOM]:
		var configure := func(it: SpringBoneSimulator3D) -> void:
			it.set_rotation_axis(0, axis)
			it.set_rotation_axis_vector(0, Vector3(1, 0, 1))
		await _check_like_simulator(configure)


func test_spheres_move_chains_as_the_simulators() -> void:
	var inside := SpringBoneCollisionSphere3D.new()
	inside.radius = 0.7
	inside.inside = true
	await _check_collision(inside, Vector3(0, 1.5, -0.3), Quaternion())
	var outside := SpringBoneCollisionSphere3D.new()
	outside.radius = 0.15
	await _check_collision(outside, BELOW_TAIL, Quaternion())


func test_a_collisions_own_scale_counts_as_little_as_for_the_simulator() -> void:
	await _check_like_simulator(
		func(it: SpringBoneSimulator3D) -> void: Simulated.add_sphere(it, 0.15, BELOW_TAIL).scale *= 2
	)


func test_capsules_move_chains_as_the_simulators() -> void:
	var capsule := SpringBoneCollisionCapsule3D.new()
	capsule.radius = 0.12
	capsule.height = 0.7
	await _check_collision(capsule, BELOW_TAIL, Quaternion(Vector3.BACK, 1.4))


func test_planes_move_chains_as_the_simulators() -> void:
	await _check_collision(SpringBoneCollisionPlane3D.new(), Vector3(0, 0.85, -0.5), Quaternion(Vector3.BACK, 0.2))


func test_lists_of_collisions_count_as_the_simulators() -> void:
	for excluding: bool in [true, false]:
		var configure := func(it: SpringBoneSimulator3D) -> void:
			var left_out := it.get_path_to(Simulated.add_sphere(it, 0.3, Vector3(0.3, 0.7, -0.5)))
			var kept := it.get_path_to(Simulated.add_sphere(it, 0.15, BELOW_TAIL))
			it.set_enable_all_child_collisions(0, excluding)
			it.call("set_exclude_collision_count" if excluding else "set_collision_count", 0, 1)
			it.call(
				"set_exclude_collision_path" if excluding else "set_collision_path",
				0,
				0,
				left_out if excluding else kept
			)
		await _check_like_simulator(configure)


func test_external_force_and_moving_collisions_count_at_once() -> void:
	var pair := Simulated.new(self, Simulated.add_sphere.bind(0.15, BELOW_TAIL))
	var largest := 0.0
	for frame in 90:
		for simulator in pair.simulators:
			simulator.external_force = Vector3(sin(frame / 7.0), 0, 0.2)
			simulator.get_child(0).position.y = 0.75 + 0.1 * sin(frame / 11.0)
		largest = maxf(largest, await largest_gap(pair.ours, pair.theirs, 1))
	check_same(largest, "it moves as the simulator's")


## The edit must change the motion, and leave ours the same as theirs.
func _check_like_simulator(configure: Callable) -> void:
	var pair := Simulated.new(self, configure)
	var plain := Simulated.new(self)
	var error := 0.0
	var effect := 0.0
	for frame in 150:
		error = maxf(error, await largest_gap(pair.ours, pair.theirs, 1))
		effect = maxf(effect, pair.theirs.gap_to(plain.theirs.shape()))
	check_same(error, "it moves as the simulator's")
	check_differs(effect, "the setting changes the motion")
	check_no_warnings(pair.ours.modifier)
	outcome.notes.append("%.4f mm off" % (error * 1000))


## Tries the collision free in the skeleton's space, and then on the hips.
func _check_collision(collision: SpringBoneCollision3D, at: Vector3, turn: Quaternion) -> void:
	var add_copy := func(it: SpringBoneSimulator3D) -> void: it.add_child(collision.duplicate())
	collision.transform = Transform3D(Basis(turn), at)
	await _check_like_simulator(add_copy)
	var add_on_hips := func(it: SpringBoneSimulator3D) -> void:
		add_copy.call(it)
		it.get_child(0).bone_name = "Hips"
		it.get_child(0).position_offset = at - Vector3.UP
		it.get_child(0).rotation_offset = turn
	collision.transform = Transform3D()
	await _check_like_simulator(add_on_hips)
	collision.free()
