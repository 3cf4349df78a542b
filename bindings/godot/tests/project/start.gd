extends Node
## Puts the runner beside the current scene, where it outlives a change of scenes.


func _ready() -> void:
	get_tree().root.add_child.call_deferred(Runner.new())
