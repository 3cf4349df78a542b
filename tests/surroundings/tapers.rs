//! A tapered capsule is the convex hull of its two end spheres, whoever owns it.
//!
//! The right answers come from a search through all of its spheres, which knows none of the solvers' formulas.

use glam::DVec3;
use tassel::description::{Description, Shape};
use tassel::*;

use super::range::*;
use crate::common::{F32Backend, exact};
use crate::scene::properties::{assert_agreement, assert_independence, wide};
use crate::scene::random::{Dice, random_rig, with_tapers};
use crate::scene::rigs::*;
use crate::scene::{Scene, TICK, assert_at, assert_near};

const TAIL: usize = 2;
const HANGING: DVec3 = DVec3::new(0.0, -0.1, 0.0);

/// Where a convex function is least, from 0 to 1.
fn least(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..32 {
        let [left, right] = [0.49, 0.51].map(|share| low + (high - low) * share);
        if function(left) < function(right) { high = right } else { low = left }
    }
    (low + high) / 2.0
}

#[derive(Clone, Copy, Debug)]
struct Cone {
    ends: [DVec3; 2],
    radii: [f64; 2],
}

/// Its side leans by the angle whose sine is 0.6, and [`HANGING`] is 1 cm behind that.
const CONE: Cone =
    Cone { ends: [DVec3::new(-0.064, -0.1, -0.098), DVec3::new(-0.064, -0.1, 0.052)], radii: [0.12, 0.03] };
const CONE_PUSH: DVec3 = DVec3::new(0.008, 0.0, 0.006);

impl Cone {
    fn shape(self) -> Shape {
        let [start, end] = self.ends.map(|end| end.as_vec3().into());
        let [start_radius, end_radius] = self.radii.map(|radius| radius as f32);
        Shape::TaperedCapsule { start, end, start_radius, end_radius }
    }

    /// One time in four or so, one end holds the other.
    fn random(dice: &mut Dice, center: DVec3, thickest: f32) -> Self {
        let length = dice.setting(0.0, 4.0 * thickest);
        let half = wide(dice.vector(length / 2.0));
        Self { ends: [center - half, center + half], radii: [(); 2].map(|()| dice.setting(0.0, thickest).into()) }
    }

    fn map(self, place: impl Fn(DVec3) -> DVec3) -> Self {
        Self { ends: self.ends.map(place), ..self }
    }

    fn reversed(self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], radii: [self.radii[1], self.radii[0]] }
    }

    /// The way out at `point`, and how far that is outside.
    fn clearance(self, point: DVec3) -> (DVec3, f64) {
        let from = |share: f64| point - self.ends[0].lerp(self.ends[1], share);
        let distance = |share: f64| from(share).length() - (self.radii[0] + (self.radii[1] - self.radii[0]) * share);
        let nearest = least(distance);
        (from(nearest).normalize(), distance(nearest))
    }

    /// How far along a `bone` from the origin it comes nearest.
    fn nearest_on(self, bone: DVec3) -> f64 {
        least(|share| self.clearance(bone * share).1)
    }
}

/// A tail with this radius, which nothing but colliders moves.
fn loose(radius: f32) -> Description {
    spring(&[DOWN], |joint| (joint.stiffness, joint.drag, joint.hit_radius) = (0.0, 1.0, radius))
}

/// Where a `bone` from the origin ends after a push on its tail.
fn pushed(bone: DVec3, push: DVec3) -> DVec3 {
    (bone + push).normalize() * bone.length()
}

fn tail_of(world: &mut World, avatar: AvatarId) -> DVec3 {
    world.wait().unwrap().node_matrix(avatar, TAIL).unwrap().map(|row| row[3]).into()
}

