//! The pose that a humanoid's T-pose is made from.
//!
//! That is its rest pose, unless the file was saved in mid-motion. Its crouch, its turned hips and its lifted heel
//! would then be added to every clip. The next best is the pose that its skin was bound in, then the one without
//! rotations, and last an estimate from its joints.

use glam::{DAffine3, DMat3, DVec3};
use tassel_model::clip::{Clip, Property};
use tassel_model::description::HumanBone::*;
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

use super::figure::{ASKEW, Figure, NO_TURN};
use super::ground::Ground;
use super::keys::Keys;
use super::straighten::{square, straighten};

/// Ankles this many legs above the floor are off it, whatever the shoes.
const AIRBORNE: f64 = 0.45;
/// Ankles this many legs above the floor may be off it.
const LIFTED: f64 = 0.18;
/// Ankles this many legs from the floor, the wrong way, are under it.
const SUNK: f64 = -0.2;

/// Where a neutral pose comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Basis {
    Rest,
    /// The rest pose, moved onto the floor that the clip is played on.
    GroundedRest,
    Bind,
    /// The bones without their rotations, as in a rig whose bones all have the world's axes.
    Unrotated,
    Estimate,
}

pub(super) struct Neutral<'a> {
    pub figure: Figure<'a>,
    pub basis: Basis,
    /// Whether it was put on the floor by its feet, so that the height of its soles is a guess.
    pub is_placed: bool,
}

impl<'a> Neutral<'a> {
    fn given(figure: Figure<'a>, basis: Basis) -> Self {
        Self { figure, basis, is_placed: false }
    }

    /// An avatar's rest is its author's, however odd, unless the file holds a pose that stands where that does not.
    pub fn of_avatar(skeleton: &Skeleton<'a>) -> Self {
        let rest = Figure::new(skeleton, &skeleton.rest_pose());
        let is_folded = !rest.is_erect() || !rest.is_upright();
        let Some(leg) = rest.leg_length().filter(|_| is_folded || !rest.is_symmetrical()) else {
            return Self::given(rest, Basis::Rest);
        };
        let ground = Ground::new(skeleton, None, leg);
        match bound(skeleton).filter(|bound| is_better(bound, &rest)) {
            Some(bound) if is_as_upright(&bound, &rest) && !is_folded => Self::given(bound, Basis::Bind),
            Some(bound) if is_folded => Self::from_bind(bound, &ground),
            None if is_folded && skeleton.description.skin_joints.is_empty() => match unrotated(skeleton, &[]) {
                Some(figure) => Self::stood_up(figure, Basis::Unrotated, &ground),
                None => Self::given(rest, Basis::Rest),
            },
            _ => Self::given(rest, Basis::Rest),
        }
    }

    /// `skeleton` is `clip`'s. Nobody sees its rest, so files leave it wherever the exporter found it.
    pub fn of_source(skeleton: &Skeleton<'a>, clip: &Clip) -> Self {
        let rest = Figure::new(skeleton, &skeleton.rest_pose());
        let Some(leg) = rest.leg_length() else { return Self::given(rest, Basis::Rest) };
        let ground = Ground::new(skeleton, Some(clip), leg);
        let keys = Keys::new(skeleton, clip);
        let is_lopsided = !rest.is_symmetrical() && rest.has_even_limbs();
        let is_out_of_shape = is_lopsided || !rest.is_erect() || !rest.is_upright();
        let is_flat = keys.lie(&rest, &ground);
        let is_posed = is_out_of_shape || is_flat || rest.has_folded_arms() || keys.bend(&rest);

        if let Some(bound) = bound(skeleton) {
            let has_rests_shape = has_same_shape(&bound, &rest);
            // A mesh was modelled round this shape, so it is meant, unless the keys plainly made it.
            if has_rests_shape && !(is_out_of_shape && keys.hold_rest) && !keys.carry(&bound, &rest) {
                return Self::set_down(rest, &keys, &ground);
            }
            if is_better(&bound, &rest) && (is_posed || keys.hold_rest) {
                let is_on_its_feet = rest.is_upright() && rest.is_erect() && !is_flat;
                if is_on_its_feet && is_as_upright(&bound, &rest) {
                    return Self::given(bound, Basis::Bind);
                }
                return Self::from_bind(bound, &ground);
            }
        }
        let roots = if is_posed { keys.turning_roots() } else { Vec::new() };
        if let Some(figure) = unrotated(skeleton, &roots).filter(|figure| is_posed || keys.turn_from(figure, &rest)) {
            Self::stood_up(figure, Basis::Unrotated, &ground)
        } else if is_posed {
            let mut figure = straighten(skeleton, &rest);
            let up = ground.up(None);
            figure.turn(ground.facing(up).inverse());
            Self::placed(figure, Basis::Estimate, &ground, up)
        } else {
            Self::set_down(rest, &keys, &ground)
        }
    }

