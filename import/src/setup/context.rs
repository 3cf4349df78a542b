//! What the sections of a setup file know of the model and of the file.

use glam::{DVec3, Vec3};
use tassel_model::check::LARGEST;
use tassel_model::description::{Collider, MAX_COLLIDERS};

use super::lengths::{Scales, local, metres};
use super::names::Names;
use super::value::{Table, Value};
use crate::Result;
use crate::suggest::nearest;
use crate::text::quoted;

/// Two readings of a point that are nearer than this, in metres, are not worth a warning.
const SAME_PLACE: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    /// Points are in their node's own units.
    One,
    /// Every length is metres.
    Two,
}

/// How much of a setup file is applied.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Whole,
    /// Nothing of the world or of animation, so no other file is read.
    Dynamics,
}

/// A warning for each of `keys` that `table` has, and that [`Scope::Dynamics`] leaves out.
pub(super) fn left_out(table: Table, keys: &[&str]) -> Vec<String> {
    let found = keys.iter().filter_map(|key| table.get(key));
    found.map(|value| value.warning("it is left out, as the engine has its own world and animation")).collect()
}

pub(super) struct Context<'a> {
    pub version: Version,
    pub names: Names<'a>,
    pub scales: Scales,
    /// How many colliders the model had.
    pub model_colliders: usize,
}

impl Context<'_> {
    /// A point in the units of a node of this `scale`.
    pub fn point(&self, value: Value, scale: DVec3, warnings: &mut Vec<String>) -> Result<[f32; 3]> {
        if self.version == Version::Two {
            return point_in_metres(value, scale);
        }
        let point = value.vector()?;
        let (meant, written) = (metres(point, scale), Vec3::from(point).as_dvec3());
        if meant.distance(written) > SAME_PLACE {
            warnings.push(value.warning(format!(
                "the node's scale multiplies it, so it lies {:.4} m from the node and not {:.4} m; \
                 with `version = 2` at the top of the file it is in metres",
                meant.length(),
                written.length()
            )));
        }
        Ok(point)
    }

    /// The nodes of a name, a pattern or a list of those, each once. `keep` chooses among the matches of one pattern.
    pub fn nodes(&self, value: Value, keep: impl Fn(Vec<usize>) -> Vec<usize>) -> Result<Vec<usize>> {
        let mut is_listed = vec![false; self.names.nodes.len()];
        let mut nodes = Vec::new();
        for item in value.one_or_many() {
            let matches = keep(self.names.matches(item)?).into_iter();
            nodes.extend(matches.filter(|&node| !std::mem::replace(&mut is_listed[node], true)));
        }
        if nodes.is_empty() { Err(value.error("the list is empty")) } else { Ok(nodes) }
    }

    /// Those of `nodes`, which are sorted, that are not below another of them.
    pub fn topmost(&self, nodes: Vec<usize>) -> Vec<usize> {
        let is_top = |&node: &usize| self.names.lineage(node).skip(1).all(|above| nodes.binary_search(&above).is_err());
        nodes.iter().copied().filter(is_top).collect()
    }

    /// What a chain or a sheet lists under `colliders`.
    pub fn listed_colliders(&self, table: Table, colliders: &[Collider]) -> Result<Vec<usize>> {
        let mut listed = Vec::new();
        for value in table.list("colliders")? {
            let Some(name) = value.as_text() else {
                listed.push(value.index(colliders.len(), "colliders")?);
                continue;
            };
            let named = (0..colliders.len()).filter(|&index| colliders[index].name == name);
            let (models, own): (Vec<usize>, Vec<usize>) = named.partition(|&index| index < self.model_colliders);
            if models.is_empty() && own.is_empty() {
                return Err(value.error(missing("collider", name, colliders.iter().map(|other| &*other.name))));
            }
            // The setup's own colliders hide the model's.
            listed.extend(if own.is_empty() { models } else { own });
            if listed.len() > MAX_COLLIDERS {
                return Err(value.error(format!("the chain is over the limit of {MAX_COLLIDERS} colliders")));
            }
        }
        Ok(listed)
    }
}

/// Keys that came with version 2 are metres in any file.
pub(super) fn point_in_metres(value: Value, scale: DVec3) -> Result<[f32; 3]> {
    let metres = value.array::<3, f64>(Value::precise)?;
    let point = [0, 1, 2].map(|axis| local(metres[axis], scale[axis]));
    if point.iter().all(|part| part.abs() <= LARGEST) { Ok(point) } else { Err(value.error("it is too far away")) }
}

pub(super) fn missing<'a>(thing: &str, name: &str, names: impl Iterator<Item = &'a str>) -> String {
    match nearest(name, names) {
        Some(nearest) => format!("there is no {thing} {}; the nearest is {}", quoted(name), quoted(nearest)),
        None => format!("there is no {thing} {}, nor any other with a name", quoted(name)),
    }
}
