extends Case
## Sources and setups that change, or are wrong.


func _ready() -> void:
	exact_world()


func test_a_modifier_has_the_documented_defaults() -> void:
	var modifier := TasselModifier3D.new()
	var defaults := {
		"source": "", "setup": "", "collision_layer": 1, "collision_mask": 1, "active": true, "influence": 1
	}
	defaults.merge({"sheets": false, "hands_on_springs": false, "contact_monitor": false, "keep_detail": false})
	for key: String in defaults:
		check_equal(modifier.get(key), defaults[key], key)
	modifier.free()
	check_equal(ProjectSettings.get_setting("tassel/solver/threads"), 0, "the number of threads")


func test_a_change_of_setup_keeps_the_motion_of_the_bones_that_stay() -> void:
	var avatar := wearing(TAIL, "", "res://setups/bare_tail.toml")
	avatar.play()
	var plain := dancing()
	await frames(25)
	check_same(avatar.swing_of("Ear2"), "the ear has no chain yet")
	avatar.modifier.setup = ""
	avatar.modifier.source = TAIL
	await frames(3)
	check_same(avatar.point("Tail4").distance_to(plain.point("Tail4")), "the tail goes on")
	check_differs(avatar.swing_of("Ear2"), "the ear begins")


func test_chains_have_names_bones_and_weights() -> void:
	var avatar := dancing()
	var plain := dancing()
	await frames(1)
	check_equal(Array(avatar.modifier.get_chain_names()), ["Tail", "Ear"], "the names")
	var swinging := Array(avatar.modifier.get_swinging_bones()).map(avatar.skeleton.get_bone_name)
	swinging.sort()
	check_equal(swinging, ["Ear0", "Ear1", "Tail0", "Tail1", "Tail2", "Tail3"], "the swinging bones")
	avatar.modifier.set_chain_weight("Tail", 0)
	check_equal(
		[avatar.modifier.get_chain_weight("Tail"), avatar.modifier.get_chain_weight("Ear")], [0.0, 1.0], "weights"
	)
	await frames(30)
	check_same(avatar.swing_of("Tail4"), "the faded tail shows the animation")
	check_same(avatar.point("Ear2").distance_to(plain.point("Ear2")), "the ear swings as before")
	avatar.modifier.set_chain_weight("Tail", 1)
	await frames(20)
	check_differs(avatar.swing_of("Tail4"), "the tail swings again")


func test_a_weight_that_overshoots_is_clamped() -> void:
	var modifier := still().modifier
	modifier.set_chain_weight("Tail", 1.1)
	modifier.set_chain_weight("Ear", -0.1)
	check_equal([modifier.get_chain_weight("Tail"), modifier.get_chain_weight("Ear")], [1.0, 0.0], "the weights")


func test_a_setup_is_in_metres_however_a_skeleton_in_centimetres_is_placed() -> void:
	var setup := "res://setups/bare_tail.toml"
	var moved := wearing(CENTIMETRES, "", setup)
	moved.skeleton.reparent(moved)
	var grown := wearing(CENTIMETRES, "", setup)
	grown.skeleton.scale *= 1.2
	var tiny := wearing(TAIL, "", setup)
	tiny.scale *= 0.01
	var plain := wearing(TAIL, "", setup)
	for avatar: Avatar in [moved, grown]:
		avatar.skeleton.global_rotation = Vector3.ZERO
	await frames(40)
	check_differs(plain.swing(), "the tail sags")
	for avatar: Avatar in [moved, grown]:
		check_same(plain.gap_to(Transform3D().scaled(Vector3.ONE * 0.01) * avatar.shape()), "it sags as one in metres")
	check_same(plain.gap_to(tiny.shape()), "a small scale of one in metres is no unit")


func test_doubts_about_the_bone_map_are_no_warnings() -> void:
	var file := "res://avatars/custom_spinebase.glb"
	if has_corpus(file):
		var keys := "root_transform = 'HeadTip'\nendpoint_position = [0, 0.1, 0]"
		check_no_warnings(still(file, write_file("user://tip.toml", "version = 2\n[[physbone]]\n" + keys)).modifier)


func test_files_outside_the_project_are_read_as_they_are() -> void:
	DirAccess.copy_absolute(TAIL, "user://download.vrm")
	DirAccess.copy_absolute(PHYSBONE_TAIL, "user://download.toml")
	var avatars: Array[Avatar] = [
		dancing(TAIL, "user://download.toml"), dancing(TAIL, Trace.on_disk("user://download.toml"))
	]
	avatars[0].modifier.source = "user://download.vrm"
	avatars[1].modifier.source = Trace.on_disk("user://download.vrm")
	await check_follows(Trace.new(TAIL, PHYSBONE_TAIL, 60), avatars)


