extends Node
## Gives each crowd its turns, reports and quits.

const Avatar := preload("avatar.gd")
const Crowd := preload("crowd.gd")
const Options := preload("options.gd")
const Report := preload("report.gd")

const FRAME_SECONDS := 1.0 / 60.0

var _options := Options.new()
var _avatar := Avatar.new()


func _ready() -> void:
	var problem := _options.parse(OS.get_cmdline_user_args())
	if problem.is_empty():
		problem = _avatar.open(_options.file)
	if problem.is_empty() and not await _has_fixed_frames():
		problem = "Run it with --fixed-fps 60: the simulator's motion depends on the frame rate, and Godot would wait."
	if not problem.is_empty():
		printerr(problem)
		get_tree().quit(2)
		return

	ProjectSettings.set_setting("tassel/solver/threads", _options.threads)
	_print_heading()
	var crowds := _make_crowds()
	await _run_rounds(crowds)

	var report := Report.new(crowds)
	report.print_costs(_options.avatars * _avatar.tails.size())
	print("\nThe tails' distances at the end of each round:")
	var faults := report.check_motion()
	for fault in faults:
		printerr(fault)
	for crowd in crowds:
		crowd.free()
	get_tree().quit(0 if faults.is_empty() else 1)


## A frame in real time is a sixtieth of a second too while Godot keeps up with the screen, but not after a stall.
func _has_fixed_frames() -> bool:
	await get_tree().process_frame
	OS.delay_msec(100)
	await get_tree().process_frame
	return is_equal_approx(get_process_delta_time(), FRAME_SECONDS)


func _print_heading() -> void:
	var build := "editor" if OS.has_feature("editor") else "debug" if OS.is_debug_build() else "release"
	print("Godot %s, %s build, on %s" % [Engine.get_version_info().string, build, OS.get_processor_name()])
	print("%d of %s, with %d joints each" % [_options.avatars, _options.file.get_file(), _avatar.tails.size()])
	var threads := str(_options.threads) if _options.threads > 0 else "one for each core"
	print("Medians of %d rounds of %d frames; tassel's threads: %s\n" % [_options.rounds, _options.frames, threads])


func _make_crowds() -> Array[Crowd]:
	var crowds: Array[Crowd] = []
	for kind: Crowd.Kind in Crowd.Kind.values():
		if Crowd.LETTERS[kind] in _options.only:
			var crowd := Crowd.new(kind, _avatar)
			add_child(crowd)
			crowd.populate(_options.avatars)
			remove_child(crowd)
			crowds.append(crowd)
	return crowds


## Each round starts with the next crowd, so that none is always first or last.
func _run_rounds(crowds: Array[Crowd]) -> void:
	for round_index in _options.rounds:
		for turn in crowds.size():
			var crowd := crowds[(round_index + turn) % crowds.size()]
			add_child(crowd)
			await crowd.take_turn(round_index * _options.frames * FRAME_SECONDS, _options.frames)
			remove_child(crowd)
