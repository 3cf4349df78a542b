extends Node3D
## Dancers that all have the same kind of modifier. A crowd is in the tree only for its turn, so that it costs the
## others nothing.
##
## The add-on's classes are made through ClassDB, as GDScript cannot name those of an extension that was loaded late.

enum Kind { BARE, IDLE, SIMULATOR, SOURCE, FROM_SIMULATOR }

const Avatar := preload("avatar.gd")

const LETTERS := "abcde"
const TITLES: PackedStringArray = [
	"no modifier",
	"a modifier that does nothing",
	"SpringBoneSimulator3D",
	"TasselModifier3D, from the file",
	"TasselModifier3D, from the simulator",
]
const SPACING := 2.0
## Untimed, at the start of each turn. Chains are built in them, and get into their swing.
const SETTLING_FRAMES := 45

var kind: Kind
var frame_microseconds := PackedFloat64Array()
## Where every tail of every dancer was drawn at the end of each turn, in its skeleton's space.
var tail_places := PackedVector3Array()
## The most dancers that were asleep or had nothing to swing, after any timed frame.
var most_resting := 0

var _avatar: Avatar
var _players: Array[AnimationPlayer] = []
var _skeletons: Array[Skeleton3D] = []
var _modifiers: Array[SkeletonModifier3D] = []
var _world: Node


func _init(modifier_kind: Kind, avatar: Avatar) -> void:
	kind = modifier_kind
	_avatar = avatar


func title() -> String:
	return "(%s) %s" % [LETTERS[kind], TITLES[kind]]


func populate(count: int) -> void:
	if kind > Kind.SIMULATOR:
		_world = ClassDB.instantiate("TasselWorld3D")
		add_child(_world)
	var columns := ceili(sqrt(count))
	for index in count:
		var dancer: Node3D = _avatar.scene.instantiate()
		dancer.position = SPACING * Vector3(index % columns, 0, floorf(float(index) / columns))
		add_child(dancer)
		_players.append(dancer.get_node("AnimationPlayer"))
		_skeletons.append(dancer.find_children("*", "Skeleton3D")[0])
		_add_modifiers(_skeletons.back())


## Plays the clip from `seconds` on, each dancer at its own offset, and times whole frames of the engine.
func take_turn(seconds: float, frames: int) -> void:
	for index in _players.size():
		var player := _players[index]
		player.play(_avatar.clip)
		var length := player.current_animation_length
		player.seek(fmod(seconds + length * index / _players.size(), length), true)
		for simulator: SpringBoneSimulator3D in _skeletons[index].find_children(
			"*", "SpringBoneSimulator3D", false, false
		):
			simulator.reset()
	for _frame in SETTLING_FRAMES:
		await get_tree().process_frame

	for _frame in frames:
		var start := Time.get_ticks_usec()
		await get_tree().process_frame
		frame_microseconds.append(Time.get_ticks_usec() - start)
		if _world:
			most_resting = maxi(most_resting, _modifiers.size() - _world.get_statistics().awake_avatars)

	# What was timed is the default smoothing, which shows chains a tick late. The simulator shows the tick itself.
	if _world:
		_world.smoothing = ClassDB.class_get_integer_constant("TasselWorld3D", "SMOOTHING_NONE")
	await _record_tails()
	if _world:
		_world.smoothing = ClassDB.class_get_property_default_value("TasselWorld3D", "smoothing")


func _add_modifiers(skeleton: Skeleton3D) -> void:
	match kind:
		Kind.IDLE:
			skeleton.add_child(SkeletonModifier3D.new())
		Kind.SIMULATOR:
			_avatar.add_simulator(skeleton)
		Kind.SOURCE:
			_add_tassel(skeleton, _avatar.path)
		Kind.FROM_SIMULATOR:
			_avatar.add_simulator(skeleton).active = false
			_add_tassel(skeleton, "")


func _add_tassel(skeleton: Skeleton3D, source: String) -> void:
	var modifier: SkeletonModifier3D = ClassDB.instantiate("TasselModifier3D")
	modifier.source = source
	skeleton.add_child(modifier)
	_modifiers.append(modifier)


## Godot takes a modifier's changes back once it has drawn them, so they can be read only in this signal.
func _record_tails() -> void:
	var first := tail_places.size()
	tail_places.resize(first + _skeletons.size() * _avatar.tails.size())
	for index in _skeletons.size():
		var record := _record_skeleton.bind(_skeletons[index], first + index * _avatar.tails.size())
		_skeletons[index].skeleton_updated.connect(record, CONNECT_ONE_SHOT)
	await get_tree().process_frame


func _record_skeleton(skeleton: Skeleton3D, first: int) -> void:
	for index in _avatar.tails.size():
		tail_places[first + index] = skeleton.get_bone_global_pose(skeleton.find_bone(_avatar.tails[index])).origin
