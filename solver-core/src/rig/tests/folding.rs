//! Scales, folded into rigid links.

use glam::{Affine3A, Mat3, Quat, Vec3};
use tassel_model::transform::Transform;

use super::rigs::*;
use crate::rig::{Rig, RigExt};

#[test]
fn links_and_bases_give_back_each_matrix_under_any_signs_of_an_uneven_scale() {
    let scale = |signs: usize| std::array::from_fn(|axis| [0.5, 1.25, 2.0][axis] * [1.0, -1.0][signs >> axis & 1]);
    for signs in 0..64 {
        let mut description = skeleton();
        let nodes = add_spring(&mut description, "hair", 0, 2);
        for (node, signs) in [(0, signs % 8), (nodes[0], signs / 8)] {
            description.nodes[node].rest =
                Transform { translation: [0.1, 0.2, 0.3], rotation: [0.2, -0.4, 0.1, 0.8], scale: scale(signs) };
        }
        let rig = Rig::compile(&description).unwrap();

        // Each node is the child of the one before, and all are involved.
        assert_eq!(rig.program().rest_rigid_nodes.len(), description.nodes.len());
        let mut rigid = Affine3A::IDENTITY;
        for (node, expected) in rig.program().rest_rigid_nodes.iter().zip(&rig.anatomy().tree.rest) {
            rigid *=
                Affine3A::from_rotation_translation(Quat::from_array(node.link.rotation), Vec3::from(node.link.offset));
            let matrix = rigid * Affine3A::from_mat3(Mat3::from_cols_array_2d(&node.basis));
            assert!(matrix.as_daffine3().abs_diff_eq(*expected, 1e-5), "signs {signs}: {matrix} is not {expected}");
            assert_eq!(f64::from(node.handedness), expected.matrix3.determinant().signum());
        }
    }
}
