extends Case
## A game that was exported with the release template, and runs away from its project.


func _ready() -> void:
	exact_world()


func test_the_game_is_exported_without_the_avatar_files() -> void:
	check(OS.has_feature("template_release"), "this is an export")
	for file: String in [TAIL, DANCER, "res://avatars/ears.prefab"]:
		var whole := FileAccess.get_file_as_bytes(Trace.on_disk(file))
		check(not FileAccess.file_exists(file) or FileAccess.get_file_as_bytes(file) != whole, file + " is left out")


func test_paths_in_a_scene_follow_the_trace() -> void:
	await check_follows(Trace.new(TAIL, PHYSBONE_TAIL, 90), [dancing("res://exported/by_path.tscn")])


func test_uids_in_a_scene_follow_the_trace() -> void:
	await check_follows(Trace.new(TAIL, "res://setups/tail_collider.toml", 90), [dancing("res://exported/by_uid.tscn")])


func test_paths_from_a_script_follow_the_trace() -> void:
	var file := "res://avatars/limits.vrm"
	var setup := "res://setups/physbones.toml"
	await check_follows(Trace.new(file, setup, 90), [dancing(file, setup)])


func test_sheets_and_retargeting_follow_the_trace() -> void:
	var file := "res://avatars/t_posed.vrm"
	var avatar := dancing(file)
	avatar.modifier.sheets = true
	await check_follows(Trace.new(file, "res://setups/sheets.toml", 90), [avatar])


func test_a_glb_and_odd_names_follow_the_trace() -> void:
	for file: String in [CENTIMETRES, "res://avatars/names.vrm"]:
		await check_follows(Trace.new(file, "", 60), [dancing(file)])


func test_godette_follows_the_trace() -> void:
	var file := "res://avatars/godette_dancing.vrm"
	if has_corpus(file):
		await check_follows(Trace.new(file, "", 90), [dancing(file)])


func test_a_prefab_in_a_scene_follows_the_trace() -> void:
	await check_follows(Trace.new("res://avatars/ears.prefab", "", 60), [still("res://exported/prefab.tscn")])


func test_a_download_is_read_as_it_is() -> void:
	DirAccess.copy_absolute(Trace.on_disk(TAIL), "user://download.vrm")
	var avatar := dancing()
	avatar.modifier.source = "user://download.vrm"
	await check_follows(Trace.new(TAIL, "", 60), [avatar])


func test_a_missing_file_is_a_warning_in_the_log() -> void:
	var avatar := dancing(TAIL, "res://setups/absent.toml")
	await frames(2)
	check_warns(avatar.modifier, ["absent.toml"])
