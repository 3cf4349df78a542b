//! Chains that describe the same bones. Authors switch between such alternates to change a chain's settings.

use std::collections::{BTreeMap, HashMap};

use tassel_model::build;
use tassel_model::description::{Description, PhysBone, Spring};

use super::chain::Chain;

/// The most chains that take turns on one set of bones, since each lookup of their settings may try them all.
const MAX_ALTERNATES: usize = 16;

/// All that decides a chain's joints and what they aim at.
#[derive(PartialEq, Eq, Hash)]
enum Bones {
    Spring { nodes: Vec<usize>, end: Option<[u32; 3]> },
    PhysBone { root: usize, ignored: Vec<usize>, ignores_others: bool, endpoint: [u32; 3], multi_child: u8 },
}

impl Bones {
    fn of_spring(spring: &Spring) -> Self {
        Self::Spring { nodes: spring.joints.iter().map(|joint| joint.node).collect(), end: spring.end.map(bits) }
    }

    fn of_physbone(bone: &PhysBone) -> Self {
        build::assert_full();
        let mut ignored = bone.ignored.clone();
        ignored.sort_unstable();
        ignored.dedup();
        Self::PhysBone {
            root: bone.root,
            ignored,
            ignores_others: bone.ignore_other_physbones,
            endpoint: bits(bone.endpoint),
            multi_child: bone.multi_child as u8,
        }
    }
}

/// Adding zero makes −0 the same as 0.
fn bits(vector: [f32; 3]) -> [u32; 3] {
    vector.map(|part| (part + 0.0).to_bits())
}

/// The sets of alternates in a description.
#[derive(Debug, Default)]
pub struct Alternates {
    /// For each chain that gave way to an alternate, that alternate.
    keepers: BTreeMap<Chain, Chain>,
    /// For each of those keepers, the indices of itself and its alternates, rising.
    sets: BTreeMap<Chain, Vec<usize>>,
}

impl Alternates {
    /// Of each set of alternates, the first in `chains` keeps the bones.
    pub(super) fn find(description: &Description, chains: &[Chain]) -> Self {
        let mut firsts = HashMap::new();
        let mut alternates = Self::default();
        for &chain in chains {
            let bones = match chain {
                Chain::Spring(index) => Bones::of_spring(&description.springs[index]),
                Chain::PhysBone(index) => Bones::of_physbone(&description.physbones[index]),
            };
            let keeper = *firsts.entry(bones).or_insert(chain);
            if keeper != chain {
                alternates.keepers.insert(chain, keeper);
                let set = alternates.sets.entry(keeper).or_insert_with(|| vec![keeper.index()]);
                set.extend((set.len() < MAX_ALTERNATES).then_some(chain.index()));
            }
        }
        alternates.sets.values_mut().for_each(|set| set.sort_unstable());
        alternates
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.keepers.is_empty()
    }

    /// The alternate that keeps the bones of `chain`, unless that is itself.
    pub(crate) fn keeper_of(&self, chain: Chain) -> Option<Chain> {
        self.keepers.get(&chain).copied()
    }

    /// The index whose settings move the joints of `chain`: the first enabled among its alternates, or else its own.
    #[inline]
    pub(crate) fn acting_for(&self, chain: Chain, is_enabled: impl Fn(usize) -> bool) -> usize {
        let Some(set) = self.sets.get(&chain) else { return chain.index() };
        set.iter().copied().find(|&alternate| is_enabled(alternate)).unwrap_or(chain.index())
    }
}
