//! A world collider acts as the same collider on the rig does.
//!
//! Two avatars of a random rig dance alike. One has the rig's collider, and the other a world collider in its place.
//! Contacts amplify rounding, so before each frame the second takes the first one's motion.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use tassel::clip::*;
use tassel::description::*;
use tassel::pose::*;
use tassel::*;

use super::range::{Backend, contacts, with_events};
use crate::scene::Scene;
use crate::scene::random::{BODY_NODES, Dice, dance, random_rig};

/// A random rig with a long body and few chains, so that its bounds are easy to leave. Its one collider is on the last
/// node, at the top, and all chains list it.
fn rig_of(seed: u64, dice: &mut Dice) -> Description {
    let mut rig = random_rig(seed, 0.5);
    rig.nodes[1..BODY_NODES]
        .iter_mut()
        .for_each(|node| node.rest.translation = node.rest.translation.map(|x| x * 10.0));
    let kept = dice.pick(&[1, 1, 5]);
    rig.physbones.truncate(kept);
    rig.springs.truncate(kept - rig.physbones.len().min(kept));

    let source = rig.add_node("source", None, Transform::from_translation(dice.vector(3.0)));
    if dice.chance(0.5) {
        let aim = ConstraintKind::Aim(dice.pick(&[Axis::PositiveX, Axis::NegativeY, Axis::PositiveZ]));
        rig.constraints.push(Constraint::new(dice.below(2), source, aim));
    }
    rig.colliders.truncate(1);
    rig.colliders[0].node = rig.add_node("collider", None, Transform::IDENTITY);
    rig.colliders[0].enabled = true;
    let continuous = dice.chance(0.5);
    rig.springs.iter_mut().for_each(|chain| (chain.colliders, chain.options.continuous) = (vec![0], continuous));
    rig.physbones.iter_mut().for_each(|chain| (chain.colliders, chain.options.continuous) = (vec![0], continuous));
    rig
}

/// A clip that moves, turns and scales some of the body and some of the chains.
fn animation_of(rig: &Rig, dice: &mut Dice) -> Animation {
    let description = rig.description();
    let track = |property| {
        let among = dice.pick(&[BODY_NODES, BODY_NODES, description.nodes.len() - 2]);
        let node = dice.below(among);
        let key = |_| match property {
            Property::Translation => glam::Vec3::from(dice.vector(0.7)).extend(0.0).into(),
            Property::Rotation => dice.rotation(3.0),
            Property::Scale => [dice.between(0.6, 2.0); 4],
        };
        Track::new(node, property, Interpolation::Linear, vec![0.0, 2.0], [0, 1].map(key).into())
    };
    let tracks = [Property::Translation, Property::Rotation, Property::Scale].map(track);
    let layer = Layer::new(Playable::Base, Clip::new("clip", Arc::new(description.clone()), tracks.into()));
    Animation::compile(rig, &Animator::new([layer])).unwrap()
}

