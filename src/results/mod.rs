//! Everything that comes back from a step.

mod debug;
mod events;
mod journal;
mod lines;

pub use debug::DebugStyle;
pub use events::{Contact, ContactPhase, Event, Statistics, Touched};
use glam::{DAffine3, DVec3};
pub(crate) use journal::Journal;
pub use lines::DebugLine;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::solver::{ChainPose, Output};
use tassel_core::layout::Driven;
use tassel_core::rig::RigExt;
use tassel_model::check::item;
use tassel_model::placement::PlacementExt;

use crate::{AvatarId, Error, Result, Transform, World};

/// The results of one frame.
///
/// Calls that take an avatar fail with [`Error::NoResults`] if it was spawned, restored or given another rig after
/// that frame. Those that read its bones fail in a GPU world that does not read poses back.
#[derive(Clone, Copy, Debug)]
pub struct Results<'a> {
    world: &'a World,
}

/// The five parameters of a PhysBone. VRChat names them by `name` and a suffix, such as `Tail_IsGrabbed`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameters<'a> {
    /// The PhysBone's index in the description.
    pub physbone: usize,
    /// Its `parameter`.
    pub name: &'a str,
    /// Whether a hand holds it.
    pub is_grabbed: bool,
    /// Whether it was left posed.
    pub is_posed: bool,
    /// The largest angle of an end bone from where it points at rest; 1 is 180°.
    pub angle: f32,
    /// The largest stretch of any bone; 1 is `max_stretch`.
    pub stretch: f32,
    /// The largest squish of any bone; 1 is `max_squish`.
    pub squish: f32,
}

/// One avatar's bones in a frame.
#[derive(Clone, Copy)]
struct Shown<'a> {
    avatar: &'a Avatar,
    bones: ChainPose<'a>,
    asleep: bool,
}

impl Shown<'_> {
    /// A slot of the pose under the chains.
    fn under(&self, slot: usize) -> Transform {
        let (avatar, slots) = (self.avatar, &self.avatar.rig.program().slots);
        self.bones
            .animated
            .map_or_else(|| avatar.input.shown(slots, avatar.needed_regions(false), slot), |animated| animated[slot])
    }

    #[inline]
    fn driven(&self, driven: &Driven) -> Transform {
        self.bones.apply(driven, self.bones.animated.unwrap_or(&self.avatar.input.accepted)[driven.slot as usize])
    }

    fn local(&self, node: usize) -> Transform {
        let (under, driven) =
            (self.under(self.avatar.rig.program().slots.of_node[node] as usize), &self.avatar.tuning.driven);
        let position = |node: usize| self.avatar.rig.anatomy().tree.position(node);
        let found = driven.binary_search_by_key(&position(node), |driven| position(driven.node as usize));
        found.map_or(under, |found| self.bones.apply(&driven[found], under))
    }

    /// Every node in the world.
    fn matrices(&self) -> Vec<DAffine3> {
        let (tree, placement) = (&self.avatar.rig.anatomy().tree, self.avatar.trajectory.placement.affine());
        let mut matrices = vec![placement; tree.order.len()];
        for &node in &tree.order {
            matrices[node] =
                tree.parents[node].map_or(placement, |parent| matrices[parent]) * self.local(node).affine();
        }
        matrices
    }
}

impl<'a> Results<'a> {
    pub(crate) fn new(world: &'a World) -> Self {
        Self { world }
    }

    /// The number of the step that they come from, from 1.
    pub fn frame(&self) -> u64 {
        self.world.journal.statistics.frame
    }

    /// That frame's counts.
    pub fn statistics(&self) -> Statistics {
        self.world.journal.statistics
    }

