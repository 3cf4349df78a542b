//! A tuning that is patched in place equals one that is compiled afresh.

use tassel_model::description::{
    ChainOptions, Hand, HandCollider, Immobile, Integration, Limit, LimitType, Shape, Spring,
};

use super::rigs::{Random, add_sphere, random_description};
use crate::rig::{Edit, Edits, Rig, Tuning};

fn share(random: &mut Random) -> f32 {
    random.below(4) as f32 / 4.0
}

fn flag(random: &mut Random) -> bool {
    random.below(2) == 0
}

fn edit_options(options: &mut ChainOptions, random: &mut Random) {
    options.enabled = flag(random);
    options.continuous = flag(random);
    options.world_collision = flag(random);
    options.wind_response = share(random);
}

/// Shows `apply` a random edit. Each rig here has springs, PhysBones and colliders.
fn with_random_edit(rig: &Rig, edits: &Edits, random: &mut Random, apply: impl FnOnce(Edit)) {
    let description = rig.description();
    match random.below(7) {
        0 | 1 => {
            let index = random.below(description.springs.len());
            let mut spring = edits.own_spring(rig, index).clone();
            edit_options(&mut spring.options, random);
            spring.allow_collision = flag(random).into();
            for joint in &mut spring.joints {
                joint.stiffness = share(random);
                joint.drag = share(random);
                joint.hit_radius = share(random);
                joint.limit = [Limit::None, Limit::Cone { angle: 0.5 }, Limit::Hinge { angle: 1.0 }][random.below(3)];
            }
            apply(Edit::Spring(index, &spring));
        }
        2 | 3 => {
            let index = random.below(description.physbones.len());
            let mut bone = edits.own_physbone(rig, index).clone();
            edit_options(&mut bone.options, random);
            for number in [&mut bone.spring, &mut bone.gravity, &mut bone.immobile, &mut bone.radius] {
                number.value = share(random);
            }
            bone.max_stretch.value = share(random);
            bone.integration = [Integration::Simplified, Integration::Advanced][random.below(2)];
            bone.immobile_type = [Immobile::AllMotion, Immobile::World][random.below(2)];
            bone.limit_type = [LimitType::None, LimitType::Angle, LimitType::Polar][random.below(3)];
            bone.allow_collision = flag(random).into();
            bone.is_animated = flag(random);
            bone.reset_when_disabled = flag(random);
            apply(Edit::PhysBone(index, &bone));
        }
        4 => apply(Edit::Posed(random.below(description.physbones.len()), flag(random))),
        _ => {
            let index = random.below(description.colliders.len());
            let mut collider = edits.collider(rig, index).clone();
            collider.shape = Shape::Sphere { center: [share(random); 3], radius: share(random) };
            collider.enabled = random.below(4) != 0;
            collider.inside = random.below(4) == 0;
            apply(Edit::Collider(index, &collider));
        }
    }
}

/// A random rig that also has alternates, a hand and global colliders.
fn random_rig(seed: u64) -> Option<Rig> {
    let mut description = random_description(seed);
    description.springs.push(description.springs.first()?.clone());
    description.physbones.push(description.physbones.first()?.clone());
    let last = description.nodes.len() - 1;
    let unlisted = add_sphere(&mut description, last);
    for global in [0, unlisted] {
        description.colliders[global].global = true.into();
    }
    description.hands = Some(vec![HandCollider::new(Hand::Left, last / 2, description.colliders[0].shape)]);
    Some(Rig::compile(&description).unwrap())
}

#[test]
fn a_patched_tuning_equals_a_fresh_one() {
    let mut patches = 0;
    for (seed, rig) in (1..16).filter_map(|seed| Some((seed, random_rig(seed)?))) {
        let random = &mut Random::new(seed);
        let compile = |edits: &Edits| Tuning::new(&rig, edits, 0.75, 1 + seed as u32 % 2).private_copy();
        let mut edits = Edits::default();
        let mut tuning = compile(&edits);
        for round in 0..24 {
            with_random_edit(&rig, &edits.clone(), random, |edit| {
                let patch = tuning.patch_for(&rig, &edits, edit);
                if patch.is_none() || round == 23 {
                    // A new tuning would hide what earlier patches got wrong.
                    assert!(format!("{tuning:?}") == format!("{:?}", compile(&edits)), "seed {seed}, round {round}");
                }
                edits.try_apply(&rig, edit).unwrap();
                match patch {
                    Some(patch) => _ = tuning.patch(&rig, &edits, patch),
                    None => tuning = compile(&edits),
                }
                let bounds = [&tuning.bounds, &compile(&edits).bounds].map(|bounds| format!("{bounds:?}"));
                assert!(bounds[0] == bounds[1], "seed {seed}, round {round}: bounds");
                patches += usize::from(patch.is_some());
            });
        }
    }
    assert!(patches > 200, "{patches}");
}

#[test]
fn the_short_way_for_forces_equals_a_fresh_tuning_and_takes_no_other_edit() {
    let mut springs = 0;
    for seed in 1..8 {
        let rig = Rig::compile(&random_description(seed)).unwrap();
        let random = &mut Random::new(seed);
        let compile = |edits: &Edits| Tuning::new(&rig, edits, 0.75, 1).private_copy();
        for (index, authored) in rig.description().springs.iter().enumerate() {
            let mut edits = Edits::default();
            let mut spring = authored.clone();
            spring.joints[0].stiffness += 1.0;
            assert!(!compile(&edits).patch_forces(&rig, &mut edits, index, &spring), "a first edit");
            edits.try_apply(&rig, Edit::Spring(index, &spring)).unwrap();
            let mut tuning = compile(&edits);
            assert!(!tuning.patch_forces(&rig, &mut edits, index, authored), "an edit that is undone");

            for joint in &mut spring.joints {
                joint.stiffness = 5.0 + share(random);
                joint.gravity_power = share(random);
                joint.gravity_direction = [share(random), -1.0, share(random)];
            }
            let others: [fn(&mut Spring); 5] = [
                |spring| spring.joints[0].drag += 0.1,
                |spring| spring.joints[0].gravity_power = f32::NAN,
                |spring| spring.options.wind_response += 1.0,
                |spring| spring.colliders.push(0),
                |spring| _ = spring.joints.pop(),
            ];
            for change in others {
                let mut other = spring.clone();
                change(&mut other);
                assert!(!tuning.patch_forces(&rig, &mut edits, index, &other), "{other:?}");
            }
            if tuning.patch_forces(&rig, &mut edits, index, &spring) {
                assert_eq!(edits.own_spring(&rig, index), &spring);
                assert!(format!("{tuning:?}") == format!("{:?}", compile(&edits)), "seed {seed}, spring {index}");
                springs += 1;
            }
        }
    }
    assert!(springs > 10, "{springs}");
}