/// Returns how many contacts the rig's collider had.
fn compare(backend: Backend, seed: u64) -> usize {
    let mut dice = Dice::new(seed ^ 0x7715);
    let description = rig_of(seed, &mut dice);
    let mut settings = with_events();
    settings.teleport_distance = f32::INFINITY;
    let mut scene = Scene::unstarted(backend.world(settings), &[description.clone(), description.clone()]);
    let [listing, twin] = [scene.ids[0], scene.ids[1]];
    let rig = scene.world.rig(listing).unwrap().clone();
    let Some((followed, _)) = rig.joints().last() else { return 0 };
    let animation = dice.chance(0.5).then(|| animation_of(&rig, &mut dice));
    scene.ids.iter().for_each(|&avatar| scene.world.set_animation(avatar, animation.as_ref()).unwrap());
    let mut options = scene.world.options(listing).unwrap();
    options.filter.mask = 0;
    scene.world.set_options(listing, options).unwrap();

    let own = &description.colliders[0];
    let mut collider = WorldCollider::new(own.shape);
    (collider.inside, collider.bones_as_spheres) = (own.inside, own.bones_as_spheres);
    let mut in_world = None;
    // Turns are interpolated in different spaces, so they are the same only at a frame's end.
    let rate = dice.pick(&[60.0, 60.0, 30.0, 90.0, 144.0]);
    let turning = if rate == 60.0 { 1.0 } else { 0.0 };
    let mirror = DVec3::from([(); 3].map(|()| dice.pick(&[1.0, 1.0, -1.0])));
    let [size, own_size] = [(); 2].map(|()| f64::from(dice.between(0.5, 2.0)));
    let [walk, spin, own_spin] = [2.0, 3.0, 3.0].map(|length| DVec3::from(dice.vector(length).map(f64::from)));

    let mut count = 0;
    let mut target = DVec3::ZERO;
    for frame in 0..30 {
        let time = f64::from(frame) / rate;
        let turn_of = |spin: DVec3| DQuat::from_scaled_axis(spin * (1.0 + turning * time));
        let (rotation, own_rotation) = (turn_of(spin), turn_of(own_spin));
        let placement = Placement::at((walk * time).into()).with_rotation(rotation.to_array());
        let placement = placement.with_scale((mirror * size).into());
        // The collider darts about one of the joints.
        let position = (target.as_vec3() + glam::Vec3::from(dice.vector(0.15))).as_dvec3();
        if frame > 0 {
            let snapshot = scene.world.snapshot_avatar(listing).unwrap();
            scene.world.restore_avatar(twin, &snapshot).unwrap();
        }
        options.filter = Filter::ALL;
        scene.world.set_options(twin, options).unwrap();
        scene.world.edit_collider(twin, 0, |collider| collider.enabled = false).unwrap();
        for avatar in 0..2 {
            dance(&mut scene, avatar, seed, time);
            scene.place(avatar, placement);
            *scene.input(avatar, own.node) = Transform {
                translation: position.as_vec3().into(),
                rotation: own_rotation.as_quat().to_array(),
                scale: [own_size as f32; 3],
            };
            if animation.is_some() {
                scene.world.input(scene.ids[avatar]).unwrap().set_layer_time(0, time as f32).unwrap();
            }
        }
        let reflected = (own_rotation.xyz() * mirror * mirror.element_product()).extend(own_rotation.w);
        let same = Placement::at(placement.transform_point(position.into()))
            .with_rotation((rotation * DQuat::from_vec4(reflected)).to_array())
            .with_scale((mirror * size * own_size).into());
        let id = *in_world.get_or_insert_with(|| scene.world.add_collider(collider, same).unwrap());
        scene.world.move_collider(id, same).unwrap();
        scene.world.step(if frame == 0 { 0.0 } else { 1.0 / rate }).unwrap();

        count += contacts(&mut scene.world).iter().filter(|contact| contact.avatar == listing).count();
        let poses = [0, 1].map(|avatar| scene.pose(avatar));
        for (node, (listed, found)) in poses[0].iter().zip(&poses[1]).enumerate() {
            let apart = crate::scene::turn_between(listed, found);
            assert!(apart < 0.5, "seed {seed}, frame {frame}, node {node}: {apart}° apart");
        }
        target = rotation.inverse() * (scene.position(0, followed) - walk * time) * mirror / size;
    }
    count
}

fn compare_all(backend: Backend, seeds: std::ops::Range<u64>) {
    let total = seeds.clone().count();
    let touched = seeds.filter(|&seed| compare(backend, seed) > 0).count();
    assert!(touched * 3 > total * 2, "only {touched} of {total} rigs were touched");
}

#[test]
fn a_world_collider_acts_as_the_same_collider_on_the_rig_does(backend: Backend) {
    compare_all(backend, 0..24);
}

#[test(long)]
fn world_colliders_act_as_the_same_colliders_on_many_rigs_do(backend: Backend) {
    let is_slow = !matches!(backend, Backend::Reference | Backend::Cpu);
    compare_all(backend, 24..if is_slow { 48 } else { 600 });
}
