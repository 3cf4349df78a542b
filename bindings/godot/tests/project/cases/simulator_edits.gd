extends Case
## Which simulator is read, changes to it, and where its chains differ from Godot's on purpose.


func _ready() -> void:
	exact_world()


func test_a_reload_takes_an_edit_at_once_and_keeps_the_motion() -> void:
	var pair := Simulated.new(self)
	var plain := Simulated.new(self)
	await frames(20)
	pair.edit(func(it: SpringBoneSimulator3D) -> void: it.set_gravity(0, 1.5))
	pair.ours.modifier.reload()
	check_same(await largest_gap(pair.ours, pair.theirs, 40), "it moves as the simulator's")
	check_differs(pair.ours.gap_to(plain.ours.shape()), "the edit counts")


func test_edits_are_found_within_a_quarter_of_a_second() -> void:
	var edits := {
		"a number": func(it: SpringBoneSimulator3D) -> void: it.set_gravity(0, 5),
		"a new chain": Simulated.add_chain.bind("Ear0", "Ear2"),
		"a new collision": Simulated.add_sphere.bind(0.3, Vector3(0, 0.6, -0.5)),
		"a collision's radius": func(it: SpringBoneSimulator3D) -> void: it.get_child(0).radius = 5.0,
	}
	var viewport := other_world()
	exact_world(viewport)
	for edit: String in edits:
		var far_sphere := Simulated.add_sphere.bind(0.1, Vector3(0, -4, 0))
		var pair := Simulated.new(self, far_sphere)
		var plain := Simulated.new(viewport, far_sphere)
		await frames(20)
		pair.edit(edits[edit])
		await frames(17)
		check_differs(pair.ours.gap_to(plain.ours.shape()), edit + " counts")
		pair.ours.free()


func test_the_first_inactive_simulator_is_taken_unless_one_is_named() -> void:
	var pair := Simulated.new(self)
	var ears := SpringBoneSimulator3D.new()
	ears.active = false
	pair.ours.skeleton.add_child(ears)
	Simulated.add_chain(ears, "Ear0", "Ear2")
	await frames(20)
	check_equal(pair.ours.modifier.get_swinging_bones().size(), 4, "the number of the tail's bones")
	check_warns(pair.ours.modifier, ["several inactive simulators"])
	pair.ours.modifier.simulator = ears
	await frames(20)
	check_equal(pair.ours.modifier.get_swinging_bones().size(), 2, "the number of the ear's bones")
	pair.ours.modifier.source = TAIL
	outcome.allowed_log.append("warning: *simulator*")
	await frames(2)
	check_equal(pair.ours.modifier.get_swinging_bones().size(), 6, "the number of the source's bones")


func test_a_setup_adds_to_a_simulators_chains() -> void:
	var pair := Simulated.new(self)
	pair.ours.modifier.setup = "res://setups/ear.toml"
	await frames(40)
	check_same(pair.ours.point("Tail4").distance_to(pair.theirs.point("Tail4")), "the tail is the simulator's")
	check_differs(pair.ours.swing_of("Ear2"), "the ear swings")


func test_an_active_simulator_or_another_skeletons_has_a_warning() -> void:
	var active := Simulated.new(self)
	active.ours.modifier.simulator = active.simulators[1]
	active.simulators[1].active = true
	var foreign := dancing()
	foreign.modifier.source = ""
	foreign.modifier.simulator = Simulated.new(self).simulators[1]
	await frames(20)
	check_warns(active.ours.modifier, ["active"])
	check_warns(foreign.modifier, ["skeleton"])


func test_a_freed_simulator_or_collision_is_let_go() -> void:
	var pair := Simulated.new(self, Simulated.add_sphere.bind(0.15, Props.UNDER_TAIL))
	pair.ours.modifier.simulator = pair.simulators[1]
	pair.ours.player.pause()
	pair.theirs.player.pause()
	await frames(20)
	pair.edit(func(it: SpringBoneSimulator3D) -> void: it.get_child(0).free())
	await frames(150)
	check_same(pair.ours.gap_to(pair.theirs.shape()), "the tail falls as the simulator's")
	pair.simulators[1].free()
	await frames(20)
	check_same(pair.ours.swing(), "it shows the animation")
	check_warns(pair.ours.modifier, ["simulator"])


