//! What the two versions of VRM springs share: radii, and limits on how far groups may expand.

use tassel_model::description::{Collider, MAX_COLLIDERS, MAX_NODES, Spring};

use super::json::Json;
use crate::Result;
use crate::contents::Contents;

/// Over all springs, counting a node each time that it is listed.
const MAX_JOINTS: usize = 4 * MAX_NODES;
/// Over all springs, counting a collider each time that it is listed.
const MAX_COLLIDER_USES: usize = 1 << 22;

/// Each is a warning until they are folded.
const MAX_DANGLING: usize = MAX_NODES;

pub(super) struct Springs<'a> {
    pub contents: &'a mut Contents,
    joints: usize,
    collider_uses: usize,
    dangling: usize,
}

impl<'a> Springs<'a> {
    pub fn new(contents: &'a mut Contents) -> Self {
        Self { contents, joints: 0, collider_uses: 0, dangling: 0 }
    }

    pub fn warn(&mut self, place: &str, oddity: &str) {
        self.contents.warnings.push(format!("{place}: {oddity}"));
    }

    /// The index in `entry` of one of `length` things. UniVRM and three-vrm skip one that is not there, so we do.
    pub fn reference(&mut self, entry: Json, length: usize, thing: &str, place: &str) -> Result<Option<usize>> {
        let index = entry.index_if_there(length, thing)?;
        if index.is_none() {
            let written = entry.detached().number().map_or("null".into(), |index| index.to_string());
            self.leave_out(entry, place, &format!("its {thing} {written} is not there"))?;
        }
        Ok(index)
    }

    /// The place of each item of the list under `key`, and the item. A `null` in it is `None`, with a warning.
    pub fn entries<'j>(&mut self, owner: Json<'j>, key: &str, place: &str) -> Result<Vec<(String, Option<Json<'j>>)>> {
        let entry = |(index, item): (usize, Json<'j>)| {
            let place = format!("{place}.{key}[{index}]");
            if item.is_null() {
                self.leave_out(item, &place, "it is null")?;
            }
            Ok((place, Some(item).filter(|item| !item.is_null())))
        };
        owner.list(key)?.into_iter().enumerate().map(entry).collect()
    }

    fn leave_out(&mut self, entry: Json, place: &str, reason: &str) -> Result<()> {
        self.dangling += 1;
        if self.dangling > MAX_DANGLING {
            return Err(entry.error(format!("the springs are over the limit of {MAX_DANGLING} references to nothing")));
        }
        self.warn(place, &format!("{reason}, and is left out"));
        Ok(())
    }

    /// The node under `key`, unless it is left out or −1.
    pub fn optional_node(&self, owner: Json, key: &str) -> Result<Option<usize>> {
        let count = self.contents.description.nodes.len();
        owner.object()?.get(key).map_or(Ok(None), |node| node.index_or_none(count, "nodes"))
    }

    pub fn radius(&mut self, owner: Json, key: &str, place: &str) -> Result<f32> {
        let radius = owner.number_or(key, 0.0)?;
        if radius < 0.0 {
            self.warn(place, &format!("the {key} of {radius} is read as 0"));
        }
        Ok(radius.max(0.0))
    }

    pub fn add_collider(&mut self, collider: Collider, declaration: Json) -> Result<usize> {
        if self.contents.description.colliders.len() == MAX_COLLIDERS {
            return Err(declaration.error(format!("the file is over the limit of {MAX_COLLIDERS} colliders")));
        }
        Ok(self.contents.description.add_collider(collider))
    }

    /// The colliders of the groups that `spring` lists, in order.
    pub fn colliders_of(&mut self, spring: Json, groups: &[Vec<usize>], place: &str) -> Result<Vec<usize>> {
        let mut colliders = Vec::new();
        for entry in spring.list("colliderGroups")? {
            let Some(group) = self.reference(entry, groups.len(), "collider group", place)? else { continue };
            if colliders.len() + groups[group].len() > MAX_COLLIDERS {
                return Err(entry.error(format!("the spring is over the limit of {MAX_COLLIDERS} colliders")));
            }
            colliders.extend(&groups[group]);
        }
        self.spend_colliders(colliders.len(), spring)?;
        Ok(colliders)
    }

    pub fn spend_colliders(&mut self, count: usize, declaration: Json) -> Result<()> {
        self.collider_uses += count;
        if self.collider_uses > MAX_COLLIDER_USES {
            let cause = format!("together the springs list more colliders than the limit of {MAX_COLLIDER_USES}");
            return Err(declaration.error(cause));
        }
        Ok(())
    }

    pub fn add_spring(&mut self, spring: Spring, declaration: Json) -> Result<()> {
        self.joints += spring.joints.len();
        if self.joints > MAX_JOINTS {
            return Err(declaration.error(format!("together the springs are over the limit of {MAX_JOINTS} joints")));
        }
        self.contents.description.springs.push(spring);
        Ok(())
    }
}
