extends Label
## Shows the mean time that a frame takes for scripts, clips, chains and skeletons. Drawing is left out, as waiting for
## the screen would hide any change.

const PERIOD_MICROSECONDS := 500_000

@export var world: TasselWorld3D

var _shown_at := 0
var _frame_start := 0
var _microseconds := 0
var _frames := 0


func _ready() -> void:
	_on_frame_started()
	get_tree().process_frame.connect(_on_frame_started)
	RenderingServer.frame_pre_draw.connect(_on_drawing_started)


func _on_frame_started() -> void:
	_frame_start = Time.get_ticks_usec()


func _on_drawing_started() -> void:
	var now := Time.get_ticks_usec()
	_microseconds += now - _frame_start
	_frames += 1
	if now - _shown_at < PERIOD_MICROSECONDS:
		return
	text = "%.1f ms before drawing, %d awake" % [_microseconds / 1000.0 / _frames, world.get_statistics().awake_avatars]
	_shown_at = now
	_microseconds = 0
	_frames = 0