    /// A mesh may have axes and an origin of its own, which the inverse binds then include.
    fn from_bind(bound: Figure<'a>, ground: &Ground) -> Self {
        let up = ground.up(Some(bound.up()));
        let ankles = bound.position(LeftFoot).map(|ankle| ground.height_of(ankle, up));
        if bound.up() == up && ankles.is_some_and(|ankles| (SUNK..AIRBORNE).contains(&ankles)) {
            return Self::given(bound, Basis::Bind);
        }
        Self::stood_up(bound, Basis::Bind, ground)
    }

    /// `figure` keeps its facing if it is upright already.
    fn stood_up(figure: Figure<'a>, basis: Basis, ground: &Ground) -> Self {
        let up = ground.up(Some(figure.up()));
        let figure = if figure.is_upright() && figure.up() == up { figure } else { faced(figure, ground, up) };
        Self::placed(figure, basis, ground, up)
    }

    fn placed(mut figure: Figure<'a>, basis: Basis, ground: &Ground, up: DVec3) -> Self {
        ground.place(&mut figure, ground.origin(up), up);
        Self { figure, basis, is_placed: true }
    }

    /// A rest with the shape of someone who stands is kept, unless the clip shows it to lie, to be off the floor, or to
    /// have walked away.
    fn set_down(mut rest: Figure<'a>, keys: &Keys, ground: &Ground) -> Self {
        if keys.lie(&rest, ground) || keys.face_askew(&rest, ground) {
            let up = ground.up(Some(rest.up()));
            return Self::placed(faced(rest, ground, up), Basis::GroundedRest, ground, up);
        }
        let up = rest.up();
        let Some((pelvis, ankle)) = rest.pelvis().zip(rest.position(LeftFoot)) else {
            return Self::given(rest, Basis::Rest);
        };
        if keys.posed(Hips, Property::Translation) && ground.has_travelled_to(pelvis, up) {
            return Self::placed(rest, Basis::GroundedRest, ground, up);
        }
        let ankles = ground.height_of(ankle, up);
        let lowest = ground.lowest(&[LeftFoot, RightFoot], up);
        let is_nearer_floor = lowest.abs() < (lowest - ankles).abs();
        let is_off_floor = match keys.posed(Hips, Property::Translation) {
            true => ankles > AIRBORNE || ankles > LIFTED && lowest < 0.6 * ankles,
            false => ankles > AIRBORNE && is_nearer_floor,
        };
        if is_off_floor || ankles < SUNK && is_nearer_floor {
            ground.place(&mut rest, pelvis, up);
            return Self { figure: rest, basis: Basis::GroundedRest, is_placed: true };
        }
        Self::given(rest, Basis::Rest)
    }
}

