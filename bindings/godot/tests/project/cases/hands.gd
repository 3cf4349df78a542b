extends Case
## One avatar's hand against another's tail.

var _world: TasselWorld3D
var _tail: Avatar
var _plain: Avatar
var _dancer: Avatar


func _ready() -> void:
	_world = exact_world()
	_tail = still(TAIL, PHYSBONE_TAIL)
	_plain = still(TAIL, PHYSBONE_TAIL)
	_plain.position.x = -20
	_dancer = still(DANCER)
	_dancer.position.x = 20


func test_a_hand_pushes_another_avatars_tail_and_is_named_in_the_contact() -> void:
	_tail.modifier.contact_monitor = true
	var began := record(_tail.modifier.contact_began)
	var ended := record(_tail.modifier.contact_ended)
	check_differs(await _sweep_hand(), "the hand lifts the tail")
	check(not began.is_empty() and began.all(func(it: Array) -> bool: return it[1] == _dancer.modifier), "it is named")
	_dancer.position.x = 20
	await frames(5)
	check_equal(ended.size(), began.size(), "the number of ended contacts")


func test_a_hand_pushes_springs_only_with_hands_on_springs() -> void:
	_tail.modifier.setup = ""
	_plain.modifier.setup = ""
	check_same(await _sweep_hand(), "the hand passes through")
	_tail.modifier.hands_on_springs = true
	check_differs(await _sweep_hand(), "the hand lifts the tail")


func test_layers_part_avatars_unless_each_is_in_the_others_mask() -> void:
	_dancer.modifier.collision_layer = 2
	check_same(await _sweep_hand(), "a hand outside the mask passes through")
	_tail.modifier.collision_mask = 2
	_dancer.modifier.collision_mask = 2
	check_same(await _sweep_hand(), "so does a hand whose mask lacks the tail")
	_dancer.modifier.collision_mask = 1
	check_differs(await _sweep_hand(), "the hand lifts the tail")


func test_max_neighbours_and_max_hand_reach_keep_hands_off() -> void:
	_world.max_neighbours = 0
	check_same(await _sweep_hand(), "there are no neighbours")
	_world.max_neighbours = 8
	_world.max_hand_reach = 0.2
	check_same(await _sweep_hand(), "the hand is too far from its owner")


func test_a_hand_holds_a_tail_until_its_owner_is_freed() -> void:
	await frames(40)
	check_equal(_dancer.modifier.grab_with_hand(TasselModifier3D.HAND_LEFT, 0.1), null, "a grab from afar")
	_put_hand(_tail.point("Tail3"))
	await frames(1)
	check_equal(_dancer.modifier.grab_with_hand(TasselModifier3D.HAND_RIGHT, 0.1), null, "the other hand's grab")
	var grab := _dancer.modifier.grab_with_hand(TasselModifier3D.HAND_LEFT, 0.1)
	check_equal(grab.get_modifier(), _tail.modifier, "what is held")
	for frame in 20:
		_dancer.position += Vector3(0, 0.015, 0.005)
		await frames(1)
	check(_tail.point("Tail3").y > _plain.point("Tail3").y + 0.2, "the tail goes with the hand")
	var released := record(_tail.modifier.released)
	_dancer.free()
	await frames(3)
	check(not grab.is_held() and released == [[grab]], "the grab has ended")


func _put_hand(at: Vector3) -> void:
	_dancer.position += at - _dancer.point("leftMiddleProximal").lerp(_dancer.point("leftHand"), 0.5)


## Raises the left palm through the tail, and gives how far that moved it.
func _sweep_hand() -> float:
	await frames(30)
	var target := _plain.point("Tail3") - _plain.position
	var largest := 0.0
	for frame in 30:
		_put_hand(target + Vector3(0, 0.01 * frame - 0.15, 0))
		largest = maxf(largest, await largest_gap(_tail, _plain, 1))
	return largest
