//! Criterion benchmarks of frames, spawning and compiling. A frame's throughput is in joints.

#[path = "../crowd/mod.rs"]
mod crowd;

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use crowd::{Crowd, Model, awake};
use tassel::procedural::Chains;
use tassel::{Placement, Rig, World};

fn frames(group: &mut BenchmarkGroup<WallTime>, name: &str, crowd: Crowd) {
    let mut crowd = crowd.warmed(20);
    group.throughput(Throughput::Elements(crowd.joints() as u64));
    group.bench_function(name, |bencher| bencher.iter_custom(|frames| (0..frames).map(|_| crowd.timed_frame()).sum()));
}

fn frame(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("frame");
    let springs = Model::built_in(Chains::Springs);
    for avatars in [1, 100, 1000] {
        frames(group, &format!("springs/{avatars}"), Crowd::of(&springs, avatars));
    }
    frames(group, "physbones/100", Crowd::of(&Model::built_in(Chains::PhysBones), 100));
    let threaded = World::new(awake()).expect("the settings are in range");
    frames(group, "all_threads/1000", Crowd::new(threaded, &[springs], 1000, 2.0));
    let synthetic = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/synthetic");
    for name in ["dancer", "dancer_limits"] {
        let model = Model::load(&synthetic.join(name).with_extension("vrm"));
        frames(group, &format!("{name}/100"), Crowd::of(&model, 100));
    }
}

fn joining(criterion: &mut Criterion) {
    let model = Model::built_in(Chains::Springs);
    criterion.bench_function("compile", |bencher| bencher.iter(|| Rig::compile(black_box(model.rig.description()))));
    let mut world = Crowd::of(&model, 100).world;
    criterion.bench_function("spawn_and_despawn", |bencher| {
        bencher.iter(|| world.spawn(&model.rig, Placement::IDENTITY).and_then(|avatar| world.despawn(avatar)));
    });
    criterion.bench_function("snapshot/100", |bencher| bencher.iter(|| world.snapshot()));
}

criterion_group!(benches, frame, joining);
criterion_main!(benches);
