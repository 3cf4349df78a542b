//! Plays layers on the CPU, as an engine's own animation system would.

use std::sync::Arc;

use anyhow::Result;
use tassel::clip::Clip;
use tassel::description::Description;
use tassel::pose::{Animation, Animator, Blend, Playable};
use tassel::{AvatarId, CpuOptions, Placement, Rig, Settings, Threads, Transform, World};

pub struct PoseSampler {
    player: Player,
    pose: Vec<Transform>,
}

enum Player {
    /// One clip of the skeleton's own, at full weight.
    Clip(Arc<Clip>),
    /// Anything else, through a world that holds the bare skeleton.
    World(Box<World>, AvatarId),
}

impl PoseSampler {
    /// Chains, constraints and twist are left out: they are the simulating world's work.
    pub fn new(description: &Description, animator: &Animator) -> Result<Self> {
        let pose = description.nodes.iter().map(|node| node.rest).collect();
        if let [layer] = &animator.layers[..]
            && (layer.playable, layer.blend, layer.retarget) == (Playable::Base, Blend::Override, None)
            && layer.weight * animator.playable_weight(Playable::Base) == 1.0
            && layer.mask.is_none()
            && description.nodes.starts_with(&layer.clip.skeleton.nodes)
        {
            return Ok(Self { player: Player::Clip(layer.clip.clone()), pose });
        }
        let rig = Rig::compile(&description.skeleton())?;
        let mut settings = Settings::default();
        settings.sleep = false;
        let mut world = World::on_cpu(settings, CpuOptions::on(Threads::Caller))?;
        let avatar = world.spawn(&rig, Placement::IDENTITY)?;
        world.set_animation(avatar, Some(&Animation::compile(&rig, animator)?))?;
        Ok(Self { player: Player::World(Box::new(world), avatar), pose })
    }

    /// Every node's local transform, given each layer's time.
    pub fn pose(&mut self, layer_times: &[f32]) -> Result<&[Transform]> {
        match &mut self.player {
            Player::Clip(clip) => clip.sample(layer_times[0].into(), &mut self.pose),
            Player::World(world, avatar) => {
                let mut input = world.input(*avatar)?;
                layer_times.iter().enumerate().try_for_each(|(layer, &time)| input.set_layer_time(layer, time))?;
                world.step(1.0 / 60.0)?;
                self.pose.clear();
                self.pose.extend(world.wait()?.pose(*avatar)?);
            }
        }
        Ok(&self.pose)
    }
}
