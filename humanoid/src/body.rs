//! A pair of legs with a pair of arms: how plausible a body they make, and whether it is a humanoid's.

use glam::DVec3;

use crate::limb::{Limb, LimbKind, name_fit};
use crate::name::Part;
use crate::pair::Pair;
use crate::tree::{Tree, oddness};

/// The most nodes from the hips to the chest.
const MAX_SPINE: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub legs: Pair,
    pub arms: Pair,
    /// The lowest node above both the legs and the arms.
    pub base: usize,
    /// The point between the thighs.
    pub pelvis: DVec3,
    /// The point between the upper arms.
    pub shoulders: DVec3,
    pub up: DVec3,
    /// From `pelvis` to `shoulders`.
    pub height: f64,
    pub score: f64,
}

impl Body {
    pub fn new(tree: &Tree, legs: Pair, arms: Pair) -> Option<Self> {
        if tree.contains(arms.fork, legs.fork) || legs.contains(tree, arms.fork) {
            return None;
        }
        let mut chest_upwards = tree.upwards(arms.fork).chain([tree.top()]).take(MAX_SPINE);
        let base = chest_upwards.find(|&node| tree.contains(node, legs.fork))?;
        let detour = tree.upwards(legs.fork).take(5).take_while(|&node| node != base).count();
        let pelvis = legs.centre(tree, 0);
        let shoulders = arms.centre(tree, 0);
        let height = pelvis.distance(shoulders);
        if detour > 4 || height < 0.05 * legs.length() {
            return None;
        }
        let up = (shoulders - pelvis) / height;
        let mut body = Self { legs, arms, base, pelvis, shoulders, up, height, score: 0.0 };
        // The longest legs are the likeliest, but arms should suit the legs: wings and hair can be longer.
        let arm_size = arms.limbs.iter().map(|arm| arm.length().ln()).sum::<f64>();
        let proportions = 1.5 * oddness(legs.length() / height, 1.7)
            + 2.0 * oddness(arms.length() / legs.length(), 0.68)
            + oddness(arms.across(tree).length() / height, 0.6);
        body.score = legs.score + arms.score - arm_size - proportions - 0.2 * detour as f64
            + 4.0 * body.uprightness(tree)
            + 4.0 * body.squareness(tree);
        Some(body)
    }

    /// Whether names alone vouch for the arms and the legs.
    pub fn is_named(&self) -> bool {
        self.legs.name_score() > 5.0 && self.arms.name_score() > 5.0
    }

    /// The cosine of the legs' angle from the line of the spine.
    fn uprightness(&self, tree: &Tree) -> f64 {
        let cosine = |[hip, _, ankle]: [usize; 3]| tree.offset(ankle, hip).normalize_or_zero().dot(self.up);
        self.legs.limbs.iter().map(|leg| cosine(leg.joints)).sum::<f64>() / 2.0
    }

    /// 1 when the lines across the hips and across the shoulders are parallel, and square to the spine.
    fn squareness(&self, tree: &Tree) -> f64 {
        let level = |pair: &Pair| pair.across(tree).normalize_or_zero().reject_from_normalized(self.up);
        level(&self.legs).dot(level(&self.arms)).abs()
    }

    pub fn is_on_all_fours(&self, tree: &Tree) -> bool {
        let direction = |pair: &Pair| (pair.centre(tree, 2) - pair.centre(tree, 0)).normalize_or_zero();
        self.uprightness(tree).abs() <= 0.6 && direction(&self.legs).dot(direction(&self.arms)) > 0.7
    }

    pub fn check_posture(&self, tree: &Tree) -> Result<(), String> {
        let uprightness = self.uprightness(tree);
        if uprightness > 0.6 {
            return Ok(());
        }
        let degrees = uprightness.clamp(-1.0, 1.0).acos().to_degrees();
        if self.is_on_all_fours(tree) {
            Err(format!("it stands on four legs: both pairs of limbs point one way, {degrees:.0}° from the spine"))
        } else if self.is_named() {
            Ok(())
        } else {
            Err(format!("its legs are {degrees:.0}° from the line of its spine, so it does not stand upright"))
        }
    }

    /// Refuses limbs that are called something else, such as a bird's wings or an arm that ends at the elbow.
    pub fn check_names(&self, tree: &Tree) -> Result<(), String> {
        let arms = (&self.arms, LimbKind::Arm, "an arm", "hand", [Part::UpperArm, Part::LowerArm, Part::Finger]);
        let legs = (&self.legs, LimbKind::Leg, "a leg", "foot", [Part::UpperLeg, Part::LowerLeg, Part::Finger]);
        for (pair, kind, noun, end, others) in [arms, legs] {
            for Limb { joints, lengths, .. } in pair.limbs {
                let [upper, lower, last] = joints.map(|joint| tree.mention(joint));
                let is_misnamed = |slot: usize| name_fit(tree.label(joints[slot]), kind, slot) <= -3.0;
                if is_misnamed(1) && is_misnamed(2) {
                    return Err(format!("{upper}, {lower} and {last} are where {noun} would be, but are not one"));
                }
                if is_misnamed(1) && oddness(lengths[0] / lengths[1], 1.0) > 0.4 {
                    return Err(format!("the limb from {upper} to {last} has no joint in its middle"));
                }
                if tree.label(joints[2]).is(&others) && !is_misnamed(0) {
                    return Err(format!("the limb from {upper} to {last} has no {end}"));
                }
            }
        }
        Ok(())
    }

    /// Without names, only a symmetrical body of roughly human proportions is believed.
    pub fn check_shape(&self, tree: &Tree) -> Result<(), String> {
        let leg = self.legs.length();
        let arm = self.arms.length();
        if self.legs.asymmetry().max(self.arms.asymmetry()) > 0.15 || self.squareness(tree) < 0.8 {
            Err("its names do not tell, and its limbs do not come in left and right pairs".into())
        } else if !(0.4..5.0).contains(&(leg / self.height)) || !(0.3..2.2).contains(&(arm / leg)) {
            let leg = leg / self.height;
            let arm = arm / self.height;
            Err(format!(
                "its names do not tell, and its legs are {leg:.1} and its arms {arm:.1} times its trunk's length"
            ))
        } else {
            Ok(())
        }
    }
}
