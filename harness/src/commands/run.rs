//! `tassel run`: a crowd, and a report for a person.

use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use tassel::{Results, Settings, Statistics};

use crate::backend::BackendFlags;
use crate::crowd::{Crowd, CrowdOptions, frame_length};
use crate::flags::{self, ModelFlags};
use crate::output::{self, counted, printable};
use crate::skeleton::parts;
use crate::timings::Timings;

const FPS: f64 = 60.0;
/// The most models that the report lists, and the most avatars whose swing it follows.
const SHOWN: usize = 8;

#[derive(Parser)]
pub struct Run {
    #[command(flatten)]
    models: ModelFlags,
    /// The size of the crowd
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = flags::avatars())]
    avatars: u64,
    /// Frames to simulate, at 60 a second
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = flags::frames(1))]
    frames: u64,
    #[command(flatten)]
    solver: BackendFlags,
}

impl Run {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let models = self.models.load(Settings::default())?;
        let backend = self.solver.open()?;
        let mut world = backend.world(models[0].settings)?;
        let mut crowd = Crowd::spawn(&mut world, &models, CrowdOptions::grid(self.avatars, self.models.spacing))?;
        crowd.advance(&mut world, 0, FPS)?;
        world.wait()?;

        let mut timings = Timings::default();
        let mut statistics = Statistics::default();
        let mut swing = 0.0_f64;
        let mut warned = false;
        let progress = output::progress("simulating", self.frames);
        for frame in 1..=self.frames {
            crowd.drive(&mut world, frame as f64 / FPS)?;
            let start = Instant::now();
            world.step(frame_length(frame, FPS))?;
            let results = world.wait()?;
            timings.push(start.elapsed());
            warned = warned || crowd.warn_of_refused_pose(&results);
            statistics = results.statistics();
            swing = swing.max(widest_swing(&crowd, &results)?);
            progress.inc(1);
        }
        drop(progress);

        for model in models.iter().take(SHOWN) {
            let cost = model.rig.cost();
            let counts = [(cost.chains, "chain"), (cost.joints, "joint"), (cost.colliders, "collider")];
            let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
            writeln!(out, "model     {}: {counts}, {}", printable(&model.name), model.motion())?;
        }
        if models.len() > SHOWN {
            writeln!(out, "          and {} more", models.len() - SHOWN)?;
        }
        let joints = crowd.joints();
        let median = timings.median_ms();
        let avatars = counted(statistics.avatars, "avatar");
        let awake = statistics.awake_avatars;
        writeln!(out, "crowd     {avatars}, {}, {awake} awake at the end", counted(joints, "joint"))?;
        writeln!(out, "back end  {backend}")?;
        let slow = timings.percentile_ms(0.99);
        let frames = counted(self.frames as usize, "frame");
        writeln!(out, "frame     {median:.3} ms median, {slow:.3} ms 99th percentile, over {frames}")?;
        if joints == 0 {
            output::warn("nothing swings: there are no springs or PhysBones, which --setup can add");
            return Ok(());
        }
        writeln!(out, "joint     {:.1} ns a frame, posing included", median * 1e6 / joints as f64)?;
        Ok(writeln!(out, "swing     up to {:.0}° from rest", swing.to_degrees())?)
    }
}

/// The largest turn from rest of any driven node of the first few avatars, in radians.
fn widest_swing(crowd: &Crowd, results: &Results) -> Result<f64> {
    let mut widest = 0.0_f64;
    for member in crowd.members.iter().take(SHOWN) {
        let nodes = &member.model.rig.description().nodes;
        for (node, local) in results.driven(member.id)? {
            widest = widest.max(parts(&local).1.angle_between(parts(&nodes[node].rest).1));
        }
    }
    Ok(widest)
}
