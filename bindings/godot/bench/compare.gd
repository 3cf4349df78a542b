extends SceneTree
## Times crowds of one avatar under SpringBoneSimulator3D and under TasselModifier3D, in turns:
##
##     godot --headless --path bindings/godot --fixed-fps 60 --script bench/compare.gd -- --avatars=100
##
## It exits with 1 if they did not swing alike, and with 2 if it could not run.

const EXTENSION := "res://addons/tassel/tassel.gdextension"


func _initialize() -> void:
	# Godot finds extensions only when the editor has opened the project.
	if not ClassDB.class_exists("TasselModifier3D"):
		GDExtensionManager.load_extension(EXTENSION)
	if not ClassDB.class_exists("TasselModifier3D"):
		printerr("The add-on did not load. Run bindings/godot/build first.")
		quit(2)
		return
	root.add_child(load("res://bench/rounds.tscn").instantiate())
