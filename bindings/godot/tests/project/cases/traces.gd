extends Case
## Avatars that Godot has imported and animates move as `tassel trace` says.

const GODETTE := "res://avatars/godette_v0.vrm"
const LIMITS := "res://avatars/limits.vrm"
const SHAPELL := "res://avatars/shapell.fbx"


func _ready() -> void:
	exact_world()


func test_the_dancer_follows_the_trace() -> void:
	var dancer := dancing(DANCER)
	await check_follows(Trace.new(DANCER, "", 240), [dancer])
	check_equal(dancer.modifier.get_swinging_bones().size(), 126, "the number of swinging bones")
	check_no_warnings(dancer.modifier)


func test_springs_with_limits_follow_the_trace() -> void:
	await check_follows(Trace.new(LIMITS), [dancing(LIMITS)])


func test_godette_follows_the_trace() -> void:
	var file := "res://avatars/godette_dancing.vrm"
	if has_corpus(file):
		await check_follows(Trace.new(file, "", 240), [dancing(file)])


func test_godette_swings_with_one_node_and_one_path() -> void:
	if not has_corpus(GODETTE):
		return
	get_child(0).free()
	var godette := still(GODETTE)
	var swing := 0.0
	for frame in 60:
		godette.position.x = 0.3 * sin(frame / 8.0)
		await frames(1)
		swing = maxf(swing, godette.swing())
	check_differs(swing, "the hair swings")
	check_equal(godette.modifier.get_swinging_bones().size(), 16, "the number of swinging bones")
	check_no_warnings(godette.modifier)


func test_physbones_with_limits_and_stretch_follow_the_trace() -> void:
	var setup := "res://setups/physbones.toml"
	var dancer := dancing(LIMITS, setup)
	var lengths: Array[float] = []
	var measure := func(frame: int) -> void:
		if frame > 1:
			lengths.append(dancer.point("leftTail_4").distance_to(dancer.point("leftTail_5")))
	await check_follows(Trace.new(LIMITS, setup), [dancer], measure)
	check(lengths.max() > 1.05 * lengths.min(), "a bone stretches")


func test_sheets_follow_the_trace() -> void:
	var by_tick_box := dancing(DANCER)
	by_tick_box.modifier.sheets = true
	var by_setup := dancing(DANCER, "res://setups/sheets.toml")
	var plain := dancing(DANCER)
	await check_follows(Trace.new(DANCER, "res://setups/sheets.toml"), [by_tick_box, by_setup])
	check_differs(plain.gap_to(by_tick_box.shape()), "a sheet changes the skirt")


func test_a_setup_adds_to_the_source() -> void:
	var setup := "res://setups/tail_collider.toml"
	var avatar := dancing(TAIL, setup)
	var plain := dancing()
	await check_follows(Trace.new(TAIL, setup), [avatar])
	check_differs(plain.gap_to(avatar.shape()), "the setup changes the motion")


func test_a_setup_alone_swings_a_bare_skeleton() -> void:
	var avatar := wearing(TAIL, "", PHYSBONE_TAIL)
	avatar.play()
	await check_follows(Trace.new(TAIL, PHYSBONE_TAIL), [avatar])
	check_no_warnings(avatar.modifier)


func test_each_avatar_of_a_crowd_follows_the_trace() -> void:
	var crowd: Array[Avatar] = []
	for index in 5:
		dancing(TAIL, PHYSBONE_TAIL).position.z = 10 + index
		crowd.append(dancing(DANCER))
		crowd[-1].position = Vector3(3 * index, index, -index)
		crowd[-1].rotation.y = index
	await check_follows(Trace.new(DANCER, "", 120), crowd)


func test_animated_chains_follow_the_trace_in_a_large_crowd() -> void:
	# Past 4,096 chain bones, the add-on stops reading those that stay still.
	for index in 34:
		still(DANCER).position.x = 2 * index + 2
	var file := "res://avatars/wagging.vrm"
	await check_follows(Trace.new(file, "", 40), [dancing(file)])


func test_a_posed_bone_of_a_still_chain_is_felt_in_a_large_crowd_a_frame_late_at_most() -> void:
	for index in 34:
		still(DANCER).position.x = 2 * index + 2
	var viewport := other_world()
	exact_world(viewport)
	var avatars := [still(), still(TAIL, "", viewport), still(TAIL, "", viewport)]
	await frames(20)
	for index in 3:
		avatars[index].skeleton.set_bone_pose_rotation(avatars[index].bone("Tail2"), Quaternion(Vector3.BACK, 1))
		await frames(1 if index > 0 else 0)
	await frames(3)
	check_same(minf(avatars[0].gap_to(avatars[1].shape()), avatars[0].gap_to(avatars[2].shape())), "it is as alone")
	check(absf(avatars[0].point("Tail4").x) > VISIBLE, "the tail bends")


func test_odd_and_repeated_names_are_matched() -> void:
	var file := "res://avatars/names.vrm"
	var dancer := dancing(file)
	await check_follows(Trace.new(file, "", 120), [dancer])
	check_no_warnings(dancer.modifier)


func test_an_armature_in_centimetres_and_turned_follows_the_trace() -> void:
	var avatar := dancing(CENTIMETRES)
	check(is_equal_approx(avatar.skeleton.global_basis.get_scale().x, 0.01), "the skeleton has the armature's scale")
	await check_follows(Trace.new(CENTIMETRES), [avatar])
	check_no_warnings(avatar.modifier)


func test_a_prefab_swings_the_skeleton_of_its_fbx() -> void:
	var prefab := "res://avatars/ears.prefab"
	var avatar := wearing("res://avatars/ears.fbx", prefab)
	await check_follows(Trace.new(prefab, "", 60), [avatar])


func test_an_fbx_with_a_setup_follows_the_trace() -> void:
	if has_corpus(SHAPELL):
		await _check_shapell(SHAPELL)


func test_a_real_prefab_with_a_setup_follows_the_trace() -> void:
	if has_corpus(SHAPELL):
		await _check_shapell("res://avatars/ShapellAvatarVRC.prefab")


func _check_shapell(source: String) -> void:
	var setup := "res://setups/shapell.toml"
	var avatar := wearing(SHAPELL, source, setup)
	await check_follows(Trace.new(source, setup, 90), [avatar])
