//! Proposes chains, colliders and sheets for a rigged model.

use tassel_import::mesh::Mesh;
use tassel_import::setup::Comments;
use tassel_model::description::Description;
use tassel_model::error::Result;

/// A model with what is proposed for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The model's own dynamics, and after them the proposals.
    pub description: Description,
    /// The reason for each proposal.
    pub reasons: Comments,
}

/// Proposes what `description` lacks. `mesh` is its skin, and may be empty.
pub fn suggest(description: &Description, _mesh: &Mesh) -> Result<Suggestion> {
    Ok(Suggestion { description: description.clone(), reasons: Comments::default() })
}
