@tool
class_name Runner
extends Node
## Runs the `test_` methods of the file that the command line names, each on a new node.

var _log := Log.new()


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var filter := arguments[1] if arguments.size() > 1 else ""
	var script: GDScript = load(arguments[0])
	if script == null or not script.can_instantiate():
		get_tree().quit(1)
		return
	var passed := true
	OS.add_logger(_log)
	print("tests begin")
	for method in script.get_script_method_list():
		var title: String = arguments[0].get_file().get_basename() + "::" + method.name.trim_prefix("test_")
		if method.name.begins_with("test_") and (filter.is_empty() or filter in title):
			passed = await _run(script.new(), method.name, title) and passed
	print("tests end")
	OS.remove_logger(_log)
	get_tree().quit(0 if passed else 1)


func _run(case: Case, method: String, title: String) -> bool:
	# The tests of pausing must not inherit the runner's mode.
	case.process_mode = Node.PROCESS_MODE_PAUSABLE
	add_child(case)
	await case.frames(1)
	await case.call(method)
	var outcome := case.outcome
	case.queue_free()
	get_tree().paused = false
	for frame in 2:
		await get_tree().process_frame
	outcome.judge_log(_log.take())
	print("test %s ... %s" % [title, outcome.summary()])
	for failure in outcome.failures.slice(0, 5):
		print("test     ", failure)
	return outcome.failures.is_empty()