func test_a_file_is_read_once_for_all_avatars() -> void:
	var text := FileAccess.get_file_as_string(PHYSBONE_TAIL)
	var setup := write_file("user://once.toml", text)
	var backdate := OS.execute.bind("touch", ["-t", "202001010000", Trace.on_disk(setup)])
	backdate.call()
	still(TAIL, setup)
	await frames(2)
	# With the same size and time, the change shows only to one who reads the file again.
	write_file(setup, text.replace('parameter = "Tail"', 'parameter = "Tale"'))
	backdate.call()
	check("Tail_Angle" in still(TAIL, setup).modifier.get_parameters(), "the second avatar has the first reading")


func test_a_reload_reads_a_changed_file() -> void:
	var avatar := still(TAIL, write_file("user://reload.toml", "version = 2\n"))
	await frames(2)
	write_file(avatar.modifier.setup, FileAccess.get_file_as_string(PHYSBONE_TAIL))
	avatar.modifier.reload()
	check_equal(avatar.modifier.get_parameters().size(), 5, "the number of parameters")


func test_a_bad_source_has_a_warning_with_its_name_and_cause() -> void:
	var bytes := FileAccess.get_file_as_bytes(TAIL)
	FileAccess.open("user://cut.vrm", FileAccess.WRITE).store_buffer(bytes.slice(0, 300))
	var causes := {
		"res://avatars/absent.vrm": "no such file",
		"user://cut.vrm": "bytes",
		write_file("user://empty.vrm", ""): ": *empty",
		write_file("user://prose.vrm", "This is no avatar."): "format",
		write_file("user://index.gltf", '{"asset": {"version": "2.0"}, "nodes": [{"children": [7]}]}'): "out of range",
		"uid://bnosuchfile": "no such file",
	}
	var avatar := dancing()
	for file: String in causes:
		avatar.modifier.source = file
		await frames(2)
		check_warns(avatar.modifier, [file.get_file(), causes[file]])
		check_same(avatar.swing(), "it shows the animation")
	avatar.modifier.source = TAIL
	await frames(20)
	check_no_warnings(avatar.modifier)
	check_differs(avatar.swing(), "a good file swings it again")


func test_a_bad_setup_has_a_warning_with_its_name_line_and_cause() -> void:
	var causes := {
		"res://setups/absent.toml": "no such file",
		write_file("user://key.toml", '[[physbone]]\nroot_transform = "Tail0"\npul = 1\n'): 'line 3*"pul"',
		write_file("user://node.toml", '[[physbone]]\nroot_transform = "Tale0"\n'): "line 2*Tale0",
		write_file("user://range.toml", "[[spring]]\nstiffness = nan\n"): "line 2*stiffness",
		write_file("user://syntax.toml", "[[spring\n"): "line 1",
	}
	for file: String in causes:
		var avatar := dancing(TAIL, file)
		await frames(2)
		check_warns(avatar.modifier, [file.get_file(), causes[file]])
		check_equal(avatar.modifier.get_swinging_bones().size(), 6, "the number of the source's own bones")


func test_a_setups_world_layers_and_cues_are_left_out_with_a_warning() -> void:
	var sections := {
		"world": "[world]\nwind = [5, 0, 0]\n",
		"layer": '[[layer]]\nclip = "%s"\n' % Trace.on_disk(TAIL),
		"cue": '[[cue]]\nat = 0\naction = "release_poses"\n',
	}
	var plain := still()
	var avatars := {}
	for section: String in sections:
		avatars[section] = still(
			TAIL, write_file("user://extra%d.toml" % avatars.size(), "version = 2\n" + sections[section])
		)
	await frames(30)
	for section: String in sections:
		check_warns(avatars[section].modifier, ["extra", section])
		check_same(avatars[section].gap_to(plain.shape()), "its %s changes nothing" % section)


func test_a_files_own_warnings_are_passed_on_once() -> void:
	var avatar := still("res://avatars/dangling_group.vrm")
	await frames(2)
	check_warns(avatar.modifier, ["dangling_group.vrm", "collider group 1"])
	var later := Log.new()
	OS.add_logger(later)
	await frames(30)
	OS.remove_logger(later)
	check_equal(later.take(), [], "the later log")


func test_another_avatars_file_has_a_warning() -> void:
	var avatar := dancing()
	avatar.modifier.source = DANCER
	await frames(10)
	check_warns(avatar.modifier, ["dancer.vrm", "bone"])
	check_same(avatar.swing(), "it shows the animation")


func test_a_chain_that_the_skeleton_lacks_is_not_shown() -> void:
	var avatar := wearing("res://avatars/earless.vrm", TAIL)
	avatar.play()
	await check_follows(Trace.new(TAIL, "", 60), [avatar])
	check_warns(avatar.modifier, ["tail.vrm", "Ear0"])


func test_a_modifier_with_no_chains_or_no_skeleton_has_a_warning() -> void:
	var avatar := dancing()
	avatar.modifier.source = ""
	var stray := TasselModifier3D.new()
	stray.source = TAIL
	add_child(stray)
	await frames(2)
	check_warns(avatar.modifier, ["source"])
	check_warns(stray, ["Skeleton3D"])
