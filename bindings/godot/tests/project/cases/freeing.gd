extends Case
## Anything may be freed at any time, and the other avatars do not notice.

## Godot says this of any object that is freed in its own signal. It must not crash for it.
const FREED_IN_SIGNAL := "error: *was freed or unreferenced while a signal is being emitted*"

var _world: TasselWorld3D


func _ready() -> void:
	_world = exact_world()


func test_freeing_avatars_leaves_the_others_on_the_trace() -> void:
	var doomed := [dancing(), dancing(), dancing(), dancing(), dancing(), dancing()]
	var survivor := dancing()
	var deaths := {
		10: doomed[0].free,
		20: doomed[1].queue_free,
		30: doomed[2].modifier.free,
		40: doomed[3].modifier.queue_free,
		50: doomed[4].skeleton.get_parent().get_parent().free,
		60: doomed[5].skeleton.queue_free,
	}
	doomed[5].player.free()
	var free_one := func(frame: int) -> void:
		if frame in deaths:
			deaths[frame].call()
	await check_follows(Trace.new(TAIL, "", 90), [survivor], free_one)
	check_equal(_world.get_statistics().avatars, 1, "the number of avatars")
	check_same(doomed[2].swing(), "a skeleton without its modifier shows the animation")


func test_a_modifier_before_ours_may_free_another_avatar() -> void:
	var survivor := dancing()
	var killer := dancing()
	var victims := [dancing(), dancing()]
	var last := dancing()
	await frames(5)
	var free_one := func(_skeleton: Skeleton3D) -> void:
		if victims:
			victims.pop_back().free()
	killer.skeleton.add_child(ScriptModifier.new(free_one))
	killer.skeleton.move_child(killer.modifier, -1)
	check_same(await largest_gap(survivor, last, 10), "the avatars round them go on")
	check_equal(_world.get_statistics().avatars, 3, "the number of avatars")


func test_freeing_a_held_avatar_ends_the_grab() -> void:
	var avatar := still(TAIL, PHYSBONE_TAIL)
	await frames(2)
	var grab := avatar.modifier.grab_bone(avatar.bone("Tail3"), Vector3(0.3, 1, -0.3))
	await frames(5)
	check(grab.is_held(), "it is held")
	avatar.free()
	check(not grab.is_held(), "the grab has ended")
	check_equal(grab.get_modifier(), null, "its modifier")
	grab.move_to(Vector3.ONE)
	grab.release_posed()
	grab.release()
	await frames(2)


func test_a_parameters_handler_may_free_every_avatar() -> void:
	var crowd := [dancing(TAIL, PHYSBONE_TAIL), dancing(TAIL, PHYSBONE_TAIL), dancing(TAIL, PHYSBONE_TAIL)]
	await frames(3)
	for avatar: Avatar in crowd:
		avatar.modifier.parameter_changed.connect(_free_all.bind(crowd).unbind(2))
	await frames(3)
	check(crowd.is_empty(), "the handler ran")
	await _check_world_still_works()


func test_a_handler_may_free_others_and_queue_its_own_avatar_in_silence() -> void:
	var crowd := [dancing(TAIL, PHYSBONE_TAIL), dancing(TAIL, PHYSBONE_TAIL), dancing(TAIL, PHYSBONE_TAIL)]
	await frames(3)
	var clear := func(_name: String, _value: Variant) -> void:
		crowd[0].free()
		crowd[1].queue_free()
		crowd[2].free()
	crowd[1].modifier.parameter_changed.connect(clear, CONNECT_ONE_SHOT)
	await frames(3)
	await _check_world_still_works()


func test_a_grabs_handlers_may_free_the_avatar_and_the_world() -> void:
	for signal_name: String in ["grabbed", "released"]:
		var avatar := dancing(TAIL, PHYSBONE_TAIL)
		var doomed := [avatar, _world]
		await frames(2)
		avatar.modifier.connect(signal_name, _free_all.bind(doomed).unbind(1))
		var grab := avatar.modifier.grab_bone(avatar.bone("Tail3"), Vector3.UP)
		await frames(2)
		grab.release()
		await frames(2)
		check(doomed.is_empty(), "the handler of %s ran" % signal_name)
		_world = exact_world()
	await _check_world_still_works()


func test_a_contacts_handler_may_free_both_sides() -> void:
	var avatar := still()
	avatar.modifier.contact_monitor = true
	var doomed := [avatar, Props.ball_under_tail(self)]
	avatar.modifier.contact_began.connect(_free_all.bind(doomed).unbind(3))
	await frames(30)
	check(doomed.is_empty(), "the handler ran")
	await _check_world_still_works()


func test_a_freed_collider_ends_its_contact_and_lets_the_tail_fall() -> void:
	var avatar := still()
	var plain := still(TAIL, "", other_world())
	avatar.modifier.contact_monitor = true
	var ball := Props.ball_under_tail(self)
	await frames(60)
	check_differs(avatar.gap_to(plain.shape()), "the ball holds the tail up")
	var ended := record(avatar.modifier.contact_ended)
	ball.free()
	await frames(90)
	check(not ended.is_empty() and ended.all(func(it: Array) -> bool: return it[1] == null), "contacts end with null")
	check(avatar.gap_to(plain.shape()) < VISIBLE, "the tail has fallen")


func test_a_freed_carrier_carries_no_more() -> void:
	var avatar := still()
	var plain := still()
	var lift := Node3D.new()
	add_child(lift)
	avatar.modifier.carrier = lift
	await frames(10)
	lift.free()
	for frame in 10:
		avatar.position.x += 0.03
		plain.position.x += 0.03
		await frames(1)
	check_same(avatar.gap_to(plain.shape()), "it swings as one that had none")
	check_equal(avatar.modifier.carrier, null, "the carrier")


func test_freeing_the_worlds_node_keeps_the_avatars_moving() -> void:
	var avatar := dancing()
	await frames(10)
	_world.free()
	await frames(10)
	check_differs(avatar.swing(), "the chains swing")


func test_nodes_that_never_enter_a_tree_answer_and_are_freed() -> void:
	var modifier := TasselModifier3D.new()
	modifier.source = TAIL
	check_equal(modifier.grab_bone(1, Vector3.ZERO), null, "a grab")
	check_equal(modifier.get_parameters(), {}, "the parameters")
	for method: String in ["cut", "reset", "reload", "release_poses", "is_asleep", "get_swinging_bones", "free"]:
		modifier.call(method)
	var world := TasselWorld3D.new()
	check_equal(world.grab_nearest(Vector3.ZERO, 1), null, "the world's grab")
	for node: Node in [world, TasselWind3D.new(), TasselCollider3D.new()]:
		node.get_warnings()
		node.free()


func _free_all(nodes: Array) -> void:
	outcome.allowed_log.append(FREED_IN_SIGNAL)
	while nodes:
		nodes.pop_back().free()


func _check_world_still_works() -> void:
	await check_follows(Trace.new(TAIL, "", 30), [dancing()])
	check_equal(_world.get_statistics().avatars, 1, "the number of avatars")
