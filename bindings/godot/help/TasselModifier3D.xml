<?xml version="1.0" encoding="UTF-8" ?>
<class name="TasselModifier3D" inherits="SkeletonModifier3D">
	<brief_description>
		Swings the hair, skirts and tails of a [Skeleton3D].
	</brief_description>
	<description>
		Put it under a [Skeleton3D], and set [member source] to the file that the skeleton was imported from. Or put it beside a [SpringBoneSimulator3D] that is not active, and it swings that one's chains.
		[codeblock]
		var modifier := TasselModifier3D.new()
		modifier.source = "res://avatar.vrm"
		skeleton.add_child(modifier)
		[/codeblock]
		Chains follow the animation and the modifiers before this one. Godot takes a modifier's changes back once it has drawn them, so read swung bones in [signal SkeletonModifier3D.modification_processed], or with a [BoneAttachment3D].
		While [member SkeletonModifier3D.active] is off, the avatar is out of its world. It starts again at rest.
		All modifiers in one [World3D] are solved together, and can touch each other. See [TasselWorld3D], [TasselWind3D] and [TasselCollider3D].
		Signals are sent after the frame's skeletons have been updated, so a handler may free anything but its own avatar, which takes [method Node.queue_free]. Call its methods from the main thread.
	</description>
	<methods>
		<method name="cut">
			<return type="void" />
			<description>
				Says that this frame's pose and place do not continue the last ones, as when the avatar snaps into a seat. Chains are carried along, and keep their shape and velocity.
			</description>
		</method>
		<method name="get_chain_names">
			<return type="PackedStringArray" />
			<description>
				The names of its springs and PhysBones. One without a name goes by its first node's. Several may share a name.
			</description>
		</method>
		<method name="get_chain_weight">
			<return type="float" />
			<param index="0" name="name" type="String" />
			<description>
				The weight that [method set_chain_weight] or the file gave the chains with this [param name].
			</description>
		</method>
		<method name="get_parameters">
			<return type="Dictionary" />
			<description>
				The parameters of each PhysBone that has a name for them. For [code]Tail[/code] they are [code]Tail_IsGrabbed[/code] and [code]Tail_IsPosed[/code], which are [bool], and [code]Tail_Angle[/code], [code]Tail_Stretch[/code] and [code]Tail_Squish[/code], from 0 to 1.
			</description>
		</method>
		<method name="get_swinging_bones">
			<return type="PackedInt32Array" />
			<description>
				The skeleton's bones that chains turn.
			</description>
		</method>
		<method name="get_warnings">
			<return type="PackedStringArray" />
			<description>
				What is wrong with this node, as the editor shows it. It is empty outside the tree.
			</description>
		</method>
		<method name="grab_bone">
			<return type="TasselGrab" />
			<param index="0" name="bone" type="int" />
			<param index="1" name="point" type="Vector3" />
			<param index="2" name="firm" type="bool" default="false" />
			<description>
				Takes hold of the origin of [param bone] with a [param point] in the world, from any distance. Returns [code]null[/code] if its chain may not be held, and also warns if no chain that can be held has the bone. With [param firm] the bone is shown at the grab, whatever its chain's [code]grab_movement[/code].
			</description>
		</method>
		<method name="grab_with_hand">
			<return type="TasselGrab" />
			<param index="0" name="hand" type="int" />
			<param index="1" name="reach" type="float" />
			<param index="2" name="firm" type="bool" default="false" />
			<description>
				Has a hand of this avatar take the nearest bone of any avatar within [param reach] metres of its palm. The bone then follows the hand. [param hand] is [constant HAND_LEFT] or [constant HAND_RIGHT]. Returns [code]null[/code] if there is none that it may hold. With [param firm] the bone is shown at the grab, whatever its chain's [code]grab_movement[/code].
			</description>
		</method>
		<method name="is_asleep">
			<return type="bool" />
			<description>
				Whether the avatar has been still for so long that it is no longer solved.
			</description>
		</method>
		<method name="release_poses">
			<return type="void" />
			<description>
				Lets the PhysBones that [method TasselGrab.release_posed] has left in a shape swing again.
			</description>
		</method>
		<method name="reload">
			<return type="void" />
			<description>
				Looks at its files and its simulator now. The bones that stay keep their motion.
			</description>
		</method>
		<method name="reset">
			<return type="void" />
			<description>
				Puts the chains at rest in the next step.
			</description>
		</method>
		<method name="set_chain_weight">
			<return type="void" />
			<param index="0" name="name" type="String" />
			<param index="1" name="weight" type="float" />
			<description>
				Fades the chains with this [param name], from 0 for the animation alone to 1 for the simulation alone.
			</description>
		</method>
	</methods>
	<members>
		<member name="carrier" type="Node3D" setter="set_carrier" getter="get_carrier">
			A lift or a vehicle that the avatar rides. Its motion does not swing the chains.
		</member>
		<member name="collision_layer" type="int" setter="set_collision_layer" getter="get_collision_layer" default="1">
			The layers that it is on. Two things touch if each one is on a layer of the other's mask. These are not physics layers, though they share their names.
		</member>
		<member name="collision_mask" type="int" setter="set_collision_mask" getter="get_collision_mask" default="1">
			The layers that it touches. See [member collision_layer].
		</member>
		<member name="contact_monitor" type="bool" setter="set_contact_monitor" getter="get_contact_monitor" default="false">
			Turns on [signal contact_began] and [signal contact_ended]. While any modifier has it, all avatars of its world take longer to solve.
		</member>
		<member name="hands_on_springs" type="bool" setter="set_hands_on_springs" getter="get_hands_on_springs" default="false">
			Lets hands push VRM springs, and hands and points grab them. PhysBones have their own permissions.
		</member>
		<member name="keep_detail" type="bool" setter="set_keep_detail" getter="get_keep_detail" default="false">
			Keeps it at full detail under [member TasselWorld3D.level_of_detail], as suits the player's own avatar.
		</member>
		<member name="setup" type="String" setter="set_setup" getter="get_setup" default="&quot;&quot;">
			A TOML setup file, which adds springs, PhysBones, colliders, sheets and twist to [member source], to [member simulator] or to the bare skeleton. Its [code]world[/code], layers and cues are left out, with a warning.
		</member>
		<member name="sheets" type="bool" setter="set_sheets" getter="get_sheets" default="false">
			Finds skirts, coats and capes, and solves each as one surface that keeps the legs inside.
		</member>
		<member name="simulator" type="SpringBoneSimulator3D" setter="set_simulator" getter="get_simulator">
			The inactive simulator whose chains are used while [member source] is empty. If this is empty too, it is the first inactive one beside the modifier. Changes to its settings are found within a quarter of a second, later in a crowd, or at once by [method reload].
		</member>
		<member name="source" type="String" setter="set_source" getter="get_source" default="&quot;&quot;">
			A VRM, glTF, FBX, Blender or Unity file whose chains and colliders are used. Its nodes are matched to the bones as Godot's importer names and retargets them. An exported game gets its skeleton and chains, without its meshes, if an exported scene names it here or Godot exports the file itself.
		</member>
	</members>
	<signals>
		<signal name="contact_began">
			<param index="0" name="bone" type="int" />
			<param index="1" name="collider" type="Node3D" />
			<param index="2" name="point" type="Vector3" />
			<description>
				A bone has begun to touch [param collider]: a [TasselCollider3D], or the modifier whose collider or hand it is, which may be this one. [param point] is on its surface, in the world. It needs [member contact_monitor].
			</description>
		</signal>
		<signal name="contact_ended">
			<param index="0" name="bone" type="int" />
			<param index="1" name="collider" type="Node3D" />
			<description>
				The contact of [signal contact_began] is over. [param collider] is [code]null[/code] if it has been freed.
			</description>
		</signal>
		<signal name="grabbed">
			<param index="0" name="grab" type="TasselGrab" />
			<description>
				One of this avatar's bones was grabbed.
			</description>
		</signal>
		<signal name="parameter_changed">
			<param index="0" name="name" type="String" />
			<param index="1" name="value" type="Variant" />
			<description>
				One of [method get_parameters] has another value.
			</description>
		</signal>
		<signal name="released">
			<param index="0" name="grab" type="TasselGrab" />
			<description>
				A grab of this avatar has ended, for any reason.
			</description>
		</signal>
	</signals>
	<constants>
		<constant name="HAND_LEFT" value="0">
			The avatar's own left hand.
		</constant>
		<constant name="HAND_RIGHT" value="1">
			The avatar's own right hand.
		</constant>
	</constants>
</class>
