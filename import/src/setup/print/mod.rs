//! Writes a description's dynamics as a setup file that gives the same motion, to the bit.

mod colliders;
mod copied;
mod keys;
mod numbers;
mod physbones;
mod references;
mod springs;
mod text;

pub(super) use copied::other_sections;
use keys::Keys;
use references::References;
use tassel_model::check;
use tassel_model::description::{Description, Sheet};
use text::Text;

use super::comments::Comments;
use super::lengths::Scales;
use crate::{Error, Result};

/// The colliders, chains and sheets of `description` as a setup file of version 2, with `replace = true`.
///
/// The numbers that people tune most are always there, and any other key only where it is not the default.
///
/// ```
/// # use tassel_model::description::{Description, PhysBone};
/// # use tassel_model::transform::Transform;
/// let mut description = Description::default();
/// let tail = description.add_node("Tail", None, Transform::IDENTITY);
/// description.physbones.push(PhysBone::new(tail));
/// let text = tassel_import::setup::print(&description, &Default::default())?;
/// assert!(text.contains("root_transform = \"Tail\"\npull = 0.2\n"));
/// # Ok::<(), tassel_import::Error>(())
/// ```
///
/// # Errors
///
/// The description is not valid, or the text would be more than the 4 MiB that a setup file may have.
pub fn print(description: &Description, comments: &Comments) -> Result<String> {
    check::description(description).map_err(Error::new)?;
    let scales = Scales::new(&description.nodes)?;
    let references = References::new(description);
    let mut text = Text::new(&comments.heading);
    for (index, collider) in description.colliders.iter().enumerate() {
        let keys = colliders::keys(index, collider, &references, &scales);
        text.section("collider", comments.colliders.get(&index), &keys)?;
    }
    physbones::write(&mut text, description, comments, &references, &scales)?;
    // A spring without joints is nothing, and a section without them would change all the others.
    for (index, spring) in description.springs.iter().enumerate().filter(|(_, spring)| !spring.joints.is_empty()) {
        text.section("spring", comments.springs.get(&index), &springs::keys(spring, &references, &scales))?;
    }
    for (index, sheet) in description.sheets.iter().enumerate() {
        text.section("sheet", comments.sheets.get(&index), &sheet_keys(sheet, &references))?;
    }
    Ok(text.finish())
}

fn sheet_keys(sheet: &Sheet, references: &References) -> Keys {
    let mut keys = Keys::default();
    keys.unless("name", sheet.name.as_str(), "");
    keys.list("strands", references.nodes(&sheet.strands));
    keys.put("closed", sheet.closed);
    keys.list("colliders", references.colliders(&sheet.colliders));
    keys.put("link", sheet.link);
    keys.put("slack", sheet.slack);
    keys.put("thickness", sheet.thickness);
    keys.put("friction", sheet.friction);
    keys
}
