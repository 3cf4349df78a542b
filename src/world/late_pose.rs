//! Poses that are written after the step, such as a head that was tracked just before drawing.

use tassel_model::build;
use tassel_model::error::invalid;

use super::state::World;
use crate::{AvatarId, Error, Result};

impl World {
    /// Shows the poses and layer controls that were written for these avatars after the last step, in their results and
    /// skinning matrices. Layers, constraints and twist run again. Swinging bones keep the local rotations that the
    /// step gave them, so hair goes with the head.
    ///
    /// Later ticks are bit for bit what they would be without this call, and no sleeper wakes. The next step takes in
    /// the input as it then stands, and its previous skinning matrices are the ones that were shown. An avatar that
    /// has no results yet is left out. On a GPU this submits, and does not wait.
    ///
    /// # Errors
    /// An id is stale, and nothing is shown. Or a pose is unusable: that avatar keeps what it showed, the others are
    /// shown, and the error is of the first. On a GPU also those of [`step`](Self::step).
    pub fn show_late_poses(&mut self, avatars: impl IntoIterator<Item = AvatarId>) -> Result<()> {
        build::require_full("late poses", true)?;
        self.late_avatars.clear();
        for id in avatars {
            let (index, avatar) = self.avatar(id)?;
            if avatar.first_frame <= self.frame {
                self.late_avatars.push(index);
            }
        }
        self.late_avatars.sort_unstable();
        self.late_avatars.dedup();

        let mut refused = None;
        self.late_avatars.retain(|&index| {
            let Some(avatar) = &mut self.avatars.items[index] else { return false };
            avatar.begin_late_pose().inspect_err(|&node| _ = refused.get_or_insert((index, node))).is_ok()
        });
        if !self.late_avatars.is_empty() {
            let avatar = |&index: &usize| (index, self.avatars.items[index].as_ref().expect("it has just been found"));
            self.log.awaits_late_poses = true;
            self.solver.show_late_poses(&mut self.late_avatars.iter().map(avatar))?;
        }
        refused.map_or(Ok(()), |(index, node)| Err(refusal(AvatarId::from_bits(self.avatars.bits(index)), node)))
    }
}

#[cold]
fn refusal(avatar: AvatarId, node: usize) -> Error {
    let place = format!("late pose of avatar {}, node {node}", avatar.to_bits());
    invalid(place, "a number is not finite or is too large, or the rotation is zero")
}
