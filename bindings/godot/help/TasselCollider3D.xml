<?xml version="1.0" encoding="UTF-8" ?>
<class name="TasselCollider3D" inherits="Node3D">
	<brief_description>
		A floor or a prop that the chains of every [TasselModifier3D] of its world collide with.
	</brief_description>
	<description>
		It moves and scales with its node. It is no part of Godot's physics.
	</description>
	<methods>
		<method name="get_warnings">
			<return type="PackedStringArray" />
			<description>
				What is wrong with this node, as the editor shows it. It is empty outside the tree.
			</description>
		</method>
	</methods>
	<members>
		<member name="collision_layer" type="int" setter="set_collision_layer" getter="get_collision_layer" default="1">
			The layers that it is on. Two things touch if each one is on a layer of the other's mask. These are not physics layers, though they share their names.
		</member>
		<member name="collision_mask" type="int" setter="set_collision_mask" getter="get_collision_mask" default="1">
			The layers that it touches. See [member collision_layer].
		</member>
		<member name="enabled" type="bool" setter="set_enabled" getter="get_enabled" default="true">
			Whether it touches anything.
		</member>
		<member name="inside" type="bool" setter="set_inside" getter="get_inside" default="false">
			Keeps bones inside the sphere or capsule, instead of outside.
		</member>
		<member name="shape" type="Shape3D" setter="set_shape" getter="get_shape">
			A [SphereShape3D], a [CapsuleShape3D] or a [WorldBoundaryShape3D].
		</member>
	</members>
</class>
