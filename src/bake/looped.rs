//! One settled cycle, whose last frame is its first.
//!
//! The body is made a loop first, so that the chains never feel a jump. They then run until they repeat.

use glam::DVec3;
use tassel_model::message::quoted;

use super::cycle::Cycle;
use super::director::{Director, Moment};
use super::options::Options;
use super::recorder::Recorder;
use super::recording::{Loop, Recording};
use super::root_motion::RootMotion;
use super::tree::Tree;
use super::{body, seam};
use crate::pose::Animator;
use crate::{Rig, Settings, Smoothing, Transform, World};

/// Chains that end a cycle this near to where they began it, in metres, repeat.
const SETTLED: f64 = 2e-5;
/// A gap of over this many metres is warned of.
const NOTICEABLE: f64 = 1e-3;
/// The seconds on each side of the seam over which a jump in speed is eased. The longer that is, the farther it moves a
/// joint, so a body that only misses its loop gets the short one.
const EASING: f64 = 0.15;
const SHORT_EASING: f64 = 0.05;
/// Chains that never repeat are run for this many seconds, but within these numbers of cycles.
const PATIENCE: f64 = 40.0;
const CYCLES: [f64; 2] = [4.0, 200.0];

pub(super) fn record<D: Director>(
    mut world: World,
    rig: &Rig,
    animator: &Animator,
    options: &Options,
    director: &mut D,
) -> Result<Recording, D::Error> {
    let description = rig.description();
    let label = |node: usize| format!("node {node} {}", quoted(&description.nodes[node].name));
    let tree = Tree::new(description, director.placed_node());
    let cycle = Cycle::new(rig, animator, director, options)?;
    let mut body = body::sample(rig, animator, &cycle, director)?;
    let Cycle { last_frame, mut warnings, .. } = cycle;

    let root_motion = RootMotion::extract(description, &tree, &mut body);
    let ends = [&body[0], &body[body.len() - 1]].map(|frame| body::split(frame));
    let [first, last] = ends.map(|(pose, placement)| tree.with_placement(pose.to_vec(), placement));
    let (node, gap) = tree.widest_gap(&first, &last);
    if gap > NOTICEABLE {
        warnings.push(format!(
            "its clips are no loop: {} ends {:.1} mm from where it starts, which is spread over the cycle",
            label(node),
            1000.0 * gap
        ));
    }
    seam::close(&mut body, None, if gap > NOTICEABLE { SHORT_EASING * options.frame_rate } else { 0.0 });
    // The first key of a clip may be a joint's sharpest corner, as a heel's strike is, and yet be no jump.
    let placed = body.iter().map(|frame| body::split(frame)).map(|(pose, at)| tree.with_placement(pose.to_vec(), at));
    if seam::jumps_in_speed(placed, &tree) {
        seam::close(&mut body, None, EASING * options.frame_rate);
    }

    let mut stride = root_motion.stride(1.0 / last_frame as f64);
    stride.translation += DVec3::from(options.travel) / options.frame_rate;
    let seconds = last_frame as f64 / options.frame_rate;
    world.set_settings(repeating(world.settings(), seconds, last_frame))?;
    let mut recorder = Recorder::new(world, rig, &tree, options.frame_rate, stride)?;
    let most_cycles = (PATIENCE / seconds).clamp(CYCLES[0], CYCLES[1]) as u32;
    let Settled { best, cycles, alternates } = settle(&mut recorder, &tree, &body, most_cycles, director)?;
    let Run { mut frames, previous, node, gap } = best;
    warnings.append(&mut recorder.warnings);
    if gap > NOTICEABLE {
        let cause = match alternates {
            true => {
                format!("they repeat every second cycle, so a loop that ends at frame {} would settle", 2 * last_frame)
            }
            false => "gusts, little damping and busy contacts all do this".into(),
        };
        warnings.push(format!(
            "its chains did not settle in {cycles} cycles: at best {} ends {:.1} mm from where it starts, which is \
             spread over the cycle; {cause}",
            label(node),
            1000.0 * gap
        ));
    }
    seam::close(&mut frames, Some(&previous), EASING * options.frame_rate);
    seam::round_off(&mut frames, &tree);
    let looped = Loop { cycles, gap, root_travel: root_motion.travel.into(), root_turn: root_motion.turn };
    Ok(Recording { looped: Some(looped), ..Recording::new(options.frame_rate, frames, warnings) })
}

