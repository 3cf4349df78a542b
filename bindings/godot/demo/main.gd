extends Node3D
## Applies the panel's controls to the scene. The signals are connected in the scene file.

@onready var _world: TasselWorld3D = $TasselWorld3D
@onready var _wind: TasselWind3D = $Wind
@onready var _crowd: FoxCrowd = $Crowd
@onready var _fox: Fox = $Fox


func _ready() -> void:
	_on_crowd_changed(%CrowdSlider.value)
	_on_wind_changed(%WindSlider.value)


func _on_crowd_changed(count: float) -> void:
	_crowd.resize(int(count))
	%CrowdValue.text = "%d" % count


func _on_wind_changed(strength: float) -> void:
	_wind.strength = strength
	%WindValue.text = "%.1f" % strength


func _on_sheets_toggled(on: bool) -> void:
	_crowd.set_sheets(on)
	_fox.modifier.sheets = on


func _on_detail_toggled(on: bool) -> void:
	_world.level_of_detail = on


func _on_release_pressed() -> void:
	_fox.modifier.release_poses()
	for dancer: Fox in _crowd.get_children():
		dancer.modifier.release_poses()
