extends Case
## Pausing, and skeletons that update in physics or by hand.

var _world: TasselWorld3D


func _ready() -> void:
	_world = exact_world()


func test_a_paused_tree_holds_the_shape_and_goes_on_from_there() -> void:
	var avatar := dancing()
	await frames(20)
	get_tree().paused = true
	check_same(await largest_change(avatar, 15), "it holds its shape")
	get_tree().paused = false
	await frames(20)
	_check_after(avatar, 40)


func test_one_paused_avatar_holds_its_shape_while_others_go_on() -> void:
	var avatar := dancing()
	var other := dancing()
	await frames(20)
	avatar.process_mode = Node.PROCESS_MODE_DISABLED
	check_same(await largest_change(avatar, 15), "it holds its shape")
	avatar.process_mode = Node.PROCESS_MODE_INHERIT
	await frames(20)
	_check_after(avatar, 40)
	_check_after(other, 55)


func test_an_avatar_that_always_runs_swings_in_a_paused_tree() -> void:
	var paused := dancing()
	var running := dancing()
	running.process_mode = Node.PROCESS_MODE_ALWAYS
	await frames(20)
	get_tree().paused = true
	await frames(15)
	get_tree().paused = false
	await frames(5)
	_check_after(paused, 25)
	_check_after(running, 40)


func test_a_time_scale_of_zero_holds_the_shape() -> void:
	var avatar := dancing()
	await frames(20)
	Engine.time_scale = 0
	check_same(await largest_change(avatar, 10), "it holds its shape")
	Engine.time_scale = 1
	await frames(20)
	_check_after(avatar, 40)


func test_skeletons_in_physics_mode_follow_the_trace() -> void:
	await check_follows(Trace.new(TAIL, "", 90), [_in_physics(), _in_physics()])


func test_skeletons_in_manual_mode_move_only_when_advanced() -> void:
	var crowd: Array[Avatar] = [_manual(), _manual()]
	var advance := func(_frame: int) -> void:
		for avatar in crowd:
			_advance(avatar)
	for avatar in crowd:
		avatar.player.advance(0)
		avatar.skeleton.advance(1.0 / 60)
	await check_follows(Trace.new(TAIL, "", 60), crowd, advance)
	check_same(await largest_change(crowd[0], 10), "it waits")


func test_a_manual_skeleton_that_is_seldom_advanced_adds_no_time() -> void:
	for seldom_first: bool in [true, false]:
		var crowd: Array[Avatar] = [_manual(), _manual()]
		var seldom := crowd[0 if seldom_first else 1]
		var often := crowd[1 if seldom_first else 0]
		var advance := func(frame: int) -> void:
			for avatar in crowd:
				if avatar == often:
					_advance(avatar)
				elif frame % 4 == 0:
					seldom.skeleton.advance(4.0 / 60)
		for avatar in crowd:
			avatar.player.advance(0)
			avatar.skeleton.advance(1.0 / 60)
		await check_follows(Trace.new(TAIL, "", 60), [often], advance)


func test_mixed_modes_step_the_world_once_a_frame() -> void:
	var manual := _manual()
	var physics := _in_physics()
	var idle := dancing()
	var advance := func(_frame: int) -> void: _advance(manual)
	var before: int = _world.get_statistics().frame
	await check_follows(Trace.new(TAIL, "", 60), [idle], advance)
	check(_world.get_statistics().frame - before == 61, "the world took one step a frame")
	check_differs(physics.swing(), "the one in physics mode swings")
	check_differs(manual.swing(), "the one in manual mode swings")


func test_physics_mode_steps_the_world_while_the_idle_skeleton_is_paused() -> void:
	var idle := dancing()
	await frames(5)
	idle.process_mode = Node.PROCESS_MODE_DISABLED
	await frames(2)
	await check_follows(Trace.new(TAIL, "", 60), [_in_physics()])


func _in_physics() -> Avatar:
	var avatar := dancing()
	avatar.skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
	avatar.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	return avatar


func _manual() -> Avatar:
	var avatar := dancing()
	avatar.skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_MANUAL
	avatar.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	return avatar


func _advance(avatar: Avatar) -> void:
	avatar.player.advance(1.0 / 60)
	avatar.skeleton.advance(1.0 / 60)


func _check_after(avatar: Avatar, frames_run: int) -> void:
	var frame := frames_run - 1
	var trace := Trace.new(TAIL, "", frame)
	var expected := trace.pose(frame, trace.names.find("Tail4")).origin
	check_same(avatar.point("Tail4").distance_to(expected), "the tail is where frame %d has it" % frame)
	check_differs(avatar.swing(), "the chains swing")
