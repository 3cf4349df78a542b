//! How VRChat would rank a rig's PhysBones.

use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use tassel::Rig;
use tassel::description::Description;

use crate::output::{counted, quoted};

/// The most transforms that VRChat lets one PhysBone component cover.
const COMPONENT_LIMIT: usize = 256;
/// VRChat's PC ranks, the best first.
const RANKS: [&str; 5] = ["Excellent", "Good", "Medium", "Poor", "Very Poor"];

/// One thing that VRChat counts. An avatar has the worst of their ranks.
struct Measure {
    noun: &'static str,
    count: usize,
    /// The most for each rank but the last.
    limits: [usize; 4],
}

impl Measure {
    fn rank(&self) -> usize {
        self.limits.partition_point(|&most| most < self.count)
    }
}

#[derive(Serialize)]
pub struct VrChat {
    transforms: usize,
    components: usize,
    colliders: usize,
    collision_checks: usize,
    pc_rank: &'static str,
    advice: Vec<String>,
}

impl VrChat {
    /// `None` for a rig without PhysBones. What is disabled counts, and what is editor only does not.
    pub fn of(rig: &Rig) -> Option<Self> {
        let description = rig.description();
        if description.physbones.is_empty() {
            return None;
        }
        let mut report = Self {
            transforms: rig.physbone_transforms().iter().sum(),
            components: description.physbones.iter().filter(|bone| !bone.editor_only).count(),
            colliders: physbone_colliders(description),
            collision_checks: collision_checks(rig),
            pc_rank: RANKS[0],
            advice: Vec::new(),
        };
        let measures = report.measures();
        let worst = measures.iter().map(Measure::rank).max()?;
        report.pc_rank = RANKS[worst];
        if let Some(better) = worst.checked_sub(1) {
            let cut =
                |measure: &Measure| counted(measure.count - measure.limits[better], &format!("fewer {}", measure.noun));
            let cuts: Vec<String> = measures.iter().filter(|measure| measure.rank() == worst).map(cut).collect();
            report.advice.push(format!("{} would rank {}", cuts.join(" and "), RANKS[better]));
        }
        let sizes = description.physbones.iter().zip(rig.physbone_transforms());
        for (bone, count) in sizes.filter(|(_, count)| **count > COMPONENT_LIMIT) {
            let root = quoted(&description.nodes[bone.root].name);
            report
                .advice
                .push(format!("the PhysBone from {root} has {count} transforms; VRChat allows {COMPONENT_LIMIT}"));
        }
        Some(report)
    }

    fn measures(&self) -> [Measure; 4] {
        [
            Measure { noun: "transform", count: self.transforms, limits: [16, 64, 128, 256] },
            Measure { noun: "component", count: self.components, limits: [4, 8, 16, 32] },
            Measure { noun: "collider", count: self.colliders, limits: [4, 8, 16, 32] },
            Measure { noun: "collision check", count: self.collision_checks, limits: [32, 128, 256, 512] },
        ]
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "\nVRChat (advice; these are not tassel's limits)")?;
        writeln!(out, "  PC rank {}, by its PhysBones", self.pc_rank)?;
        for measure in self.measures() {
            let limits: Vec<String> =
                RANKS.iter().zip(measure.limits).map(|(rank, most)| format!("{rank} {most}")).collect();
            let count = counted(measure.count, measure.noun);
            writeln!(out, "  {count}: {} (the most for {})", RANKS[measure.rank()], limits.join(", "))?;
        }
        Ok(self.advice.iter().try_for_each(|advice| writeln!(out, "  {advice}"))?)
    }
}

/// All colliders, listed or not, but for those that only springs list.
fn physbone_colliders(description: &Description) -> usize {
    let mut counts = vec![true; description.colliders.len()];
    description.springs.iter().flat_map(|spring| &spring.colliders).for_each(|&collider| counts[collider] = false);
    description.physbones.iter().flat_map(|bone| &bone.colliders).for_each(|&collider| counts[collider] = true);
    description.colliders.iter().zip(counts).filter(|(collider, counts)| *counts && !collider.editor_only).count()
}

/// One for each bone of a PhysBone and each collider that it lists, however often.
fn collision_checks(rig: &Rig) -> usize {
    let description = rig.description();
    let kept = |list: &[usize]| {
        list.iter().filter(|&&collider| !description.colliders[collider].editor_only).collect::<HashSet<_>>().len()
    };
    description.physbones.iter().zip(rig.physbone_bones()).map(|(bone, bones)| bones * kept(&bone.colliders)).sum()
}
