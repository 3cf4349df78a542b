//! One frame's results, as an engine reads them.

use glam::DVec3;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::MovingCollider;
use tassel_core::host::final_pose::FinalPose;
use tassel_core::host::ids::Table;
use tassel_core::host::solver::{Output, Solver};
use tassel_model::check::item;
use tassel_model::error::invalid;

use super::event_log::EventLog;
use super::events::{Event, Statistics};
use crate::{AvatarId, Error, Result, Transform};

/// The results of one frame.
///
/// Calls that take an avatar fail with [`Error::NoResults`] if it was spawned, restored or given another rig after
/// that frame. Those that read its bones fail in a GPU world that does not read poses back.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    pub(crate) avatars: &'a Table<Avatar>,
    pub(crate) colliders: &'a Table<MovingCollider>,
    pub(crate) solver: &'a dyn Solver,
    pub(crate) log: &'a EventLog,
}

impl std::fmt::Debug for Results<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Results").field("statistics", &self.statistics()).finish_non_exhaustive()
    }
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

impl<'a> Results<'a> {
    /// The number of the step that they come from, from 1.
    pub fn frame(&self) -> u64 {
        self.log.statistics.frame
    }

    /// That frame's counts.
    pub fn statistics(&self) -> Statistics {
        self.log.statistics
    }

