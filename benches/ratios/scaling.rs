//! How cost grows with the crowd.

use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use tassel::description::Shape;
use tassel::procedural::Chains;
use tassel::{CpuOptions, Placement, Rig, Threads, World, WorldCollider, rayon};

use crate::crowd::{Crowd, Model, awake, one_thread, testdata};
use crate::{Cost, Row, dancer, each_frame, each_joint, median};

pub const ROWS: &[Row] = &[
    Row { name: "One avatar, against 100", unit: "a joint", target: "≤ 1.25", sides: || sizes([1, 100]) },
    Row { name: "10,000 avatars, against 1,000", unit: "a joint", target: "≤ 1.15", sides: || sizes([10_000, 1000]) },
    Row { name: "100 different rigs, against 100 of one", unit: "a joint", target: "≤ 1.25", sides: different_rigs },
    Row { name: "One thread, against two, 1,000 avatars", unit: "a joint", target: "≥ 1.8", sides: threads },
    Row {
        name: "One thread, against two with a world each: the machine's limit",
        unit: "a joint",
        target: "",
        sides: apart,
    },
    Row { name: "Compiling the rig, against a frame of 1,000", unit: "in all", target: "≤ 1", sides: compiling },
    Row { name: "Spawn and despawn among 10,000, against 100", unit: "a pair", target: "about 1", sides: spawning },
    Row { name: "1,000 avatars and world colliders, against 100", unit: "a frame", target: "≤ 13", sides: props },
    Row {
        name: "1,000 avatars with hands a metre apart, against 100", unit: "a frame", target: "≤ 13", sides: hands
    },
];

fn sizes(counts: [usize; 2]) -> [Cost; 2] {
    let model = dancer();
    counts.map(|avatars| {
        // A lone avatar's frames differ too much, and are too short, to time one by one.
        let (mut cost, frames) = (each_joint(Crowd::of(&model, avatars)), if avatars == 1 { 240 } else { 1 });
        Box::new(move || (0..frames).map(|_| cost()).sum::<f64>() / f64::from(frames)) as Cost
    })
}

/// It needs Python, for the generator.
fn different_rigs() -> [Cost; 2] {
    let generator = testdata("tools/make_avatar.py");
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let generate = |seed: usize| {
        let path = folder.join(format!("avatar_{seed}.vrm"));
        let run = Command::new("python3").arg("-B").arg(&generator).arg(&path).arg(format!("--seed={seed}")).output();
        assert!(run.is_ok_and(|run| run.status.success()), "python3 runs {}", generator.display());
        Model::load(&path)
    };
    let models: Vec<_> = (0..100).map(generate).collect();
    [each_joint(Crowd::new(one_thread(awake()), &models, 100, 2.0)), each_joint(Crowd::of(&models[0], 100))]
}

pub fn on_threads(model: &Arc<Model>, threads: usize, avatars: usize) -> Crowd {
    let pool = || Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start"));
    let options = CpuOptions::on(if threads == 1 { Threads::Caller } else { Threads::Pool(pool()) });
    Crowd::new(
        World::on_cpu(awake(), options).expect("the settings are in range"),
        std::slice::from_ref(model),
        avatars,
        2.0,
    )
}

fn threads() -> [Cost; 2] {
    let model = dancer();
    [1, 2].map(|threads| each_joint(on_threads(&model, threads, 1000)))
}

/// What two cores give when they share nothing and never wait for each other.
fn apart() -> [Cost; 2] {
    let model = dancer();
    let mut halves = [(); 2].map(|()| Crowd::of(&model, 500).warmed(60));
    let rate = |crowd: &mut Crowd| {
        crowd.joints() as f64 / median((0..7).map(|_| crowd.timed_frame().as_nanos() as f64).collect())
    };
    let both = move || {
        let [first, second] = &mut halves;
        std::thread::scope(|scope| {
            let other = scope.spawn(|| rate(second));
            1.0 / (rate(first) + other.join().expect("it finishes"))
        })
    };
    [each_joint(Crowd::of(&model, 1000)), Box::new(both)]
}

/// With the constants that its first avatar needs.
fn compiling() -> [Cost; 2] {
    let (model, mut world) = (dancer(), one_thread(awake()));
    let frame = each_frame(Crowd::of(&model, 1000));
    let join = move || {
        let start = Instant::now();
        let avatar = Rig::compile(model.rig.description()).and_then(|rig| world.spawn(&rig, Placement::IDENTITY));
        let elapsed = start.elapsed();
        avatar.and_then(|avatar| world.despawn(avatar)).expect("it spawns");
        elapsed.as_nanos() as f64
    };
    [Box::new(join), frame]
}

fn spawning() -> [Cost; 2] {
    const PAIRS: u32 = 100;
    let model = dancer();
    [10_000, 100].map(|avatars| {
        let (mut world, rig) = (Crowd::of(&model, avatars).warmed(1).world, model.rig.clone());
        Box::new(move || {
            let start = Instant::now();
            for _ in 0..PAIRS {
                world.spawn(&rig, Placement::IDENTITY).and_then(|avatar| world.despawn(avatar)).expect("it spawns");
            }
            (start.elapsed() / PAIRS).as_nanos() as f64
        }) as Cost
    })
}

/// A floor, and beside each avatar a ball that its skirt reaches. One ball moves, so the broad phase is never idle.
fn props() -> [Cost; 2] {
    let model = dancer();
    [1000, 100].map(|avatars| {
        let mut crowd = Crowd::of(&model, avatars);
        let floor = WorldCollider::new(Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] });
        let ball = WorldCollider::new(Shape::Sphere { center: [0.3, 0.7, 0.0], radius: 0.15 });
        let mut last = crowd.world.add_collider(floor, Placement::IDENTITY).expect("it is finite");
        for (_, _, [x, z]) in &crowd.members {
            last = crowd.world.add_collider(ball, Placement::at([*x, 0.0, *z])).expect("it is finite");
        }
        let (mut crowd, mut height) = (crowd.warmed(60), 0.01);
        Box::new(move || {
            height = -height;
            crowd.world.move_collider(last, Placement::at([0.0, height, 0.0])).expect("it is there");
            crowd.timed_frame().as_nanos() as f64
        }) as Cost
    })
}

fn hands() -> [Cost; 2] {
    let models = [Model::built_in(Chains::PhysBones)];
    [1000, 100].map(|avatars| each_frame(Crowd::new(one_thread(awake()), &models, avatars, 1.0)))
}
