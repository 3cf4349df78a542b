//! What a printed setup file says beside its keys.

use std::collections::BTreeMap;

/// Comments for a printed setup file. A key is an index into the description's list of the same name. Long text is
/// wrapped, and any text stays a comment.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comments {
    /// Paragraphs for the top of the file.
    pub heading: Vec<String>,
    /// Above each `[[collider]]`.
    pub colliders: BTreeMap<usize, String>,
    /// Above each `[[physbone]]`.
    pub physbones: BTreeMap<usize, String>,
    /// Above each `[[spring]]`.
    pub springs: BTreeMap<usize, String>,
    /// Above each `[[sheet]]`.
    pub sheets: BTreeMap<usize, String>,
}
