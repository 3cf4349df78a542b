//! What a caller gets.

use tassel_import::setup::Comments;
use tassel_model::description::Description;

/// A model with what is proposed for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The model's own dynamics, and after them the proposals.
    pub description: Description,
    /// The reason for each proposal. The heading says what was passed over. The texts are for people, and may change.
    pub reasons: Comments,
}
