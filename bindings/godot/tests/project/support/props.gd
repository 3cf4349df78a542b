@tool
class_name Props
extends RefCounted
## Things to put round an avatar that stands at the origin.

const BALL_RADIUS := 0.15
const UNDER_TAIL := Vector3(0, 0.8, -0.5)


static func collider(parent: Node, shape: Shape3D, at: Vector3) -> TasselCollider3D:
	var node := TasselCollider3D.new()
	node.shape = shape
	node.position = at
	parent.add_child(node)
	return node


static func ball(parent: Node, radius: float, at: Vector3) -> TasselCollider3D:
	var sphere := SphereShape3D.new()
	sphere.radius = radius
	return collider(parent, sphere, at)


static func ball_under_tail(parent: Node) -> TasselCollider3D:
	return ball(parent, BALL_RADIUS, UNDER_TAIL)


## A steady wind that blows along `velocity`.
static func wind(parent: Node, velocity: Vector3) -> TasselWind3D:
	var node := TasselWind3D.new()
	node.basis = Basis.looking_at(velocity)
	node.strength = velocity.length()
	node.gust_strength = 0
	parent.add_child(node)
	return node
