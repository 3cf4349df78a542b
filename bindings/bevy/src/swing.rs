//! Puts the swing into bones and takes it out again, and tells Bevy only of the bones that end a frame elsewhere.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemChangeTick, SystemParam};
use bevy_transform::prelude::{GlobalTransform, Transform};

/// On each bone that the plugin writes. It outlives the avatar by a frame, so that a bone that is left behind still
/// gets its animated pose back.
#[derive(Component, Clone, Copy, Debug)]
pub struct Swing {
    input: Transform,
    /// The last swing, or what the bone held in its place.
    output: Transform,
    /// Whether the bone holds `output`.
    is_shown: bool,
    /// When `restore` last took it out.
    restored: Option<Tick>,
}

impl Swing {
    /// It marks no change, since the same swing may be back before anything is drawn.
    fn take_out(&mut self, transform: &mut Mut<Transform>) {
        if !std::mem::take(&mut self.is_shown) {
            return;
        }
        // A part that someone has written since may have been drawn, and is new input.
        let (input, output) = (self.input, std::mem::replace(&mut self.output, **transform));
        let Transform { translation, rotation, scale } = **transform;
        *transform.bypass_change_detection() = Transform {
            translation: if translation == output.translation { input.translation } else { translation },
            rotation: if rotation == output.rotation { input.rotation } else { rotation },
            scale: if scale == output.scale { input.scale } else { scale },
        };
    }

    fn put_in(&mut self, transform: &mut Mut<Transform>, output: Transform) {
        if !std::mem::replace(&mut self.is_shown, true) {
            self.input = **transform;
        }
        if self.output != output {
            transform.set_changed();
        }
        self.output = output;
        *transform.bypass_change_detection() = output;
    }
}

#[derive(SystemParam)]
pub struct Bones<'w, 's> {
    commands: Commands<'w, 's>,
    bones: Query<'w, 's, (&'static mut Transform, Option<&'static mut Swing>)>,
}

impl Bones<'_, '_> {
    pub fn put_swing_in(&mut self, bone: Entity, output: Transform) {
        match self.bones.get_mut(bone) {
            Ok((mut transform, Some(mut swing))) => swing.put_in(&mut transform, output),
            Ok((mut transform, None)) => {
                let swing = Swing { input: *transform, output, is_shown: true, restored: None };
                self.commands.entity(bone).try_insert(swing);
                transform.set_if_neq(output);
            }
            Err(_) => {}
        }
    }

    /// Returns the bone's pose without it. `None` if the bone has gone.
    pub fn take_swing_out(&mut self, bone: Entity) -> Option<Transform> {
        let (mut transform, swing) = self.bones.get_mut(bone).ok()?;
        if let Some(mut swing) = swing {
            swing.take_out(&mut transform);
        }
        Some(*transform)
    }
}

pub fn restore(mut bones: Query<(&mut Swing, &mut Transform)>, ticks: SystemChangeTick) {
    for (mut swing, mut transform) in &mut bones {
        if swing.is_shown {
            swing.take_out(&mut transform);
            swing.restored = Some(ticks.this_run());
        }
    }
}

/// Marks the bones whose swing was taken out and did not come back.
pub fn release(mut commands: Commands, mut bones: Query<(Entity, &Swing, &mut Transform)>) {
    for (bone, swing, mut transform) in &mut bones {
        if !swing.is_shown {
            transform.set_changed();
            commands.entity(bone).try_remove::<Swing>();
        }
    }
}

/// A physics plugin may propagate transforms while the swing is out, and the frame's own propagation then skips a
/// sleeper's bones. Marking them would make that plugin do it again in the next frame, and so on for ever.
pub fn repair_globals(
    bones: Query<(Entity, &Swing, Ref<Transform>)>,
    locals: Query<(&Transform, &ChildOf)>,
    children: Query<&Children>,
    mut globals: Query<&mut GlobalTransform>,
    ticks: SystemChangeTick,
) {
    for (bone, swing, transform) in &bones {
        let Some(restored) = swing.restored else { continue };
        let is_since = |tick: Tick| tick.is_newer_than(restored, ticks.this_run());
        if is_since(transform.last_changed()) || !globals.get_mut(bone).is_ok_and(|old| is_since(old.last_changed())) {
            continue;
        }
        for entity in std::iter::once(bone).chain(children.iter_descendants(bone)) {
            if let Ok((&local, child_of)) = locals.get(entity)
                && let Ok(&above) = globals.get(child_of.parent())
                && let Ok(mut global) = globals.get_mut(entity)
            {
                global.set_if_neq(above * local);
            }
        }
    }
}
