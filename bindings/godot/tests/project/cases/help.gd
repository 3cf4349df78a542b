extends Case
## The help pages' sources list exactly what the classes have.


func test_help_pages_list_what_the_classes_have() -> void:
	var types := Array(ClassDB.get_class_list()).filter(_is_for_users)
	check_equal(types.size(), 5, "the number of classes in %s" % [types])
	for type: String in types:
		var page := _entries(OS.get_environment("TASSEL_HELP").path_join(type + ".xml"))
		var actual := _entries_of_class(type)
		for entry: String in actual.merged(page):
			check_equal(page.get(entry), actual.get(entry), "%s's %s" % [type, entry])


func _is_for_users(type: String) -> bool:
	return type.begins_with("Tassel") and (type.ends_with("3D") or type == "TasselGrab")


## From `kind name` to the names of its arguments, its default or its value.
func _entries(path: String) -> Dictionary:
	var entries := {}
	var parser := XMLParser.new()
	parser.open(path)
	var last := ""
	while parser.read() == OK:
		if parser.get_node_type() != XMLParser.NODE_ELEMENT:
			continue
		var kind := parser.get_node_name()
		var attribute := parser.get_named_attribute_value_safe
		if kind == "param":
			entries[last].append(attribute.call("name"))
			continue
		var key := "%s %s" % [kind, attribute.call("name")]
		if kind in ["method", "signal"]:
			last = key
			entries[key] = []
		elif kind in ["member", "constant"]:
			var value: String = attribute.call("default" if kind == "member" else "value")
			entries[key] = _plain(str_to_var(value) if value else null)
	return entries


func _entries_of_class(type: String) -> Dictionary:
	var entries := {}
	var accessors := []
	var argument_name := func(argument: Dictionary) -> String: return argument.name
	for property in ClassDB.class_get_property_list(type, true):
		if property.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP) == 0:
			entries["member " + property.name] = _plain(ClassDB.class_get_property_default_value(type, property.name))
			accessors.append(ClassDB.class_get_property_getter(type, property.name))
			accessors.append(ClassDB.class_get_property_setter(type, property.name))
	for method in ClassDB.class_get_method_list(type, true):
		if StringName(method.name) not in accessors:
			entries["method " + method.name] = method.args.map(argument_name)
	for emitted in ClassDB.class_get_signal_list(type, true):
		entries["signal " + emitted.name] = emitted.args.map(argument_name)
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		entries["constant " + constant] = _plain(ClassDB.class_get_integer_constant(type, constant))
	return entries


## A page has 0.03 where the class has the nearest `f32`.
func _plain(value: Variant) -> String:
	if value is float or value is int:
		return String.num(value, 5)
	return str(value) if value != null else "none"
