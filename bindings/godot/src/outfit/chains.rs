//! A rig's chains, by the names that scripts know them by.

use tassel::{ChainId, Rig};

/// A chain without a name goes by its first node's.
pub fn named_chains(rig: &Rig) -> impl Iterator<Item = (ChainId, &str)> {
    let description = rig.description();
    rig.chains().map(|(chain, name)| {
        let first = match chain {
            ChainId::Spring(index) => description.springs[index].joints.first().map(|joint| joint.node),
            ChainId::PhysBone(index) => Some(description.physbones[index].root),
            _ => None,
        };
        (chain, first.filter(|_| name.is_empty()).map_or(name, |node| &description.nodes[node].name))
    })
}

/// That of the first chain with this name, if there is one.
pub fn authored_weight(rig: &Rig, name: &str) -> Option<f32> {
    match named_chains(rig).find(|&(_, other)| other == name)?.0 {
        ChainId::Spring(index) => Some(rig.description().springs[index].options.weight),
        ChainId::PhysBone(index) => Some(rig.description().physbones[index].options.weight),
        _ => None,
    }
}
