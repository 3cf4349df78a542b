//! A joint's compiled settings by its node, for callers that know nothing of rows and lanes.

use super::record::Avatar;
use crate::layout::{read_lane, row_and_lane};
use crate::rig::RigExt;

/// What drawing and picking need of a joint.
#[derive(Clone, Copy, Debug)]
pub struct JointSettings {
    /// False while it is disabled or posed.
    pub swings: bool,
    /// At the head and at the tail, in metres for the model at rest. A spring has only the second.
    pub radii: [f32; 2],
    /// The rotation that it swings from in place of the animated one, if it ignores that.
    pub fixed_rotation: Option<[f32; 4]>,
    pub limit: Option<JointLimit>,
}

#[derive(Clone, Copy, Debug)]
pub struct JointLimit {
    /// If not, it limits pitch and yaw.
    pub is_cone: bool,
    /// From the limit's axes to the joint's.
    pub rotation: [f32; 4],
    /// The cosine and sine of the cone's angle or of the pitch, and then of the yaw.
    pub angles: [f32; 4],
}

impl Avatar {
    /// `node` must be one of its rig's joints.
    pub fn joint_settings(&self, node: usize) -> JointSettings {
        let program = self.rig.program();
        let cell = program.cell_of_node[node];
        let (row, lane) = row_and_lane(cell);
        let masks = &self.tuning.masks[row];
        let settings = &self.tuning.settings[row];
        let involved = program.cells[cell as usize].involved as usize;
        let has = |mask: u32| mask >> lane & 1 == 1;
        JointSettings {
            swings: has(masks.swings),
            radii: [settings.head_radius.0[lane], settings.radius.0[lane]],
            fixed_rotation: (self.tuning.ignores_rotation[involved] != 0)
                .then(|| program.involved[involved].rest_rotation),
            limit: has(masks.limited).then(|| JointLimit {
                is_cone: has(masks.cones),
                rotation: read_lane(&settings.limit_rotation, lane),
                angles: read_lane(&settings.limit, lane),
            }),
        }
    }
}
