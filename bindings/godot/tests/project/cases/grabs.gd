extends Case
## Grabs, poses and parameters.

const HAND := Vector3(0.35, 1.1, -0.4)
const CUES := """
[[cue]]
at = 0.49
action = "grab"
node = "Tail4"
position = [0.35, 1.1, -0.4]

[[cue]]
at = 0.99
action = "grab"
node = "Tail4"
position = [-0.4, 1.4, -0.7]

[[cue]]
at = 1.49
action = "pose"

[[cue]]
at = 1.99
action = "release_poses"
"""

var _world: TasselWorld3D
var _grab: TasselGrab


func _ready() -> void:
	_world = exact_world()


func test_a_grab_a_pose_and_their_parameters_follow_the_trace() -> void:
	var cued := write_file("user://cued.toml", FileAccess.get_file_as_string(PHYSBONE_TAIL) + CUES)
	var trace := Trace.new(TAIL, cued)
	var avatar := dancing(TAIL, PHYSBONE_TAIL)
	var found: Array[Dictionary] = []
	var act := func(frame: int) -> void:
		found.append(avatar.modifier.get_parameters())
		_play_cue(avatar, frame)
	await check_follows(trace, [avatar], act)
	var expected := trace.parameters(TAIL, cued)
	var largest := 0.0
	for frame in range(1, found.size()):
		check_equal(found[frame].size(), 5, "the number of parameters")
		for key: String in expected[frame]:
			largest = maxf(largest, absf(float(found[frame].get(key, INF)) - expected[frame][key]))
	check(largest < 0.001, "the parameters are the trace's, but one is %f off" % largest)
	check(is_same(found[45].Tail_IsGrabbed, true) and is_same(found[100].Tail_IsPosed, true), "flags are bools")
	check(found[80].Tail_Stretch > 0.1 and found[80].Tail_Angle > 0.1, "the hand stretches and bends the tail")


func test_parameter_changed_tells_of_each_change_and_no_more() -> void:
	var avatar := await _still_tail()
	var known := avatar.modifier.get_parameters()
	var changes := record(avatar.modifier.parameter_changed)
	avatar.modifier.grab_bone(avatar.bone("Tail4"), HAND)
	await frames(20)
	for change in changes:
		check(known[change[0]] != change[1], "%s has another value" % change[0])
		known[change[0]] = change[1]
	check_equal(known, avatar.modifier.get_parameters(), "the sum of the changes")
	check_equal(known.Tail_IsGrabbed, true, "Tail_IsGrabbed")


func test_a_grab_tells_what_it_holds_and_is_signalled_after_the_frame() -> void:
	var avatar := await _still_tail()
	var grabbed := record(avatar.modifier.grabbed)
	var released := record(avatar.modifier.released)
	var grab := avatar.modifier.grab_bone(avatar.bone("Tail4"), HAND)
	check_equal(
		[grab.get_modifier(), grab.get_bone(), grab.get_point()], [avatar.modifier, avatar.bone("Tail4"), HAND], "it"
	)
	check_equal(grabbed, [], "the signals within the call")
	await frames(30)
	check(avatar.point("Tail4").distance_to(HAND) < VISIBLE, "the tail is at the hand")
	grab.release()
	grab.release()
	check(not grab.is_held(), "it has ended")
	await frames(30)
	check_equal([grabbed, released], [[[grab]], [[grab]]], "the signals")
	check_differs(avatar.point("Tail4").distance_to(HAND), "the tail swings home")


func test_a_firm_grab_reaches_the_hand_sooner() -> void:
	var text := FileAccess.get_file_as_string(PHYSBONE_TAIL).replace("grab_movement = 1", "grab_movement = 0")
	var setup := write_file("user://yielding.toml", text)
	var firm := still(TAIL, setup)
	var loose := still(TAIL, setup)
	firm.modifier.grab_bone(firm.bone("Tail4"), HAND, true)
	loose.modifier.grab_bone(loose.bone("Tail4"), HAND)
	await frames(3)
	check(firm.point("Tail4").distance_to(HAND) < VISIBLE, "the firm one is there")
	check_differs(loose.point("Tail4").distance_to(HAND), "the other lags")


func test_a_grab_holds_though_nobody_keeps_it() -> void:
	var avatar := await _still_tail()
	avatar.modifier.grab_bone(avatar.bone("Tail4"), HAND)
	await frames(30)
	check(avatar.point("Tail4").distance_to(HAND) < VISIBLE, "the tail is at the hand")


