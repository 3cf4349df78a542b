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
    deforms: bool,
    is_skinned: bool,
}

/// The top nodes of whole skeletons that stand side by side, the likeliest first. Empty if there are not two.
///
/// Rigify's deform bones win, then a skin, and then the first that is not much smaller than the largest.
pub(crate) fn side_by_side(tree: &Tree) -> Vec<usize> {
    let mut holdings = vec![Holdings::default(); tree.top() + 1];
    for &node in tree.nodes()[1..].iter().rev() {
        let label = tree.label(node);
        let own = Holdings { parts: part_bit(label), deforms: label.deforms, is_skinned: tree.is_skinned(node) };
        holdings[node] = holdings[node].with(own);
        holdings[tree.parent(node)] = holdings[tree.parent(node)].with(holdings[node]);
    }
    let whole_children = |node: usize| -> Vec<usize> {
        tree.children(node).iter().copied().filter(|&child| holdings[child].parts == WHOLE).collect()
    };
    let mut rigs = Vec::new();
    // Each entry is a whole subtree, and the highest node that holds no other beside it.
    let mut pending = vec![(tree.top(), tree.top())];
    while let Some((node, top)) = pending.pop() {
        match whole_children(node)[..] {
            [] => rigs.push((top, tree.reach(node))),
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

impl Holdings {
    fn with(self, other: Self) -> Self {
        Self {
            parts: self.parts | other.parts,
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
