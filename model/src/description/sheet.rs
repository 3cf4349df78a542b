//! Skirts, coats and capes: rows of strands that act as one surface.

/// The most sheets that a description may have.
pub const MAX_SHEETS: usize = 64;
/// The most strands that one sheet may have.
pub const MAX_STRANDS: usize = 1024;
/// The most colliders that one sheet may keep inside.
pub const MAX_SHEET_COLLIDERS: usize = 64;

/// A row of strands that acts as one surface, and keeps the legs behind it.
///
/// Its strands are parts of chains, which still give them their forces and limits. They are all of springs or all of
/// PhysBones, and may have any depths.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sheet {
    /// For messages; may be empty.
    pub name: String,
    /// The first node of each strand, in their order along the waist, in either direction. A strand is the longest
    /// run of one chain's joints from there down.
    pub strands: Vec<usize>,
    /// Whether the last strand joins the first, as in a skirt. A cape is open. Default true.
    pub closed: bool,
    /// The spheres and capsules that it keeps inside. They only ever push it outwards, so one that starts outside comes
    /// back in, whether or not the strands' chains list it.
    pub colliders: Vec<usize>,
    /// How hard neighbours pull together once they are taut, from 0 to 1. Default 0.5.
    pub link: f32,
    /// How much farther apart than at rest neighbours may be before that, as a share. Default 0.1.
    pub slack: f32,
    /// How far it stays from its colliders, in metres, unless a joint's own radius is more. Default 0.03.
    pub thickness: f32,
    /// How much of its sliding a tail loses when it is touched, from 0 to 1. Default 0.5.
    pub friction: f32,
}

impl Default for Sheet {
    fn default() -> Self {
        Self {
            name: String::new(),
            strands: Vec::new(),
            closed: true,
            colliders: Vec::new(),
            link: 0.5,
            slack: 0.1,
            thickness: 0.03,
            friction: 0.5,
        }
    }
}

impl Sheet {
    /// A skirt of the `strands` that start at these nodes. It has no colliders yet.
    pub fn closed(strands: impl IntoIterator<Item = usize>) -> Self {
        Self { strands: strands.into_iter().collect(), ..Self::default() }
    }

    /// A cape of the `strands` that start at these nodes. It has no colliders yet.
    pub fn open(strands: impl IntoIterator<Item = usize>) -> Self {
        Self { closed: false, ..Self::closed(strands) }
    }
}