func test_a_grab_is_released_by_another_grab_by_a_new_rig_and_by_inactivity() -> void:
	var avatar := await _still_tail()
	var endings := {
		"another grab": func() -> void: avatar.modifier.grab_bone(avatar.bone("Tail3"), HAND).release(),
		"inactivity": func() -> void: avatar.modifier.active = false,
		"a rig without its chain": func() -> void: avatar.modifier.setup = "",
	}
	for ending: String in endings:
		avatar.modifier.active = true
		await frames(2)
		var grab := avatar.modifier.grab_bone(avatar.bone("Tail4"), HAND)
		await frames(2)
		var released := record(avatar.modifier.released)
		endings[ending].call()
		await frames(3)
		check(not grab.is_held() and released.count([grab]) == 1, ending + " ends it, with one signal")


func test_what_cannot_be_held_gives_null() -> void:
	var avatar := await _still_tail()
	for bone: int in [avatar.bone("Hips"), avatar.bone("Ear1"), -1, 999]:
		check_equal(avatar.modifier.grab_bone(bone, HAND), null, "a grab of bone %d" % bone)
	outcome.expected_log.append_array(["warning: grab_bone*Hips*cannot be grabbed*", "warning: grab_bone*999*"])
	outcome.allowed_log.append("warning: grab_bone*")
	outcome.allowed_log.append("warning: *finite*")
	check_equal(avatar.modifier.grab_bone(avatar.bone("Tail4"), Vector3(NAN, 0, 0)), null, "a grab with no point")
	avatar.modifier.grab_bone(avatar.bone("Tail4"), HAND).move_to(Vector3.INF)
	check(is_finite(await largest_change(avatar, 5)), "the bones stay finite")


func test_springs_are_grabbed_only_with_hands_on_springs() -> void:
	var avatar := still()
	await frames(2)
	check_equal(_world.grab_nearest(avatar.point("Tail3"), 0.1), null, "a grab of a plain spring")
	avatar.modifier.hands_on_springs = true
	await frames(2)
	var grab := _world.grab_nearest(avatar.point("Tail3"), 0.1)
	grab.move_to(Vector3(0.3, 1, -0.35))
	await frames(20)
	check(avatar.point("Tail3").x > 0.2, "the tail goes with the hand")


func test_the_world_grabs_the_nearest_bone_of_any_avatar() -> void:
	await _still_tail()
	var avatar := await _still_tail(Vector3(2, 0, 0))
	check_equal(_world.grab_nearest(Vector3(1, 1, -0.5), 0.1), null, "a grab out of reach")
	var grab := _world.grab_nearest(avatar.point("Tail2").lerp(avatar.point("Tail3"), 0.5), 0.1)
	check_equal([grab.get_modifier(), grab.get_bone()], [avatar.modifier, avatar.bone("Tail2")], "what is held")


func test_a_ray_grabs_the_first_avatar_that_it_passes() -> void:
	var far := await _still_tail()
	var near := await _still_tail(Vector3(2, 0, 0))
	var target := far.point("Tail2").lerp(far.point("Tail3"), 0.5)
	var eye := target + Vector3(5, 0, 0)
	check_equal(_world.grab_ray(eye, Vector3.RIGHT, 0.1), null, "a ray that points away")
	check_equal(_world.grab_ray(eye + Vector3.UP, Vector3.LEFT, 0.1), null, "a ray that misses")
	var grab := _world.grab_ray(eye, Vector3.LEFT, 0.1)
	check_equal(grab.get_modifier(), near.modifier, "what is held")
	check(grab.get_point().distance_to(target + near.position) < 0.1, "the point is at the bone")
	grab.move_to(grab.get_point() + Vector3(0, 0.3, 0.1))
	await frames(20)
	check(near.point("Tail3").y > far.point("Tail3").y + 0.2, "the tail is lifted")


func _still_tail(at := Vector3.ZERO) -> Avatar:
	var avatar := still(TAIL, PHYSBONE_TAIL)
	avatar.position = at
	await frames(40)
	return avatar


func _play_cue(avatar: Avatar, frame: int) -> void:
	match frame:
		30:
			_grab = avatar.modifier.grab_bone(avatar.bone("Tail4"), HAND)
		60:
			_grab.move_to(Vector3(-0.4, 1.4, -0.7))
		90:
			_grab.release_posed()
		120:
			avatar.modifier.release_poses()
