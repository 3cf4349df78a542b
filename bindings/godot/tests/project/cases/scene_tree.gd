extends Case
## Reparenting, changing scenes, several worlds, and skeletons that change.

var _world: TasselWorld3D


func _ready() -> void:
	_world = exact_world()


func test_a_reparented_avatar_keeps_its_motion() -> void:
	var avatar := dancing()
	var plain := dancing()
	var holder := Node3D.new()
	holder.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(5, 1, 0))
	add_child(holder)
	for parent: Node in [holder, self, holder]:
		await frames(15)
		avatar.reparent(parent)
		check_same(await largest_gap(avatar, plain, 15), "it goes on")
	check_differs(avatar.swing(), "the chains swing")


func test_a_reparented_avatar_keeps_its_grabs() -> void:
	var avatar := still(TAIL, PHYSBONE_TAIL)
	var released := record(avatar.modifier.released)
	await frames(2)
	var hand := Vector3(0.3, 1.1, -0.3)
	var grab := avatar.modifier.grab_bone(avatar.bone("Tail4"), hand)
	await frames(20)
	var held := avatar.shape()
	check_differs(avatar.swing(), "the tail is pulled")
	avatar.reparent(_world)
	await frames(20)
	check(grab.is_held() and released.is_empty(), "the grab goes on")
	check_same(avatar.gap_to(held), "the tail stays")


func test_an_avatar_that_is_away_for_frames_leaves_the_world_and_comes_back() -> void:
	var avatar := still(TAIL, PHYSBONE_TAIL)
	still()
	await frames(20)
	var grab := avatar.modifier.grab_bone(avatar.bone("Tail4"), Vector3.UP)
	remove_child(avatar)
	await frames(3)
	check_equal(_world.get_statistics().avatars, 1, "the number of avatars")
	check(not grab.is_held(), "the grab has ended")
	add_child(avatar)
	check_same(await largest_gap(avatar, still(TAIL, PHYSBONE_TAIL), 30), "it moves as a new avatar")
	check_differs(avatar.swing(), "the tail sags")


func test_a_modifier_swings_the_skeleton_that_it_is_moved_to() -> void:
	var first := still()
	var second := still()
	second.modifier.free()
	await frames(30)
	first.modifier.reparent(second.skeleton)
	var plain := still()
	await frames(120)
	check_same(first.swing(), "the first shows its animation")
	check_differs(second.swing(), "the second sags")
	check_same(second.gap_to(plain.shape()), "the second comes to rest as any other")


func test_an_avatar_moves_to_another_world() -> void:
	var viewport := other_world()
	var far_world := exact_world(viewport)
	Props.wind(viewport, Vector3(1, 0, 0))
	var avatar := still()
	var plain := still()
	var native := still(TAIL, "", viewport)
	await frames(30)
	check_same(avatar.gap_to(plain.shape()), "the other world's wind is not felt")
	avatar.reparent(viewport)
	await frames(120)
	check_equal([_world.get_statistics().avatars, far_world.get_statistics().avatars], [1, 2], "the number of avatars")
	check_same(avatar.gap_to(native.shape()), "it is in the other world's wind")
	check_differs(avatar.gap_to(plain.shape()), "the wind blows")


func test_each_world_3d_steps_once_and_has_its_own_colliders() -> void:
	var viewport := other_world()
	exact_world(viewport)
	Props.ball_under_tail(other_world())
	await check_follows(Trace.new(TAIL, "", 60), [dancing(), dancing(TAIL, "", viewport), dancing()])


func test_changing_scenes_leaves_nothing_behind() -> void:
	var keeper := dancing()
	var plain := dancing(TAIL, "", other_world())
	exact_world(plain.get_parent())
	keeper.position.x = 10
	for visit in 3:
		get_tree().change_scene_to_file("res://exported/by_path.tscn")
		await frames(10)
		var modifier: TasselModifier3D = get_tree().current_scene.find_child("TasselModifier3D")
		var grab := modifier.grab_bone(modifier.get_skeleton().find_bone("Tail3"), Vector3.UP)
		check_equal(_world.get_statistics().avatars, 2, "the number of avatars")
		get_tree().change_scene_to_node(Node.new())
		await frames(3)
		check(not grab.is_held(), "the old scene's grab has ended")
		check_equal(_world.get_statistics().avatars, 1, "the number of avatars")
	check_same(keeper.gap_to(plain.shape()), "an avatar outside the scenes goes on")


func test_a_duplicate_follows_the_trace() -> void:
	var avatar := dancing(TAIL, PHYSBONE_TAIL)
	var copy := avatar.modifier.duplicate()
	avatar.modifier.free()
	avatar.skeleton.add_child(copy)
	await check_follows(Trace.new(TAIL, PHYSBONE_TAIL, 60), [avatar])


func test_an_avatar_made_on_a_thread_follows_the_trace() -> void:
	# Godot's loader would wait for the main thread, which waits here for the others. So the scenes are in its cache.
	var scenes := [load(TAIL), load("res://exported/by_path.tscn")]
	var threads: Array[Thread] = [Thread.new(), Thread.new()]
	threads[0].start(func() -> Avatar: return Avatar.new(scenes[0].resource_path, PHYSBONE_TAIL))
	threads[1].start(func() -> Avatar: return Avatar.new(scenes[1].resource_path))
	var avatars: Array[Avatar] = []
	for thread in threads:
		avatars.append(thread.wait_to_finish())
	for avatar in avatars:
		add_child(avatar)
		avatar.play()
	await check_follows(Trace.new(TAIL, PHYSBONE_TAIL, 60), avatars)


func test_a_skeleton_in_a_thread_group_has_a_warning_and_does_not_swing() -> void:
	var avatar := Avatar.new(TAIL)
	avatar.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	add_child(avatar)
	var plain := still()
	await frames(30)
	check_warns(avatar.modifier, ["thread"])
	check_same(avatar.swing(), "it shows the animation")
	check_differs(plain.swing(), "the others swing")


func test_an_added_bone_leaves_the_motion_alone() -> void:
	var avatar := dancing()
	var plain := dancing()
	await frames(20)
	var added := avatar.skeleton.add_bone("Bell")
	avatar.skeleton.set_bone_parent(added, avatar.bone("Tail4"))
	check_same(await largest_gap(avatar, plain, 30), "it goes on")
	check_same(avatar.point("Bell").distance_to(avatar.point("Tail4")), "the new bone rides on the tail")


func test_a_renamed_bone_is_found_again_by_a_setup() -> void:
	var avatar := Avatar.new(TAIL, "res://setups/ear.toml")
	avatar.modifier.source = ""
	var ear := avatar.bone("Ear0")
	avatar.skeleton.set_bone_name(ear, "Lug")
	add_child(avatar)
	await frames(10)
	check_warns(avatar.modifier, ["ear.toml", "Ear0"])
	avatar.skeleton.set_bone_name(ear, "Ear0")
	await frames(30)
	check_no_warnings(avatar.modifier)
	check_differs(avatar.swing_of("Ear2"), "the ear sags")


func test_a_skeleton_that_loses_its_bones_has_a_warning() -> void:
	var avatar := still()
	var plain := still()
	await frames(10)
	avatar.skeleton.clear_bones()
	await frames(10)
	check_warns(avatar.modifier, ["bone"])
	check_equal(avatar.modifier.get_swinging_bones(), PackedInt32Array(), "the list of swinging bones")
	check_differs(plain.swing(), "the others swing")
