//! A plane under the feet, for what would go through the floor when its wearer crouches or sits.

use glam::DVec3;
use tassel_model::description::{Collider, HumanBone, MAX_COLLIDERS, Shape};

use super::add_named;
use crate::strand::Strand;
use crate::suggestion::Suggestion;
use crate::survey::Survey;

/// A crouch takes a strand's root down to about this share of its height.
const CROUCH: f64 = 0.55;
/// The feet of a model that stands on its origin are no higher above that.
const HIGHEST_ANKLE: f64 = 0.25;

#[derive(Clone)]
pub struct Floor {
    /// The top node, which stays on the ground while the hips move.
    node: usize,
    origin: DVec3,
    up: DVec3,
    index: Option<usize>,
}

impl Floor {
    /// `None` unless a humanoid stands on the origin of a node above its hips.
    pub fn new(survey: &Survey) -> Option<Self> {
        let tree = &survey.tree;
        let hips = survey.description.humanoid.get(HumanBone::Hips)?;
        let node = std::iter::successors(tree.parents[hips], |&node| tree.parents[node]).last()?;
        let mut floor = Self { node, origin: tree.position(node), up: survey.up, index: None };
        floor.index = survey.description.colliders.iter().position(|collider| floor.is(survey, collider));
        let ankle = floor.distance(survey.body.as_ref()?.shins[0].end) / survey.size;
        ((0.0..HIGHEST_ANKLE).contains(&ankle) && !survey.is_collapsed(node)).then_some(floor)
    }

    /// Whether one of the model's own colliders is this floor.
    fn is(&self, survey: &Survey, collider: &Collider) -> bool {
        let Shape::Plane { point, normal } = collider.shape else { return false };
        let [point, above] = [point, [0, 1, 2].map(|axis| point[axis] + normal[axis])]
            .map(|local| survey.tree.place(collider.node, local));
        let is_level = (above - point).normalize_or_zero().dot(self.up) > 0.999;
        let stays = survey.tree.parts[collider.node].is_none() && collider.enabled && !collider.editor_only;
        stays && is_level && self.distance(point).abs() < 0.005 * survey.size
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.up)
    }

    pub fn can_meet(&self, strand: &Strand) -> bool {
        strand.length > CROUCH * self.distance(strand.head)
    }

    /// Its index. It is added when the first chain needs it.
    pub fn collider(&mut self, survey: &Survey, suggestion: &mut Suggestion) -> Option<usize> {
        if self.index.is_none() && suggestion.description.colliders.len() < MAX_COLLIDERS {
            let normal =
                survey.offset_from(self.node, self.origin + self.up).map(|part| (part * 1e3).round() / 1e3 + 0.0);
            let plane = Shape::Plane { point: [0.0; 3], normal: normal.as_vec3().to_array() };
            let reason = "The ground, which a long chain would go through in a crouch.".into();
            self.index = Some(add_named(suggestion, "floor", Collider::new(self.node, plane), reason));
        }
        self.index
    }
}
