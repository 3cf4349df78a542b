//! Counts the instructions that a tick takes for each joint, and fails if they have moved.
//!
//! Needs valgrind, which runs the AVX2 kernels. Unlike a time, the count does not depend on what else is running.

mod crowd;

use std::process::{Command, ExitCode};

use crowd::{Crowd, Model, testdata};

const AVATARS: usize = 20;
const FRAMES: usize = 60;
/// Each file with the count that later work is held to.
const BASELINES: [(&str, f64); 2] = [("synthetic/dancer.vrm", 267.0), ("synthetic/dancer_limits.vrm", 306.0)];
/// A count far below its baseline fails too: either work has escaped the count, or the baseline no longer guards it.
const ALLOWED_CHANGE: f64 = 0.1;

#[inline(never)]
fn counted_frame(crowd: &mut Crowd) {
    crowd.solve();
}

fn simulate(file: &str) {
    let mut crowd = Crowd::of(&Model::load(file.as_ref()), AVATARS).warmed(20);
    for _ in 0..FRAMES {
        crowd.prepare();
        counted_frame(&mut crowd);
    }
    println!("{}", crowd.joints() * FRAMES);
}

fn count(file: &std::path::Path) -> Result<f64, Box<dyn std::error::Error>> {
    let run = Command::new("valgrind")
        .args(["--tool=callgrind", "--callgrind-out-file=/dev/null", "--toggle-collect=*counted_frame*"])
        .arg(std::env::current_exe()?)
        .arg("--simulate")
        .arg(file)
        .output()
        .map_err(|error| format!("valgrind does not start: {error}"))?;
    let log = String::from_utf8_lossy(&run.stderr);
    let collected = log.lines().find_map(|line| line.split_once("Collected :")).filter(|_| run.status.success());
    let instructions: f64 = collected.ok_or_else(|| format!("valgrind failed:\n{log}"))?.1.trim().parse()?;
    if instructions == 0.0 {
        return Err("valgrind did not find `counted_frame`".into());
    }
    Ok(instructions / String::from_utf8_lossy(&run.stdout).trim().parse::<f64>()?)
}

fn check(file: &str, baseline: f64) -> Result<(), Box<dyn std::error::Error>> {
    let count = count(&testdata(file))?;
    println!("{file}: {count:.1} instructions for each joint and tick (baseline {baseline})");
    if !cfg!(target_arch = "x86_64") {
        return Err("the baseline is for x86-64, so nothing was compared".into());
    }
    let change = count / baseline - 1.0;
    if change.abs() <= ALLOWED_CHANGE {
        Ok(())
    } else {
        Err(format!("that is {:+.0}% from the baseline", 100.0 * change).into())
    }
}

fn main() -> ExitCode {
    if let [_, flag, file] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--simulate"
    {
        simulate(file);
        return ExitCode::SUCCESS;
    }
    let mut outcome = ExitCode::SUCCESS;
    for (file, baseline) in BASELINES {
        if let Err(error) = check(file, baseline) {
            eprintln!("{file}: {error}");
            outcome = ExitCode::FAILURE;
        }
    }
    outcome
}
