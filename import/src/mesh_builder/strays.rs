//! Finds the few vertices that lie far from the rest of a model, where they would be spikes in any picture.

use glam::{DAffine3, DVec3, Vec3};
use tassel_model::description::SkinJoint;

use super::types::Mesh;

/// Far vertices are this many times as far from the middle as the surface reaches.
const GAP: f64 = 10.0;
/// The surface ends where the next vertex is this many times as far out. So one stray does not vouch for the next.
const STEP: f64 = 2.0;
/// The far corners of a part are few if there are at most this many, or at most one in `RARE`.
const FEW: usize = 256;
const RARE: usize = 50;
/// The middle is found from about this many vertices.
const SAMPLES: usize = 1024;

/// The indices of the strays among the vertices that are sound so far. `worlds` has each node at rest.
///
/// A part that is mostly far, such as a wide ground, is meant to be.
pub(super) fn find(
    mesh: &Mesh,
    is_sound: impl Fn(usize) -> bool,
    joints: &[SkinJoint],
    worlds: &[DAffine3],
) -> Vec<usize> {
    let sound: Vec<usize> = (0..mesh.vertices.len()).filter(|&index| is_sound(index)).collect();
    if sound.is_empty() {
        return Vec::new();
    }
    let matrices: Vec<DAffine3> = joints.iter().map(|joint| worlds[joint.node] * inverse_bind(joint)).collect();
    let heaviest = |index: usize| mesh.vertices[index].joints[0] as usize;
    let place =
        |index: usize| matrices[heaviest(index)].transform_point3(Vec3::from(mesh.vertices[index].position).into());
    let samples: Vec<DVec3> = sound.iter().step_by(sound.len().div_ceil(SAMPLES)).map(|&index| place(index)).collect();
    let middle = DVec3::from([0, 1, 2].map(|axis| median(samples.iter().map(|sample| sample[axis]).collect())));

    let mut distances = vec![0.0; mesh.vertices.len()];
    sound.iter().for_each(|&index| distances[index] = place(index).distance(middle));
    // However crowded one spot of it is, the model reaches as far as the bones that carry it.
    let bones = sound.iter().map(|&index| worlds[joints[heaviest(index)].node].translation.distance(middle));
    let half = median(sound.iter().map(|&index| distances[index]).collect());
    let far = GAP * reach(&distances, bones.fold(half, f64::max));

    let mut strays = Vec::new();
    for part in &mesh.parts {
        let corners = &mesh.indices[part.indices.start as usize..part.indices.end as usize];
        let outside: Vec<usize> =
            corners.iter().map(|&index| index as usize).filter(|&at| distances[at] > far).collect();
        if 2 * outside.len() < corners.len() && outside.len() <= FEW.max(corners.len() / RARE) {
            strays.extend(outside);
        }
    }
    strays
}

/// The last of `distances`, from `least` outwards, before the first gap.
fn reach(distances: &[f64], least: f64) -> f64 {
    let mut beyond: Vec<f64> = distances.iter().copied().filter(|&distance| distance > least).collect();
    beyond.sort_unstable_by(f64::total_cmp);
    beyond.into_iter().fold(least, |reach, next| if reach == 0.0 || next <= STEP * reach { next } else { reach })
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = (values.len() - 1) / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

fn inverse_bind(joint: &SkinJoint) -> DAffine3 {
    DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| joint.inverse_bind.map(|row| row[column].into())))
}
