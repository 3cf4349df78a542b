//! A rig's chains, what they cost here, and how VRChat would judge them.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use tassel::description::{ChainOptions, Limit, LimitType};
use tassel::{Rig, RigCost};

use crate::output::{counted, heading};

/// The most transforms that VRChat lets one PhysBone component cover.
const COMPONENT_LIMIT: usize = 256;
/// VRChat's PC ranks, each with the most PhysBone transforms that it allows an avatar.
const RANKS: [(&str, usize); 4] = [("Excellent", 16), ("Good", 64), ("Medium", 128), ("Poor", 256)];

pub fn write_chains(out: &mut impl Write, rig: &Rig) -> Result<()> {
    let description = rig.description();
    let mut lines = Vec::new();
    let mut add = |kind: &str, root: usize, size: String, colliders: usize, limited: bool, options: &ChainOptions| {
        let notes = [(limited, ", limited"), (!options.enabled, ", disabled")];
        let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        let root = &description.nodes[root].name;
        lines.push(format!("  {kind} from {root:?}: {size}, {}{notes}", counted(colliders, "collider")));
    };
    for spring in description.springs.iter().filter(|spring| !spring.joints.is_empty()) {
        let limited = spring.joints.iter().any(|joint| joint.limit != Limit::None);
        let size = counted(spring.joints.len(), "node");
        add("spring", spring.joints[0].node, size, spring.colliders.len(), limited, &spring.options);
    }
    for (bone, &transforms) in description.physbones.iter().zip(rig.physbone_transforms()) {
        let limited = bone.limit_type != LimitType::None;
        add("PhysBone", bone.root, counted(transforms, "transform"), bone.colliders.len(), limited, &bone.options);
    }
    heading(out, "Dynamics", lines.len())?;
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

#[derive(Serialize)]
pub struct Cost {
    rows: usize,
    collider_tests: usize,
    bytes_per_avatar: usize,
}

impl Cost {
    pub fn of(RigCost { rows, collider_tests, bytes_per_avatar, .. }: RigCost) -> Self {
        Self { rows, collider_tests, bytes_per_avatar }
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let rows = counted(self.rows, "row");
        let tests = counted(self.collider_tests, "test");
        writeln!(out, "\nCost\n  each tick: {rows} of joints, and {tests} of a row against a collider")?;
        Ok(writeln!(out, "  each avatar: {:.1} KB", self.bytes_per_avatar as f64 / 1e3)?)
    }
}

#[derive(Serialize)]
pub struct VrChat {
    transforms: usize,
    pc_rank: &'static str,
    advice: Vec<String>,
}

impl VrChat {
    /// `None` for a rig without PhysBones.
    pub fn of(rig: &Rig) -> Option<Self> {
        let description = rig.description();
        let counts = rig.physbone_transforms();
        let transforms = counts.iter().sum();
        let rank = RANKS.iter().position(|&(_, most)| transforms <= most);
        let mut advice = Vec::new();
        if let Some(&(better, most)) = RANKS[..rank.unwrap_or(RANKS.len())].last() {
            advice.push(format!("{} fewer would rank {better}", transforms - most));
        }
        for (bone, count) in description.physbones.iter().zip(counts).filter(|(_, count)| **count > COMPONENT_LIMIT) {
            let root = &description.nodes[bone.root].name;
            advice.push(format!("the PhysBone from {root:?} has {count} transforms; VRChat allows {COMPONENT_LIMIT}"));
        }
        let pc_rank = rank.map_or("Very Poor", |rank| RANKS[rank].0);
        (!description.physbones.is_empty()).then_some(Self { transforms, pc_rank, advice })
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "\nVRChat (advice; these are not tassel's limits)")?;
        writeln!(out, "  PC rank {}, by its {}", self.pc_rank, counted(self.transforms, "PhysBone transform"))?;
        let ranks = RANKS.map(|(rank, most)| format!("{rank} {most}")).join(", ");
        writeln!(out, "  the most for each rank: {ranks}; for one component: {COMPONENT_LIMIT}")?;
        Ok(self.advice.iter().try_for_each(|advice| writeln!(out, "  {advice}"))?)
    }
}
