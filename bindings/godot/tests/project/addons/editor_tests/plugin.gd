@tool
extends EditorPlugin
## Starts the runner once the editor is ready. An import or an export names no tests, and is left alone.


func _ready() -> void:
	if OS.get_cmdline_user_args().is_empty():
		return
	var files := EditorInterface.get_resource_filesystem()
	await files.filesystem_changed
	while files.is_scanning():
		await get_tree().process_frame
	add_child(load("res://support/runner.gd").new())
