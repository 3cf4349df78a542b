extends Node2D
## Lets the mouse take hold of a tail, and draws a ring where it holds.

## How far the mouse's ray may pass from a bone, in metres.
const REACH := 0.1

@export var world: TasselWorld3D
@export var camera: Camera3D

var _grab: TasselGrab
## The held point moves in this plane, which faces the camera.
var _plane: Plane


func _process(_delta: float) -> void:
	# A grab also ends by itself, as when its fox is freed.
	visible = _is_holding()
	if not visible:
		return
	position = get_viewport().get_mouse_position()
	var point: Variant = _plane.intersects_ray(camera.project_ray_origin(position), camera.project_ray_normal(position))
	if point != null:
		_grab.move_to(point)


## A click on the panel does not come here.
func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click == null or click.button_index not in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
		return
	if click.pressed and not _is_holding():
		_take_hold(click.position)
	elif not click.pressed and _is_holding():
		_let_go(click.shift_pressed or click.button_index == MOUSE_BUTTON_RIGHT)


func _draw() -> void:
	draw_circle(Vector2.ZERO, 15.0, Color(1, 1, 1, 0.55), true, -1.0, true)
	draw_circle(Vector2.ZERO, 15.0, Color("5a4bd6"), false, 3.0, true)
	draw_circle(Vector2.ZERO, 4.0, Color("5a4bd6"), true, -1.0, true)


func _is_holding() -> bool:
	return _grab != null and _grab.is_held()


func _take_hold(mouse: Vector2) -> void:
	_grab = world.grab_ray(camera.project_ray_origin(mouse), camera.project_ray_normal(mouse), REACH)
	if _grab:
		_plane = Plane(camera.global_basis.z, _grab.get_point())


func _let_go(posed: bool) -> void:
	if posed:
		_grab.release_posed()
	else:
		_grab.release()
