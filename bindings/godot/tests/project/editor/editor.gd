@tool
extends Case
## The add-on in the editor, on a scene that is open there.

const SCENE := "res://editor/scene.tscn"
const CLASSES: Array[String] = ["TasselModifier3D", "TasselWorld3D", "TasselWind3D", "TasselCollider3D", "TasselGrab"]

var _skeleton: Skeleton3D
var _modifier: TasselModifier3D
var _tip := Vector3.ZERO


func test_chains_swing_in_the_preview() -> void:
	await _open()
	check_differs(await _sag(), "the tail sags")
	var wind := Props.wind(EditorInterface.get_edited_scene_root(), Vector3.RIGHT)
	await frames(60)
	check(_tip.x > 0.1, "the wind blows it")
	wind.free()
	check_no_warnings(_modifier)


func test_saving_keeps_the_swing_out_of_the_scene() -> void:
	await _open()
	check_differs(await _sag(), "the tail sags")
	var rest := _skeleton.get_bone_rest(_skeleton.find_bone("Tail1"))
	_modifier.keep_detail = true
	EditorInterface.save_scene_as(SCENE, false)
	var saved: Node = ResourceLoader.load(SCENE, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	var skeleton: Skeleton3D = saved.find_child("Skeleton3D")
	check(skeleton.get_node("TasselModifier3D").keep_detail, "the scene was saved")
	check(skeleton.get_bone_pose(skeleton.find_bone("Tail1")).is_equal_approx(rest), "its bones are at rest")
	saved.free()
	check_differs(await _sag(), "the preview goes on")


func test_a_fault_shows_in_the_scene_dock_until_it_is_mended() -> void:
	await _open()
	_modifier.setup = "res://setups/absent.toml"
	check(await _soon(func() -> bool: return "absent.toml" in _dock_tooltips()), "the dock names the file")
	_modifier.setup = ""
	check(await _soon(func() -> bool: return "absent.toml" not in _dock_tooltips()), "the warning goes")


func test_a_collider_has_an_outline_that_can_be_seen() -> void:
	await _open()
	var ball := Props.ball_under_tail(EditorInterface.get_edited_scene_root())
	await frames(3)
	var outline: MeshInstance3D = ball.get_child(0, true)
	var material: BaseMaterial3D = outline.get_active_material(0)
	check(is_equal_approx(outline.get_aabb().size.x, 2 * Props.BALL_RADIUS), "it has the shape's size")
	check_equal(material.transparency, BaseMaterial3D.TRANSPARENCY_DISABLED, "its lines' transparency")
	check_equal(outline.get_active_material(1).transparency, BaseMaterial3D.TRANSPARENCY_ALPHA, "its faces'")
	ball.free()


func test_a_changed_file_is_read_again() -> void:
	await _open()
	_modifier.setup = write_file("res://editor/live.toml", "version = 2\n")
	EditorInterface.get_resource_filesystem().scan()
	await frames(10)
	check_equal(_modifier.get_swinging_bones().size(), 6, "the number of swinging bones")
	write_file(_modifier.setup, FileAccess.get_file_as_string(PHYSBONE_TAIL))
	EditorInterface.get_resource_filesystem().scan()
	check(await _soon(func() -> bool: return _modifier.get_swinging_bones().size() == 4), "the change is followed")
	_modifier.setup = ""


func test_a_scene_swings_again_after_another_tab() -> void:
	await _open()
	EditorInterface.open_scene_from_path("res://exported/by_path.tscn")
	await frames(5)
	await _open()
	check_differs(await _sag(), "the tail sags")


func test_vrm_files_are_left_to_the_vrm_add_on_if_it_is_enabled() -> void:
	var is_imported := func() -> bool: return "vrm" in ResourceLoader.get_recognized_extensions_for_type("PackedScene")
	check(is_imported.call(), "ours imports them")
	var enabled: PackedStringArray = ProjectSettings.get_setting("editor_plugins/enabled")
	ProjectSettings.set_setting("editor_plugins/enabled", enabled + PackedStringArray(["res://addons/vrm/plugin.cfg"]))
	check(not is_imported.call(), "ours stands back")
	ProjectSettings.set_setting("editor_plugins/enabled", enabled)


func test_each_class_has_a_help_page_that_describes_every_member() -> void:
	var scripts := EditorInterface.get_script_editor()
	for type in CLASSES:
		scripts.goto_help("class_name:" + type)
		await frames(2)
		var page: Node = scripts.find_children(type, "EditorHelp", true, false)[0]
		var text: String = page.find_children("", "RichTextLabel", false, false)[0].get_parsed_text()
		check("Description" in text, type + " has a page")
		var gap := text.find("There is currently no description")
		check(gap < 0, "%s describes all, but not %s" % [type, text.substr(maxi(gap - 80, 0), 80).c_escape()])
		for member in ClassDB.class_get_property_list(type, true) + ClassDB.class_get_signal_list(type, true):
			if member.get("usage", 0) & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP) == 0:
				check(member.name in text, "the page of %s has %s" % [type, member.name])


func _open() -> void:
	EditorInterface.open_scene_from_path(SCENE)
	await frames(2)
	_skeleton = EditorInterface.get_edited_scene_root().find_child("Skeleton3D")
	_modifier = _skeleton.get_node("TasselModifier3D")
	if not _skeleton.skeleton_updated.is_connected(_remember_tip):
		_skeleton.skeleton_updated.connect(_remember_tip)


func _remember_tip() -> void:
	_tip = _skeleton.get_bone_global_pose(_skeleton.find_bone("Tail4")).origin


func _sag() -> float:
	_tip = Vector3.INF
	await frames(40)
	return _tip.distance_to(_skeleton.get_bone_global_rest(_skeleton.find_bone("Tail4")).origin)


func _soon(condition: Callable) -> bool:
	for frame in 600:
		if condition.call():
			return true
		await frames(1)
	return false


func _dock_tooltips() -> String:
	var text := ""
	var dock := EditorInterface.get_base_control().find_children("", "SceneTreeDock", true, false)[0]
	for tree: Tree in dock.find_children("", "Tree", true, false):
		var item := tree.get_root()
		while item:
			for button in item.get_button_count(0):
				text += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return text