#[test]
fn a_tail_leaves_a_tapered_capsule_by_the_shortest_way(backend: Backend) {
    let mut dice = Dice::new(3);
    let mut cases = vec![(CONE, false, CONE_PUSH * 2.0), (CONE.reversed(), false, CONE_PUSH * 2.0)];
    for case in 0..200 {
        let center = HANGING + wide(dice.vector(0.03));
        let cone = Cone::random(&mut dice, center, 0.05);
        let (normal, clearance) = cone.clearance(HANGING);
        let inside = case % 2 == 0;
        let push = if inside { -normal * (0.01 + clearance).max(0.0) } else { normal * (0.01 - clearance).max(0.0) };
        cases.push((cone, inside, push));
    }
    assert!(cases.iter().filter(|case| case.2.length() > 0.002).count() > 100);
    let rig = |&(cone, inside, _): &(Cone, _, _)| with_collider(loose(0.01), cone.shape(), |it| it.inside = inside);
    let mut scene = Scene::new(backend, &cases.iter().map(rig).collect::<Vec<_>>());
    scene.step();
    for (avatar, (_, _, push)) in cases.into_iter().enumerate() {
        assert_at(scene.position(avatar, TAIL), pushed(HANGING, push), 1e-6);
    }
}

#[test]
fn a_tail_on_the_very_axis_gets_out_and_a_negative_radius_is_none(backend: Backend) {
    let around = |half: f64, radii| Cone { ends: [HANGING - DVec3::X * half, HANGING + DVec3::X * half], radii };
    let cones = [around(0.1, [0.04, 0.01]), around(0.01, [0.001, 0.04]), around(0.0, [0.04, 0.0])];
    let beside = around(0.1, [0.04, -0.5]).map(|end| end - DVec3::Z * 0.01);
    let rigs = cones.iter().chain([&beside]).map(|cone| with_collider(loose(0.0), cone.shape(), |_| {}));
    let mut scene = Scene::new(backend, &rigs.collect::<Vec<_>>());
    scene.step();
    let (normal, clearance) = Cone { radii: [0.04, 0.0], ..beside }.clearance(HANGING);
    assert_at(scene.position(3, TAIL), pushed(HANGING, normal * -clearance), 1e-6);
    scene.wait(0.2);
    for (avatar, cone) in cones.into_iter().enumerate() {
        assert!(cone.clearance(scene.position(avatar, TAIL)).1 > -1e-5, "{cone:?}");
    }
}

#[test]
fn equal_radii_give_the_bits_of_a_plain_capsule(backend: Backend) {
    let (start, end) = ([0.03, -0.2, -0.1], [0.05, -0.1, 0.1]);
    let tapered = Shape::TaperedCapsule { start, end, start_radius: 0.04, end_radius: 0.04 };
    let rigs = [tapered, Shape::Capsule { start, end, radius: 0.04 }]
        .map(|shape| with_collider(physbone(&[DOWN; 3], |bone| bone.radius = 0.01.into()), shape, |_| {}));
    let mut scene = Scene::new(backend, &rigs);
    scene.wait(0.3);
    assert!(scene.turn(0, TAIL) > 1.0);
    assert_eq!(scene.pose(0), scene.pose(1));
}

#[test]
fn a_shaft_is_freed_where_it_is_deepest_unless_bones_are_spheres(backend: Backend) {
    const BONE: DVec3 = DVec3::new(0.0, -0.4, 0.0);
    let mut dice = Dice::new(4);
    let mut cases = Vec::new();
    while cases.len() < 60 {
        let center = BONE * 0.55 + wide(dice.vector(0.04));
        let cone = Cone::random(&mut dice, center, 0.05);
        let share = cone.nearest_on(BONE);
        let (normal, clearance) = cone.clearance(BONE * share);
        // Equal radii make a plain capsule, whose nearest point is only near to the true one.
        if (-0.02..0.005).contains(&clearance) && cone.radii[0] != cone.radii[1] {
            cases.push((cone, normal * (0.01 - clearance) / share));
        }
    }
    let rod = physbone(&[BONE.as_vec3().into()], |bone| bone.radius = 0.01.into());
    for spheres in [false, true] {
        let rig = |(cone, _): &(Cone, _)| with_collider(rod.clone(), cone.shape(), |it| it.bones_as_spheres = spheres);
        let mut scene = Scene::new(backend, &cases.iter().map(rig).collect::<Vec<_>>());
        scene.step();
        for (avatar, &(_, push)) in cases.iter().enumerate() {
            assert_at(scene.position(avatar, TAIL), if spheres { BONE } else { pushed(BONE, push) }, 1e-5);
        }
    }
}

