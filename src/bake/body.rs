//! The body's motion over one cycle: what the layers and the placement do, before any chain swings.
//!
//! A frame here has each node's local transform, and then the placement.

use glam::DVec3;
use tassel_model::placement::PlacementExt;

use super::cycle::Cycle;
use super::director::Director;
use super::tree::moved;
use crate::description::Description;
use crate::pose::{Animation, Animator};
use crate::{AvatarId, CpuOptions, Placement, Rig, Settings, Threads, Transform, World};

/// The cycle's frames. Where a clip starts again within it, the motion goes on from where that ended, so that any
/// travel, and any gap between a clip's ends, adds up at the last frame.
pub(super) fn sample<D: Director>(
    rig: &Rig,
    animator: &Animator,
    cycle: &Cycle,
    director: &mut D,
) -> Result<Vec<Vec<Transform>>, D::Error> {
    let mut player = Player::new(rig.description(), animator)?;
    let mut plays = vec![0; cycle.parts.len()];
    let mut times = vec![0.0; cycle.parts.len()];
    // For each node, a value that the clips give it, and what that has become.
    let mut carried: Vec<Option<(Transform, Transform)>> = vec![None; rig.description().nodes.len() + 1];
    let mut frames = Vec::new();
    for frame in 0..=cycle.last_frame {
        for (index, part) in cycle.parts.iter().enumerate().filter_map(|(index, part)| Some((index, (*part)?))) {
            let (play, seconds) = part.at(frame, cycle.last_frame);
            if std::mem::replace(&mut plays[index], play) != play {
                times[index] = part.end();
                let ended = player.frame(&times, director)?;
                times[index] = 0.0;
                let begun = player.frame(&times, director)?;
                for ((carried, ended), begun) in carried.iter_mut().zip(ended).zip(begun) {
                    if ended != begun {
                        *carried = Some((begun, carry(ended, carried)));
                    }
                }
            }
            times[index] = seconds;
        }
        let locals = player.frame(&times, director)?.into_iter().zip(&carried);
        frames.push(locals.map(|(local, carried)| carry(local, carried)).collect());
    }
    Ok(frames)
}

/// A frame's pose and placement.
pub(super) fn split(frame: &[Transform]) -> (&[Transform], Placement) {
    let (pose, placement) = frame.split_at(frame.len() - 1);
    let (translation, rotation, scale) = placement[0].parts();
    (pose, Placement::at(translation.into()).with_rotation(rotation.into()).with_scale(scale.into()))
}

/// Moves `local` rigidly, as takes the first of `carried` to the second.
fn carry(local: Transform, carried: &Option<(Transform, Transform)>) -> Transform {
    let Some((from, to)) = carried.map(|(from, to)| (from.parts(), to.parts())) else { return local };
    let rotation = to.1 * from.1.inverse();
    let rigid = moved(&local, rotation, to.0 - rotation * from.0);
    Transform { scale: (local.parts().2 + to.2 - from.2).as_vec3().into(), ..rigid }
}

/// A world that holds the bare skeleton. Constraints and twist are the simulating world's work.
struct Player {
    world: World,
    avatar: AvatarId,
}

impl Player {
    fn new(description: &Description, animator: &Animator) -> crate::Result<Self> {
        let rig = Rig::compile(&description.skeleton())?;
        let mut settings = Settings::default();
        settings.sleep = false;
        let mut world = World::on_cpu(settings, CpuOptions::on(Threads::Caller))?;
        let avatar = world.spawn(&rig, Placement::IDENTITY)?;
        if !animator.layers.is_empty() {
            world.set_animation(avatar, Some(&Animation::compile(&rig, animator)?))?;
        }
        Ok(Self { world, avatar })
    }

    /// `times` are the placement's, and then each layer's.
    fn frame<D: Director>(&mut self, times: &[f64], director: &mut D) -> Result<Vec<Transform>, D::Error> {
        let layer_times: Vec<f32> = times[1..].iter().map(|&time| time as f32).collect();
        let placement = director.placement(times[0], &layer_times)?;
        placement.check()?;
        let mut input = self.world.input(self.avatar)?;
        layer_times.iter().enumerate().try_for_each(|(layer, &time)| input.set_layer_time(layer, time))?;
        self.world.step(1.0 / 60.0)?;
        let [translation, scale] = [placement.translation, placement.scale].map(DVec3::from);
        let placement = Transform::from_parts(translation, placement.unit_rotation(), scale);
        Ok(self.world.wait()?.pose(self.avatar)?.chain([placement]).collect())
    }
}
