extends Case
## A game that was exported from selected scenes.


func test_the_files_that_a_scene_names_are_exported() -> void:
	exact_world()
	var trace := Trace.new("res://avatars/earless.vrm", "res://setups/tail_collider.toml", 60)
	await check_follows(trace, [dancing("res://selected/other_source.tscn")])


func test_other_files_are_left_out() -> void:
	check(FileAccess.file_exists(TAIL + ".tassel"), "a scene's own model is there")
	for file: String in ["res://avatars/ears.prefab.tassel", DANCER + ".tassel", "res://setups/ear.toml"]:
		check(not FileAccess.file_exists(file), file + " is left out")
