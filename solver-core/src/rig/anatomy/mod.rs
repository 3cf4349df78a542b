//! What a description means, before any layout.

mod alternates;
mod chain;
mod coverage;
mod cycles;
mod hands;
mod joints;
mod runs;
mod sheets;
mod tree;

pub use chain::Chain;
use cycles::Cycles;
pub use cycles::NodeRef;
pub use joints::Joint;
use joints::Joints;
use runs::Runs;
use sheets::Sheets;
pub use sheets::{SheetGrid, collider_nodes};
use tassel_model::build;
use tassel_model::description::{Description, HandCollider, HumanBone};
use tassel_model::error::Result;
pub use tree::Tree;

/// A description's hierarchy, joints and hands. The reference solver works from this, and not from rows.
#[derive(Debug)]
pub struct Anatomy {
    pub tree: Tree,
    pub joints: Joints,
    pub(crate) runs: Runs,
    pub sheets: Sheets,
    pub cycles: Cycles,
    /// All of the left hand's colliders, then the right's, each with its palm first.
    pub hands: Vec<HandCollider>,
    pub hips: Option<usize>,
}

impl Anatomy {
    /// The description's indices must have been checked.
    pub(super) fn new(description: &Description, warnings: &mut Vec<String>) -> Result<Self> {
        let tree = Tree::new(description)?;
        let joints = Joints::find(description, &tree, warnings)?;
        let runs = Runs::find(&tree, &joints);
        let sheets = Sheets::find(description, &tree, &joints, &runs)?;
        let cycles = Cycles::find(description, &tree, &joints, &sheets, warnings)?;
        let hands = if build::FULL { hands::hand_colliders(description, &tree) } else { Vec::new() };
        Ok(Self { tree, joints, runs, sheets, cycles, hands, hips: description.humanoid.get(HumanBone::Hips) })
    }

    /// The joints of one chain, parents first.
    pub fn joints_of(&self, chain: Chain) -> &[Joint] {
        let list = &self.joints.list;
        &list[list.partition_point(|joint| joint.chain < chain)..list.partition_point(|joint| joint.chain <= chain)]
    }
}
