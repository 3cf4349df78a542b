@tool
class_name Case
extends Node3D
## What all tests share. A test runs between frames, after the skeletons have been updated.

const TAIL := "res://avatars/tail.vrm"
const DANCER := "res://avatars/dancer.vrm"
## The tail, under an armature that is turned and has a scale of 0.01.
const CENTIMETRES := "res://avatars/centimetres.glb"
const PHYSBONE_TAIL := "res://setups/physbone_tail.toml"
## Motions that should be the same are within this many metres, and those that should differ are a visible way apart.
const TOLERANCE := 0.0005
const VISIBLE := 0.01

var outcome := Outcome.new()


func check(holds: bool, claim: String) -> bool:
	outcome.checks += 1
	if not holds:
		outcome.failures.append("not true: " + claim)
	return holds


func check_equal(found: Variant, expected: Variant, what: String) -> void:
	check(is_same(found, expected) or found == expected, "%s is %s, but it is %s" % [what, expected, found])


func check_same(gap: float, what: String) -> void:
	check(gap <= TOLERANCE, "%s, but it is %.3f mm off" % [what, gap * 1000])


func check_differs(gap: float, what: String) -> void:
	check(is_finite(gap) and gap >= VISIBLE, "%s, but only by %.3f mm" % [what, gap * 1000])


## One of the node's warnings must have all these words, and so must a game's log.
func check_warns(node: Node, words: Array[String]) -> void:
	var pattern := "*%s*" % "*".join(words)
	var warnings := Array(node.get_warnings())
	check(warnings.any(func(line: String) -> bool: return line.matchn(pattern)), "%s has %s" % [warnings, pattern])
	if not Engine.is_editor_hint():
		outcome.expected_log.append("warning: " + pattern)


func check_no_warnings(node: Node) -> void:
	check_equal(node.get_warnings(), PackedStringArray(), "the list of warnings")


## Whether the project has this avatar of the corpus. If not, the test is skipped.
func has_corpus(file: String) -> bool:
	if not FileAccess.file_exists(Trace.on_disk(file)):
		outcome.skipped_for = "%s needs the corpus" % file.get_file()
	return outcome.skipped_for.is_empty()


func frames(count: int) -> void:
	for frame in count:
		# Timers fire after the deferred calls in which skeletons update.
		await get_tree().create_timer(0).timeout


## A world with the settings of `tassel trace`.
func exact_world(parent: Node = self) -> TasselWorld3D:
	var world := TasselWorld3D.new()
	world.smoothing = TasselWorld3D.SMOOTHING_NONE
	world.sleep = false
	parent.add_child(world)
	return world


## A viewport with a `World3D` of its own.
func other_world() -> SubViewport:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	return viewport


func still(file := TAIL, setup := "", parent: Node = self) -> Avatar:
	var avatar := Avatar.new(file, setup)
	parent.add_child(avatar)
	return avatar


func dancing(file := TAIL, setup := "", parent: Node = self) -> Avatar:
	var avatar := still(file, setup, parent)
	avatar.play()
	return avatar


## A still avatar whose source is not its scene's own file.
func wearing(file: String, source: String, setup := "") -> Avatar:
	var avatar := Avatar.new(file, setup)
	avatar.modifier.source = source
	add_child(avatar)
	return avatar


## The farthest that two avatars' shapes are apart in the next frames.
func largest_gap(one: Avatar, other: Avatar, count: int) -> float:
	var largest := 0.0
	for frame in count:
		await frames(1)
		largest = maxf(largest, one.gap_to(other.shape()))
	return largest


## The farthest that an avatar's shape gets from this one in the next frames.
func largest_change(avatar: Avatar, count: int) -> float:
	var before := avatar.shape()
	var largest := 0.0
	for frame in count:
		await frames(1)
		largest = maxf(largest, avatar.gap_to(before))
	return largest


## Each avatar must follow the trace, whose frame 0 is the next. `before_frame` is given each later frame's number.
func check_follows(trace: Trace, avatars: Array[Avatar], before_frame := Callable()) -> void:
	await frames(1)
	await check_follows_from_now(trace, avatars, before_frame)


## The same, for avatars that are at frame 0 already.
func check_follows_from_now(trace: Trace, avatars: Array[Avatar], before_frame := Callable()) -> void:
	if not check(trace.error.is_empty(), "there is a trace: " + trace.error):
		return
	var followers := avatars.map(func(avatar: Avatar) -> Follower: return Follower.new(trace, avatar))
	for frame in range(1, trace.frames + 1):
		if before_frame:
			before_frame.call(frame)
		await frames(1)
		for follower: Follower in followers:
			follower.compare(frame)
	var largest := 0.0
	for follower: Follower in followers:
		check_same(follower.error, "%s follows the trace" % follower.worst)
		check_differs(follower.swing, "the chains swing")
		largest = maxf(largest, follower.error)
	outcome.notes.append("%.4f mm off in a swing of %.0f mm" % [largest * 1000, followers[0].swing * 1000])


func write_file(path: String, text: String) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


## The arguments of each emission of a signal, from now on.
func record(source: Signal) -> Array[Array]:
	var emissions: Array[Array] = []
	source.connect(func(...arguments: Array) -> void: emissions.append(arguments))
	return emissions
