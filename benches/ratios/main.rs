//! Measures each speed target as the ratio of two costs, taken in turns in one run, and prints them as a table.
//!
//! An argument keeps only the rows whose name holds it. `--chart FILE.svg` draws cost against crowd size instead.

mod chart;
#[path = "../crowd/mod.rs"]
mod crowd;
mod features;
mod rollback;
mod scaling;

use crowd::{Crowd, Model, testdata};

const ROUNDS: usize = 15;
/// Enough that each side has the cache to itself for most of its turn.
const FRAMES_A_TURN: usize = 9;

/// One measurement of a cost, in nanoseconds.
type Cost = Box<dyn FnMut() -> f64>;

struct Row {
    name: &'static str,
    /// What each cost is for.
    unit: &'static str,
    target: &'static str,
    /// The measured side and the one that it is compared with.
    sides: fn() -> [Cost; 2],
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn each_frame(crowd: Crowd) -> Cost {
    let mut crowd = crowd.warmed(60);
    Box::new(move || crowd.timed_frame().as_nanos() as f64)
}

fn each_joint(crowd: Crowd) -> Cost {
    let (joints, mut frame) = (crowd.joints() as f64, each_frame(crowd));
    Box::new(move || frame() / joints)
}

fn dancer() -> std::sync::Arc<Model> {
    Model::load(&testdata("synthetic/dancer.vrm"))
}

/// For each round, the median of each cost's turn.
fn take_turns(costs: &mut [Cost]) -> Vec<Vec<f64>> {
    let turn = |cost: &mut Cost| median((0..FRAMES_A_TURN).map(|_| cost()).collect());
    (0..ROUNDS).map(|_| costs.iter_mut().map(turn).collect()).collect()
}

fn main() -> std::io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, path] = &arguments[..]
        && flag == "--chart"
    {
        return chart::draw(path.as_ref());
    }
    let is_wanted = |row: &&Row| arguments.is_empty() || arguments.iter().any(|part| row.name.contains(part));
    let rows: Vec<&Row> = scaling::ROWS.iter().chain(features::ROWS).chain(rollback::ROWS).filter(is_wanted).collect();
    if rows.is_empty() {
        return Err(std::io::Error::other(format!("no row's name holds any of {arguments:?}")));
    }
    println!("{} on {} cores\n", tassel::CpuOptions::default().instruction_set(), tassel::rayon::current_num_threads());
    println!("| Measure | Costs, ns | Ratio | Target |\n| --- | --- | --- | --- |");
    for row in rows {
        let rounds = take_turns(&mut (row.sides)());
        let [first, second] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side]).collect()));
        let ratio = median(rounds.iter().map(|round| round[0] / round[1]).collect());
        let show = |cost: f64| format!("{cost:.*}", usize::from(cost < 1000.0));
        println!("| {} | {} and {} {} | {ratio:.2} | {} |", row.name, show(first), show(second), row.unit, row.target);
    }
    Ok(())
}
