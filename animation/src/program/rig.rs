//! An avatar's constraints and twist as one program.

use super::constraints::push_constraints;
use super::twists::push_twists;
use super::{Blob, ModifierHeader, NODE_WORDS, ROTATION_WORD, slots_of};
use crate::constraints::{CheckedConstraint, ConstraintPlan};
use crate::twists::{TwistChain, TwistPlan};

/// Constraints and twist. It writes rotations only.
///
/// Its lists of slots count disabled twists too, so they change only when a chain's bones do.
#[derive(Clone, Debug)]
pub struct ModifierProgram {
    words: Vec<u32>,
    /// The slots that it writes before the chains.
    pub writes: Vec<u32>,
    /// The slots that it reads before the chains.
    pub reads: Vec<u32>,
    /// The slots that it writes again after the chains.
    pub late_writes: Vec<u32>,
    /// The slots that it reads after the chains.
    pub late_reads: Vec<u32>,
}

impl ModifierProgram {
    /// Compiles for poses that keep node `n` in slot `slot_of_node[n]`.
    pub fn compile(constraints: &ConstraintPlan, twists: &TwistPlan, slot_of_node: &[u32]) -> Self {
        let early: Vec<&CheckedConstraint> = constraints.steps.iter().collect();
        let late: Vec<&CheckedConstraint> = constraints.steps.iter().filter(|step| step.late).collect();
        let written = |steps: &[&CheckedConstraint]| steps.iter().map(|step| step.constraint.node).collect::<Vec<_>>();
        let read = |steps: &[&CheckedConstraint]| {
            steps.iter().flat_map(|step| step.inputs().chain([step.constraint.node])).collect::<Vec<_>>()
        };
        let turned = || twists.chains.iter().flat_map(TwistChain::turned);
        let bones = twists.chains.iter().flat_map(|chain| &chain.bones).map(|&(node, _)| node);
        let restored: Vec<u32> =
            slots_of(turned(), slot_of_node).into_iter().map(|slot| slot * NODE_WORDS + ROTATION_WORD).collect();

        let mut blob = Blob::new();
        let header = ModifierHeader {
            restored: blob.push(&restored),
            early: push_constraints(&mut blob, &early, slot_of_node),
            twists: push_twists(&mut blob, twists, slot_of_node),
            late: push_constraints(&mut blob, &late, slot_of_node),
        };
        Self {
            words: blob.finish(header),
            writes: slots_of(turned().chain(written(&early)), slot_of_node),
            reads: slots_of(bones.chain(read(&early)), slot_of_node),
            late_writes: slots_of(written(&late), slot_of_node),
            late_reads: slots_of(read(&late), slot_of_node),
        }
    }

    /// The program. It starts with a [`ModifierHeader`].
    pub fn words(&self) -> &[u32] {
        &self.words
    }
}
