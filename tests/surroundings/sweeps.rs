//! A continuous bone is hit by all that crosses it and by nothing else, whenever the frames and ticks fall.

use glam::{DQuat, DVec3};
use tassel::description::Shape;
use tassel::{Detail, Placement, Settings};

use super::range::*;
use crate::scene::random::Dice;

const PHASES: usize = 12;

/// In every lane the mover jumps in one frame, and in each phase a frame later. `prepare` sees the range first.
fn jump(backend: Backend, settings: Settings, rate: f64, [from, to]: [f64; 2], prepare: impl Fn(&mut Range)) -> Range {
    let mut range = Range::new(backend, settings);
    for mover in Mover::ALL {
        (0..PHASES).for_each(|_| _ = range.add(mover, BALL, 0.1, beside_tail(from)));
    }
    range.step(0.0);
    prepare(&mut range);
    for phase in 0..PHASES {
        (phase..range.lanes.len()).step_by(PHASES).for_each(|lane| range.put(lane, beside_tail(to)));
        range.step(1.0 / rate);
    }
    // They stand still in frames of the same length, until the longest stride has had a tick.
    (0..(rate * 9.0 / 60.0) as usize).for_each(|_| range.step(1.0 / rate));
    range
}

/// Jumps across the bone always hit it, and jumps away from it never do.
fn check_jumps(backend: Backend, settings: Settings, rates: &[f64], prepare: impl Fn(&mut Range)) {
    for &rate in rates {
        jump(backend, settings, rate, [-0.2, 0.2], &prepare).assert_hits(("across", rate), |_| true);
        jump(backend, settings, rate, [0.08, 0.3], &prepare).assert_hits(("away", rate), |_| false);
    }
}

#[test]
fn a_jump_across_a_bone_always_hits_it_and_a_jump_away_never(backend: Backend) {
    check_jumps(backend, with_events(), &[30.0, 60.0, 90.0, 240.0], |_| {});
}

#[test]
fn jumps_are_swept_at_any_level_of_detail(backend: Backend) {
    check_jumps(backend, with_events(), &[40.0, 90.0], |range| {
        for (number, lane) in range.lanes.iter().enumerate() {
            range.world.set_detail(lane.target, Detail::every([2, 3, 8, 8, 5][number % 5])).unwrap();
        }
        range.wait(12);
    });
}

#[test]
fn jumps_are_swept_in_substeps(backend: Backend) {
    let mut settings = with_events();
    (settings.tick_rate, settings.substeps) = (25.0, 2);
    check_jumps(backend, settings, &[20.0, 144.0], |_| {});
}

#[test]
fn a_jump_across_a_sleeper_wakes_it_and_hits_it(backend: Backend) {
    let mut settings = with_events();
    (settings.sleep, settings.sleep_time) = (true, 0.1);
    check_jumps(backend, settings, &[144.0], |range| {
        range.wait(8);
        assert_eq!(range.world.wait().unwrap().statistics().awake_avatars, 0);
    });
}

#[test]
fn a_jump_right_after_a_resumption_or_a_reset_hits(backend: Backend) {
    for (rate, resumes) in [(90.0, true), (240.0, true), (240.0, false)] {
        let mut range = Range::new(backend, with_events());
        for mover in Mover::ALL {
            (0..PHASES).for_each(|_| _ = range.add(mover, BALL, 0.1, beside_tail(-0.2)));
        }
        let detail = if resumes { Detail::PAUSED } else { Detail::FULL };
        range.lanes.iter().for_each(|lane| range.world.set_detail(lane.target, detail).unwrap());
        range.wait(3);
        for frame in 0..PHASES + 8 {
            for lane in 0..range.lanes.len() {
                let target = range.lanes[lane].target;
                match (frame == lane % PHASES, resumes) {
                    (true, true) => range.world.set_detail(target, Detail::FULL).unwrap(),
                    (true, false) => range.world.reset(target).unwrap(),
                    (false, _) => {}
                }
                // A resumption is at the start of its frame, and a reset at the end.
                if frame == lane % PHASES + usize::from(!resumes) {
                    range.put(lane, beside_tail(0.2));
                }
            }
            range.step(1.0 / rate);
        }
        range.assert_hits((rate, resumes), |_| true);
    }
}

