//! What an avatar holds on its page.

use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{NONE, words};
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::transform::Transform;

use crate::arena::Block;
use crate::constants::Lease;
use crate::hands::HandRange;
use crate::layout::{AvatarHeader, Status};

/// An avatar's skinning matrices.
#[derive(Clone, Copy)]
pub struct SkinBlock {
    pub block: Block,
    pub sets: usize,
}

pub struct Resident {
    pub page: usize,
    pub state: Block,
    pub lease: Lease,
    pub skin: Option<SkinBlock>,
    pub computes_pose: bool,
    /// It began to compute its pose after the last step, so the device has no animated pose for it yet.
    pub needs_pose: bool,
    /// Whether it always needs the kernel with extras.
    pub extras: bool,
    /// The words of its output, without and with its bones.
    pub output_words: [usize; 2],
}

impl Resident {
    pub fn new(avatar: &Avatar, page: usize, state: Block, lease: Lease, skin: Option<SkinBlock>) -> Self {
        let program = avatar.rig.program();
        let layout = avatar.rig.state_layout();
        let computes_pose = avatar.computes_pose();
        let status = words::<Status>(1) + layout.angles - layout.parameter_values;
        let animated = if computes_pose { words::<Transform>(program.slots.nodes.len()) } else { 0 };
        Self {
            page,
            state,
            lease,
            skin,
            computes_pose,
            needs_pose: false,
            extras: needs_extras(avatar),
            output_words: [status, status + layout.output_words + animated],
        }
    }

    pub fn header(&self, index: usize, avatar: &Avatar, hands: HandRange) -> AvatarHeader {
        let [rig, tuning, layers] = self.lease.starts;
        AvatarHeader {
            index: index as u32,
            rig,
            tuning,
            layers,
            control_words: avatar.playback.as_ref().map_or(0, |playback| playback.controls.words().len() as u32),
            computes_pose: self.computes_pose.into(),
            source: avatar.device_pose.map_or(NONE, |pose| pose.first),
            skin: self.first_matrix(),
            skin_sets: self.skin.map_or(0, |skin| skin.sets as u32),
            hands: hands.start,
        }
    }

    pub fn first_matrix(&self) -> u32 {
        self.skin.map_or(0, |skin| skin.block.start / words::<Affine>(1) as u32)
    }
}

pub fn needs_extras(avatar: &Avatar) -> bool {
    let program = avatar.rig.program();
    program.spring_rows < program.rows.len() || avatar.tuning.any.continuous != 0
}
