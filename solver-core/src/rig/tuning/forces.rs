//! A short way for the edit that people make on every frame, as wind: a spring's stiffness and gravity alone.

use tassel_model::check::LARGEST;
use tassel_model::description::{Spring, SpringExt, SpringJoint};

use super::{Tuning, springs};
use crate::layout::row_and_lane;
use crate::rig::anatomy::Chain;
use crate::rig::compiled::{Rig, RigExt};
use crate::rig::edits::Edits;

/// Whether `new` is `old` but for forces, which a solver could run.
#[inline]
fn changes_only_forces(old: &SpringJoint, new: &SpringJoint) -> bool {
    let SpringJoint { stiffness, gravity_power, gravity_direction: [x, y, z], .. } = *new;
    let mut expected = *old;
    expected.stiffness = stiffness;
    expected.gravity_power = gravity_power;
    expected.gravity_direction = [x, y, z];
    expected == *new && [stiffness, gravity_power, x, y, z].iter().all(|number| number.abs() <= LARGEST)
}

impl Tuning {
    /// Does what checking, applying and [patching](Self::patch) the edit would, if `edits` already hold this spring and
    /// only its forces change. Otherwise it does nothing, and returns false.
    #[inline]
    pub fn patch_forces(&mut self, rig: &Rig, edits: &mut Edits, index: usize, new: &Spring) -> bool {
        let Some(old) = edits.springs.get_mut(&index) else { return false };
        let is_short = rig.anatomy().joints.alternates.is_empty()
            && old.is_equal_but_for_joints(new)
            && old.joints.len() == new.joints.len()
            && old.joints.iter().zip(&new.joints).all(|(old, new)| changes_only_forces(old, new))
            // An edit that restores the rig's spring is forgotten.
            && new.joints != rig.description().springs[index].joints;
        if !is_short {
            return false;
        }
        old.joints.copy_from_slice(&new.joints);
        for joint in rig.anatomy().joints_of(Chain::Spring(index)) {
            let (row, lane) = row_and_lane(rig.program().cell_of_node[joint.node]);
            springs::write_forces(&mut self.settings[row], lane, &new.joints[joint.index]);
        }
        true
    }
}
