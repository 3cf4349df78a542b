//! What turns a pose into skinning matrices: rows of eight nodes, whose matrices are multiplied two at a time.
//!
//! Only the nodes that some skin joint hangs from are listed. Matrices with the same node and inverse bind are
//! computed once, and copied.

mod build;

use std::ops::Range;

use crate::layout::Driven;

/// The nodes of a row. Its pair `n` is lanes `n` and `n + 4`, which is how vector registers transpose.
pub const SKIN_LANES: usize = 8;
pub const ROW_PAIRS: usize = SKIN_LANES / 2;
pub const PAIR_WORDS: usize = size_of::<AffinePair>() / 4;

/// Two matrices: the first row of each, then the second, then the third.
pub type AffinePair = [[f32; 8]; 3];

/// The nodes' matrices are made in a table of pairs, where each is known by its first word. The first pair holds the
/// identity, and the rows' pairs follow in order.
#[derive(Debug, Default)]
pub struct SkinProgram {
    /// The nodes that the pose moves, and all that those hang from.
    pub body: SkinPass,
    /// The nodes that only chains move, as long as the avatar is not flexible.
    pub chains: SkinPass,
    /// Their transforms at rest, for each row.
    pub rests: Vec<RestRow>,
    /// Each of their skinning matrices, with the node of the body that it hangs from as its outer factor.
    pub held: Products,
    /// The runs of matrices that repeat, each with where its copy starts.
    pub repeats: Vec<(Range<usize>, usize)>,
    /// The nodes that constraints read after the chains, each with what the chains do to it.
    pub late_reads: Vec<Driven>,
}

#[derive(Debug, Default)]
pub struct SkinPass {
    /// Where its first row's pairs go in the table.
    pub first_word: usize,
    pub rows: Vec<SkinRow>,
    /// The inverse binds of each row's `matrices`. Empty if all are the identity.
    pub binds: Vec<[AffinePair; ROW_PAIRS]>,
    /// The matrices of nodes that have several inverse binds, but for the first of each.
    pub further: Products,
    pub further_binds: Vec<AffinePair>,
}

/// Eight nodes. Each one's parent is in an earlier pair.
#[derive(Clone, Debug)]
pub struct SkinRow {
    /// Where each one's transform starts in a pose.
    pub locals: [u32; SKIN_LANES],
    /// Each one's parent in the table.
    pub parents: [u32; SKIN_LANES],
    /// Each one's first skinning matrix, or `NONE`.
    pub matrices: [u32; SKIN_LANES],
    /// The rotations of joints, and of constraints that run after the chains.
    pub rotations: OutputLanes,
    /// The stretches of the PhysBones that they hang from.
    pub stretches: OutputLanes,
}

/// What some lanes of a row take from an avatar's output.
#[derive(Clone, Debug)]
pub struct OutputLanes {
    pub lanes: u32,
    /// Zero in the other lanes.
    pub words: [u32; SKIN_LANES],
}

/// A transform in each lane, word by word.
pub type RestRow = [[f32; SKIN_LANES]; 10];

/// Skinning matrices that are each a node's matrix times another, in pairs.
#[derive(Debug, Default)]
pub struct Products {
    /// Two nodes in the table, and how many pairs in turn have them as their outer factors.
    pub outers: Vec<([u32; 2], usize)>,
    pub matrices: Vec<[u32; 2]>,
}

impl SkinProgram {
    /// The words of the table of pairs.
    #[inline]
    pub fn table_words(&self) -> usize {
        self.chains.first_word + self.chains.rows.len() * ROW_PAIRS * PAIR_WORDS
    }
}
