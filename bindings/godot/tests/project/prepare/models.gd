extends RefCounted
## The tests' own models, and their changes to others.

const Glb := preload("glb.gd")


## Hips that sway, with a level tail and an ear. Bones point along +Y, as Blender's do. `unit` is the armature's scale.
static func tail(unit := 1.0, armature_turn := Quaternion.IDENTITY) -> Glb:
	var glb := Glb.new()
	glb.add_node("Armature", "", Vector3.ZERO, armature_turn)
	glb.node("Armature").scale = [unit, unit, unit]
	glb.add_node("Hips", "Armature", Vector3.UP / unit)
	glb.add_node("Tail0", "Hips", Vector3(0, 0, -0.1) / unit, Quaternion(Vector3.RIGHT, -PI / 2))
	for link in 4:
		glb.add_node("Tail%d" % (link + 1), "Tail%d" % link, Vector3(0, 0.15, 0) / unit)
	glb.add_node("Ear0", "Hips", Vector3(0.1, 0.3, 0) / unit, Quaternion(Vector3.BACK, -1))
	for link in 2:
		glb.add_node("Ear%d" % (link + 1), "Ear%d" % link, Vector3(0, 0.12, 0) / unit)
	glb.skin_from(1)
	glb.json.merge({"scene": 0, "scenes": [{"nodes": [0]}], "extensionsUsed": ["VRMC_springBone"]})
	var springs := [_spring(glb, "Tail", 5), _spring(glb, "Ear", 3)]
	glb.json.extensions = {"VRMC_springBone": {"specVersion": "1.0", "springs": springs}}
	sway(glb, "Hips", 0.2 / unit)
	return glb


## Gives a model a clip in which one node steps about and turns.
static func sway(glb: Glb, node_name: String, reach: float) -> void:
	var rest: Array = glb.node(node_name).translation
	var origin := Vector3(rest[0], rest[1], rest[2])
	var step := func(time: float) -> Vector3: return origin + Vector3(sin(5 * time), 0.3 * sin(8 * time), 0) * reach
	glb.animate(node_name, "translation", step)
	glb.animate(
		node_name, "rotation", func(time: float) -> Quaternion: return Quaternion(Vector3.UP, 0.6 * sin(3 * time))
	)


## The dancer with limits, with names that Godot changes. Some clash only once it has.
static func oddly_named(glb: Glb) -> Glb:
	var names := {
		"hair0_": ["Hair", "Hair", "Hair_2", "Hair", "Hair_3"],
		"hair1_": ["", "", "bone", "", "bone_2"],
		"hair2_": ["rig:hair/1", "rig_hair_1", "rig/hair:1", "rig:hair.2", "a@b%c"],
		"hair3_": ["髪", "髪", "Zöpfchen", "коса", "🎀"],
		"skirt0_": ["Hair", "Skeleton3D", "head", "Root", "AnimationPlayer"],
	}
	for chain: String in names:
		for link in 5:
			glb.node(chain + str(link)).name = names[chain][link]
	return glb


## The dancer with its arms lowered at rest, and a sleeve on one of them.
static func in_a_pose(glb: Glb) -> Glb:
	glb.node("leftUpperArm").rotation = Glb.numbers(Quaternion(Vector3.BACK, -0.8))
	glb.node("rightUpperArm").rotation = Glb.numbers(Quaternion(Vector3.BACK, 0.8))
	glb.add_node("Sleeve0", "leftLowerArm", Vector3(0.1, -0.06, 0.01), Quaternion(Vector3.UP, 0.5))
	for link in 3:
		glb.add_node("Sleeve%d" % (link + 1), "Sleeve%d" % link, Vector3(0.01, -0.08, 0))
	var sleeve := _spring(glb, "Sleeve", 4)
	for joint: Dictionary in sleeve.joints:
		joint.extensions = {"VRMC_springBone_limit": {"specVersion": "1.0-draft", "limit": {"hinge": {"angle": 0.6}}}}
	glb.json.extensions.VRMC_springBone.springs.append(sleeve)
	# A bone without a track would take the T-pose's rest, and so leave the trace.
	var turned := []
	for channel: Dictionary in glb.json.animations[0].channels:
		if channel.target.path == "rotation":
			turned.append(channel.target.node)
	for bone: Dictionary in glb.json.extensions.VRMC_vrm.humanoid.humanBones.values():
		if bone.node not in turned:
			glb.animate(
				glb.json.nodes[bone.node].name, "rotation", func(_time: float) -> Quaternion: return Quaternion()
			)
	return glb


static func _spring(glb: Glb, chain: String, nodes: int) -> Dictionary:
	var joints := []
	for link in nodes:
		var node := glb.find(chain + str(link))
		joints.append({"node": node, "stiffness": 1.5, "dragForce": 0.3, "gravityPower": 0.2, "hitRadius": 0.02})
	return {"name": chain, "joints": joints}
