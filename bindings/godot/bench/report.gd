extends RefCounted
## Prints what the crowds cost, and checks that they did the same work.

const Crowd := preload("crowd.gd")

## In metres. Half of the tails must be this far from where the clip alone puts them.
const LEAST_SWING := 0.01
## In metres. Of tassel's tails, 95 in 100 must be this near the simulator's. The rest may have passed a collider on its
## other side.
const MOST_GAP := 0.0005

var _crowds: Array[Crowd]
var _bare: Crowd
var _simulator: Crowd


func _init(crowds: Array[Crowd]) -> void:
	_crowds = crowds
	for crowd in crowds:
		if crowd.kind == Crowd.Kind.BARE:
			_bare = crowd
		elif crowd.kind == Crowd.Kind.SIMULATOR:
			_simulator = crowd


func print_costs(joints: int) -> void:
	const ROW := "%-41s %9s %15s %9s %11s %12s %12s"
	print(ROW % ["", "ms/frame", "quartiles", "ms added", "µs a joint", "added, c÷", "whole, c÷"])
	for crowd in _crowds:
		var frame := _milliseconds(crowd)
		var quartiles := "%.2f to %.2f" % [_milliseconds(crowd, 0.25), _milliseconds(crowd, 0.75)]
		var cells: Array[String] = [crowd.title(), "%.2f" % frame, quartiles, "", "", "", ""]
		if _bare and crowd != _bare:
			var added := frame - _milliseconds(_bare)
			cells[3] = "%.2f" % added
			cells[4] = "%.3f" % (1000.0 * added / joints)
			if _simulator and crowd.kind > Crowd.Kind.SIMULATOR:
				cells[5] = "%.2f×" % ((_milliseconds(_simulator) - _milliseconds(_bare)) / added)
				cells[6] = "%.2f×" % (_milliseconds(_simulator) / frame)
		print((ROW % cells).rstrip(" "))


## Prints how the crowds moved, and returns what makes their times unfit to compare.
func check_motion() -> PackedStringArray:
	var faults := PackedStringArray()
	for crowd in _crowds:
		if crowd.kind < Crowd.Kind.SIMULATOR:
			continue
		print(crowd.title())
		if _bare:
			var swings := _distances(crowd, _bare)
			print("    from the clip alone:  %s" % _spread(swings))
			if not _quantile(swings, 0.5) >= LEAST_SWING:
				faults.append("%s hardly swings." % crowd.title())
		if crowd == _simulator:
			continue
		if _simulator:
			var gaps := _distances(crowd, _simulator)
			print("    from the simulator's: %s" % _spread(gaps))
			if not _quantile(gaps, 0.95) <= MOST_GAP:
				faults.append("%s does not swing as the simulator does." % crowd.title())
		print("    dancers asleep or without chains: %d" % crowd.most_resting)
		if crowd.most_resting > 0:
			faults.append("%s did not solve every dancer in every frame." % crowd.title())
	return faults


static func _milliseconds(crowd: Crowd, share: float = 0.5) -> float:
	return _quantile(crowd.frame_microseconds, share) / 1000.0


static func _distances(crowd: Crowd, other: Crowd) -> PackedFloat64Array:
	var distances := PackedFloat64Array()
	for index in crowd.tail_places.size():
		var distance := crowd.tail_places[index].distance_to(other.tail_places[index])
		distances.append(INF if is_nan(distance) else distance)
	return distances


static func _spread(metres: PackedFloat64Array) -> String:
	var millimetres: Array[float] = []
	for share: float in [0.5, 0.95, 1.0]:
		millimetres.append(1000.0 * _quantile(metres, share))
	return "median %.3f mm, 95th percentile %.3f mm, most %.3f mm" % millimetres


static func _quantile(values: PackedFloat64Array, share: float) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[roundi(share * (sorted.size() - 1))]
