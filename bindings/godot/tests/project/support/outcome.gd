@tool
class_name Outcome
extends RefCounted
## What one test found.

var checks := 0
var failures: Array[String] = []
var notes: Array[String] = []
var skipped_for := ""
## Patterns that the log must hold, and those that it may. Any other line fails the test.
var expected_log: Array[String] = []
var allowed_log: Array[String] = []


func judge_log(lines: Array[String]) -> void:
	for pattern in expected_log:
		if not lines.any(func(line: String) -> bool: return line.matchn(pattern)):
			failures.append("the log has nothing like %s" % pattern)
	for line in lines:
		if not (expected_log + allowed_log).any(line.matchn):
			failures.append("the log has " + line)
	if checks == 0 and skipped_for.is_empty():
		failures.append("it checked nothing")


func summary() -> String:
	if failures.is_empty() and not skipped_for.is_empty():
		return "ignored (%s)" % skipped_for
	var verdict := "ok" if failures.is_empty() else "FAILED"
	return verdict if notes.is_empty() else "%s (%s)" % [verdict, "; ".join(notes)]
