//! Proposes chains, colliders and sheets for a rigged model.
//!
//! ```no_run
//! let mut asset = tassel_import::load("avatar.glb")?;
//! let mesh = tassel_import::mesh::load("avatar.glb", &mut asset.description, &Default::default())?;
//! let suggestion = tassel_suggest::suggest(&asset.description, &mesh)?;
//! for (&index, reason) in &suggestion.reasons.physbones {
//!     println!("{}: {reason}", suggestion.description.physbones[index].name);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capsule;
mod chains;
mod colliders;
mod groups;
mod heading;
mod kind;
mod names;
mod numbers;
mod presets;
mod search;
mod sheets;
mod skin;
mod strand;
mod suggestion;
mod survey;

pub use suggestion::Suggestion;
use tassel_import::mesh::Mesh;
use tassel_import::setup::Comments;
use tassel_model::description::Description;
use tassel_model::error::Result;

/// Proposes what `description` lacks: PhysBones for its loose parts, colliders for its body, and sheets.
///
/// `mesh` is its skin, and may be empty. What the model has stays as it is, and a second call proposes nothing more.
///
/// # Errors
/// If the description is damaged, or the mesh refers to joints or vertices that are not there.
pub fn suggest(description: &Description, mesh: &Mesh) -> Result<Suggestion> {
    let survey = survey::Survey::new(description, mesh)?;
    let findings = search::search(&survey);
    let groups = groups::groups(&survey, findings.loose);

    let mut suggestion = Suggestion { description: description.clone(), reasons: Comments::default() };
    let obstacles = colliders::propose(&survey, &groups, &mut suggestion);
    let mut floor = colliders::Floor::new(&survey);
    for group in &groups {
        chains::propose(&survey, group, &obstacles, floor.as_mut(), &mut suggestion);
    }
    sheets::propose(&survey, &groups, &mut suggestion);
    suggestion.reasons.heading = heading::heading(&survey, &suggestion.description, findings.passed_over);
    Ok(suggestion)
}
