//! Steps one avatar frame by frame, and lets it feel a travel that it does not make.

use glam::{DQuat, DVec3};
use tassel_model::message::quoted;

use super::tree::Tree;
use crate::{AvatarId, Event, Placement, Result, Rig, Transform, World};

/// The travel of one frame, in the axes that the avatar has before it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stride {
    pub translation: DVec3,
    pub rotation: DQuat,
}

pub(super) struct Recorder<'a> {
    pub world: World,
    pub avatar: AvatarId,
    pub warnings: Vec<String>,
    rig: &'a Rig,
    tree: &'a Tree,
    frame_length: f64,
    stride: Stride,
    /// Chains feel motion against their carrier. So one that slides back under a standing avatar is as good as
    /// travel, and leaves hands, colliders and the wind where the clip has them.
    carrier: Placement,
    has_begun: bool,
    has_refused: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(mut world: World, rig: &'a Rig, tree: &'a Tree, frame_rate: f64, stride: Stride) -> Result<Self> {
        let mut warnings = Vec::new();
        if stride != Stride::default() {
            // However long a stride is, it is no jump.
            let mut settings = world.settings();
            settings.teleport_distance += stride.translation.length() as f32;
            world.set_settings(settings)?;
            warnings.extend(centred_springs(rig));
        }
        let avatar = world.spawn(rig, Placement::IDENTITY)?;
        Ok(Self {
            world,
            avatar,
            warnings,
            rig,
            tree,
            frame_length: frame_rate.recip(),
            stride,
            carrier: Placement::IDENTITY,
            has_begun: false,
            has_refused: false,
        })
    }

    /// Steps a frame, and gives its pose. The first is the spawn, in which no time passes.
    pub fn step(&mut self) -> Result<Vec<Transform>> {
        if self.stride != Stride::default() {
            let back = self.stride.rotation.inverse();
            let translation = back * (DVec3::from(self.carrier.translation) - self.stride.translation);
            let rotation = (back * DQuat::from_array(self.carrier.rotation)).normalize();
            self.carrier = Placement::at(translation.into()).with_rotation(rotation.into());
            self.world.input(self.avatar)?.set_carrier(Some(self.carrier))?;
        }
        self.world.step(if self.has_begun { self.frame_length } else { 0.0 })?;
        self.has_begun = true;

        let placement = self.world.placement(self.avatar)?;
        let results = self.world.wait()?;
        for event in results.events() {
            if let Event::PoseRefused { node, .. } = *event
                && !std::mem::replace(&mut self.has_refused, true)
            {
                let name = quoted(&self.rig.description().nodes[node].name);
                self.warnings.push(format!("node {node} {name}: its pose is not finite, so the last one is kept"));
            }
        }
        Ok(self.tree.with_placement(results.pose(self.avatar)?.collect(), placement))
    }
}

fn centred_springs(rig: &Rig) -> Option<String> {
    let springs = &rig.description().springs;
    let centred = springs.iter().filter(|spring| spring.options.enabled && spring.center.is_some()).count();
    let all = springs.len();
    (centred > 0).then(|| format!("springs with a `center` do not feel travel: {centred} of its {all} have one"))
}
