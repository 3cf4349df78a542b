extends Case
## Whatever the importer's retargeting does to names and rests, colliders and limits stay where the file has them.

static var _trace: Trace


func _ready() -> void:
	exact_world()


func test_renamed_bones_follow_the_trace() -> void:
	var avatar := await _check("renamed")
	check(avatar.bone("LeftLowerArm") >= 0, "the importer renamed the bones")


func test_overwritten_axes_follow_the_trace() -> void:
	var avatar := await _check("turned")
	check(_rest_along_y(avatar, "LeftLowerLeg"), "the importer turned the leg's axes")


func test_overwritten_axes_of_chains_follow_the_trace() -> void:
	var avatar := await _check("all_turned")
	var sleeve := avatar.skeleton.get_bone_global_rest(avatar.bone("Sleeve0")).basis
	var kept := still("res://avatars/turned.vrm")
	check(not sleeve.is_equal_approx(kept.skeleton.get_bone_global_rest(kept.bone("Sleeve0")).basis), "they are turned")


func test_an_a_pose_made_a_t_pose_follows_the_trace() -> void:
	var avatar := await _check("t_posed")
	var arm := avatar.skeleton.get_bone_global_rest(avatar.bone("LeftUpperArm")).basis.y
	check(absf(arm.y) < 0.05, "the importer raised the arm")


func test_skeletons_under_retarget_modifiers_follow_the_trace() -> void:
	var file := "res://avatars/by_modifier.vrm"
	var crowd: Array[Avatar] = [dancing(file), dancing(file), dancing(file)]
	check(crowd[0].skeleton.get_parent() is RetargetModifier3D, "the importer added a modifier")
	await check_follows(_trace_of(file), crowd)


func test_a_skeleton_scaled_by_the_importer_swings_as_at_its_own_size() -> void:
	var enlarged := dancing("res://avatars/enlarged.vrm")
	var plain := dancing("res://avatars/turned.vrm")
	var largest := 0.0
	for frame in 90:
		await frames(1)
		largest = maxf(largest, plain.gap_to(Transform3D().scaled(Vector3.ONE / 2) * enlarged.shape()))
	check_same(largest, "it is the same at twice the size")
	check_differs(plain.swing(), "the chains swing")


func _check(way: String) -> Avatar:
	var file := "res://avatars/%s.vrm" % way
	var avatar := dancing(file)
	await check_follows(_trace_of(file), [avatar])
	check_no_warnings(avatar.modifier)
	return avatar


## The files are the same. Only their import options differ.
func _trace_of(file: String) -> Trace:
	if _trace == null:
		_trace = Trace.new(file, "", 120)
	return _trace


func _rest_along_y(avatar: Avatar, bone_name: String) -> bool:
	return avatar.skeleton.get_bone_rest(avatar.bone(bone_name)).origin.normalized().y > 0.99