    /// What has happened since the results before these were fetched, in order.
    pub fn events(&self) -> &'a [Event] {
        &self.log.events
    }

    /// The nodes that chains, constraints and twist move, parents first, each with its local transform.
    /// Never write these back as input.
    #[inline(always)]
    pub fn driven(&self, avatar: AvatarId) -> Result<impl ExactSizeIterator<Item = (usize, Transform)> + use<'a>> {
        Ok(self.final_pose(avatar)?.driven())
    }

    /// Every node's local transform, in order.
    pub fn pose(&self, avatar: AvatarId) -> Result<impl ExactSizeIterator<Item = Transform> + use<'a>> {
        let pose = self.final_pose(avatar)?;
        Ok((0..pose.avatar.rig.description().nodes.len()).map(move |node| pose.local(node)))
    }

    /// Writes the [`driven`](Self::driven) nodes to their places in `pose`, and leaves the others as they are.
    ///
    /// # Errors
    /// `pose` has another number of nodes than the rig.
    pub fn copy_driven(&self, avatar: AvatarId, pose: &mut [Transform]) -> Result<()> {
        self.final_pose_for(avatar, pose)?.driven().for_each(|(node, local)| pose[node] = local);
        Ok(())
    }

    /// Writes every node's local transform to `pose`, several times as fast as [`pose`](Self::pose) gives them.
    ///
    /// # Errors
    /// `pose` has another number of nodes than the rig.
    pub fn copy_pose(&self, avatar: AvatarId, pose: &mut [Transform]) -> Result<()> {
        self.final_pose_for(avatar, pose)?.copy_to(pose);
        Ok(())
    }

    /// From a node's space to the world, as the rows of a 3×4 matrix. Its last column is the node's position.
    pub fn node_matrix(&self, avatar: AvatarId, node: usize) -> Result<[[f64; 4]; 3]> {
        let pose = self.final_pose(avatar)?;
        item("node", &pose.avatar.rig.description().nodes, node)?;
        let columns = pose.matrix(node).to_cols_array_2d();
        Ok(std::array::from_fn(|row| columns.map(|column| column[row])))
    }

    /// The lowest and highest corner of a box in the world that holds every node and tail, for culling.
    /// Add the thickness of the mesh.
    pub fn bounds(&self, avatar: AvatarId) -> Result<[[f64; 3]; 2]> {
        let pose = self.final_pose(avatar)?;
        let matrices = pose.matrices();
        let tails =
            pose.avatar.rig.joints().map(|(node, tail)| matrices[node].transform_point3(tail.map(f64::from).into()));
        let first =
            matrices.first().map_or(pose.avatar.trajectory.placement.translation.into(), |matrix| matrix.translation);
        let points = matrices.iter().map(|matrix| matrix.translation).chain(tails);
        Ok(points.fold([first; 2], |[low, high]: [DVec3; 2], point| [low.min(point), high.max(point)]).map(Into::into))
    }

    /// An avatar's skinning matrices, as [`World::skinning_matrices`](crate::World::skinning_matrices) gives them.
    ///
    /// # Errors
    /// Also if its [`skinning`](crate::AvatarOptions::skinning) is off or was off in that frame, or the world is on a
    /// GPU without `Readback::Skinning`.
    pub fn skinning_matrices(&self, avatar: AvatarId) -> Result<&'a [[[f32; 4]; 3]]> {
        let (index, avatar) = skinned_avatar(self.avatars, avatar, self.frame())?;
        self.solver.skin(index, avatar)
    }

    /// The parameters of each of an avatar's PhysBones that has a `parameter` name.
    pub fn parameters(&self, avatar: AvatarId) -> Result<impl ExactSizeIterator<Item = Parameters<'a>> + use<'a>> {
        let (avatar, output) = self.output(avatar)?;
        Ok(avatar.tuning.parameter_owners.iter().zip(output.parameter_values).map(|(&physbone, values)| Parameters {
            physbone,
            name: &avatar.rig.description().physbones[physbone].parameter,
            is_grabbed: avatar.grabs.iter().any(|grab| grab.chain().physbone() == Some(physbone)),
            is_posed: avatar.edits.posed.contains(&physbone),
            angle: values.angle(),
            stretch: values.stretch.min(1.0),
            squish: values.squish.min(1.0),
        }))
    }

    /// Whether an avatar is asleep.
    pub fn is_asleep(&self, avatar: AvatarId) -> Result<bool> {
        Ok(self.output(avatar)?.1.asleep)
    }

    #[inline(always)]
    fn output(&self, avatar: AvatarId) -> Result<(&'a Avatar, Output<'a>)> {
        let (index, avatar) = self.avatars.get(avatar.to_bits()).ok_or(Error::StaleId("avatar"))?;
        if avatar.first_frame > self.frame() {
            return Err(Error::NoResults);
        }
        Ok((avatar, self.solver.output(index, avatar)))
    }

    /// A pose that is to be copied to `room`.
    #[inline]
    fn final_pose_for(&self, avatar: AvatarId, room: &[Transform]) -> Result<FinalPose<'a>> {
        let pose = self.final_pose(avatar)?;
        let nodes = pose.avatar.rig.description().nodes.len();
        if room.len() != nodes {
            return Err(invalid("pose", format!("it has {} nodes and the rig {nodes}", room.len())));
        }
        Ok(pose)
    }

    #[inline(always)]
    pub(super) fn final_pose(&self, avatar: AvatarId) -> Result<FinalPose<'a>> {
        let (avatar, output) = self.output(avatar)?;
        let bones = output.bones.ok_or_else(poses_stay_on_the_device)?;
        Ok(FinalPose::new(avatar, bones))
    }
}

/// The avatar and its index, if step number `frame` has made its skinning matrices.
#[inline]
pub(crate) fn skinned_avatar(avatars: &Table<Avatar>, id: AvatarId, frame: u64) -> Result<(usize, &Avatar)> {
    let (index, avatar) = avatars.get(id.to_bits()).ok_or(Error::StaleId("avatar"))?;
    if avatar.skin_sets() == 0 {
        return Err(invalid("skinning", "it is off in the avatar's options"));
    }
    if avatar.first_frame > frame || !avatar.has_skin() {
        return Err(Error::NoResults);
    }
    Ok((index, avatar))
}

#[cold]
fn poses_stay_on_the_device() -> Error {
    Error::Gpu("poses stay on the device: this world does not read them back".into())
}
