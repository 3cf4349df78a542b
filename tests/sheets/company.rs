//! Sheets with what is around them: the world's colliders, hands, grabs, events and debug lines.

use tassel::description::{Hand, HandCollider, Shape};
use tassel::{DebugStyle, Event, Grabber, Placement, Touched, Transform, WorldCollider};

use super::*;
use crate::common::exact;

fn ball(radius: f32) -> Shape {
    Shape::Sphere { center: [0.0; 3], radius }
}

#[test]
fn a_floor_holds_the_hem_up(backend: Backend) {
    let wearers = BOTH.map(|chains| in_sheet(NARROW, chains));
    let mut scene = Scene::new(backend, &descriptions(&wearers));
    let lowest = |scene: &mut Scene, avatar: usize| {
        sample(scene, avatar, &wearers[avatar]).strands.iter().flatten().map(|point| point.y).fold(1.0, f64::min)
    };
    let floor = lowest(&mut scene, 0) + 0.05;
    let plane = WorldCollider::new(Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] });
    scene.world.add_collider(plane, Placement::at([0.0, floor, 0.0])).unwrap();
    scene.wait(0.5);
    (0..2).for_each(|avatar| assert!(lowest(&mut scene, avatar) > floor));
}

#[test]
fn a_hand_pushes_a_sheet_from_either_side_and_it_comes_back(backend: Backend) {
    let mut wearer = in_sheet(NARROW, Chains::Springs);
    let palm = wearer.description.add_node("palm", None, Transform::from_translation([0.0, 2.0, 0.0]));
    wearer.description.hands = Some(vec![HandCollider::new(Hand::Right, palm, ball(0.05))]);
    wearer.description.allow_hands_on_springs(true);
    let mut scene = Scene::new(backend, &descriptions(std::slice::from_ref(&wearer)));
    raise_thigh(&mut scene, 0, &wearer, 45.0);
    scene.wait_long(1.5);
    // This tail lies on the thigh, and is held there by now.
    let node = wearer.strands[0][2];
    let lying = scene.position(0, node);
    for side in [1.0, -1.0] {
        let hand = lying + DVec3::new(0.0, 0.03, 0.03) * side;
        scene.input(0, palm).translation = hand.as_vec3().into();
        scene.wait_long(1.5);
        assert!(
            (lying - scene.position(0, node)).dot(hand - lying) > 0.0 && scene.position(0, node).distance(hand) > 0.055
        );
        scene.input(0, palm).translation = [0.0, 2.0, 0.0];
        scene.wait_long(1.0);
        assert_at(scene.position(0, node), lying, 0.003);
    }
}

#[test]
fn a_grabbed_strand_reaches_the_hand_and_lifts_its_neighbours(backend: Backend) {
    for chains in BOTH {
        let mut wearers = [Wearer::new(SKIRTS[NARROW], chains), in_sheet(NARROW, chains)];
        wearers.iter_mut().for_each(|wearer| wearer.description.allow_hands_on_springs(true));
        let mut scene = Scene::new(backend, &descriptions(&wearers));
        let tip = |strand: usize| *wearers[0].strands[strand].last().unwrap();
        let hand = scene.position(0, wearers[0].strands[2][0]) + DVec3::new(0.3, -0.05, 0.0);
        for avatar in 0..2 {
            scene.world.grab_node(Grabber::point(hand.into()).snapping(), scene.ids[avatar], tip(2)).unwrap().unwrap();
        }
        scene.wait(1.0);
        assert_at(scene.position(1, tip(2)), hand, 0.005);
        assert!(scene.position(1, tip(3)).distance(hand) < scene.position(0, tip(3)).distance(hand) - 0.05);
    }
}

#[test]
fn a_leg_under_a_sheet_makes_contacts_on_its_surface(backend: Backend) {
    let wearer = in_sheet(NARROW, Chains::Springs);
    let mut settings = exact();
    (settings.contact_events, settings.contact_points) = (true, true);
    let mut scene = Scene::with_settings(backend, settings, &descriptions(std::slice::from_ref(&wearer)));
    raise_thigh(&mut scene, 0, &wearer, 80.0);
    scene.step();
    let thigh = sample(&mut scene, 0, &wearer).legs[0];
    let results = scene.world.wait().unwrap();
    let on_thigh = |event: &Event| match event {
        Event::Contact(contact) if contact.collider == Touched::Own(0) => Some((contact.node, contact.point.unwrap())),
        _ => None,
    };
    let contacts: Vec<_> = results.events().iter().filter_map(on_thigh).collect();
    assert!(contacts.iter().any(|&(node, _)| node == wearer.strands[0][0]));
    for (_, point) in contacts {
        assert_near(through::distance_to_segment(point.into(), thigh.start, thigh.end), thigh.radius, 1e-5);
    }
}

#[test]
fn debug_lines_join_the_tails_of_neighbours(backend: Backend) {
    let mut wearer = in_sheet(NARROW, Chains::Springs);
    let mut style = DebugStyle::default();
    (style.bones, style.radii, style.limits, style.colliders) = (false, false, false, false);
    for (closed, panels) in [(true, 10), (false, 9)] {
        wearer.description.sheets[0].closed = closed;
        let mut scene = Scene::new(backend, &descriptions(std::slice::from_ref(&wearer)));
        raise_thigh(&mut scene, 0, &wearer, 80.0);
        scene.step();
        let mut lines = Vec::new();
        scene.world.wait().unwrap().avatar_lines(scene.ids[0], &style, &mut lines).unwrap();
        assert_eq!(lines.len(), panels * 5);
        let order = &wearer.description.sheets[0].strands;
        assert_at(lines[4].start.into(), scene.position(0, order[0] + 5), 1e-5);
        assert_at(lines[4].end.into(), scene.position(0, order[1] + 5), 1e-5);
    }
}
