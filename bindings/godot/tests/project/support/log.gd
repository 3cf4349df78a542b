@tool
class_name Log
extends Logger
## Collects the errors and warnings of the engine, of scripts and of the add-on, from any thread.

var _lines: Array[String] = []
var _mutex := Mutex.new()


func take() -> Array[String]:
	_mutex.lock()
	var lines := _lines
	_lines = []
	_mutex.unlock()
	return lines


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var kind := "warning" if error_type == ERROR_TYPE_WARNING else "error"
	_mutex.lock()
	_lines.append("%s: %s %s (%s:%d)" % [kind, code, rationale, file, line])
	_mutex.unlock()