/// A figure that stands, turned upright and to its armature's front.
fn faced<'a>(mut figure: Figure<'a>, ground: &Ground, up: DVec3) -> Figure<'a> {
    let body = figure.body().normalize_or(DVec3::Y);
    let mut facing = figure.facing(if body.dot(figure.up()) > 0.99 { figure.up() } else { body });
    // The line of a body leans a little, so the hips' own axes are the better measure where they agree with it.
    if let Some(hips) = figure.bones.get(Hips).map(|hips| figure.rotations[hips]) {
        let squared = square(facing * hips) * hips.inverse();
        facing = if squared.angle_between(facing) < ASKEW { squared } else { facing };
    }
    figure.turn(ground.facing(up).inverse() * facing);
    figure
}

fn is_as_upright(bound: &Figure, rest: &Figure) -> bool {
    bound.direction(Hips, Head).zip(rest.direction(Hips, Head)).is_some_and(|(a, b)| a.dot(b) > 0.7)
}

fn is_better(bound: &Figure, rest: &Figure) -> bool {
    bound.stands() || bound.is_symmetrical() && !rest.is_symmetrical()
}

/// Whether one is the other, turned and moved as a whole.
fn has_same_shape(a: &Figure, b: &Figure) -> bool {
    let Some(hips) = a.bones.get(Hips) else { return true };
    let turn = b.rotations[hips] * a.rotations[hips].inverse();
    a.bones.iter().all(|(_, node)| (turn * a.rotations[node]).angle_between(b.rotations[node]) < NO_TURN)
}

/// The figure with no rotation in its bones, between them or in `roots`, if that is a T-pose or an A-pose.
fn unrotated<'a>(skeleton: &Skeleton<'a>, roots: &[usize]) -> Option<Figure<'a>> {
    let bones = &skeleton.description.humanoid;
    let hips = bones.get(Hips)?;
    let above: Vec<usize> = skeleton.lineage(skeleton.nodes[hips].parent).collect();
    let mut pose = skeleton.rest_pose();
    for (_, node) in bones.iter() {
        skeleton.lineage(Some(node)).for_each(|node| pose[node].rotation = Transform::IDENTITY.rotation);
    }
    above.into_iter().filter(|node| !roots.contains(node)).for_each(|node| pose[node] = skeleton.nodes[node].rest);
    Some(Figure::new(skeleton, &pose)).filter(|figure| figure.stands() && figure.has_arms_spread())
}

/// The figure in its bind pose, if it has a skin.
fn bound<'a>(skeleton: &Skeleton<'a>) -> Option<Figure<'a>> {
    let pose = bind_pose(skeleton).filter(|_| !skeleton.description.skin_joints.is_empty())?;
    Some(Figure::new(skeleton, &pose)).filter(|figure| figure.leg_length().is_some())
}

/// The pose that the skin was bound in. `None` if the skeleton was scaled after binding, which makes it stale.
fn bind_pose(skeleton: &Skeleton) -> Option<Vec<Transform>> {
    let mut bound = vec![None; skeleton.nodes.len()];
    for joint in &skeleton.description.skin_joints {
        let [x, y, z] = joint.inverse_bind.map(|row| row.map(f64::from));
        let column = |index: usize| DVec3::new(x[index], y[index], z[index]);
        let inverse = DAffine3::from_mat3_translation(DMat3::from_cols(column(0), column(1), column(2)), column(3));
        bound.get_mut(joint.node)?.get_or_insert(inverse.inverse());
    }
    let mut pose = skeleton.rest_pose();
    let mut matrices = vec![DAffine3::IDENTITY; skeleton.nodes.len()];
    for &node in &skeleton.order {
        let parent = skeleton.nodes[node].parent.map_or(DAffine3::IDENTITY, |parent| matrices[parent]);
        if let Some(matrix) = bound[node] {
            let (scale, rotation, translation) = (parent.inverse() * matrix).to_scale_rotation_translation();
            let rest_scale = pose[node].parts().2;
            if !(scale / rest_scale).abs_diff_eq(DVec3::ONE, 0.01) || !translation.as_vec3().is_finite() {
                return None;
            }
            pose[node] = Transform::from_parts(translation, rotation, rest_scale);
        }
        matrices[node] = parent * pose[node].affine();
    }
    Some(pose)
}
