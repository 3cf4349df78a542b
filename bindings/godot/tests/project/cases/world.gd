extends Case
## The world's settings, its wind, sleep and levels of detail.


func test_settings_follow_the_trace() -> void:
	var world := exact_world()
	world.tick_rate = 45
	world.substeps = 2
	world.contact_passes = 3
	for smoothing: String in ["none", "interpolate", "extrapolate"]:
		world.smoothing = ClassDB.class_get_integer_constant("TasselWorld3D", "SMOOTHING_" + smoothing.to_upper())
		var setup := _world_setup('tick_rate = 45\nsubsteps = 2\ncontact_passes = 3\nsmoothing = "%s"' % smoothing)
		var viewport := other_world()
		viewport.add_child(world.duplicate())
		await check_follows_from_now(Trace.new(DANCER, setup, 60), [_started(DANCER, viewport)])
		viewport.free()


func test_without_a_node_the_world_has_the_default_settings() -> void:
	await check_follows(Trace.new(TAIL, _world_setup('smoothing = "interpolate"\nsleep = true'), 90), [dancing()])


func test_asking_for_parameters_starts_an_avatar_before_its_first_frame() -> void:
	exact_world()
	await check_follows_from_now(Trace.new(TAIL, "", 30), [_started(TAIL, self)])


func test_max_catch_up_bounds_the_ticks_of_a_long_frame() -> void:
	var world := exact_world()
	var avatar := still()
	avatar.skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_MANUAL
	for most: int in [2, 7]:
		world.max_catch_up = most
		await frames(1)
		avatar.skeleton.advance(1)
		await frames(1)
		check_equal(world.get_statistics().ticks_run, most, "the number of ticks")


func test_of_several_world_nodes_the_first_counts() -> void:
	var first := exact_world()
	var second := exact_world()
	second.tick_rate = 120
	await check_follows(Trace.new(TAIL, "", 30), [dancing()])
	check_warns(second, ["TasselWorld3D"])
	check_no_warnings(first)
	first.free()
	await frames(3)
	check_equal(second.get_statistics().ticks_run, 2, "the second's ticks in a frame")
	check_no_warnings(second)


func test_a_setting_out_of_range_has_a_warning_that_names_it() -> void:
	var world := exact_world()
	var avatar := dancing()
	var bad := {"tick_rate": 0, "substeps": -1, "sleep_speed": NAN, "contact_correction": 2, "max_neighbours": 1000}
	for key: String in bad:
		var good: Variant = world.get(key)
		world.set(key, bad[key])
		await frames(5)
		check_warns(world, [key])
		world.set(key, good)
	await frames(2)
	check_no_warnings(world)
	check_differs(avatar.swing(), "the chains swing")


func test_statistics_count_the_avatars() -> void:
	var world := exact_world()
	dancing()
	still().skeleton.set_bone_pose_scale(2, Vector3(1, 2, 1))
	await frames(3)
	var expected := {"avatars": 2, "awake_avatars": 2, "flexible_avatars": 1, "ticks_run": 1, "avatar_ticks": 2}
	expected.frame = world.get_statistics().frame + 5
	await frames(5)
	check_equal(world.get_statistics(), expected, "the statistics")


func test_a_still_avatar_sleeps_in_its_shape_and_wakes_when_moved() -> void:
	var world := TasselWorld3D.new()
	add_child(world)
	var avatar := still()
	await frames(180)
	check(avatar.modifier.is_asleep() and world.get_statistics().awake_avatars == 0, "it sleeps")
	var asleep := avatar.shape()
	avatar.skeleton.set_bone_pose_position(0, Vector3.UP)
	await frames(2)
	check_same(avatar.gap_to(asleep), "it is drawn again in the same shape")
	check_differs(avatar.swing(), "it still sags")
	avatar.position.x = 0.2
	check_differs(await largest_change(avatar, 5), "it swings")
	check(not avatar.modifier.is_asleep(), "it is awake")
	world.sleep_time = 100
	await frames(180)
	check(not avatar.modifier.is_asleep(), "a longer sleep_time keeps it awake")


func test_wind_blows_along_minus_z_as_in_the_trace() -> void:
	exact_world()
	Props.wind(self, Vector3(0.6, 0.2, 0))
	await check_follows(Trace.new(TAIL, _world_setup("wind = [0.6, 0.2, 0]"), 90), [dancing()])