    /// What has happened since the results before these were fetched, in order.
    pub fn events(&self) -> &'a [Event] {
        &self.world.journal.events
    }

    /// The nodes that chains, constraints and twist move, parents first, each with its local transform.
    /// Never write these back as input.
    #[inline]
    pub fn driven(&self, avatar: AvatarId) -> Result<impl ExactSizeIterator<Item = (usize, Transform)> + use<'a>> {
        let shown = self.shown(avatar)?;
        Ok(shown.avatar.tuning.driven.iter().map(move |driven| (driven.node as usize, shown.driven(driven))))
    }

    /// Every node's local transform, in order.
    pub fn pose(&self, avatar: AvatarId) -> Result<impl ExactSizeIterator<Item = Transform> + use<'a>> {
        let shown = self.shown(avatar)?;
        Ok((0..shown.avatar.rig.description().nodes.len()).map(move |node| shown.local(node)))
    }

    /// From a node's space to the world, as the rows of a 3×4 matrix. Its last column is the node's position.
    pub fn node_matrix(&self, avatar: AvatarId, node: usize) -> Result<[[f64; 4]; 3]> {
        let shown = self.shown(avatar)?;
        item("node", &shown.avatar.rig.description().nodes, node)?;
        let upwards = shown.avatar.rig.anatomy().tree.upwards(node);
        let matrix = upwards.fold(DAffine3::IDENTITY, |below, node| shown.local(node).affine() * below);
        let columns = (shown.avatar.trajectory.placement.affine() * matrix).to_cols_array_2d();
        Ok(std::array::from_fn(|row| columns.map(|column| column[row])))
    }

    /// The lowest and highest corner of a box in the world that holds every node and tail, for culling.
    /// Add the thickness of the mesh.
    pub fn bounds(&self, avatar: AvatarId) -> Result<[[f64; 3]; 2]> {
        let shown = self.shown(avatar)?;
        let (matrices, rig) = (shown.matrices(), &shown.avatar.rig);
        let tails = rig.joints().map(|(node, tail)| matrices[node].transform_point3(tail.map(f64::from).into()));
        let first =
            matrices.first().map_or(shown.avatar.trajectory.placement.translation.into(), |matrix| matrix.translation);
        let points = matrices.iter().map(|matrix| matrix.translation).chain(tails);
        Ok(points.fold([first; 2], |[low, high]: [DVec3; 2], point| [low.min(point), high.max(point)]).map(Into::into))
    }

    /// The parameters of each of an avatar's PhysBones that has a `parameter` name.
    pub fn parameters(&self, avatar: AvatarId) -> Result<impl ExactSizeIterator<Item = Parameters<'a>> + use<'a>> {
        let (avatar, output) = self.output(avatar)?;
        Ok(avatar.tuning.parameter_owners.iter().zip(output.parameter_values).map(|(&physbone, parameter_values)| {
            Parameters {
                physbone,
                name: &avatar.rig.description().physbones[physbone].parameter,
                is_grabbed: avatar.grabs.iter().any(|grab| grab.physbone == physbone),
                is_posed: avatar.edits.posed.contains(&physbone),
                angle: parameter_values.angle(),
                stretch: parameter_values.stretch.min(1.0),
                squish: parameter_values.squish.min(1.0),
            }
        }))
    }

    /// Whether an avatar is asleep.
    pub fn is_asleep(&self, avatar: AvatarId) -> Result<bool> {
        Ok(self.output(avatar)?.1.asleep)
    }

    #[inline]
    fn output(&self, avatar: AvatarId) -> Result<(&'a Avatar, Output<'a>)> {
        let (index, avatar) = self.world.avatar(avatar)?;
        if avatar.first_frame > self.frame() {
            return Err(Error::NoResults);
        }
        Ok((avatar, self.world.solver.output(index, avatar)))
    }

    #[inline]
    fn shown(&self, avatar: AvatarId) -> Result<Shown<'a>> {
        let (avatar, output) = self.output(avatar)?;
        let bones = output
            .bones
            .ok_or_else(|| Error::Gpu("poses stay on the device: this world does not read them back".into()))?;
        Ok(Shown { avatar, bones, asleep: output.asleep })
    }
}
