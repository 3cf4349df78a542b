extends Case
## The modifier among others, and what every `SkeletonModifier3D` has.

var _frame := 0


func _ready() -> void:
	exact_world()


func test_modifiers_before_ours_count_in_the_same_frame() -> void:
	var crowd: Array[Avatar] = []
	for index in 4:
		# One with no such modifier comes first, and so steps the world.
		crowd.append(dancing() if index == 0 else _moved_by_modifier())
		crowd[-1].position.x = 2 * index
	await check_follows(Trace.new(TAIL), crowd, _set_frame)


func test_a_crowd_with_only_modifiers_to_move_it_follows_the_trace() -> void:
	await check_follows(Trace.new(TAIL), [_moved_by_modifier(), _moved_by_modifier(), _moved_by_modifier()], _set_frame)


func test_a_modifier_before_ours_runs_once_with_time() -> void:
	var calls := [0, 0, 0]
	for index in 3:
		var avatar := dancing()
		_insert_before(avatar, ScriptModifier.new(func(_skeleton: Skeleton3D) -> void: calls[index] += 1))
	await frames(2)
	calls.fill(0)
	await frames(10)
	check_equal(calls, [10, 10, 10], "the count of calls")


func test_avatars_past_256_with_modifiers_before_are_a_frame_late() -> void:
	var crowd: Array[Avatar] = []
	for index in 260:
		crowd.append(_moved_by_modifier())
	await frames(90)
	var tail_from_hips := func(avatar: Avatar) -> Vector3: return avatar.drawn(0).inverse() * avatar.point("Tail4")
	var a_frame_ago := Vector3.ZERO
	for frame in 6:
		a_frame_ago = tail_from_hips.call(crowd[0])
		_set_frame(frame + 1)
		await frames(1)
	check_same(crowd[255].gap_to(crowd[0].shape()), "the 256th is in time")
	check_differs(a_frame_ago.distance_to(tail_from_hips.call(crowd[0])), "a frame makes a difference")
	check_same(a_frame_ago.distance_to(tail_from_hips.call(crowd[-1])), "the last is a frame late")


func test_a_modifier_after_ours_sees_the_swing_and_is_not_felt() -> void:
	var avatar := dancing()
	var plain := dancing()
	var seen := [Vector3.ZERO]
	var raise := func(skeleton: Skeleton3D) -> void:
		seen[0] = skeleton.get_bone_global_pose(skeleton.find_bone("Tail4")).origin
		skeleton.set_bone_pose_position(0, skeleton.get_bone_pose_position(0) + Vector3.UP)
	avatar.skeleton.add_child(ScriptModifier.new(raise))
	await frames(40)
	check_same(seen[0].distance_to(plain.point("Tail4")), "it sees the swung tail")
	check_same(avatar.gap_to(Transform3D(Basis(), Vector3.UP) * plain.shape()), "it moves the swung avatar as a whole")
	check_differs(plain.swing(), "the chains swing")


func test_swung_bones_are_read_in_the_signal_and_by_attachments() -> void:
	var avatar := dancing()
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = "Tail4"
	avatar.skeleton.add_child(attachment)
	var seen := [Vector3.ZERO]
	avatar.modifier.modification_processed.connect(
		func() -> void: seen[0] = avatar.animated(avatar.bone("Tail4")).origin
	)
	await frames(30)
	check_differs(avatar.swing_of("Tail4"), "the tail swings")
	check_same(seen[0].distance_to(avatar.point("Tail4")), "the signal's handler sees it")
	check_same(attachment.global_position.distance_to(avatar.point("Tail4")), "the attachment follows it")


func test_influence_blends_what_is_shown_and_not_the_motion() -> void:
	var full := dancing()
	var half := dancing()
	var none := dancing()
	half.modifier.influence = 0.5
	none.modifier.influence = 0
	await frames(30)
	var root := full.bone("Tail0")
	var expected := full.animated(root).interpolate_with(full.drawn(root), 0.5) * Vector3(0, 0.15, 0)
	check_same(half.point("Tail1").distance_to(expected), "half turns half as far")
	check_differs(half.gap_to(full.shape()), "half is not all")
	check_same(none.swing(), "none shows the animation")
	half.modifier.influence = 1
	none.modifier.influence = 1
	check_same(await largest_gap(half, full, 5), "half has swung on")
	check_same(none.gap_to(full.shape()), "none has swung on")


func test_an_inactive_avatar_is_out_of_the_world_and_starts_again_at_rest() -> void:
	var avatar := still()
	still()
	await frames(30)
	check_differs(avatar.swing(), "the tail sags")
	avatar.modifier.active = false
	await frames(3)
	check_same(avatar.swing(), "it shows the animation")
	check_equal(get_child(0).get_statistics().avatars, 1, "the number of avatars")
	avatar.modifier.active = true
	check_same(await largest_gap(avatar, still(), 30), "it moves as a new avatar")
	check_differs(avatar.swing(), "the tail sags again")


func test_updates_without_time_change_nothing() -> void:
	var avatar := dancing()
	var calls := record(avatar.modifier.modification_processed)
	var update := func(_frame: int) -> void:
		avatar.skeleton.advance(0)
		avatar.skeleton.notification(Skeleton3D.NOTIFICATION_UPDATE_SKELETON)
	await check_follows(Trace.new(TAIL, "", 60), [avatar], update)
	check(calls.size() >= 120, "the modifier was called twice a frame")
	var before := avatar.shape()
	update.call(0)
	check_same(avatar.gap_to(before), "such an update shows the same swing")


func _set_frame(frame: int) -> void:
	_frame = frame


## An avatar whose clip is played by a modifier, so that its skeleton is at rest when the frame's updates begin.
func _moved_by_modifier() -> Avatar:
	var avatar := still()
	var clip := avatar.player.get_animation("motion")
	var play := func(skeleton: Skeleton3D) -> void:
		for track in clip.get_track_count():
			if clip.track_get_type(track) == Animation.TYPE_POSITION_3D:
				skeleton.set_bone_pose_position(0, clip.position_track_interpolate(track, _frame / 60.0))
			else:
				skeleton.set_bone_pose_rotation(0, clip.rotation_track_interpolate(track, _frame / 60.0))
	_insert_before(avatar, ScriptModifier.new(play))
	return avatar


func _insert_before(avatar: Avatar, modifier: SkeletonModifier3D) -> void:
	avatar.skeleton.add_child(modifier)
	avatar.skeleton.move_child(modifier, avatar.modifier.get_index())
