class_name ScriptModifier
extends SkeletonModifier3D
## A modifier that runs a callable, and gives it the skeleton.

var _action: Callable


func _init(action: Callable) -> void:
	_action = action


func _process_modification_with_delta(_delta: float) -> void:
	_action.call(get_skeleton())
