//! Cost against crowd size, as a table and an SVG picture.

use std::path::Path;

use crate::scaling::on_threads;
use crate::{Cost, dancer, each_joint, median, take_turns};

const SIZES: [usize; 9] = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000];
const SERIES: [(usize, &str, &str); 2] = [(1, "one thread", "#2a6fdb"), (2, "two threads", "#d9730d")];
/// The plot's edges, in pixels.
const LEFT: f64 = 60.0;
const RIGHT: f64 = 610.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 290.0;

pub fn draw(path: &Path) -> std::io::Result<()> {
    let model = dancer();
    let crowds = SERIES.iter().flat_map(|&(threads, ..)| SIZES.map(|avatars| (threads, avatars)));
    let mut costs: Vec<Cost> =
        crowds.map(|(threads, avatars)| each_joint(on_threads(&model, threads, avatars))).collect();
    let rounds = take_turns(&mut costs);
    let medians: Vec<f64> =
        (0..costs.len()).map(|cost| median(rounds.iter().map(|round| round[cost]).collect())).collect();
    println!("| Avatars | One thread, ns a joint | Two threads |\n| --- | --- | --- |");
    for (index, avatars) in SIZES.iter().enumerate() {
        println!("| {avatars} | {:.1} | {:.1} |", medians[index], medians[SIZES.len() + index]);
    }
    std::fs::write(path, picture(&medians))
}

fn picture(costs: &[f64]) -> String {
    let highest = (costs.iter().copied().fold(0.0, f64::max) / 5.0).ceil() * 5.0;
    let x = |avatars: usize| LEFT + (RIGHT - LEFT) * (avatars as f64).log10() / 4.0;
    let y = |cost: f64| BOTTOM - (BOTTOM - TOP) * cost / highest;
    let text = |x: f64, y: f64, anchor: &str, color: &str, text: &str| {
        format!("<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}' fill='{color}'>{text}</text>")
    };
    let title =
        format!("Nanoseconds for each joint and tick: dancer.vrm, {}", tassel::CpuOptions::default().instruction_set());
    let mut parts = vec![
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 340' font-family='sans-serif' font-size='13'>"
            .to_owned(),
        "<rect width='640' height='340' fill='white'/>".to_owned(),
        text(LEFT, 26.0, "start", "#222", &title),
        text((LEFT + RIGHT) / 2.0, BOTTOM + 40.0, "middle", "#555", "avatars"),
    ];
    for cost in (0..=highest as u32).step_by(5).map(f64::from) {
        parts.push(format!("<path d='M{LEFT} {:.1}H{RIGHT}' stroke='#ddd'/>", y(cost)));
        parts.push(text(LEFT - 8.0, y(cost) + 4.0, "end", "#555", &cost.to_string()));
    }
    parts.extend(
        SIZES.iter().step_by(2).map(|&avatars| text(x(avatars), BOTTOM + 20.0, "middle", "#555", &avatars.to_string())),
    );
    for ((_, name, color), costs) in SERIES.iter().zip(costs.chunks(SIZES.len())) {
        let points: Vec<String> =
            SIZES.iter().zip(costs).map(|(&avatars, &cost)| format!("{:.1},{:.1}", x(avatars), y(cost))).collect();
        parts.push(format!("<polyline points='{}' fill='none' stroke='{color}' stroke-width='2'/>", points.join(" ")));
        parts.push(text(RIGHT, y(costs[SIZES.len() - 1]) + 20.0, "end", color, name));
    }
    parts.join("\n") + "\n</svg>\n"
}