func test_a_rotation_axis_along_the_bone_has_a_warning() -> void:
	outcome.allowed_log.append("warning: *colinear*")
	var along := func(it: SpringBoneSimulator3D) -> void: it.set_rotation_axis(0, SkeletonModifier3D.ROTATION_AXIS_Y)
	var pair := Simulated.new(self, along)
	pair.theirs.free()
	await frames(5)
	check_warns(pair.ours.modifier, ["axis"])


func test_a_centres_motion_adds_no_inertia_and_gravity_stays_the_worlds() -> void:
	var on_hips := func(it: SpringBoneSimulator3D) -> void:
		it.set_center_from(0, SpringBoneSimulator3D.CENTER_FROM_BONE)
		it.set_center_bone_name(0, "Hips")
	var on_self := func(it: SpringBoneSimulator3D) -> void:
		it.set_center_from(0, SpringBoneSimulator3D.CENTER_FROM_NODE)
		it.set_center_node(0, ^"..")
	var danced := Simulated.new(self, on_hips).ours
	var carried := Simulated.new(self, on_self).ours
	var plain := Simulated.new(self).ours
	carried.player.pause()
	plain.player.pause()
	for frame in 40:
		carried.position.x = 0.3 * sin(frame / 4.0)
		await frames(1)
	check_same(carried.gap_to(plain.shape()), "a node's motion is not felt")
	var from_hips := func(avatar: Avatar) -> Vector3: return avatar.drawn(0).inverse() * avatar.point("Tail4")
	check_same(from_hips.call(danced).distance_to(from_hips.call(plain)), "nor is a bone's")
	carried.rotation.z = PI
	await frames(90)
	check(carried.point("Tail4").y < carried.point("Tail0").y - VISIBLE, "upside down, the tail still sags")


func test_a_scaled_skeleton_scales_lengths_forces_and_radii() -> void:
	var sphere := Simulated.add_sphere.bind(0.15, Props.UNDER_TAIL)
	var scaled := Simulated.new(self, sphere)
	scaled.ours.scale = Vector3.ONE * 3
	check_same(await largest_gap(scaled.ours, Simulated.new(self, sphere).theirs, 90), "it is as at its own size")


func test_on_a_skeleton_in_centimetres_radii_are_in_those_and_forces_in_metres() -> void:
	var pair := Simulated.new(self, Simulated.add_sphere.bind(0.15, Props.UNDER_TAIL))
	var avatar := wearing(CENTIMETRES, "")
	avatar.skeleton.global_rotation = Vector3.ZERO
	var simulator := SpringBoneSimulator3D.new()
	simulator.active = false
	avatar.skeleton.add_child(simulator)
	Simulated.add_chain(simulator, "Tail0", "Tail4")
	simulator.set_radius(0, 2)
	Simulated.add_sphere(simulator, 15, Props.UNDER_TAIL * 100)
	avatar.play()
	var largest := 0.0
	for frame in 90:
		await frames(1)
		largest = maxf(largest, avatar.point("Tail4").distance_to(pair.theirs.point("Tail4")))
	check_same(largest, "it moves as the simulator's in metres")
	check_differs(avatar.swing_of("Tail4"), "the tail swings")


func test_a_simulators_influence_has_a_warning() -> void:
	var pair := Simulated.new(self)
	pair.simulators[1].influence = 0.3
	check_warns(pair.ours.modifier, ["influence"])


func test_bone_axes_are_always_mutable() -> void:
	var pair := Simulated.new(self)
	pair.simulators[1].mutable_bone_axes = false
	for avatar: Avatar in [pair.ours, pair.theirs]:
		avatar.skeleton.set_bone_pose_position(avatar.bone("Tail2"), Vector3(0.1, 0.2, 0))
		avatar.player.pause()
	await frames(150)
	check_same(pair.ours.gap_to(pair.theirs.shape()), "it rests as the simulator's with mutable axes")


func test_motion_at_30_frames_a_second_is_the_simulators_at_60() -> void:
	var pair := Simulated.new(self)
	pair.ours.player.pause()
	pair.theirs.player.pause()
	pair.ours.skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_MANUAL
	pair.ours.skeleton.advance(1.0 / 30)
	await frames(1)
	var largest := 0.0
	for frame in 20:
		await frames(1)
		pair.ours.skeleton.advance(1.0 / 30)
		largest = maxf(largest, await largest_gap(pair.ours, pair.theirs, 1))
	check_same(largest, "it sags as the simulator's")
	check_differs(pair.ours.swing(), "it sags")
