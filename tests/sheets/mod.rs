//! Skirts and capes that keep the legs inside. The benchmark of skirts lends its wearers and its measures.

mod agreement;
mod company;
mod legs;
mod refusals;
#[path = "../../benches/skirts/run.rs"]
mod run;
mod shapes;
mod state;
#[path = "../../benches/skirts/through.rs"]
mod through;
#[path = "../../benches/skirts/wearer.rs"]
mod wearer;

use glam::DVec3;
use run::Sample;
use tassel::description::Description;
use tassel::procedural::Chains;
use wearer::{SKIRTS, Wearer};

use crate::scene::*;

const BOTH: [Chains; 2] = [Chains::Springs, Chains::PhysBones];
/// Seeds of ten strands by five joints down to the knees, and of twenty by seven, which fill more than a row.
const NARROW: usize = 20;
const WIDE: usize = 9;

fn in_sheet(seed: usize, chains: Chains) -> Wearer {
    Wearer::new(SKIRTS[seed], chains).with_sheets()
}

fn descriptions(wearers: &[Wearer]) -> Vec<Description> {
    wearers.iter().map(|wearer| wearer.description.clone()).collect()
}

fn sample(scene: &mut Scene, avatar: usize, wearer: &Wearer) -> Sample {
    Sample::of(&mut scene.world, scene.ids[avatar], wearer).unwrap()
}

/// Turns the left thigh forwards, from straight down.
fn raise_thigh(scene: &mut Scene, avatar: usize, wearer: &Wearer, degrees: f64) {
    scene.input(avatar, wearer.legs()[0].0).rotation = turn(DVec3::NEG_X, degrees);
}
