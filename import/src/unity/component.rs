//! Where a PhysBone or a collider is in the skeleton, and how warnings name it.

use super::field::Field;
use super::skeleton::{NoNode, Skeleton};
use crate::Result;
use crate::text::{quoted, shortened};

/// A component whose root is at hand.
pub(super) struct Component<'a> {
    pub fields: Field<'a>,
    pub name: String,
    pub root: usize,
    pub is_enabled: bool,
    /// Whether an upload strips the object that it is on.
    pub editor_only: bool,
    /// How warnings name it.
    title: String,
    warnings: &'a mut Vec<String>,
}

impl Component<'_> {
    pub fn warn(&mut self, oddity: &str) {
        self.warnings.push(format!("{} {oddity}", self.title));
    }
}

/// `None` if it was removed, or else with a warning.
pub(super) fn locate<'a>(
    skeleton: &Skeleton<'a>,
    object: usize,
    kind: &str,
    warnings: &'a mut Vec<String>,
) -> Result<Option<Component<'a>>> {
    let fields = skeleton.scene.fields(object);
    let owner = skeleton.node(fields.require("m_GameObject")?)?;
    let root = fields.get("rootTransform").map_or(Ok(Err(NoNode::Null)), |root| skeleton.node(root))?;
    let name = owner.as_ref().or(root.as_ref()).map_or("", |&node| &skeleton.nodes[node].name);
    let known_as = [name, fields.label("parameter")].into_iter().find(|name| !name.is_empty());
    let known_as = known_as.map_or_else(|| format!("&{}", skeleton.scene.objects[object].id), quoted);
    let title = format!("{}: the {kind} {known_as}", fields.place());
    let root = match (&owner, &root) {
        (Err(NoNode::Removed), _) => return Ok(None),
        // Unity takes a reference to a removed object for an empty one.
        (_, &Ok(root)) | (&Ok(root), Err(NoNode::Null | NoNode::Removed)) => root,
        (_, Err(NoNode::Lost(reason))) | (Err(NoNode::Lost(reason)), _) => {
            warnings.push(format!("{title} is skipped, as its root is {reason}"));
            return Ok(None);
        }
        (Err(NoNode::Null), _) => {
            warnings.push(format!("{title} is skipped, as it is on no object"));
            return Ok(None);
        }
    };
    let editor_only = skeleton.nodes[*owner.as_ref().unwrap_or(&root)].editor_only;
    let is_active = owner.map_or(true, |owner| skeleton.active[owner]);
    let is_enabled = fields.get("m_Enabled").map_or(Ok(true), Field::flag)? && is_active;
    Ok(Some(Component { fields, name: shortened(name), root, is_enabled, editor_only, title, warnings }))
}
