extends Case
## The world's colliders.

const HIT_RADIUS := 0.02

var _world: TasselWorld3D
var _avatar: Avatar
var _plain: Avatar


func _ready() -> void:
	_world = exact_world()
	_avatar = still()
	_plain = still()
	_plain.modifier.collision_mask = 0


func test_a_sphere_acts_as_the_same_one_in_a_setup() -> void:
	var text := '[[collider]]\nname = "it"\nroot_transform = "Armature"\nradius = 0.15\nposition = [0, 0.8, -0.5]\n'
	var setup := write_file("user://ball.toml", "version = 2\n" + text + '[[spring]]\ncolliders = ["it"]\n')
	Props.ball_under_tail(self)
	await check_follows(Trace.new(TAIL, setup, 90), [dancing()])
	check_differs(_avatar.gap_to(_plain.shape()), "it holds the tail up")


func test_a_capsule_lies_along_its_nodes_y() -> void:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.1
	capsule.height = 2
	Props.collider(self, capsule, Vector3(0.8, 0.85, -0.55)).rotation.z = PI / 2
	await frames(90)
	var tail := _avatar.point("Tail3")
	check_same(absf(Vector2(tail.y - 0.85, tail.z + 0.55).length() - 0.1 - HIT_RADIUS), "the tail rests on it")


func test_a_boundary_is_its_shapes_plane_in_its_nodes_space() -> void:
	var boundary := WorldBoundaryShape3D.new()
	boundary.plane = Plane(Vector3.RIGHT, 0.4)
	Props.collider(self, boundary, Vector3(0, 0.5, 0)).rotation.z = PI / 2
	await frames(90)
	check_same(absf(_avatar.point("Tail4").y - 0.9 - HIT_RADIUS), "the tail rests on it")


func test_an_inside_sphere_keeps_the_tail_in() -> void:
	var centre := Vector3(0, 1.5, -0.4)
	Props.ball(self, 0.65, centre).inside = true
	await frames(90)
	check(_avatar.point("Tail4").distance_to(centre) < 0.65, "the tail is inside")
	check(_plain.point("Tail4").distance_to(centre) > 0.65, "it would be outside")


func test_a_collider_follows_its_node_its_scale_and_edits_of_its_shape() -> void:
	var ball := Props.ball(self, 0.01, Props.UNDER_TAIL + Vector3(0, -0.3, 0))
	var edits := {
		"a move": [func() -> void: ball.position.y += 0.3, func() -> void: ball.position.y -= 0.3],
		"a scale": [func() -> void: ball.scale *= 3, func() -> void: ball.scale /= 3],
		"a radius": [func() -> void: ball.shape.radius *= 3, func() -> void: ball.shape.radius /= 3],
	}
	ball.shape.radius = Props.BALL_RADIUS
	for edit: String in edits:
		await frames(120)
		check_same(_avatar.gap_to(_plain.shape()), "it is out of reach before " + edit)
		edits[edit][0].call()
		check_differs(await largest_gap(_avatar, _plain, 10), edit + " lifts the tail")
		edits[edit][1].call()


func test_a_collider_counts_only_if_enabled_and_each_is_in_the_others_mask() -> void:
	var ball := Props.ball_under_tail(self)
	ball.enabled = false
	check_same(await largest_gap(_avatar, _plain, 30), "a disabled one does nothing")
	ball.enabled = true
	ball.collision_layer = 1 << 31
	check_same(await largest_gap(_avatar, _plain, 10), "nor does one outside the avatar's mask")
	_avatar.modifier.collision_mask = 1 << 31
	ball.collision_mask = 2
	check_same(await largest_gap(_avatar, _plain, 10), "nor one whose mask lacks the avatar")
	_avatar.modifier.collision_layer = 2
	check_differs(await largest_gap(_avatar, _plain, 10), "it moves the tail")


func test_negative_masks_keep_their_low_bits_as_godots_do() -> void:
	for node: Node in [Props.ball_under_tail(self), _avatar.modifier]:
		node.collision_layer = -1
		node.collision_mask = ~2
		check_equal([node.collision_layer, node.collision_mask], [0xFFFFFFFF, 0xFFFFFFFD], "the layer and the mask")
	check_differs(await largest_gap(_avatar, _plain, 30), "the ball moves the tail")


func test_the_worlds_contact_settings_count() -> void:
	Props.ball_under_tail(self)
	_world.max_world_colliders = 0
	check_same(await largest_gap(_avatar, _plain, 30), "there is room for no collider")
	_world.max_world_colliders = 16
	_world.contact_correction = 0
	check_same(await largest_gap(_avatar, _plain, 10), "nothing is corrected")
	_world.contact_correction = 1
	_world.contact_slop = 1
	check_same(await largest_gap(_avatar, _plain, 10), "the overlap is left alone")
	_world.contact_slop = 0
	check_differs(await largest_gap(_avatar, _plain, 10), "it moves the tail")


func test_contacts_are_signalled_with_contact_monitor() -> void:
	var ball := Props.ball_under_tail(self)
	var unmonitored := record(still().modifier.contact_began)
	var began := record(_avatar.modifier.contact_began)
	var ended := record(_avatar.modifier.contact_ended)
	_avatar.modifier.contact_monitor = true
	await frames(60)
	check(began.size() > ended.size(), "a contact is open")
	for contact in began:
		check(_avatar.skeleton.get_bone_name(contact[0]).begins_with("Tail") and contact[1] == ball, "both are named")
		check(
			absf(contact[2].distance_to(ball.position) - Props.BALL_RADIUS) < 2 * HIT_RADIUS, "the point is on the ball"
		)
	ball.position.y = -5
	await frames(5)
	check_equal(ended.size(), began.size(), "the number of ended contacts")
	check_equal(ended[-1][1], ball, "the collider")
	check_equal(unmonitored, [], "the contacts without a monitor")


func test_a_change_to_a_smaller_rig_ends_its_contacts() -> void:
	var dancer := dancing(DANCER)
	dancer.modifier.contact_monitor = true
	var began := record(dancer.modifier.contact_began)
	var ended := record(dancer.modifier.contact_ended)
	await frames(30)
	check(began.size() > ended.size(), "a contact is open")
	outcome.allowed_log.append("warning: *the skeleton lacks*")
	dancer.modifier.source = TAIL
	await frames(3)
	check_equal(ended.size(), began.size(), "the number of ended contacts")


func test_a_contact_with_the_avatars_own_collider_names_its_modifier() -> void:
	_avatar.modifier.setup = "res://setups/tail_collider.toml"
	_avatar.modifier.contact_monitor = true
	var began := record(_avatar.modifier.contact_began)
	await frames(60)
	check(not began.is_empty() and began[0][1] == _avatar.modifier, "the contact is with itself")


func test_a_missing_or_unfit_shape_has_a_warning() -> void:
	var empty := Props.collider(self, null, Props.UNDER_TAIL)
	var box := Props.collider(self, BoxShape3D.new(), Props.UNDER_TAIL)
	check_same(await largest_gap(_avatar, _plain, 20), "they touch nothing")
	check_warns(empty, ["shape"])
	check_warns(box, ["shape"])
	box.shape = SphereShape3D.new()
	check_differs(await largest_gap(_avatar, _plain, 5), "a fit shape counts")
	check_no_warnings(box)
