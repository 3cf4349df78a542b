//! Tells when a hand-made sheet's strands are probably not in the order of one surface.

use glam::DVec3;

use super::joints::Joints;
use super::strands::Forest;
use super::tree::Tree;
use crate::description::{Description, Sheet};
use crate::error::Result;

/// Two panels cross if joining their strands the other way takes less than this share of their widths.
const UNCROSSED: f64 = 0.85;
/// A closing panel this many times as wide as any other is an opening.
const OPENING: f64 = 1.8;

/// Why a sheet would be pulled out of shape at rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disorder {
    /// Its panels cross. The strand at this position in it is out of place.
    Crossed(usize),
    /// It is closed, but its last strand is far from its first.
    Gapes,
}

/// What is doubtful in each of the description's sheets.
///
/// # Errors
/// If the description is damaged.
pub fn disorders(description: &Description) -> Result<Vec<Option<Disorder>>> {
    let tree = Tree::new(description)?;
    let joints = Joints::find(description, &tree);
    let forest = Forest::new(&tree, &joints);
    let middle = |&node: &usize| {
        let strand = forest.strand_from(joints.firsts[node]?)?;
        // Tips may lie at any depth, and heads at one point.
        Some(strand.points[0].midpoint(strand.points[1]))
    };
    let of_sheet =
        |sheet: &Sheet| disorder(&sheet.strands.iter().map(middle).collect::<Option<Vec<_>>>()?, sheet.closed);
    Ok(description.sheets.iter().map(of_sheet).collect())
}

fn disorder(points: &[DVec3], closed: bool) -> Option<Disorder> {
    // An open sheet is a ring with one more point, which is at no distance from any.
    let count = points.len() + usize::from(!closed);
    let width = |from: usize, to: usize| {
        points.get(from % count).zip(points.get(to % count)).map_or(0.0, |(from, to)| from.distance(*to))
    };
    let cross =
        |a: usize, b: usize| width(a, b) + width(a + 1, b + 1) < UNCROSSED * (width(a, a + 1) + width(b, b + 1));
    if let Some(panel) = (0..count).find(|&a| (a + 2..count).any(|b| cross(a, b))) {
        return Some(Disorder::Crossed(panel + 1));
    }
    let last = count.checked_sub(1)?;
    (0..last).all(|panel| width(last, 0) > OPENING * width(panel, panel + 1)).then_some(Disorder::Gapes)
}