/// Settings under which every cycle is simulated alike.
fn repeating(mut settings: Settings, seconds: f64, frames: u64) -> Settings {
    // Chains are converted to the tick rate, so the nearest that fits a cycle changes them next to nothing.
    let ticks = (seconds * f64::from(settings.tick_rate)).round().max(1.0);
    settings.tick_rate = ((ticks / seconds) as f32).clamp(1.0, 1000.0);
    // Frames that showed the last tick would be a varying time behind.
    if settings.smoothing == Smoothing::None && !(ticks as u64).is_multiple_of(frames) {
        settings.smoothing = Smoothing::Interpolate;
    }
    settings.max_catch_up = 60;
    settings.sleep = false;
    settings
}

/// One simulated cycle.
struct Run {
    frames: Vec<Vec<Transform>>,
    /// The frame before the first.
    previous: Vec<Transform>,
    /// The node that repeats worst, and by how many metres.
    node: usize,
    gap: f64,
}

struct Settled {
    /// The cycle that repeats best.
    best: Run,
    cycles: u32,
    /// Whether the last cycle ended where the one before it began.
    alternates: bool,
}

fn settle<D: Director>(
    recorder: &mut Recorder,
    tree: &Tree,
    body: &[Vec<Transform>],
    most_cycles: u32,
    director: &mut D,
) -> Result<Settled, D::Error> {
    let last = body.len() - 1;
    let nodes: Vec<usize> = (0..tree.order.len()).collect();
    let mut step = |cycle: u32, frame: usize| -> Result<Vec<Transform>, D::Error> {
        let (pose, placement) = body::split(&body[frame]);
        let mut input = recorder.world.input(recorder.avatar)?;
        input.set_placement(placement)?;
        input.pose_mut().set_nodes(&nodes, pose)?;
        let moment = Moment { cycle, frame: frame as u64, last_frame: last as u64 };
        director.before_step(&mut recorder.world, recorder.avatar, moment)?;
        Ok(recorder.step()?)
    };
    // The first cycle starts from rest, so only its end is of use.
    let spawn = step(0, 0)?;
    let mut lead_in = [spawn.clone(), spawn];
    for frame in 1..=last {
        lead_in.swap(0, 1);
        lead_in[1] = step(0, frame)?;
    }
    let mut run = |cycle: u32| -> Result<Run, D::Error> {
        let [previous, first] = std::mem::take(&mut lead_in);
        let mut frames = vec![first];
        for frame in 1..=last {
            frames.push(step(cycle, frame)?);
        }
        lead_in = [frames[last - 1].clone(), frames[last].clone()];
        // Two frames in a row repeat only if the speeds do too.
        let gaps = [tree.widest_gap(&previous, &lead_in[0]), tree.widest_gap(&frames[0], &lead_in[1])];
        let (node, gap) = if gaps[0].1 > gaps[1].1 { gaps[0] } else { gaps[1] };
        Ok(Run { frames, previous, node, gap })
    };
    let mut best = run(1)?;
    let mut cycles = 2;
    let mut earlier_start = best.frames[0].clone();
    let mut alternates = false;
    while best.gap > SETTLED && cycles < most_cycles {
        let next = run(cycles)?;
        alternates = tree.widest_gap(&earlier_start, &next.frames[last]).1 < NOTICEABLE;
        earlier_start.clone_from(&next.frames[0]);
        best = if next.gap < best.gap { next } else { best };
        cycles += 1;
    }
    Ok(Settled { best, cycles, alternates })
}
