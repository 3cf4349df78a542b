<?xml version="1.0" encoding="UTF-8" ?>
<class name="TasselGrab" inherits="RefCounted">
	<brief_description>
		A hold on a swinging bone.
	</brief_description>
	<description>
		It comes from [method TasselWorld3D.grab_ray], [method TasselWorld3D.grab_nearest], [method TasselModifier3D.grab_bone] or [method TasselModifier3D.grab_with_hand]. It holds until it is released or taken over, or its avatar goes or changes its rig, whether or not you keep it.
	</description>
	<methods>
		<method name="get_bone">
			<return type="int" />
			<description>
				The bone that it took hold of, or -1 for a node that the skeleton lacks.
			</description>
		</method>
		<method name="get_modifier">
			<return type="SkeletonModifier3D" />
			<description>
				The [TasselModifier3D] of the avatar that it took hold of, or [code]null[/code] if that has been freed.
			</description>
		</method>
		<method name="get_point">
			<return type="Vector3" />
			<description>
				Where it took hold, or was last moved to.
			</description>
		</method>
		<method name="is_held">
			<return type="bool" />
			<description>
				Whether it still holds. Once it has ended, the other methods change nothing.
			</description>
		</method>
		<method name="move_to">
			<return type="void" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Moves the point that holds the bone, in the world. A hand's grab follows its hand, and cannot be moved.
			</description>
		</method>
		<method name="release">
			<return type="void" />
			<description>
				Lets go, so that the chain swings home.
			</description>
		</method>
		<method name="release_posed">
			<return type="bool" />
			<description>
				Lets go, and leaves a PhysBone in its shape until it is grabbed again or [method TasselModifier3D.release_poses] is called. Returns [code]false[/code], and only lets go, if the chain may not be posed.
			</description>
		</method>
	</methods>
</class>
