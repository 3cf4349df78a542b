@tool
class_name Trace
extends RefCounted
## What `tassel trace` prints for a file.

var frames: int
var error := ""
var names := PackedStringArray()

var _poses: Array[Transform3D] = []


func _init(file: String, setup := "", frame_count := 180) -> void:
	frames = frame_count
	for row in _rows(file, setup, []):
		if row[0] == "0":
			names.append(row[2])
		var origin := Vector3(float(row[3]), float(row[4]), float(row[5]))
		var turn := Quaternion(float(row[6]), float(row[7]), float(row[8]), float(row[9]))
		_poses.append(Transform3D(Basis(turn.normalized()), origin))


## Where a file is for the command line. An exported game's `res://` is inside its pack.
static func on_disk(file: String) -> String:
	return ProjectSettings.globalize_path(file.replace("res:/", OS.get_environment("TASSEL_PROJECT")))


func pose(frame: int, node: int) -> Transform3D:
	return _poses[frame * names.size() + node]


## For each frame, the parameters by their names.
func parameters(file: String, setup: String) -> Array[Dictionary]:
	var table: Array[Dictionary] = []
	for row in _rows(file, setup, ["--parameters"]):
		if int(row[0]) == table.size():
			table.append({})
		table[-1][row[1]] = float(row[2])
	return table


func _rows(file: String, setup: String, flags: Array[String]) -> Array[PackedStringArray]:
	var arguments := ["trace", on_disk(file), "--frames", str(frames)] + flags
	if setup:
		arguments += ["--setup", on_disk(setup)]
	var output := []
	if OS.execute(OS.get_environment("TASSEL_CLI"), arguments, output) != 0:
		OS.execute(OS.get_environment("TASSEL_CLI"), arguments, output, true)
		error = output[-1]
	var rows: Array[PackedStringArray] = []
	for line: String in output[0].split("\n", false).slice(1):
		rows.append(line.split(","))
	return rows
