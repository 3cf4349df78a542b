//! Tells the skeletons of a file apart by their names, so that no humanoid is made of the parts of two.

use std::cmp::Reverse;

use crate::name::{Kind, Label, Part, Side};
use crate::tree::Tree;

/// A bit for the trunk, and one for each arm and leg.
const WHOLE: u8 = 0b11111;

/// What is at or below a node.
#[derive(Clone, Copy, Default)]
struct Holdings {
    parts: u8,
    /// Those of `parts` that Rigify's deform bones make.
    deform_parts: u8,
    deforms: bool,
    is_skinned: bool,
}

/// The top nodes of whole skeletons, the likeliest first. Empty if there are not two.
///
/// Rigify's deform bones win, then a skin, and then the first that is not much smaller than the largest.
pub(crate) fn tops(tree: &Tree) -> Vec<usize> {
    let mut holdings = vec![Holdings::default(); tree.top() + 1];
    for &node in tree.nodes()[1..].iter().rev() {
        let label = tree.label(node);
        let parts = part_bit(label);
        let deform_parts = if label.deforms { parts } else { 0 };
        let own = Holdings { parts, deform_parts, deforms: label.deforms, is_skinned: tree.is_skinned(node) };
        holdings[node] = holdings[node].with(own);
        holdings[tree.parent(node)] = holdings[tree.parent(node)].with(holdings[node]);
    }
    let whole_children = |node: usize| -> Vec<usize> {
        tree.children(node).iter().copied().filter(|&child| holdings[child].parts == WHOLE).collect()
    };
    // Rigify's deform bones lie loose under their armature, beside any other armature that is parented to it.
    let has_loose_rig = |node: usize| {
        let loose = tree.children(node).iter().map(|&child| holdings[child]).filter(|child| child.parts != WHOLE);
        node != tree.top() && loose.fold(Holdings::default(), Holdings::with).deform_parts == WHOLE
    };
    let mut rigs = Vec::new();
    // Each entry is a whole subtree, and the highest node that holds no other beside it.
    let mut pending = vec![(tree.top(), tree.top())];
    while let Some((node, top)) = pending.pop() {
        match whole_children(node)[..] {
            [] => rigs.push((top, tree.reach(node))),
            ref inner if has_loose_rig(node) => {
                rigs.push((node, tree.reach(node)));
                pending.extend(inner.iter().map(|&child| (child, child)));
            }
            [only] => pending.push((only, top)),
            ref several => pending.extend(several.iter().map(|&child| (child, child))),
        }
    }
    if rigs.len() < 2 {
        return Vec::new();
    }
    let largest = rigs.iter().map(|&(_, size)| size).fold(0.0, f64::max);
    rigs.sort_by_key(|&(top, size)| {
        (Reverse((holdings[top].deforms, holdings[top].is_skinned, size > 0.3 * largest)), tree.rank(top))
    });
    rigs.into_iter().map(|(top, _)| top).collect()
}

/// For each node, the nearest of `rigs` at or above it.
pub(crate) fn owners(tree: &Tree, rigs: &[usize]) -> Vec<Option<usize>> {
    let mut owners = vec![None; tree.top() + 1];
    rigs.iter().for_each(|&rig| owners[rig] = Some(rig));
    for &node in tree.nodes() {
        owners[node] = owners[node].or(owners[tree.parent(node)]);
    }
    owners
}

impl Holdings {
    fn with(self, other: Self) -> Self {
        Self {
            parts: self.parts | other.parts,
            deform_parts: self.deform_parts | other.deform_parts,
            deforms: self.deforms || other.deforms,
            is_skinned: self.is_skinned || other.is_skinned,
        }
    }
}

/// A control rig repeats the skeleton that it drives, and is no other.
fn part_bit(label: Label) -> u8 {
    let Some(part) = label.part.filter(|_| label.kind == Kind::Bone) else { return 0 };
    match (part, label.side) {
        (Part::Spine | Part::Chest | Part::Head, None) => 1,
        (Part::Wrist | Part::Hand, Some(Side::Left)) => 2,
        (Part::Wrist | Part::Hand, Some(Side::Right)) => 4,
        (Part::Foot, Some(Side::Left)) => 8,
        (Part::Foot, Some(Side::Right)) => 16,
        _ => 0,
    }
}
