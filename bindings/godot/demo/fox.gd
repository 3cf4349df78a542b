class_name Fox
extends Node3D
## One fox, in its own colours. Its modifier needs no code: see its properties in the scene.

@export var hair_color := Color("d9773a")
@export var cloth_color := Color("27808a")

@onready var modifier: TasselModifier3D = $Skeleton3D/TasselModifier3D
@onready var player: AnimationPlayer = $AnimationPlayer


func _ready() -> void:
	var material: ShaderMaterial = $Skeleton3D/Figure.material_override
	material.set_shader_parameter("hair_color", hair_color)
	material.set_shader_parameter("cloth_color", cloth_color)
