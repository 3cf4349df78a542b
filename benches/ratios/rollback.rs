//! What a checkpoint costs, in a ring that a crowd saves into on every frame.

use std::time::Instant;

use tassel::Checkpoint;
use tassel::procedural::Chains;

use crate::crowd::{Crowd, Model};
use crate::{Cost, Row, dancer, each_frame};

const RING: usize = 8;
const AVATARS: usize = 100;

pub const ROWS: &[Row] = &[
    Row {
        name: "Saving a checkpoint, against a step",
        unit: "a frame",
        target: "≤ 0.5",
        sides: || against_step(&dancer(), saving),
    },
    Row {
        name: "Restoring a checkpoint, against a step",
        unit: "a frame",
        target: "≤ 0.5",
        sides: || against_step(&dancer(), restoring),
    },
    Row {
        name: "Saving a checkpoint of PhysBones, against a step",
        unit: "a frame",
        target: "≤ 0.5",
        sides: || against_step(&Model::built_in(Chains::PhysBones), saving),
    },
    Row {
        name: "Restoring a checkpoint of PhysBones, against a step",
        unit: "a frame",
        target: "≤ 0.5",
        sides: || against_step(&Model::built_in(Chains::PhysBones), restoring),
    },
];

struct Client {
    crowd: Crowd,
    /// Oldest first.
    ring: [Checkpoint; RING],
}

impl Client {
    /// Runs a frame and saves it, and returns the nanoseconds of the save.
    fn advance(&mut self) -> f64 {
        self.crowd.timed_frame();
        self.ring.rotate_left(1);
        let start = Instant::now();
        self.crowd.world.save_checkpoint(&mut self.ring[RING - 1]).expect("it saves");
        start.elapsed().as_nanos() as f64
    }
}

fn saving(client: &mut Client) -> f64 {
    client.advance()
}

/// It goes back to the oldest, which has been out of the cache for longest.
fn restoring(client: &mut Client) -> f64 {
    client.advance();
    let start = Instant::now();
    client.crowd.world.restore_checkpoint(&client.ring[0]).expect("it is this world's");
    start.elapsed().as_nanos() as f64
}

fn against_step(model: &std::sync::Arc<Model>, measure: fn(&mut Client) -> f64) -> [Cost; 2] {
    let mut client = Client { crowd: Crowd::of(model, AVATARS).warmed(60), ring: Default::default() };
    (0..RING).for_each(|_| _ = client.advance());
    [Box::new(move || measure(&mut client)), each_frame(Crowd::of(model, AVATARS))]
}
