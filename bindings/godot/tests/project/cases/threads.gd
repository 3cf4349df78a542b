extends Case
## The project setting is read when the first world is made, so this has a process to itself.


func test_the_project_setting_gives_the_number_of_threads() -> void:
	ProjectSettings.set_setting("tassel/solver/threads", 3)
	exact_world()
	var crowd: Array[Avatar] = []
	for index in 12:
		crowd.append(dancing(DANCER))
	await check_follows(Trace.new(DANCER, "", 30), crowd)
	var count := 0
	for task in DirAccess.get_directories_at("/proc/self/task"):
		var output := []
		OS.execute("cat", ["/proc/%d/task/%s/comm" % [OS.get_process_id(), task]], output)
		count += int(output[0] == "tassel\n")
	check_equal(count, 3, "the number of the solver's threads")
