//! Measures how well sheets keep the legs inside, on the skirts and motions of `testdata`.
//!
//! `cargo bench --bench skirts -- [FIRST_SEED SEEDS [ROW]]`, where a row is picked by a part of its name.

mod run;
mod through;
mod wearer;

use std::error::Error;

use run::{FRAMES, Run, motion, play};
use tassel::procedural::Chains;
use tassel::{Settings, Smoothing, World};
use wearer::{SKIRTS, Skirt, Wearer};

const ORDINARY: [&str; 10] =
    ["walk", "walk_forward", "jog", "jog_forward", "sprint", "dance", "charleston", "sit", "starts_seated", "jump"];
/// In these a thigh enters the waistband.
const DEEP: [&str; 2] = ["crouch", "roll"];

struct Row {
    name: &'static str,
    dress: fn(Skirt) -> Wearer,
    tick_rate: f32,
    smoothing: Smoothing,
}

const SHEETS: Row = Row {
    name: "Sheets",
    dress: |skirt| Wearer::new(skirt, Chains::Springs).with_sheets(),
    tick_rate: 60.0,
    smoothing: Smoothing::None,
};
const ROWS: [Row; 10] = [
    Row { name: "Plain springs", dress: |skirt| Wearer::new(skirt, Chains::Springs), ..SHEETS },
    SHEETS,
    Row { name: "30 ticks a second", tick_rate: 30.0, ..SHEETS },
    Row { name: "120 ticks a second", tick_rate: 120.0, ..SHEETS },
    Row { name: "Interpolated, a tick late", smoothing: Smoothing::Interpolate, ..SHEETS },
    Row { name: "Every other strand a joint short", dress: uneven, ..SHEETS },
    Row { name: "Plain PhysBones", dress: |skirt| Wearer::new(skirt, Chains::PhysBones), ..SHEETS },
    Row { name: "PhysBones in sheets", dress: |skirt| Wearer::new(skirt, Chains::PhysBones).with_sheets(), ..SHEETS },
    Row { name: "Plain, hung from the thighs", dress: Wearer::on_thighs, ..SHEETS },
    Row { name: "Sheets, hung from the thighs", dress: |skirt| Wearer::on_thighs(skirt).with_sheets(), ..SHEETS },
];

fn uneven(skirt: Skirt) -> Wearer {
    Wearer::uneven(skirt, Chains::Springs, |strand| skirt.joints - strand % 2).with_sheets()
}

/// The worst of some figure, and the run that had it.
#[derive(Default)]
struct Worst(f64, String);

impl Worst {
    fn add(&mut self, figure: f64, seed: usize, motion: &str) {
        if figure > self.0 || figure.is_nan() {
            *self = Self(figure, format!(" ({seed}, {motion})"));
        }
    }
}

#[derive(Default)]
struct Totals {
    through: usize,
    moving: usize,
    worst_through: Worst,
    avoidable: f64,
    swing: f64,
    angle: f64,
    jitter: Worst,
    /// The most frames that a leg which starts outside takes to get in.
    way_in: usize,
}

impl Totals {
    fn add(&mut self, run: &Run, seed: usize, motion: &str) {
        if DEEP.contains(&motion) {
            self.avoidable += run.through_avoidably();
        } else {
            let through = run.through_while_moving();
            self.through += through;
            self.moving += run.moving.len();
            self.worst_through.add(through as f64 / run.moving.len() as f64, seed, motion);
        }
        if motion == "starts_seated" {
            self.way_in = self.way_in.max(run.last_through(0..run.moving[0]).map_or(0, |frame| frame + 1));
        }
        self.swing += run.swing();
        self.angle += run.mean_angle();
        self.jitter.add(run.jitter(), seed, motion);
    }

    fn print(&self, name: &str, skirts: f64) {
        let runs = skirts * (ORDINARY.len() + DEEP.len()) as f64;
        println!(
            "| {name} | {:.2}% | {:.1}%{} | {:+.1} | {:.1} cm | {:.1}° | {:.2} mm{} | {} |",
            100.0 * self.through as f64 / self.moving as f64,
            100.0 * self.worst_through.0,
            self.worst_through.1,
            100.0 * self.avoidable / (skirts * DEEP.len() as f64),
            100.0 * self.swing / runs,
            self.angle / runs,
            1000.0 * self.jitter.0,
            self.jitter.1,
            self.way_in,
        );
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo adds `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let number = |at: usize, default: usize| arguments.get(at).map_or(Ok(default), |text| text.parse());
    let (first, count) = (number(0, 66)?, number(1, 24)?);
    let skirts = SKIRTS.get(first..first + count).ok_or(format!("there are {} seeds", SKIRTS.len()))?;
    println!("| Skirt | Through | Worst run | Crouch and roll | Swing | Angle | Jitter | Frames to get in |");
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    for row in ROWS.iter().filter(|row| arguments.get(2).is_none_or(|part| row.name.contains(part))) {
        let mut settings = Settings::default();
        settings.tick_rate = row.tick_rate;
        settings.smoothing = row.smoothing;
        settings.sleep = false;
        let wearers: Vec<Wearer> = skirts.iter().copied().map(row.dress).collect();
        let mut totals = Totals::default();
        for name in ORDINARY.into_iter().chain(DEEP) {
            let runs = play(World::new(settings)?, &wearers, &motion(name), FRAMES)?;
            runs.into_iter().zip(first..).for_each(|(samples, seed)| totals.add(&Run::new(samples), seed, name));
        }
        totals.print(row.name, count as f64);
    }
    Ok(())
}
