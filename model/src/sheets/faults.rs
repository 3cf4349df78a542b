//! Finds the strands of hand-made sheets that the compiler would refuse.

use super::joints::Joints;
use super::tree::Tree;
use crate::check::node_name;
use crate::description::Description;
use crate::error::Result;

/// What is wrong with one strand of a sheet.
#[derive(Debug)]
pub struct StrandFault {
    /// The sheet's index.
    pub sheet: usize,
    /// The strand's position in it.
    pub strand: usize,
    /// Names the node.
    pub cause: String,
}

/// The first fault among the sheets' strands, so that a file's reader can give its line.
///
/// # Errors
/// If the description is damaged in another way.
pub fn first_strand_fault(description: &Description) -> Result<Option<StrandFault>> {
    let tree = Tree::new(description)?;
    let joints = Joints::find(description, &tree);
    let forest = super::strands::Forest::new(&tree, &joints);
    let name = |node: usize| node_name(description, node);
    // For each joint, the sheet and the named node of its strand.
    let mut owners: Vec<Option<(usize, usize)>> = vec![None; description.nodes.len()];
    let mut firsts = Vec::new();
    for (sheet, entry) in description.sheets.iter().enumerate() {
        let mut of_springs = None;
        for (strand, &node) in entry.strands.iter().enumerate() {
            let fault = |cause: String| Ok(Some(StrandFault { sheet, strand, cause }));
            let Some(run) = joints.firsts[node].and_then(|first| forest.strand_from(first)) else {
                return fault(format!("no chain swings {}, nor any node below it", name(node)));
            };
            if *of_springs.get_or_insert(run.chain.is_spring()) != run.chain.is_spring() {
                let [own, other] = if run.chain.is_spring() { ["spring", "PhysBone"] } else { ["PhysBone", "spring"] };
                return fault(format!("{} is in a {own}, but the sheet's first strand is in a {other}", name(node)));
            }
            match run.joints.iter().find_map(|&joint| owners[joint].replace((sheet, node))) {
                Some((_, other)) if other == node => return fault(format!("{} is a strand already", name(node))),
                Some((_, other)) => return fault(format!("{} is in the same strand as {}", name(node), name(other))),
                None => firsts.push((sheet, strand, node, run.first())),
            }
        }
    }
    // Now for each node, the latest sheet at or above it.
    for &node in &tree.order {
        owners[node] = owners[node].max(tree.parents[node].and_then(|parent| owners[parent]));
    }
    Ok(firsts.into_iter().find_map(|(sheet, strand, node, first)| {
        let (_, above) = owners[tree.parents[first]?].filter(|&(other, _)| other >= sheet)?;
        let cause = format!("{} hangs below the strand {}, which must be in an earlier sheet", name(node), name(above));
        Some(StrandFault { sheet, strand, cause })
    }))
}
