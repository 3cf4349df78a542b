//! Where the floor is under a model, and the scale of its grid.

use glam::{Affine3A, Mat4};
use tassel::description::{Description, HumanBone};
use tassel::import::mesh::Mesh;

use super::extent::Bounds;
use super::rest::{branch, rest_world};

/// Soles this near to zero, in heights of the model, stand on zero. Bare bones end above the soles.
const NEAR_ZERO: std::ops::RangeInclusive<f32> = -0.03..=0.1;
/// A model that is this many of its heights under the floor was not made to stand on it.
const BURIED: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct Floor {
    pub height: f32,
    /// The longest side of the model that stands on it.
    pub model_size: f32,
    /// If not, only shadows fall on it.
    pub is_drawn: bool,
}

impl Floor {
    /// It is under the soles at rest, so that a clip that sinks them shows it. `played` is a box round the model in
    /// its clip, which decides only if the clip plainly stands elsewhere.
    pub fn under(mesh: &Mesh, description: &Description, played: Bounds) -> Self {
        let (whole, feet) = at_rest(mesh, description);
        let model_size = Some(whole.longest_side()).filter(|size| size.is_normal()).unwrap_or(1.0);
        let tallness = (whole.1.y - whole.0.y).max(0.5 * model_size);
        let settle = |low: f32| if !low.is_finite() || NEAR_ZERO.contains(&(low / tallness)) { 0.0 } else { low };
        let soles = settle(if feet.0.is_finite() { feet.0.y } else { whole.0.y });
        let lowest = played.0.y;
        let height = if lowest.abs() < (lowest - soles).abs().min(BURIED * tallness) {
            0.0
        } else if lowest < soles - BURIED * tallness {
            lowest
        } else {
            soles
        };
        Self { height, model_size, is_drawn: true }
    }

    /// The metres between its fine lines: a power of ten, which is 0.1 under a person.
    pub fn spacing(&self) -> f32 {
        10_f32.powf((0.1 * self.model_size).log10().round())
    }
}

/// Boxes round all vertices, and round those of a humanoid's feet.
fn at_rest(mesh: &Mesh, description: &Description) -> (Bounds, Bounds) {
    let feet = [HumanBone::LeftFoot, HumanBone::RightFoot].map(|bone| description.humanoid.get(bone));
    let is_foot = branch(description, |node| feet.contains(&Some(node)));
    let mut matrices = vec![None; description.skin_joints.len()];
    let [mut body, mut feet] = [Bounds::EMPTY; 2];
    for vertex in &mesh.vertices {
        let index = vertex.joints[0] as usize;
        let joint = &description.skin_joints[index];
        let matrix = matrices[index].get_or_insert_with(|| {
            let [x, y, z] = joint.inverse_bind;
            let inverse_bind = Mat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose();
            rest_world(description, joint.node) * Affine3A::from_mat4(inverse_bind)
        });
        let place = matrix.transform_point3(vertex.position.into());
        let bounds = if is_foot[joint.node] { &mut feet } else { &mut body };
        *bounds = bounds.with(place);
    }
    (body.joined(feet), feet)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use tassel::Transform;
    use tassel::description::SkinJoint;
    use tassel::import::mesh::Vertex;

    use super::*;

    /// Under a post that rests with its foot at `rest`, and is played with it at `played`.
    fn floor(length: f32, rest: f32, played: f32) -> Floor {
        let mut description = Description::default();
        let node = description.add_node("Post", None, Transform::IDENTITY);
        let lift = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, rest], [0.0, 0.0, 1.0, 0.0]];
        description.skin_joints.push(SkinJoint::new(node, lift));
        let mut mesh = Mesh::default();
        mesh.vertices.extend([0.0, length].map(|y| Vertex { position: [0.0, y, 0.0], ..Vertex::default() }));
        Floor::under(&mesh, &description, Bounds(Vec3::Y * played, Vec3::Y * (played + length)))
    }

    #[test]
    fn the_floor_is_under_the_rest_pose_unless_the_clip_stands_elsewhere() {
        for (rest, played, height, case) in [
            (0.0, -0.1, 0.0, "it sinks"),
            (0.0, 1.0, 0.0, "it jumps"),
            (0.08, 0.08, 0.0, "it has bones without soles"),
            (-0.2, -0.2, -0.2, "it stands below zero"),
            (5.0, 4.9, 5.0, "it sinks into a stage"),
            (-1.0, 0.05, 0.0, "it rests round the origin, and its clip lifts it"),
            (0.0, -1.0, -1.0, "its clip is keyed round the origin"),
        ] {
            assert_eq!(floor(2.0, rest, played).height, height, "{case}");
        }
    }

    #[test]
    fn the_grid_is_a_power_of_ten_that_suits_the_model() {
        for (length, spacing) in [(0.1, 0.01), (0.5, 0.1), (2.0, 0.1), (170.0, 10.0), (0.0, 0.1)] {
            assert!((floor(length, 0.0, 0.0).spacing() / spacing - 1.0).abs() < 1e-5, "{length}");
        }
    }
}
