//! Counts the instructions that a tick takes for each joint, and fails if they have grown.
//!
//! Needs valgrind, which runs the AVX2 kernels. Unlike a time, the count does not depend on what else is running.

mod crowd;

use std::process::{Command, ExitCode};

use crowd::{Crowd, Model, corpus};

const AVATARS: usize = 20;
const FRAMES: usize = 60;
/// Each file with the count that later work is held to.
const BASELINES: [(&str, f64); 2] = [("synthetic/dancer.vrm", 258.0), ("synthetic/dancer_limits.vrm", 302.0)];
const ALLOWED_GROWTH: f64 = 1.1;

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

fn main() -> ExitCode {
    if let [_, flag, file] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--simulate"
    {
        simulate(file);
        return ExitCode::SUCCESS;
    }
    let mut outcome = ExitCode::SUCCESS;
    for (file, baseline) in BASELINES {
        let Some(path) = corpus(file) else { continue };
        match count(&path) {
            Ok(count) => {
                println!("{file}: {count:.1} instructions for each joint and tick (baseline {baseline})");
                if cfg!(target_arch = "x86_64") && count > baseline * ALLOWED_GROWTH {
                    eprintln!("{file}: that is more than {ALLOWED_GROWTH} times the baseline");
                    outcome = ExitCode::FAILURE;
                }
            }
            Err(error) => {
                eprintln!("{file}: {error}");
                outcome = ExitCode::FAILURE;
            }
        }
    }
    outcome
}
