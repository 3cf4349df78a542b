//! Times an engine's whole frame at each register width that this processor has, and prints a table.

mod engine;

use std::path::Path;
use std::time::Instant;

use engine::{Engine, Job};
use tassel::CpuOptions;
use tassel::clip::Clip;
use tassel::description::Description;
use tassel::procedural::{self, Chains};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const AVATARS: usize = 100;
const WIDTHS: [usize; 3] = [4, 8, 16];
const WARM_UP: usize = 60;
/// The widths take turns, so that a busy moment of the machine falls on all of them.
const ROUNDS: usize = 25;
const FRAMES_A_TURN: usize = 12;

fn instruction_set(lanes: usize) -> &'static str {
    let mut options = CpuOptions::default();
    options.max_lanes = lanes;
    options.instruction_set()
}

/// Microseconds for each avatar in the median frame, at each of `widths`.
fn time(description: &Description, clip: &Clip, job: Job, widths: &[usize]) -> Result<Vec<f64>> {
    let mut sides = Vec::new();
    for &lanes in widths {
        let mut engine = Engine::new(description, clip.clone(), job, AVATARS, lanes)?;
        (0..WARM_UP).try_for_each(|_| engine.run_frame())?;
        sides.push((engine, Vec::new()));
    }
    for _ in 0..ROUNDS {
        for (engine, times) in &mut sides {
            for _ in 0..FRAMES_A_TURN {
                let start = Instant::now();
                engine.run_frame()?;
                times.push(start.elapsed());
            }
        }
    }
    let median = |(_, mut times): (_, Vec<std::time::Duration>)| {
        times.sort_unstable();
        times[times.len() / 2].as_secs_f64() * 1e6 / AVATARS as f64
    };
    Ok(sides.into_iter().map(median).collect())
}

fn main() -> Result<()> {
    let dancer = tassel::import::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/synthetic/dancer.vrm"))?;
    let springs = (&dancer.description, &dancer.clips[0]);
    let physbones = (&procedural::avatar(0, Chains::PhysBones), &procedural::dance());
    let rows = [
        ("Springs: the humanoid's bones in, the driven nodes out", springs, Job::Bones),
        ("Springs: every node in, with rounding noise", springs, Job::NoisyPose),
        ("Springs: one chain fading", springs, Job::Fade),
        ("Springs: clip time in, skinning matrices out", springs, Job::Skinning),
        ("PhysBones with limits and hands: bones in, driven nodes out", physbones, Job::Bones),
    ];

    // A width that the processor lacks would run the kernels of the one below.
    let mut widths = WIDTHS.to_vec();
    widths.dedup_by_key(|&mut lanes| instruction_set(lanes));
    let headings: String =
        widths.iter().map(|&lanes| format!(" {lanes} lanes, {} |", instruction_set(lanes))).collect();
    println!("| µs for each avatar and frame |{headings}\n| --- |{}", " --- |".repeat(widths.len()));
    for (name, (description, clip), job) in rows {
        let cells: String = time(description, clip, job, &widths)?.iter().map(|time| format!(" {time:.1} |")).collect();
        println!("| {name} |{cells}");
    }
    Ok(())
}