#[test]
fn a_restored_world_sweeps_from_where_things_were(backend: Backend) {
    let mut range = Range::new(backend, with_events());
    for mover in Mover::ALL {
        for from in [-0.2, 0.08] {
            let lane = range.add(mover, BALL, 0.1, beside_tail(from));
            range.world.set_detail(range.lanes[lane].target, Detail::every(4)).unwrap();
        }
    }
    range.wait(4);
    (0..range.lanes.len()).for_each(|lane| range.put(lane, beside_tail(0.3)));
    for _ in 0..12 {
        range.step(1.0 / 144.0);
        let snapshot = range.world.snapshot().unwrap();
        range.world.restore(&snapshot).unwrap();
    }
    range.assert_hits("restored", |lane| lane % 2 == 0);
}

#[test]
fn a_hand_at_twelve_metres_a_second_always_hits(backend: Backend) {
    for rate in [60.0, 90.0] {
        let mut range = Range::new(backend, with_events());
        let x_at = |lane: usize, time: f64| 12.0 * (time - 0.1 - (lane % 24) as f64 / 24.0 / 30.0);
        for mover in [Mover::PosedHand, Mover::OwnHand] {
            (0..24).for_each(|lane| _ = range.add(mover, BALL, 0.1, beside_tail(x_at(lane, 0.0))));
        }
        range.step(0.0);
        for frame in 1..(0.2 * rate) as u32 {
            (0..48).for_each(|lane| range.put(lane, beside_tail(x_at(lane, f64::from(frame) / rate))));
            range.step(1.0 / rate);
        }
        range.assert_hits(rate, |_| true);
    }
}

#[test]
fn a_long_capsule_that_is_swung_through_a_bone_hits_it(backend: Backend) {
    let sword = Shape::Capsule { start: [0.0; 3], end: [0.0, 0.0, 1.2], radius: 0.01 };
    let mut range = Range::new(backend, with_events());
    // It turns by 40° in a tick, about a hilt that is a metre from the bone.
    let swing = |range: &mut Range, frame: u32| {
        for (number, lane) in range.lanes.iter().enumerate() {
            let angle = 40.0 * (f64::from(frame) - 1.0 - (number as f64 + 0.5) / PHASES as f64);
            let hilt = Placement::at((lane.origin + DVec3::new(0.0, -0.2, -1.0)).into());
            let placement = hilt.with_rotation(DQuat::from_rotation_y(angle.to_radians()).to_array());
            range.world.move_collider(lane.collider.unwrap(), placement).unwrap();
        }
    };
    (0..PHASES).for_each(|_| _ = range.add(Mover::WorldCollider, sword, 0.3, DVec3::X * -5.0));
    for frame in 0..4 {
        swing(&mut range, frame);
        range.step(1.0 / 60.0);
    }
    range.assert_hits("sword", |_| true);
}

/// A sphere or a capsule that goes from `from` to `to` in a straight line, between two times.
struct Shot {
    axis: DVec3,
    radius: f64,
    from: DVec3,
    to: DVec3,
    times: [f64; 2],
}

const LENGTH: f64 = 0.3;

impl Shot {
    fn new(dice: &mut Dice) -> Self {
        let mut vector = |length: f32| DVec3::from(dice.vector(length).map(f64::from));
        let (axis, way, aside) = (vector(0.5), vector(1.5), vector(0.12));
        let axis = if dice.chance(0.3) { DVec3::ZERO } else { axis };
        // Some slide along their own axis much farther than they go across it.
        let way = if dice.chance(0.3) { way * 0.2 + axis * 3.0 } else { way };
        let mut number = |least, most| f64::from(dice.between(least, most));
        let passes = DVec3::NEG_Y * LENGTH * number(0.5, 1.0) - axis * number(0.0, 1.0) + aside * number(0.0, 1.0);
        let start = number(0.02, 0.05);
        let times = [start, start + number(0.001, 0.08)];
        Self { axis, radius: number(0.01, 0.03), from: passes - way, to: passes + way, times }
    }

