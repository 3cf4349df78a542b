<?xml version="1.0" encoding="UTF-8" ?>
<class name="TasselWind3D" inherits="Node3D">
	<brief_description>
		A wind that blows every [TasselModifier3D] of its world.
	</brief_description>
	<description>
		It blows along the node's -Z, everywhere. Several winds add up, with the gusts of the strongest. A wind that changes, as with gusts, keeps all avatars awake.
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
		<member name="enabled" type="bool" setter="set_enabled" getter="get_enabled" default="true">
			Whether it blows.
		</member>
		<member name="gust_frequency" type="float" setter="set_gust_frequency" getter="get_gust_frequency" default="0.5">
			Gusts a second.
		</member>
		<member name="gust_strength" type="float" setter="set_gust_strength" getter="get_gust_strength" default="0.0">
			How far gusts change the wind, as a share of it.
		</member>
		<member name="strength" type="float" setter="set_strength" getter="get_strength" default="0.5">
			In the unit of a spring's gravity: a wind as strong as a spring's stiffness bends it by 45°.
		</member>
	</members>
</class>