/// Each kind of owner has [`CONE`], both ways round, and at the origin of its lane.
fn cones_of_every_owner(backend: Backend) -> Range {
    let mut range = Range::new(backend, with_events());
    // The bone is long, so that its head is clear.
    for cone in [CONE, CONE.reversed()] {
        for mover in Mover::ALL {
            range.add(mover, cone.map(|end| end + HANGING * 2.0).shape(), 0.3, DVec3::ZERO);
        }
    }
    range.step(0.0);
    range
}

#[track_caller]
fn assert_each_lane_is_pushed_by_its_cone(world: &mut World, lanes: &[Lane]) {
    world.step(TICK).unwrap();
    let contacts = contacts(world);
    let tail = pushed(HANGING * 3.0, CONE_PUSH);
    let (normal, clearance) = CONE.map(|end| end + HANGING * 2.0).clearance(tail);
    for lane in lanes {
        assert_at(tail_of(world, lane.target) - lane.origin, tail, 2e-6);
        let contact = contacts.iter().find(|contact| contact.avatar == lane.target).unwrap();
        assert_at(DVec3::from(contact.point.unwrap()) - lane.origin, tail - normal * clearance, 2e-6);
    }
}

#[test]
fn every_owners_taper_pushes_alike_and_is_touched_on_its_surface(backend: Backend) {
    let Range { mut world, lanes } = cones_of_every_owner(backend);
    let mut settings = world.settings();
    settings.contact_points = true;
    world.set_settings(settings).unwrap();
    let snapshot = world.snapshot().unwrap();
    let rigs: Vec<Rig> = world.avatars().map(|avatar| world.rig(avatar).unwrap().clone()).collect();
    assert_each_lane_is_pushed_by_its_cone(&mut world, &lanes);
    for backend in [backend, Backend::Reference, Backend::Cpu] {
        let mut restored = backend.world(settings);
        restored.restore_with(&snapshot, &rigs, &[]).unwrap();
        assert_each_lane_is_pushed_by_its_cone(&mut restored, &lanes);
    }
}

#[test]
fn a_snapshot_keeps_the_taper_of_a_hand_that_stands_still(backend: Backend) {
    let mut settings = with_events();
    (settings.contact_points, settings.max_contact_push) = (true, 1e-7);
    let rig = with_hand(physbone(&[DOWN], |_| {}), CONE.shape());
    let [mut first, mut second] = [(); 2].map(|()| Scene::with_settings(backend, settings, std::slice::from_ref(&rig)));
    first.wait(3.0 * TICK);
    second.world.restore(&first.world.snapshot().unwrap()).unwrap();
    second.step();
    assert_at(contacts(&mut second.world)[0].point.unwrap().into(), HANGING + CONE_PUSH, 1e-6);
}

#[test]
fn a_contacts_point_is_on_the_side_however_deep_the_tail_stays(backend: Backend) {
    let mut settings = with_events();
    (settings.contact_points, settings.max_contact_push) = (true, 1e-7);
    let mut scene = Scene::with_settings(backend, settings, &[with_collider(loose(0.0), CONE.shape(), |_| {})]);
    scene.step();
    assert_at(contacts(&mut scene.world)[0].point.unwrap().into(), HANGING + CONE_PUSH, 1e-6);
}

