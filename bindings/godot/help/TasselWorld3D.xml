<?xml version="1.0" encoding="UTF-8" ?>
<class name="TasselWorld3D" inherits="Node3D">
	<brief_description>
		The settings of the world that all [TasselModifier3D]s of a [World3D] share.
	</brief_description>
	<description>
		Avatars swing without this node, under its defaults. Of several the first counts. While a value is out of its range, the node has a warning and counts for nothing.
		It also grabs any avatar:
		[codeblock]
		var grab := world.grab_ray(camera.project_ray_origin(mouse), camera.project_ray_normal(mouse), 0.1)
		[/codeblock]
		The project setting [code]tassel/solver/threads[/code] is the number of threads that solve. At 0 there is one for each core.
	</description>
	<methods>
		<method name="get_statistics">
			<return type="Dictionary" />
			<description>
				The counts of the last step: [code]frame[/code], [code]avatars[/code], [code]awake_avatars[/code], [code]flexible_avatars[/code] (on the slower path, as their chains are animated or unevenly scaled), [code]ticks_run[/code] and [code]avatar_ticks[/code].
			</description>
		</method>
		<method name="get_warnings">
			<return type="PackedStringArray" />
			<description>
				What is wrong with this node, as the editor shows it. It is empty outside the tree.
			</description>
		</method>
		<method name="grab_nearest">
			<return type="TasselGrab" />
			<param index="0" name="point" type="Vector3" />
			<param index="1" name="reach" type="float" />
			<param index="2" name="firm" type="bool" default="false" />
			<description>
				Grabs the nearest bone within [param reach] metres of [param point], or returns [code]null[/code]. With [param firm] the bone is shown at the grab, whatever its chain's [code]grab_movement[/code].
			</description>
		</method>
		<method name="grab_ray">
			<return type="TasselGrab" />
			<param index="0" name="origin" type="Vector3" />
			<param index="1" name="direction" type="Vector3" />
			<param index="2" name="reach" type="float" />
			<param index="3" name="firm" type="bool" default="false" />
			<description>
				Grabs the first bone that a ray passes within [param reach] metres, or returns [code]null[/code]. Meshes do not stop the ray. With [param firm] the bone is shown at the grab, whatever its chain's [code]grab_movement[/code].
			</description>
		</method>
	</methods>
	<members>
		<member name="collider_distance" type="float" setter="set_collider_distance" getter="get_collider_distance" default="20.0">
			Farther avatars lose their colliders and sheets.
		</member>
		<member name="contact_correction" type="float" setter="set_contact_correction" getter="get_contact_correction" default="1.0">
			How much of an overlap a contact removes, from 0 to 1.
		</member>
		<member name="contact_passes" type="int" setter="set_contact_passes" getter="get_contact_passes" default="1">
			Passes over a bone's colliders and limit, from 1 to 16.
		</member>
		<member name="contact_slop" type="float" setter="set_contact_slop" getter="get_contact_slop" default="0.0">
			The depth of overlap that is left alone, in metres.
		</member>
		<member name="detail_budget" type="int" setter="set_detail_budget" getter="get_detail_budget" default="0">
			The most that solving all avatars may cost in a sixtieth of a second, or 0 for no limit. The unit is about one joint in one tick. Reading and writing bones is neither counted nor spared.
		</member>
		<member name="full_distance" type="float" setter="set_full_distance" getter="get_full_distance" default="10.0">
			Nearer avatars get every tick, and each further such distance makes their ticks one longer.
		</member>
		<member name="level_of_detail" type="bool" setter="set_level_of_detail" getter="get_level_of_detail" default="false">
			Gives avatars fewer ticks the farther they are from the current [Camera3D] of this node's viewport, and keeps them all within [member detail_budget]. It needs [member smoothing], and does nothing in the editor.
		</member>
		<member name="max_catch_up" type="int" setter="set_max_catch_up" getter="get_max_catch_up" default="4">
			The most that one frame simulates, in sixtieths of a second, from 1 to 60.
		</member>
		<member name="max_hand_reach" type="float" setter="set_max_hand_reach" getter="get_max_hand_reach" default="5.0">
			How far from where it stands, in metres, an avatar's hands can touch others.
		</member>
		<member name="max_neighbours" type="int" setter="set_max_neighbours" getter="get_max_neighbours" default="8">
			The most other avatars whose hands touch one avatar, up to 64. The nearest win.
		</member>
		<member name="max_world_colliders" type="int" setter="set_max_world_colliders" getter="get_max_world_colliders" default="16">
			The most [TasselCollider3D]s that touch one avatar, up to 256. The nearest win.
		</member>
		<member name="pause_distance" type="float" setter="set_pause_distance" getter="get_pause_distance" default="80.0">
			Farther avatars hold their shape.
		</member>
		<member name="sleep" type="bool" setter="set_sleep" getter="get_sleep" default="true">
			Whether still avatars stop being solved.
		</member>
		<member name="sleep_speed" type="float" setter="set_sleep_speed" getter="get_sleep_speed" default="0.03">
			The speed, in metres a second, that every bone's tail must stay under for [member sleep_time].
		</member>
		<member name="sleep_time" type="float" setter="set_sleep_time" getter="get_sleep_time" default="0.5">
			The seconds that an avatar must be still before it sleeps.
		</member>
		<member name="smoothing" type="int" setter="set_smoothing" getter="get_smoothing" default="1">
			What chains show between ticks: [constant SMOOTHING_NONE], [constant SMOOTHING_INTERPOLATE] or [constant SMOOTHING_EXTRAPOLATE].
		</member>
		<member name="substeps" type="int" setter="set_substeps" getter="get_substeps" default="1">
			Shorter ticks in each tick, from 1 to 16.
		</member>
		<member name="teleport" type="int" setter="set_teleport" getter="get_teleport" default="0">
			What a teleport does to chains: [constant TELEPORT_KEEP] or [constant TELEPORT_RESET].
		</member>
		<member name="teleport_distance" type="float" setter="set_teleport_distance" getter="get_teleport_distance" default="3.0">
			A longer jump in one frame, in metres, is a teleport, which chains do not feel.
		</member>
		<member name="tick_rate" type="float" setter="set_tick_rate" getter="get_tick_rate" default="60.0">
			Ticks a second, from 1 to 1000. Motion does not depend on the frame rate.
		</member>
	</members>
	<constants>
		<constant name="SMOOTHING_NONE" value="0">
			Chains hold the last tick.
		</constant>
		<constant name="SMOOTHING_INTERPOLATE" value="1">
			Chains are shown between the last two ticks, up to a tick late. They still sit on this frame's pose.
		</constant>
		<constant name="SMOOTHING_EXTRAPOLATE" value="2">
			Chains are guessed ahead of the last tick.
		</constant>
		<constant name="TELEPORT_KEEP" value="0">
			Chains keep their shape and velocity.
		</constant>
		<constant name="TELEPORT_RESET" value="1">
			Chains start again at rest.
		</constant>
	</constants>
</class>
