//! Avatars on a grid, and what they are told on each frame.

use std::rc::Rc;

use anyhow::{Context, Result};
use glam::DVec3;
use tassel::{AvatarId, AvatarOptions, Event, Placement, Results, Skinning, World};

use crate::cues::CuePlayer;
use crate::model::{Ending, Model};
use crate::{memory, output};

/// Seconds between one avatar's place in a looping clip and the next one's.
const PHASE: f64 = 0.37;
/// What a world and a crowd keep for an avatar, besides what its rig reports.
const BOOKKEEPING_BYTES: usize = 2048;
/// Multiples of that estimate. Layers, and the reference's f64, can double it. A software or integrated GPU also keeps
/// its own buffers and their options copies in main memory.
pub const CPU_COPIES: usize = 2;
pub const GPU_COPIES: usize = 5;

/// How a crowd is set up.
#[derive(Clone, Copy)]
pub struct CrowdOptions {
    pub avatars: u64,
    /// In metres.
    pub spacing: f64,
    /// Clips that loop are at another phase for each avatar.
    pub ending: Ending,
    pub skinning: Skinning,
    /// Whether the world plays the clips. If not, the caller writes the poses.
    pub animated: bool,
}

impl CrowdOptions {
    /// One avatar at the origin, whose clips hold their last key.
    pub const SINGLE: Self =
        Self { avatars: 1, spacing: 0.0, ending: Ending::Holds, skinning: Skinning::Off, animated: true };

    /// Avatars whose clips loop.
    pub fn grid(avatars: u64, spacing: f64) -> Self {
        Self { avatars, spacing, ending: Ending::Loops, ..Self::SINGLE }
    }

    /// Refuses a crowd of which `copies` would not fit in memory.
    pub fn check_room(&self, models: &[Rc<Model>], copies: usize) -> Result<()> {
        let bytes = |model: &Rc<Model>| {
            let cost = model.rig.cost();
            let unused_sets = match self.skinning {
                Skinning::Off => 2,
                Skinning::Current => 1,
                _ => 0,
            };
            cost.bytes_per_avatar - unused_sets * cost.skin_matrices * size_of::<[[f32; 4]; 3]>() + BOOKKEEPING_BYTES
        };
        memory::check_room(self.avatars, copies * models.iter().map(bytes).sum::<usize>() / models.len())
    }
}

#[derive(Clone)]
pub struct Member {
    pub id: AvatarId,
    pub model: Rc<Model>,
    /// Its point of the grid.
    pub home: DVec3,
    /// How far ahead of the crowd's time its clips are, in seconds.
    pub phase: f64,
    cues: CuePlayer,
}

#[derive(Clone)]
pub struct Crowd {
    pub members: Vec<Member>,
    pub options: CrowdOptions,
}

impl Crowd {
    /// Deals `models` round a square grid that is centred on the origin.
    pub fn spawn(world: &mut World, models: &[Rc<Model>], options: CrowdOptions) -> Result<Self> {
        options.check_room(models, if world.gpu().is_some() { GPU_COPIES } else { CPU_COPIES })?;
        let count = options.avatars as usize;
        let columns = (count as f64).sqrt().ceil() as usize;
        let middle = DVec3::new((columns - 1) as f64, 0.0, ((count - 1) / columns) as f64) / 2.0;
        let mut avatar_options = AvatarOptions::default();
        avatar_options.skinning = options.skinning;
        world.reserve(count);
        let spawn = |(index, model): (usize, &Rc<Model>)| -> Result<Member> {
            let home = (DVec3::new((index % columns) as f64, 0.0, (index / columns) as f64) - middle) * options.spacing;
            let spawned = world.spawn_with(&model.rig, Placement::at(home.into()), avatar_options).and_then(|id| {
                let animation = model.animation.as_ref().filter(|_| options.animated);
                animation.map_or(Ok(()), |animation| world.set_animation(id, Some(animation))).map(|()| id)
            });
            let id = spawned.with_context(|| format!("{}: avatar {} of {count}", model.name, index + 1))?;
            let phase = if options.ending == Ending::Loops { PHASE * index as f64 } else { 0.0 };
            Ok(Member { id, model: model.clone(), home, phase, cues: CuePlayer::default() })
        };
        let members = models.iter().cycle().take(count).enumerate().map(spawn).collect::<Result<_>>()?;
        Ok(Self { members, options })
    }

    /// Writes each avatar's placement and layer times, and plays its cues, for the frame `seconds` after the spawn.
    pub fn drive(&mut self, world: &mut World, seconds: f64) -> Result<()> {
        let mut times = Vec::new();
        for Member { id, model, home, phase, cues } in &mut self.members {
            times.clear();
            times.extend(model.layer_times(seconds + *phase, self.options.ending));
            let mut placement = model.placement(seconds + *phase, &times)?;
            placement.translation = (*home + DVec3::from(placement.translation)).into();
            let mut input = world.input(*id)?;
            input.set_placement(placement).with_context(|| format!("{}: the top node at {seconds} s", model.name))?;
            if self.options.animated {
                times.iter().enumerate().try_for_each(|(layer, &time)| input.set_layer_time(layer, time))?;
            }
            cues.play(world, *id, &model.cues, seconds, *home)?;
        }
        Ok(())
    }

    /// Drives and steps frame number `frame`. Frame 0 is the spawn, in which no time passes.
    pub fn advance(&mut self, world: &mut World, frame: u64, fps: f64) -> Result<()> {
        self.drive(world, frame as f64 / fps)?;
        Ok(world.step(frame_length(frame, fps))?)
    }

    /// The bones that swing, in the whole crowd.
    pub fn joints(&self) -> usize {
        self.members.iter().map(|member| member.model.rig.joints().len()).sum()
    }

    /// Warns of the first pose in `results` that the world refused. Returns whether there was one.
    pub fn warn_of_refused_pose(&self, results: &Results) -> bool {
        let refusal = results.events().iter().find_map(|event| match *event {
            Event::PoseRefused { avatar, node, .. } => {
                Some((&self.members.iter().find(|member| member.id == avatar)?.model, node))
            }
            _ => None,
        });
        let warn = |&(model, node): &(&Rc<Model>, usize)| {
            let file = &model.name;
            let name = &model.rig.description().nodes[node].name;
            output::warn(format_args!("{file}: node {node} {name:?}: its pose is not finite, so the last one is kept"));
        };
        refusal.inspect(warn).is_some()
    }
}

/// The time that passes in a frame, in seconds.
pub fn frame_length(frame: u64, fps: f64) -> f64 {
    if frame == 0 { 0.0 } else { 1.0 / fps }
}
