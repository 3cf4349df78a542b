//! What a checkpoint costs, in a ring that a crowd saves into on every frame.

use std::time::Instant;

use tassel::Checkpoint;
use tassel::procedural::Chains;

use crate::crowd::{Crowd, Model};
use crate::{Cost, Row, dancer, each_frame};

const AVATARS: usize = 100;

pub const ROWS: &[Row] = &[
    row("Saving a checkpoint, against a step", || against_step(&dancer(), 1, saving)),
    row("Restoring a checkpoint, against a step", || against_step(&dancer(), 1, restoring)),
    row("Saving a checkpoint in a ring of 8, against a step", || against_step(&dancer(), 8, saving)),
    row("Restoring the oldest checkpoint of 8, against a step", || against_step(&dancer(), 8, restoring)),
    row("Saving a checkpoint of PhysBones in a ring of 8, against a step", || {
        against_step(&Model::built_in(Chains::PhysBones), 8, saving)
    }),
];

const fn row(name: &'static str, sides: fn() -> [Cost; 2]) -> Row {
    Row { name, unit: "a frame", target: "≤ 0.5", sides }
}

struct Client {
    crowd: Crowd,
    /// Oldest first.
    ring: Vec<Checkpoint>,
}

/// Runs a frame, and saves it into the oldest checkpoint.
fn saving(Client { crowd, ring }: &mut Client) -> f64 {
    crowd.timed_frame();
    let start = Instant::now();
    crowd.world.save_checkpoint(&mut ring[0]).expect("it saves");
    let taken = start.elapsed();
    ring.rotate_left(1);
    taken.as_nanos() as f64
}

/// The oldest has been out of the cache for longest. A frame comes between, or there would be nothing to undo.
fn restoring(client: &mut Client) -> f64 {
    saving(client);
    client.crowd.timed_frame();
    let start = Instant::now();
    client.crowd.world.restore_checkpoint(&client.ring[0]).expect("it is this world's");
    start.elapsed().as_nanos() as f64
}

fn against_step(model: &std::sync::Arc<Model>, checkpoints: usize, measure: fn(&mut Client) -> f64) -> [Cost; 2] {
    let ring = (0..checkpoints).map(|_| Checkpoint::new()).collect();
    let mut client = Client { crowd: Crowd::of(model, AVATARS).warmed(60), ring };
    (0..checkpoints).for_each(|_| _ = saving(&mut client));
    [Box::new(move || measure(&mut client)), each_frame(Crowd::of(model, AVATARS))]
}
