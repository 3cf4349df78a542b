class_name FoxCrowd
extends Node3D
## Dancing foxes, in arcs that grow away from the camera.

const FOX := preload("res://demo/fox.tscn")
const FIRST_ROW := 5
const FIRST_RADIUS := 6.5
const SPACING := 1.4
## The dance goes through the crowd as a wave, by this many seconds a metre.
const LAG := 0.3

@export var hair_colors: PackedColorArray
@export var cloth_colors: PackedColorArray

var _has_sheets := true


func resize(count: int) -> void:
	while get_child_count() > count:
		get_child(-1).free()
	while get_child_count() < count:
		_add_dancer(get_child_count())


func set_sheets(on: bool) -> void:
	_has_sheets = on
	for fox: Fox in get_children():
		fox.modifier.sheets = on


func _add_dancer(index: int) -> void:
	var fox: Fox = FOX.instantiate()
	fox.transform = _place(index)
	fox.hair_color = hair_colors[index % hair_colors.size()]
	fox.cloth_color = cloth_colors[index % cloth_colors.size()]
	add_child(fox)
	fox.modifier.sheets = _has_sheets
	fox.player.play("dance")
	fox.player.seek(fposmod(LAG * (fox.position.x + fox.position.z), fox.player.current_animation_length), true)


## Each row has one more place than the one before, and fills from its middle. Its dancers face this node.
func _place(index: int) -> Transform3D:
	var row := 0
	var seat := index
	while seat >= FIRST_ROW + row:
		seat -= FIRST_ROW + row
		row += 1
	var radius := FIRST_RADIUS + row * SPACING
	var from_middle := ceilf(seat / 2.0) * (1 if seat % 2 else -1) - (row % 2) / 2.0
	var angle := from_middle * SPACING / radius
	return Transform3D.IDENTITY.translated(Vector3.FORWARD * radius).rotated(Vector3.UP, angle)