func test_winds_add_up_with_the_strongest_ones_gusts() -> void:
	exact_world()
	Props.wind(self, Vector3(0, 0, 0.2)).gust_strength = 3
	Props.wind(self, Vector3(-5, 0, 0)).enabled = false
	var strongest := Props.wind(self, Vector3(0.6, 0, 0))
	strongest.gust_strength = 0.8
	strongest.gust_frequency = 2
	var setup := _world_setup("wind = [0.6, 0, 0.2]\ngust_strength = 0.8\ngust_frequency = 2")
	await check_follows_from_now(Trace.new(TAIL, setup, 90), [_started(TAIL, self)])


func test_wind_follows_its_node_and_ends_with_it() -> void:
	var avatar := still()
	await frames(180)
	var wind := Props.wind(self, Vector3(0.6, 0, 0))
	await frames(60)
	check(avatar.point("Tail4").x > 0.1, "it wakes the avatar")
	wind.rotate_y(PI)
	await frames(60)
	check(avatar.point("Tail4").x < -0.1, "it has turned")
	wind.free()
	await frames(90)
	check(absf(avatar.point("Tail4").x) < VISIBLE, "it has dropped")


func test_wind_out_of_range_has_a_warning() -> void:
	var avatar := dancing()
	var wind := Props.wind(self, Vector3.RIGHT)
	wind.strength = NAN
	await frames(20)
	check_warns(wind, ["strength"])
	check_differs(avatar.swing(), "the chains swing")


func test_levels_of_detail_pause_far_avatars_unless_they_keep_their_detail() -> void:
	var world := _world_with_camera()
	world.pause_distance = 50
	var crowd := [still(), still(), still()]
	crowd[1].position.x = 100
	crowd[2].position.x = 100
	crowd[2].modifier.keep_detail = true
	await frames(40)
	check_differs(crowd[0].swing(), "the near one sags")
	check(crowd[1].swing() < crowd[0].swing() / 4, "the far one is paused")
	check_same(crowd[2].gap_to(crowd[0].shape()), "one that keeps its detail is as the near one")
	world.level_of_detail = false
	await frames(150)
	check_same(crowd[1].gap_to(crowd[0].shape()), "the far one goes on without levels of detail")


func test_levels_of_detail_drop_colliders_and_ticks() -> void:
	var world := _world_with_camera()
	world.full_distance = 1000
	world.collider_distance = 5
	world.pause_distance = 2000
	var near := still(TAIL, "res://setups/tail_collider.toml")
	var far := still(TAIL, "res://setups/tail_collider.toml")
	far.position.x = 20
	await frames(90)
	check_differs(far.gap_to(near.shape()), "the far one has no colliders")
	check_equal(await _ticks_in_24_frames(world), 48, "the ticks at full rate")
	world.full_distance = 4
	var by_distance := await _ticks_in_24_frames(world)
	check(by_distance < 48, "the far one ticks less")
	world.detail_budget = 1
	check(await _ticks_in_24_frames(world) < by_distance, "a small budget saves more")


func test_levels_of_detail_without_smoothing_or_a_camera_have_a_warning() -> void:
	var world := exact_world()
	world.level_of_detail = true
	check_warns(world, ["level_of_detail", "smoothing"])
	world.smoothing = TasselWorld3D.SMOOTHING_INTERPOLATE
	check_warns(world, ["level_of_detail", "camera"])
	add_child(Camera3D.new())
	check_no_warnings(world)


## An avatar that starts before the world's first step, so that ticks and gusts are in time with a trace's.
func _started(file: String, parent: Node) -> Avatar:
	var avatar := dancing(file, "", parent)
	avatar.player.advance(0)
	avatar.modifier.get_parameters()
	return avatar


func _world_with_camera() -> TasselWorld3D:
	var world := exact_world()
	world.smoothing = TasselWorld3D.SMOOTHING_INTERPOLATE
	world.level_of_detail = true
	add_child(Camera3D.new())
	return world


func _ticks_in_24_frames(world: TasselWorld3D) -> int:
	await frames(10)
	var ticks := 0
	for frame in 24:
		await frames(1)
		ticks += world.get_statistics().avatar_ticks
	return ticks


func _world_setup(keys: String) -> String:
	return write_file("user://world.toml", "version = 2\n[world]\n%s\n" % keys)
