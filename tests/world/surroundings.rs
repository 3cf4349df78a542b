//! World colliders, other avatars' hands, filters and caps.

use tassel::description::{Description, Hand, HandCollider, Shape};
use tassel::*;

use super::bench::*;
use crate::common::exact;
use crate::playground::doll::Wardrobe;
use crate::playground::show::{self, ACT, ROLES, Show};
use crate::playground::{bits, turn};

fn touched(bench: &mut Bench) -> Vec<Touched> {
    let contacts = super::contacts::contacts(bench).into_iter();
    contacts.filter(|contact| contact.phase != ContactPhase::Ended).map(|contact| contact.collider).collect()
}

#[test]
fn each_shape_stands_where_its_placement_puts_it(backend: Backend) {
    let sphere = |radius| Shape::Sphere { center: [0.0, 1.0, 0.0], radius };
    let capsule = Shape::Capsule { start: [0.0, 1.0, -1.0], end: [0.0, 1.0, 1.0], radius: 1.0 };
    // Each has its surface at x = 0.03 once it is doubled and its +Y is turned to +X.
    let colliders = [
        (WorldCollider::new(sphere(1.0)), -3.97),
        (WorldCollider::new(capsule), -3.97),
        (WorldCollider::new(Shape::Plane { point: [0.0, 1.0, 0.0], normal: [0.0, 3.0, 0.0] }), -1.97),
        (with(WorldCollider::new(sphere(1.5)), |collider| collider.inside = true), 1.03),
    ];
    for ((collider, x), far) in colliders.into_iter().zip([0.0, 1e6, 1e9, 0.0]) {
        let mut bench = Bench::new(backend, with(exact(), |settings| settings.contact_passes = 4), &spring());
        bench.world.teleport(bench.avatar, along_x(far), Teleport::Reset).unwrap();
        let placement = Placement::at([far + x, -0.095, 0.0]).with_rotation(turn(2, -2.0)).with_scale([2.0; 3]);
        bench.world.add_collider(collider, placement).unwrap();
        bench.stand(60);
        assert_near(bench.position(TIP).x - far, 0.03, 1e-4);
    }
}

#[test]
fn a_collider_touches_only_if_both_filters_the_chain_and_itself_allow(backend: Backend) {
    let filter = |group, mask| Filter { group, mask };
    for (own, other, enabled, world_collision, touches) in [
        (filter(1, 2), filter(2, 1), true, true, true),
        (filter(1 << 31, 6), filter(4, u32::MAX), true, true, true),
        (filter(1, 4), filter(2, 1), true, true, false),
        (filter(1, 2), filter(2, 4), true, true, false),
        (Filter::ALL, Filter::ALL, false, true, false),
        (Filter::ALL, Filter::ALL, true, false, false),
    ] {
        let mut bench = Bench::new(backend, exact(), &spring());
        bench.change_options(|options| options.filter = own);
        bench.edit_spring(|spring| spring.options.world_collision = world_collision);
        bench.add(with(wall(), |wall| (wall.filter, wall.enabled) = (other, enabled)), [0.03, 0.0, 0.0]);
        assert_eq!(bench.stand(2) > 1.0, touches, "{own:?} {other:?}");
    }
}

#[test]
fn layer_pairs_become_filters_that_touch_in_those_pairs_alone() {
    let pairs = [[0, 1], [2, 0], [2, 2]];
    let filter = |layer| Filter::from_layer_pairs(layer, &pairs).unwrap();
    for (a, b) in (0..4).flat_map(|a| (0..4).map(move |b| (a, b))) {
        assert_eq!(filter(a).touches(filter(b)), pairs.contains(&[a, b]) || pairs.contains(&[b, a]));
    }
    assert!(Filter::from_layer_pairs(32, &pairs).is_err() && Filter::from_layer_pairs(0, &[[0, 32]]).is_err());
}

/// Contacts are reported and push nothing, so that each can be seen alone.
fn watching() -> Settings {
    with(exact(), |settings| (settings.contact_events, settings.max_contact_push) = (true, 1e-6))
}

#[test]
fn past_the_cap_the_nearest_world_colliders_win_and_the_avatar_is_counted(backend: Backend) {
    let mut bench = Bench::new(backend, watching(), &spring());
    let [far, near, middle] = [0.03, 0.01, 0.02].map(|x| Touched::World(bench.add(ball(0.04), [x, -0.1, 0.0])));
    for (cap, wanted) in [(3, vec![far, near, middle]), (2, vec![near, middle]), (0, vec![])] {
        bench.change_settings(|settings| settings.max_world_colliders = cap);
        bench.stand(1);
        assert_eq!(touched(&mut bench), wanted);
        assert_eq!(bench.results().statistics().crowded_avatars, usize::from(cap < 3));
    }
}

#[test]
fn past_the_cap_the_nearest_hands_win_then_the_lowest_key_and_filters_apply(backend: Backend) {
    let mut hand = Description::default();
    hand.add_node("hand", None, Transform::IDENTITY);
    hand.hands = Some(vec![HandCollider::new(Hand::Left, 0, ball(0.03).shape)]);
    let hand = Rig::compile(&hand).unwrap();
    let mut bench = Bench::new(backend, watching(), &physbone(|bone| bone.radius = 0.01.into()));
    let [high, low, near, _] = [(0.02, 9, 1), (-0.02, 5, 1), (0.01, 7, 1), (0.005, 3, 0)].map(|(x, key, mask)| {
        let options = with(AvatarOptions::default(), |it| (it.key, it.filter.mask) = (Some(key), mask));
        Touched::Hand(bench.world.spawn_with(&hand, Placement::at([x, -0.1, 0.0]), options).unwrap(), 0)
    });
    for (cap, wanted) in [(8, vec![high, low, near]), (2, vec![low, near]), (1, vec![near])] {
        bench.change_settings(|settings| settings.max_neighbours = cap);
        bench.stand(1);
        assert_eq!(touched(&mut bench), wanted);
        assert_eq!(bench.results().statistics().crowded_avatars, usize::from(cap < 3));
    }
}

#[test]
fn a_collider_is_found_wherever_the_pose_takes_the_chain(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &spring());
    (0..100).for_each(|index| _ = bench.add(ball(0.3), [f64::from(index) - 0.28, 19.0, 0.0]));
    let mut pose = bench.world.pose_mut(bench.avatar).unwrap();
    (pose[TOP].translation, pose[TOP].scale) = ([37.0, 20.0, 0.0], [10.0; 3]);
    bench.world.reset(bench.avatar).unwrap();
    bench.stand(30);
    assert_near(bench.position(TIP).x, 37.02, 1e-3);
}

#[test]
fn results_do_not_depend_on_the_order_of_spawning(backend: Backend) {
    let wardrobe = Wardrobe::new();
    let [mut first, mut second] = [(); 2].map(|()| backend.world(show::settings()));
    let mut forwards = Show::open(&mut first, &wardrobe, 0..ROLES);
    let mut shuffled = Show::open(&mut second, &wardrobe, [4, 2, 5, 1, 3, 0]);
    for frame in 0..ACT {
        forwards.play(&mut first, &wardrobe);
        shuffled.play(&mut second, &wardrobe);
        assert!(bits(&mut first) == bits(&mut second), "frame {frame}");
    }
}