    fn at(&self, time: f64) -> DVec3 {
        let [start, end] = self.times;
        self.from.lerp(self.to, ((time - start) / (end - start)).clamp(0.0, 1.0))
    }

    /// How near its surface comes to a point. Its core sweeps a parallelogram, whose nearest point is either in its
    /// plane or on an edge.
    fn clearance(&self, point: DVec3) -> f64 {
        let (offset, way, axis) = (point - self.from, self.to - self.from, self.axis);
        let to_edge = |offset: DVec3, span: DVec3| {
            offset.distance(span * (offset.dot(span) / span.length_squared().max(1e-30)).clamp(0.0, 1.0))
        };
        let edges =
            [to_edge(offset, way), to_edge(offset - axis, way), to_edge(offset, axis), to_edge(offset - way, axis)];
        let normal = way.cross(axis);
        let shares = [offset.cross(axis), way.cross(offset)].map(|area| area.dot(normal) / normal.length_squared());
        let is_over = shares.iter().all(|share| (0.0..=1.0).contains(share));
        let to_plane = if is_over { offset.dot(normal.normalize()).abs() } else { f64::INFINITY };
        edges.into_iter().fold(to_plane, f64::min) - self.radius
    }

    /// `None` for a graze, and for a shot near the head, where contacts fade.
    fn hits(&self) -> Option<bool> {
        let along = (0..=300).map(|step| self.clearance(DVec3::NEG_Y * LENGTH * f64::from(step) / 300.0));
        let least = along.fold(f64::INFINITY, f64::min);
        (least.abs() > 0.003 && self.clearance(DVec3::ZERO) > 0.1 * LENGTH).then_some(least < 0.0)
    }
}

fn check_shots(backend: Backend, seed: u64, count: usize) {
    let mut dice = Dice::new(seed);
    let all = std::iter::repeat_with(|| Shot::new(&mut dice));
    let shots: Vec<_> = all.filter_map(|shot| Some((shot.hits()?, shot))).take(count).collect();
    let hits = shots.iter().filter(|(hits, _)| *hits).count();
    assert!((count / 5..count * 4 / 5).contains(&hits), "{hits} of {count} are to hit");
    let uneven: Vec<f64> = (0..7).map(|_| dice.between(30.0, 240.0).into()).collect();
    let even = [30.0, 45.0, 60.0, 72.0, 90.0, 144.0, 240.0];
    for rates in even.chunks(1).chain([&uneven[..]]) {
        let mut settings = with_events();
        settings.teleport_distance = f32::INFINITY;
        let mut range = Range::new(backend, settings);
        for (number, (_, shot)) in shots.iter().enumerate() {
            let shape = Shape::Capsule { start: [0.0; 3], end: shot.axis.as_vec3().into(), radius: shot.radius as f32 };
            let lane = range.add(Mover::ALL[number % 7], shape, LENGTH as f32, shot.from);
            range.world.set_detail(range.lanes[lane].target, Detail::every([1, 1, 3][number % 3])).unwrap();
        }
        range.step(0.0);
        let mut time = 0.0;
        for rate in rates.iter().cycle() {
            time += 1.0 / rate;
            shots.iter().enumerate().for_each(|(lane, (_, shot))| range.put(lane, shot.at(time)));
            range.step(1.0 / rate);
            if time > 0.25 {
                break;
            }
        }
        range.assert_hits((seed, rates), |lane| shots[lane].0);
    }
}

#[test]
fn what_a_shot_hits_depends_on_its_path_and_not_on_the_frame_rate(backend: Backend) {
    check_shots(backend, 0, 84);
}

#[test(long)]
fn what_many_shots_hit_depends_on_their_paths_and_not_on_the_frame_rate(backend: Backend) {
    let is_slow = !matches!(backend, Backend::Reference | Backend::Cpu);
    (1..if is_slow { 2 } else { 4 }).for_each(|seed| check_shots(backend, seed, if is_slow { 84 } else { 420 }));
}