#[test]
fn both_radii_follow_the_largest_scale_of_a_node(backend: Backend) {
    let scales = [[2.0; 3], [-0.5, 0.5, 0.5], [1.0, 2.0, -0.5]].map(DVec3::from);
    let rigs = scales.map(|scale| {
        let radii = CONE.radii.map(|radius| radius / scale.abs().max_element());
        with_collider(loose(0.0), Cone { radii, ..CONE.map(|end| end / scale) }.shape(), |_| {})
    });
    let mut scene = Scene::unstarted(backend.world(exact()), &rigs);
    (0..rigs.len()).for_each(|avatar| scene.input(avatar, CARRIER).scale = scales[avatar].as_vec3().into());
    let mut scene = scene.started();
    scene.step();
    (0..rigs.len()).for_each(|avatar| assert_at(scene.position(avatar, TAIL), pushed(HANGING, CONE_PUSH), 1e-6));
}

#[test]
fn a_fast_taper_hits_just_the_bones_that_its_hull_crosses(backend: Backend) {
    const BONE: DVec3 = DVec3::new(0.0, -0.4, 0.0);
    let mut dice = Dice::new(5);
    let mut shots = Vec::new();
    while shots.len() < 84 {
        let center = BONE * f64::from(dice.between(0.6, 1.2)) + wide(dice.vector(0.08));
        let cone = Cone::random(&mut dice, center, 0.08);
        // It flies along X, so what it hits is what its shadow covers.
        let clearance = |radii| {
            let shadow = Cone { radii, ..cone.map(|end| end.with_x(0.0)) };
            shadow.clearance(BONE * shadow.nearest_on(BONE)).1
        };
        let [thin, thick] = [f64::min, f64::max].map(|pick| clearance([pick(cone.radii[0], cone.radii[1]); 2]));
        let own = clearance(cone.radii);
        // A plain capsule of either radius would get half of them wrong.
        if thin > 0.003 && thick < -0.003 && own.abs() > 0.003 && (own < 0.0) == (shots.len() % 2 == 0) {
            shots.push(cone);
        }
    }
    let mut settings = with_events();
    settings.teleport_distance = f32::INFINITY;
    let mut range = Range::new(backend, settings);
    for (number, cone) in shots.iter().enumerate() {
        range.add(Mover::ALL[number % Mover::ALL.len()], cone.shape(), 0.4, DVec3::X * -0.5);
    }
    range.step(0.0);
    range.step(TICK);
    (0..shots.len()).for_each(|lane| range.put(lane, DVec3::X * 0.5));
    range.step(TICK);
    range.assert_hits("tapers", |lane| lane % 2 == 0);
}

#[test]
fn a_live_edit_turns_any_kind_into_a_taper_and_back(backend: Backend) {
    let far = CONE.map(|end| end - DVec3::X);
    let plain = Shape::Capsule { start: far.ends[0].as_vec3().into(), end: far.ends[1].as_vec3().into(), radius: 0.12 };
    // Only the thin end's radius tells this one from the cone.
    let pointed = Cone { radii: [0.12, 0.0], ..CONE }.shape();
    let (normal, clearance) = Cone { radii: [0.12, 0.0], ..CONE }.clearance(HANGING);
    let tails_only = |collider: &mut description::Collider| collider.bones_as_spheres = true;
    let rigs = [with_collider(loose(0.0), plain, |_| {}), with_global(physbone(&[DOWN], |_| {}), plain, tails_only)];
    let edits =
        [(pointed, normal * -clearance), (CONE.shape(), CONE_PUSH), (BALL, DVec3::ZERO), (CONE.shape(), CONE_PUSH)];
    for rig in rigs {
        let mut scene = Scene::new(backend, &[rig]);
        for (shape, push) in edits {
            scene.world.edit_collider(scene.ids[0], 0, |collider| collider.shape = shape).unwrap();
            scene.world.reset(scene.ids[0]).unwrap();
            // The frame of a reset has no tick.
            scene.step();
            scene.step();
            assert_at(scene.position(0, TAIL), pushed(HANGING, push), 1e-6);
        }
    }
}

