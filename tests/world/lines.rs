//! Debug lines and bounds.

use glam::DVec3;
use tassel::description::{Collider, Hand, HandCollider, Limit};
use tassel::*;

use super::bench::*;
use crate::common::exact;

fn only(show: impl FnOnce(&mut DebugStyle)) -> DebugStyle {
    with(DebugStyle::empty(), show)
}

fn lines(bench: &mut Bench, style: DebugStyle) -> Vec<DebugLine> {
    let avatar = bench.avatar;
    with(Vec::new(), |lines| bench.results().avatar_lines(avatar, &style, lines).unwrap())
}

#[track_caller]
fn assert_on_sphere(lines: &[DebugLine], center: DVec3, radius: f64) {
    assert!(lines.len() >= 24);
    lines.iter().for_each(|line| assert_near(center.distance(line.end.into()), radius, 1e-5));
}

#[test]
fn lines_lie_on_the_bone_its_radius_its_limit_and_its_collider(backend: Backend) {
    let mut description = chain(1, |joint| (joint.hit_radius, joint.limit) = (0.01, Limit::Cone { angle: 0.5 }));
    description.add_collider(Collider::new(TOP, ball(0.04).shape));
    let mut bench = Bench::new(backend, exact(), &description);
    bench.follow(10, |time| walk(time).with_scale([2.0; 3]));
    let (head, tail) = (bench.position(BONE), bench.position(TIP));
    let [bone] = lines(&mut bench, only(|style| style.bones = true))[..] else { panic!("one bone is one line") };
    assert!(head.distance(bone.start.into()) + tail.distance(bone.end.into()) < 1e-6);
    assert_on_sphere(&lines(&mut bench, only(|style| style.radii = true)), tail, 0.02);
    assert_on_sphere(&lines(&mut bench, only(|style| style.colliders = true)), head, 0.08);
    let rim = lines(&mut bench, only(|style| style.limits = true));
    assert_on_sphere(&rim, head, 0.1);
    rim.iter().for_each(|line| assert_near((DVec3::from(line.end) - head).angle_between(DVec3::NEG_Y), 0.5, 1e-4));
    assert_eq!(lines(&mut bench, only(|style| style.skeleton = true)).len(), 1);

    let avatar = bench.avatar;
    let [low, high] = bench.results().bounds(avatar).unwrap().map(DVec3::from);
    assert!(low.distance(head.min(tail)) + high.distance(head.max(tail)) < 1e-6);
}

#[test]
fn hands_are_drawn_with_the_colliders_unless_they_are_chosen_apart() {
    let mut description = spring();
    description.add_collider(Collider::new(TOP, ball(0.04).shape));
    description.hands = Some(vec![HandCollider::new(Hand::Left, TOP, ball(0.07).shape)]);
    description.allow_hands_on_springs(true);
    let mut bench = Bench::new(Backend::Cpu, exact(), &description);
    bench.stand(1);
    let center = bench.position(TOP);
    let mut drawn =
        |colliders, hands| lines(&mut bench, only(|style| (style.colliders, style.hands) = (colliders, hands)));
    let (colliders, hands) = (drawn(true, Some(false)), drawn(false, Some(true)));
    assert_on_sphere(&colliders, center, 0.04);
    assert_on_sphere(&hands, center, 0.07);
    assert_eq!(drawn(true, None), [colliders, hands].concat());
    assert_eq!(drawn(false, None), []);
}

#[test]
fn a_bones_colour_tells_awake_asleep_and_animated(backend: Backend) {
    let style = only(|style| style.bones = true);
    let mut bench = Bench::new(backend, Settings::default(), &spring());
    for (frames, enabled, color) in
        [(1, true, style.awake_color), (40, true, style.asleep_color), (1, false, style.animated_color)]
    {
        bench.edit_spring(|spring| spring.options.enabled = enabled);
        bench.stand(frames);
        assert_eq!(lines(&mut bench, style)[0].color, color);
    }
}

#[test]
fn a_world_colliders_colour_tells_moving_from_static(backend: Backend) {
    let style = DebugStyle::default();
    let mut bench = Bench::new(backend, exact(), &spring());
    let collider = bench.add(ball(0.5), [4.0, 0.0, 0.0]);
    bench.add(with(ball(0.5), |hidden| hidden.enabled = false), [0.0; 3]);
    for (x, color) in [(4.0, style.static_color), (5.0, style.animated_color), (5.0, style.static_color)] {
        bench.world.move_collider(collider, along_x(x)).unwrap();
        bench.stand(1);
        let lines = with(Vec::new(), |lines| bench.results().world_lines(&style, lines));
        assert_on_sphere(&lines, DVec3::X * x, 0.5);
        assert!(lines.iter().all(|line| line.color == color));
    }
}
