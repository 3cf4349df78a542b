extends RefCounted
## The benchmark's flags. They come after `--` on Godot's command line.

const USAGE := """Flags, after --:
  --avatars=N   in each crowd (100)
  --frames=N    timed in each round (20)
  --rounds=N    turns that each crowd gets (15)
  --threads=N   that solve for tassel; 0 is one for each core (1)
  --file=PATH   a VRM 1.0 with springs and a clip (testdata/synthetic/dancer.vrm)
  --only=abcde  the crowds to run, for a profiler; it needs a for added costs, and c to compare motion"""

const LEAST: Dictionary[String, int] = {"avatars": 1, "frames": 1, "rounds": 1, "threads": 0}

var avatars := 100
var frames := 20
var rounds := 15
var threads := 1
var file := _default_file()
var only := "abcde"


## Returns what is wrong with the arguments, or nothing.
func parse(arguments: PackedStringArray) -> String:
	for argument in arguments:
		var flag := argument.get_slice("=", 0).trim_prefix("--")
		var value := argument.substr(argument.find("=") + 1)
		if flag in LEAST and value.is_valid_int() and int(value) >= LEAST[flag]:
			set(flag, int(value))
		elif flag == "file" and argument.contains("="):
			# Godot has moved into the project's folder by now, but the shell's variable has not.
			file = value if value.is_absolute_path() else OS.get_environment("PWD").path_join(value)
		elif flag == "only" and not value.is_empty() and value.lstrip("abcde").is_empty():
			only = value
		else:
			return "Cannot use %s.\n%s" % [argument, USAGE]
	return ""


static func _default_file() -> String:
	if OS.has_feature("template"):
		return OS.get_executable_path().get_base_dir().path_join("dancer.vrm")
	return ProjectSettings.globalize_path("res://").path_join("../../testdata/synthetic/dancer.vrm").simplify_path()