#[test]
fn a_sleeper_wakes_when_only_the_thin_end_of_a_world_collider_changes(backend: Backend) {
    let mut settings = exact();
    settings.sleep = true;
    for (inside, aside, thin_radius) in [(false, 0.02, 0.06), (true, 0.011, 0.0)] {
        let cone = |radius| Cone { radii: [0.12, radius], ..CONE.map(|end| end - DVec3::X * aside) };
        let mut scene = Scene::with_settings(backend, settings, &[loose(0.0)]);
        let mut collider = WorldCollider::new(cone(0.03).shape());
        collider.inside = inside;
        let id = scene.world.add_collider(collider, Placement::IDENTITY).unwrap();
        scene.wait_long(1.0);
        assert!(scene.world.wait().unwrap().is_asleep(scene.ids[0]).unwrap());
        assert_at(scene.position(0, TAIL), HANGING, 1e-6);
        scene.world.edit_world_collider(id, |collider| collider.shape = cone(thin_radius).shape()).unwrap();
        scene.step();
        let (normal, clearance) = cone(thin_radius).clearance(HANGING);
        assert!(clearance.abs() > 0.002);
        assert_at(scene.position(0, TAIL), pushed(HANGING, normal * -clearance), 1e-6);
    }
}

#[test]
fn an_edited_radius_goes_on_in_a_new_outfit_that_has_other_ends() {
    let outfit = |cone: Cone| with_collider(loose(0.0), cone.shape(), |_| {});
    let mut scene = Scene::new(Backend::Cpu, &[outfit(CONE)]);
    let avatar = scene.ids[0];
    scene.world.edit_collider(avatar, 0, |it| it.shape = Cone { radii: [0.12, 0.05], ..CONE }.shape()).unwrap();
    let other = Cone { radii: [0.2, 0.01], ..CONE.map(|end| end * 2.0) };
    scene.world.swap_rig(avatar, &Rig::compile(&outfit(other)).unwrap()).unwrap();
    assert_eq!(scene.world.edited_collider(avatar, 0).unwrap().shape, Cone { radii: [0.2, 0.05], ..other }.shape());
}

#[test]
fn a_radius_that_is_no_number_is_refused_by_name() {
    for (radii, name) in [([f64::NAN, 0.1], "start_radius"), ([0.1, f64::INFINITY], "end_radius")] {
        let shape = Cone { radii, ..CONE }.shape();
        let errors = [
            (Rig::compile(&with_collider(loose(0.0), shape, |_| {})).err(), "collider 0"),
            (Rig::compile(&with_hand(loose(0.0), shape)).err(), "hand collider 0"),
            (Backend::Cpu.world(exact()).add_collider(WorldCollider::new(shape), Placement::IDENTITY).err(), "world"),
        ];
        for (error, place) in errors {
            let message = error.unwrap().to_string();
            assert!(message.contains(place) && message.contains(name), "{message}");
        }
    }
}

#[test]
fn debug_lines_lie_on_the_hull() {
    let mut dice = Dice::new(6);
    for _ in 0..20 {
        let cone = Cone::random(&mut dice, HANGING, 0.1);
        let cone = Cone { radii: cone.radii.map(|radius| radius + 0.01), ..cone };
        let mut world = Backend::Cpu.world(exact());
        world.add_collider(WorldCollider::new(cone.shape()), Placement::IDENTITY).unwrap();
        world.step(0.0).unwrap();
        let mut lines = Vec::new();
        world.wait().unwrap().world_lines(&DebugStyle::default(), &mut lines);
        assert!(lines.len() >= 72);
        for point in lines.iter().flat_map(|line| [line.start, line.end]) {
            assert_near(cone.clearance(point.into()).1, 0.0, 1e-6);
        }
    }
}

fn tapered_rigs(count: u64) -> Vec<Description> {
    (0..count).map(|seed| with_tapers(random_rig(seed, 0.5), seed)).collect()
}

#[test(quick)]
fn back_ends_agree_over_a_tick_against_tapers(F32Backend(backend): F32Backend) {
    assert_agreement(backend, &tapered_rigs(32), exact(), 30, |_, _| {});
}

#[test]
fn tapers_give_the_same_bits_in_any_company_and_on_any_registers(backend: Backend) {
    assert_independence(backend, &tapered_rigs(24), 30);
}
