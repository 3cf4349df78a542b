extends SceneTree
## Writes the avatars and their import options into the new project, before its first import.

const Glb := preload("glb.gd")
const Models := preload("models.gd")

const FOLDER := "res://avatars/"
## The scenes in `exported` refer to it so.
const TAIL_UID := "uid://btasseltail"

var _testdata := OS.get_environment("TASSEL_TESTDATA")
var _corpus := OS.get_environment("TASSEL_CORPUS")


func _init() -> void:
	DirAccess.make_dir_absolute(FOLDER)
	_own_avatars()
	_retargeted_avatars()
	_corpus_avatars()
	quit()


func _own_avatars() -> void:
	_copy(_testdata + "/synthetic/dancer.vrm")
	_write_options("dancer.vrm", {"nodes/import_as_skeleton_bones": true})
	_write_options("dangling_group.vrm", {"nodes/import_as_skeleton_bones": true})
	for file: String in ["ears.fbx", "ears.fbx.meta", "ears.prefab", "dangling_group.vrm"]:
		_copy(_testdata + "/faults/" + file)
	_add("tail.vrm", Models.tail())
	_add("centimetres.glb", Models.tail(0.01, Quaternion.from_euler(Vector3(0.5, 1, 0.2))))
	var wagging := Models.tail()
	wagging.animate(
		"Tail2", "rotation", func(time: float) -> Quaternion: return Quaternion(Vector3.BACK, sin(9 * time))
	)
	_add("wagging.vrm", wagging)
	var earless := Models.tail()
	earless.json.skins[0].joints.resize(6)
	_add("earless.vrm", earless)
	_add("limits.vrm", _dancer_with_limits())
	_add("names.vrm", Models.oddly_named(_dancer_with_limits()))


func _retargeted_avatars() -> void:
	var bone_map := _bone_map()
	var renamed := {"retarget/bone_map": bone_map, "retarget/rest_fixer/retarget_method": 0}
	var turned := {"retarget/bone_map": bone_map, "retarget/rest_fixer/retarget_method": 1}
	var by_modifier := {"retarget/bone_map": bone_map, "retarget/rest_fixer/retarget_method": 2}
	var t_posed := turned.merged({"retarget/rest_fixer/fix_silhouette/enable": true})
	var all_turned := turned.merged({"retarget/rest_fixer/keep_global_rest_on_leftovers": false})
	var ways := {"renamed": renamed, "turned": turned, "all_turned": all_turned, "t_posed": t_posed}
	ways.by_modifier = by_modifier
	var dancer := Models.in_a_pose(_dancer_with_limits())
	dancer.skin_from(0)
	for way: String in ways:
		_add(way + ".vrm", dancer, {}, ways[way])
	_add("enlarged.vrm", dancer, {"nodes/root_scale": 2.0}, turned)


func _corpus_avatars() -> void:
	if _copy(_corpus + "/vrm/godette_v0.vrm"):
		var godette := Glb.new(FOLDER + "godette_v0.vrm")
		Models.sway(godette, "pelvis_Armature", 0.2)
		_add("godette_dancing.vrm", godette)
	_copy(_corpus + "/rigs/custom_spinebase.glb")
	for file: String in ["shapell.fbx", "shapell.fbx.meta", "ShapellAvatarVRC.prefab"]:
		_copy(_corpus + "/unity/shapell/" + file)
	if FileAccess.file_exists(FOLDER + "shapell.fbx"):
		# The corpus leaves its textures out, and Godot's importer wants them.
		DirAccess.make_dir_absolute(FOLDER + "tex")
		for part: String in ["blazer", "body", "clothes", "faceex01", "hair"]:
			Image.create_empty(4, 4, false, Image.FORMAT_RGB8).save_png(FOLDER + "tex/shapell_%s.png" % part)


func _dancer_with_limits() -> Glb:
	var glb := Glb.new(_testdata + "/synthetic/dancer_limits.vrm")
	glb.skin_from(1)
	return glb


## The dancer's nodes have VRM's names, which are the profile's but for the first letter.
func _bone_map() -> BoneMap:
	var bone_map := BoneMap.new()
	bone_map.profile = SkeletonProfileHumanoid.new()
	var dancer := _dancer_with_limits()
	for index in bone_map.profile.bone_size:
		var bone := String(bone_map.profile.get_bone_name(index))
		var node_name := bone if bone == "Root" else bone[0].to_lower() + bone.substr(1)
		if dancer.find(node_name) >= 0:
			bone_map.set_skeleton_bone_name(bone, node_name)
	ResourceSaver.save(bone_map, FOLDER + "bone_map.tres")
	return load(FOLDER + "bone_map.tres")


func _copy(path: String) -> bool:
	return FileAccess.file_exists(path) and DirAccess.copy_absolute(path, FOLDER + path.get_file(), 0x1A4) == OK


func _add(file: String, glb: Glb, options := {}, skeleton_options := {}) -> void:
	glb.save(FOLDER + file)
	_write_options(file, options, skeleton_options)


## By default Godot resamples a clip and drops keys, and it would no longer be the clip that the trace plays.
func _write_options(file: String, options: Dictionary, skeleton_options := {}) -> void:
	var config := ConfigFile.new()
	config.set_value("remap", "importer", "scene")
	config.set_value("remap", "importer_version", 1)
	if file == "tail.vrm":
		config.set_value("remap", "uid", TAIL_UID)
	var nodes := {"PATH:AnimationPlayer": {"optimizer/enabled": false}, "PATH:Skeleton3D": skeleton_options}
	var all := {"animation/fps": 60, "animation/remove_immutable_tracks": false, "gltf/naming_version": 2}
	all.merge(options.merged({"_subresources": {"nodes": nodes}}))
	for key: String in all:
		config.set_value("params", key, all[key])
	config.save(FOLDER + file + ".import")
