extends GridContainer
## Shows the front fox's parameters and contacts. Its modifier's signals are connected to it in the scene file.

## How many bones touch each collider, by its name.
var _contacts: Dictionary[String, int] = {}


## Each of the tail's parameters has a label or a bar of the same name.
func _on_parameter_changed(parameter: String, value: Variant) -> void:
	var control := get_node_or_null(parameter)
	if control is Label:
		control.text = str(value)
	elif control is ProgressBar:
		control.value = value


func _on_contact_began(_bone: int, collider: Node, _point: Vector3) -> void:
	_count_contact(collider, 1)


func _on_contact_ended(_bone: int, collider: Node) -> void:
	_count_contact(collider, -1)


func _count_contact(collider: Node, change: int) -> void:
	# The fox's own body is a collider too, and its hair and skirt touch that all the time.
	if collider is not TasselCollider3D:
		return
	_contacts[collider.name] = _contacts.get(collider.name, 0) + change
	if _contacts[collider.name] == 0:
		_contacts.erase(collider.name)
	$Contacts.text = ", ".join(_contacts.keys()) if _contacts else "nothing"
