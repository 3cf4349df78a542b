//! A rig's chains, and what they cost.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use tassel::description::{ChainOptions, Description, Limit, LimitType};
use tassel::{Rig, RigCost};

use crate::output::{counted, heading, quoted};

pub fn write_chains(out: &mut impl Write, rig: &Rig) -> Result<()> {
    let description = rig.description();
    let mut lines = Vec::new();
    let mut add = |kind: &str, root: usize, size: String, colliders: usize, limited: bool, options: &ChainOptions| {
        let notes = [(limited, ", limited"), (!options.enabled, ", disabled")];
        let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        let root = quoted(&description.nodes[root].name);
        lines.push(format!("  {kind} from {root}: {size}, {}{notes}", counted(colliders, "collider")));
    };
    for spring in description.springs.iter().filter(|spring| !spring.joints.is_empty()) {
        let limited = spring.joints.iter().any(|joint| joint.limit != Limit::None);
        let size = counted(spring.joints.len(), "node");
        add("spring", spring.joints[0].node, size, spring.colliders.len(), limited, &spring.options);
    }
    for (bone, &transforms) in
        description.physbones.iter().zip(rig.physbone_transforms()).filter(|(bone, _)| !bone.editor_only)
    {
        let limited = bone.limit_type != LimitType::None;
        add("PhysBone", bone.root, counted(transforms, "transform"), bone.colliders.len(), limited, &bone.options);
    }
    heading(out, "Dynamics", lines.len())?;
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

/// What an upload strips.
#[derive(Serialize)]
pub struct EditorOnly {
    pub nodes: usize,
    pub physbones: usize,
    pub colliders: usize,
}

impl EditorOnly {
    pub fn of(description: &Description) -> Self {
        Self {
            nodes: description.nodes.iter().filter(|node| node.editor_only).count(),
            physbones: description.physbones.iter().filter(|bone| bone.editor_only).count(),
            colliders: description.colliders.iter().filter(|collider| collider.editor_only).count(),
        }
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        if self.nodes + self.physbones + self.colliders > 0 {
            let nodes = counted(self.nodes, "node");
            let physbones = counted(self.physbones, "PhysBone");
            let colliders = counted(self.colliders, "collider");
            writeln!(out, "  editor only: {nodes} of those, and {physbones} and {colliders} that are not counted")?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
pub struct Cost {
    rows: usize,
    collider_tests: usize,
    skin_matrices: usize,
    constraints: usize,
    twist_bones: usize,
    hand_reach: f32,
    work: usize,
    bytes_per_avatar: usize,
}

impl Cost {
    pub fn of(cost: RigCost) -> Self {
        let RigCost {
            rows,
            collider_tests,
            skin_matrices,
            constraints,
            twist_bones,
            hand_reach,
            work,
            bytes_per_avatar,
            ..
        } = cost;
        Self { rows, collider_tests, skin_matrices, constraints, twist_bones, hand_reach, work, bytes_per_avatar }
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let rows = counted(self.rows, "row");
        let tests = counted(self.collider_tests, "test");
        writeln!(out, "\nCost\n  each tick: {rows} of joints, and {tests} of a row against a collider")?;
        let constraints = counted(self.constraints, "constraint");
        let twists = counted(self.twist_bones, "twist bone");
        let matrices = if self.skin_matrices == 1 { "matrix" } else { "matrices" };
        writeln!(out, "  each frame: {constraints}, {twists} and {} skinning {matrices}", self.skin_matrices)?;
        writeln!(out, "  in all: the work of {}", counted(self.work, "ordinary joint"))?;
        writeln!(out, "  each avatar: {:.1} KB", self.bytes_per_avatar as f64 / 1e3)?;
        if self.hand_reach > 0.0 {
            writeln!(out, "  hands and global colliders reach {:.2} m", self.hand_reach)?;
        }
        Ok(())
    }
}
