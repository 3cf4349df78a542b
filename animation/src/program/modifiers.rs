//! An avatar's constraints and twist as one program.

use super::constraints::push_constraints;
use super::layout::{ModifierHeader, NODE_WORDS, ROTATION_WORD};
use super::twists::push_twists;
use super::writer::{ProgramWriter, slots_of};
use crate::constraints::{CheckedConstraint, Constraints};
use crate::twists::{TwistChain, Twists};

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
    pub fn compile(constraints: &Constraints, twists: &Twists, slot_of_node: &[u32]) -> Self {
        let early: Vec<&CheckedConstraint> = constraints.list.iter().collect();
        let late: Vec<&CheckedConstraint> = constraints.list.iter().filter(|checked| checked.late).collect();
        let written =
            |list: &[&CheckedConstraint]| list.iter().map(|checked| checked.constraint.node).collect::<Vec<_>>();
        let read = |list: &[&CheckedConstraint]| {
            list.iter().flat_map(|checked| checked.inputs().chain([checked.constraint.node])).collect::<Vec<_>>()
        };
        let turned = || twists.chains.iter().flat_map(TwistChain::turned);
        let bones = twists.chains.iter().flat_map(|chain| &chain.bones).map(|&(node, _)| node);
        let restored: Vec<u32> =
            slots_of(turned(), slot_of_node).into_iter().map(|slot| slot * NODE_WORDS + ROTATION_WORD).collect();

        let mut writer = ProgramWriter::new();
        let header = ModifierHeader {
            restored: writer.push(&restored),
            early: push_constraints(&mut writer, &early, slot_of_node),
            twists: push_twists(&mut writer, twists, slot_of_node),
            late: push_constraints(&mut writer, &late, slot_of_node),
        };
        Self {
            words: writer.finish(header),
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
