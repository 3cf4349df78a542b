extends Case
## Scales, jumps and carriers.

const COLLIDER := "res://setups/tail_collider.toml"

var _world: TasselWorld3D


func _ready() -> void:
	_world = exact_world()


func test_an_evenly_scaled_avatar_follows_the_trace() -> void:
	var crowd: Array[Avatar] = []
	for size: float in [0.1, 2.5, 20.0]:
		crowd.append(dancing(TAIL, COLLIDER))
		crowd[-1].scale = Vector3.ONE * size
	await check_follows(Trace.new(TAIL, COLLIDER, 90), crowd)


func test_a_mirrored_avatar_follows_the_trace() -> void:
	var avatar := dancing(TAIL, COLLIDER)
	avatar.scale = Vector3(-1, 1, 1)
	await check_follows(Trace.new(TAIL, COLLIDER, 90), [avatar])


func test_an_unevenly_scaled_avatar_swings_as_at_its_own_size() -> void:
	var avatar := dancing()
	avatar.scale = Vector3(1, 2, 0.5)
	await check_follows(Trace.new(TAIL, "", 90), [avatar])


func test_an_avatar_that_grows_keeps_its_shape() -> void:
	var avatar := still()
	var plain := still()
	await frames(90)
	avatar.scale = Vector3.ONE * 3
	await frames(120)
	check_same(avatar.gap_to(plain.shape()), "it rests as at its own size")
	check_differs(avatar.swing(), "the tail sags")


func test_an_avatar_hidden_by_a_scale_of_zero_comes_back() -> void:
	var avatar := still()
	var plain := still()
	await frames(20)
	avatar.scale = Vector3.ZERO
	check(is_finite(await largest_change(avatar, 10)), "its bones stay finite")
	avatar.scale = Vector3.ONE
	await frames(150)
	check_same(avatar.gap_to(plain.shape()), "it rests as before")
	check_no_warnings(avatar.modifier)


func test_a_pose_that_is_not_finite_does_no_lasting_harm() -> void:
	var avatar := still()
	var plain := still()
	await frames(20)
	outcome.allowed_log.append("warning: *finite*")
	avatar.skeleton.set_bone_pose_position(0, Vector3(NAN, 0, 0))
	await frames(3)
	avatar.skeleton.reset_bone_pose(0)
	await frames(150)
	check_same(avatar.gap_to(plain.shape()), "it rests as before")


func test_moving_the_node_swings_the_chains() -> void:
	var avatar := still()
	var plain := still()
	await frames(10)
	avatar.position.x += 0.3
	check_differs(await largest_gap(avatar, plain, 5), "the tail trails")


func test_a_long_jump_keeps_the_shape_or_resets_it() -> void:
	var avatar := still()
	var plain := still()
	await frames(30)
	_world.teleport_distance = 0.5
	avatar.position.x += 1
	check_same(await largest_gap(avatar, plain, 10), "the shape is kept")
	_world.teleport = TasselWorld3D.TELEPORT_RESET
	avatar.position.x += 1
	await frames(1)
	check(avatar.swing() < plain.swing() / 4, "the tail starts from rest")


func test_a_cut_carries_the_chains_along_a_jump() -> void:
	var posed := still()
	var placed := still()
	var plain := still()
	await frames(30)
	posed.skeleton.set_bone_pose_position(0, Vector3(0.5, 1, 0))
	posed.modifier.cut()
	placed.position.x = 0.5
	placed.modifier.cut()
	check_same(await largest_gap(placed, plain, 3), "a jump of the place is not felt")
	check_same(posed.gap_to(Transform3D(Basis(), Vector3(0.5, 0, 0)) * plain.shape()), "nor is one of the pose")


func test_a_cut_covers_a_jump_that_physics_interpolation_shows_a_frame_late() -> void:
	get_tree().physics_interpolation = true
	var avatar := still()
	var plain := still()
	for frame in 10:
		await get_tree().physics_frame
		avatar.position.x += 0.0001
	await frames(150)
	await get_tree().process_frame
	avatar.position.x += 2
	avatar.reset_physics_interpolation()
	avatar.modifier.cut()
	check_same(await largest_gap(avatar, plain, 10), "the jump is not felt")
	get_tree().physics_interpolation = false


func test_an_avatar_that_is_asked_before_it_is_placed_feels_no_jump() -> void:
	var asked := [still(), still()]
	for avatar: Avatar in asked:
		avatar.modifier.get_parameters()
	asked[0].position.x = 2
	asked[0].rotation.y = 2
	check_same(await largest_gap(asked[0], asked[1], 20), "it sags as one that stays")
	check_differs(asked[0].swing(), "it sags")


func test_a_reset_puts_the_chains_at_rest() -> void:
	var avatar := still()
	await frames(40)
	var sag := avatar.swing()
	avatar.modifier.reset()
	await frames(1)
	check(avatar.swing() < sag / 4, "the tail starts from rest")
	await frames(40)
	check_differs(avatar.swing(), "it sags again")


func test_a_carriers_motion_adds_no_inertia() -> void:
	var lift := Node3D.new()
	add_child(lift)
	var carried := still(TAIL, "", lift)
	carried.modifier.carrier = lift
	var shaken := still(TAIL, "", lift)
	var plain := still()
	await frames(5)
	for frame in 30:
		lift.position = Vector3(0.3 * sin(frame / 4.0), frame * 0.05, 0)
		await frames(1)
	check_same(carried.gap_to(plain.shape()), "it is as if it stood still")
	check_differs(shaken.gap_to(plain.shape()), "one without a carrier swings")
