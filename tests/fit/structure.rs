//! Which springs a PhysBone becomes. [`fitted`] itself checks that the same nodes swing, and that none is listed twice.

use tassel::Transform;
use tassel::description::{Curve, Curved, LimitType, MultiChild, PhysBone, Spring};

use super::*;
use crate::scene::rigs::*;

/// Nodes 1, 2 and 3 in a line, with 4 and 5 on a branch from 2.
fn fork(edit: impl FnOnce(&mut PhysBone)) -> Description {
    edited(physbone(&[DOWN; 2], edit), |rig| drop(add_strand(rig, 2, LEVEL, &[DOWN])))
}

/// Each spring's nodes, and whether it has an end.
fn layout(description: &Description) -> Vec<(Vec<usize>, bool)> {
    let nodes = |spring: &Spring| spring.joints.iter().map(|joint| joint.node).collect();
    fitted(description).description.springs.iter().map(|spring| (nodes(spring), spring.end.is_some())).collect()
}

#[test]
fn a_fork_becomes_unbranched_springs() {
    let of = |kind| layout(&fork(|bone| bone.multi_child = kind));
    assert_eq!(of(MultiChild::Ignore), [(vec![1, 2], false), (vec![4, 5], false)]);
    assert_eq!(of(MultiChild::First), [(vec![1, 2, 3], false), (vec![4, 5], false)]);
    assert_eq!(of(MultiChild::Average), [(vec![1, 2], true), (vec![4, 5], false)]);
}

#[test]
fn endpoints_become_ends_and_ignored_nodes_stay_out() {
    let description = fork(|bone| (bone.endpoint, bone.ignored) = (DOWN, vec![4]));
    assert_eq!(layout(&description), [(vec![1, 2, 3], true)]);
}

#[test]
fn a_bone_without_length_follows_its_parent() {
    assert_eq!(layout(&physbone(&[DOWN, [0.0; 3], DOWN], |_| {})), [(vec![1, 2], false), (vec![3, 4], false)]);
}

#[test]
fn a_tail_that_another_chain_swings_becomes_an_end() {
    let nested = edited(physbone(&[DOWN; 3], |_| {}), |rig| rig.physbones.insert(0, PhysBone::new(3)));
    assert_eq!(layout(&nested), [(vec![3, 4], false), (vec![1, 2], true)]);
    let below_a_spring = edited(strand(&[DOWN; 2]), |rig| {
        rig.springs.push(Spring::through([1, 2]));
        rig.physbones.push(PhysBone::new(2));
    });
    assert_eq!(layout(&below_a_spring), [(vec![1], true), (vec![2, 3], false)]);
}

#[test]
fn only_the_physbone_that_has_the_bones_becomes_a_spring() {
    let description = edited(physbone(&[DOWN], |bone| bone.editor_only = true), |rig| {
        rig.physbones.extend([PhysBone::new(ROOT), PhysBone::new(ROOT)]);
        rig.physbones[1].name = "Wet".into();
        rig.physbones[1].options.enabled = false;
    });
    let fitted = fitted(&description);
    assert_eq!(Vec::from_iter(fitted.chains.iter().map(|chain| (chain.spring, chain.physbone))), [(0, 2)]);
    assert!(loss(&fitted, "left out").ends_with(r#"PhysBone "Wet""#));
}

#[test]
fn options_and_radii_carry_over() {
    let description = physbone(&[DOWN; 2], |bone| {
        bone.name = "Braid".into();
        bone.radius = Curved::new(0.04, Curve::linear(&[[0.0, 1.0], [1.0, 0.0]]));
        bone.options.enabled = false;
    });
    let spring = &fitted(&description).description.springs[0];
    assert_eq!((&*spring.name, spring.options), ("Braid", description.physbones[0].options));
    assert_eq!([spring.joints[0].hit_radius, spring.joints[1].hit_radius], [0.02, 0.0]);
}

#[test]
fn an_avatar_of_springs_is_left_as_it_is() {
    for description in [Description::default(), with_collider(pendulum(), sphere(LEVEL, 0.05), |_| {})] {
        let fitted = fitted(&description);
        assert_eq!(fitted.description, description);
        assert!(fitted.chains.is_empty() && fitted.losses.is_empty());
    }
}

#[test]
fn only_settings_in_use_are_losses_and_each_is_one_line() {
    let plain = |bone: &mut PhysBone| (bone.allow_collision, bone.allow_grabbing) = Default::default();
    let mut description = physbone(&[DOWN], plain);
    description.physbones[0].gravity_falloff = 1.0.into();
    assert_eq!(fitted(&description).losses, [""; 0]);

    for _ in 0..40 {
        let mut bone = PhysBone::new(add_strand(&mut description, TOP, LEVEL, &[DOWN])[0]);
        bone.parameter = "Ear".into();
        [bone.max_stretch, bone.gravity, bone.gravity_falloff, bone.immobile] = [0.5; 4].map(Into::into);
        description.physbones.push(bone);
    }
    let fitted = fitted(&description);
    assert_eq!(fitted.losses.len(), 5, "{:#?}", fitted.losses);
    for words in ["stretch", "parameters", "grab", "falloff", "immobility"] {
        assert!(loss(&fitted, words).ends_with("and 32 more"));
    }
}

#[test]
fn a_very_long_chain_is_fitted_on_its_first_bones() {
    let fitted = fitted(&physbone(&[[0.0, -0.01, 0.0]; 1000], |bone| bone.spring = 0.0.into()));
    assert_eq!(fitted.chains.len(), 1);
    loss(&fitted, "first 64 bones");
}

fn brush(strands: usize) -> Description {
    let mut description = physbone(&[], |bone| bone.endpoint = LEVEL);
    for index in 0..strands {
        let rest = Transform::IDENTITY.with_rotation(turn(DVec3::Y, index as f64));
        description.add_node("", Some(ROOT), rest);
    }
    description
}

#[test]
fn strands_that_differ_only_by_a_turn_share_one_fit() {
    // One by one, these would be far past the limit on work.
    let fitted = fitted(&brush(2000));
    assert_eq!(fitted.chains.len(), 2000);
    assert!(fitted.chains.iter().all(|chain| chain.angle == fitted.chains[0].angle));
}

#[test]
fn what_no_rig_can_hold_is_refused() {
    let error = fit::springs(&brush(20_000)).unwrap_err().to_string();
    assert!(error.contains("20000 springs are more than the limit"), "{error}");
    assert!(fit::springs(&physbone(&[DOWN], |bone| bone.pull = f32::NAN.into())).is_err());
}

#[test]
fn extreme_settings_and_shapes_give_valid_springs() {
    let shapes = [[[0.0, 0.1, 0.0]; 2], [[1e6, 0.0, 0.0], [0.0, 0.0, 0.5]], [[2e-6, 0.0, 0.0], DOWN]];
    for (bones, value) in shapes.iter().flat_map(|bones| [-1.0, 0.5, 1e9].map(|value: f32| (bones, value))) {
        fitted(&physbone(bones, |bone| {
            bone.limit_type = LimitType::Polar;
            [bone.pull, bone.spring, bone.gravity, bone.radius, bone.max_angle_x] = [value; 5].map(Into::into);
        }));
    }
    fitted(&edited(physbone(&[DOWN; 2], |_| {}), |rig| rig.nodes[TOP].rest.scale = [0.0, 1.0, 1.0]));
}
