//! A baked file moves as the simulation did.

use glam::DVec3;
use tassel_testing::{corpus, testdata};

use super::support::Studio;

/// Every node's position in every frame of a trace.
fn positions(studio: &Studio, arguments: &str) -> Vec<DVec3> {
    let position = |row: &str| {
        let numbers: Vec<f64> = row.rsplit(',').skip(4).take(3).map(|number| number.parse().unwrap()).collect();
        DVec3::new(numbers[2], numbers[1], numbers[0])
    };
    studio.run(&format!("trace {arguments}")).lines().skip(1).map(position).collect()
}

/// It is NaN if any distance is.
fn farthest(a: &[DVec3], b: &[DVec3]) -> f64 {
    assert!(a.len() == b.len() && !a.is_empty());
    a.iter().zip(b).map(|(a, b)| a.distance(*b).abs()).max_by(f64::total_cmp).unwrap()
}

#[track_caller]
fn assert_plays_back(studio: &Studio, model: &str, timing: &str) {
    studio.run(&format!("bake {model} {timing} -o baked.glb"));
    let simulated = positions(studio, &format!("{model} {timing}"));
    let error = farthest(&simulated, &positions(studio, &format!("baked.glb {timing}")));
    assert!(error < 1e-3, "{model}: {error} m");
}

#[test]
fn a_swing_under_a_moving_top_node_plays_back_within_a_millimetre() {
    let studio = Studio::new();
    studio.run("bake hair.gltf --setup stiff.toml -o swaying.glb");
    studio
        .write("soft.toml", "[[physbone]]\nroot_transform = 'Hair'\npull = 0.05\nmax_stretch = 1\nstretch_motion = 1");
    let [stiff, soft] = ["", "--setup soft.toml"].map(|s| positions(&studio, &format!("swaying.glb {s} --frames 90")));
    assert!(farthest(&stiff, &soft) > 0.05, "nothing swings");
    for timing in ["--frames 90", "--frames 30 --fps 24", "--frames 0"] {
        assert_plays_back(&studio, "swaying.glb --setup soft.toml", timing);
    }
}

#[test]
fn the_dancer_plays_back_within_a_millimetre() {
    let studio = Studio::new();
    studio.copy(&testdata("synthetic/dancer_limits.vrm"), "model");
    assert_plays_back(&studio, "model", "--frames 60");
}

#[test(long)]
fn real_files_play_back_within_a_millimetre() {
    let studio = Studio::new();
    let dance = "--clip moves.glb#Dance_Loop";
    let models = [
        ("vrm/node_constraint_examples.glb", ""),
        ("rigs/khronos_cesium_man.gltf", ""),
        ("vrm/godette_v0.vrm", dance),
        ("unity/himiko_test.prefab", dance),
    ];
    studio.copy(&corpus("clips/quaternius_ual_rigify.glb"), "moves.glb");
    for (file, clip) in models {
        studio.copy(&corpus(file), "model");
        assert_plays_back(&studio, &format!("model {clip}"), "--frames 60");
    }
}

#[test]
fn a_baked_file_has_nothing_left_to_simulate() {
    let studio = Studio::new();
    assert_eq!(studio.run("bake hair.gltf -o baked.glb"), "baked.glb: 241 frames at 60 a second\n");
    let joints = |file| {
        serde_json::from_str::<serde_json::Value>(&studio.run(&format!("inspect {file} --json"))).unwrap()["joints"]
            .take()
    };
    assert_eq!([joints("hair.gltf"), joints("baked.glb")], [1, 0]);
}

#[test]
fn a_failure_leaves_an_existing_file_as_it_was() {
    let studio = Studio::new();
    let model = studio.read("hair.gltf");
    studio.write("old.glb", "precious");
    studio.write("cut.gltf", &model[..200]);
    studio.assert_fails("bake cut.gltf -o old.glb", 1, "truncated");
    studio.assert_fails("bake hair.gltf -o old.glb --frames 10000000", 1, "lower --frames");
    studio.assert_fails("bake hair.gltf -o old.glb/inside.glb", 1, "old.glb/inside.glb: cannot be written");
    studio.assert_fails("bake hair.gltf -o ./hair.gltf", 1, "over itself");
    studio.write("hair.bin", "short");
    studio.assert_fails("bake hair.gltf -o old.glb", 1, "buffers[0]: it is truncated");
    assert_eq!((studio.read("old.glb"), studio.read("hair.gltf")), (b"precious".to_vec(), model));
}

/// A studio in which each input of [`INPUTS`] has a name that a command could write to.
fn studio_with_inputs() -> Studio {
    let studio = Studio::new();
    studio.run("bake hair.gltf -o c.glb");
    for name in ["layer.glb", "pose.glb"] {
        studio.write(name, studio.read("c.glb"));
    }
    studio.write("setup.glb", "[[layer]]\nclip = 'layer.glb#Baked'\n[humanoid]\nik_pose = 'pose.glb'");
    studio.write("data.glb", studio.read("hair.bin"));
    let model = String::from_utf8(studio.read("hair.gltf")).unwrap().replace("hair.bin", "data.glb");
    studio.write("skin.png", "a texture");
    studio.write("model.glb", model.replacen('{', r#"{ "images": [{ "uri": "skin.png" }],"#, 1));
    studio
}

const INPUTS: &str = "model.glb --clip c.glb#Baked --setup setup.glb";

#[test]
fn no_command_writes_over_a_file_that_it_reads() {
    let studio = studio_with_inputs();
    for name in ["model.glb", "c.glb", "setup.glb", "layer.glb", "pose.glb", "data.glb"] {
        let before = studio.read(name);
        std::fs::hard_link(studio.path(name), studio.path(&format!("hard_{name}"))).unwrap();
        for output in [name.into(), format!("./{name}"), format!("hard_{name}")] {
            studio.assert_fails(&format!("bake {INPUTS} -o {output}"), 1, "over itself");
        }
        assert_eq!(studio.read(name), before);
    }
    studio.assert_fails(&format!("render {INPUTS} -o skin.png"), 1, "over itself");
    studio.run(&format!("bake {INPUTS} --frames 1 -o other.glb"));
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_hides_neither_an_input_nor_another_format() {
    let studio = studio_with_inputs();
    studio.write("other.fbx", "precious");
    for (target, link) in [("c.glb", "clip_link.glb"), ("c.glb", "clip_link.png"), ("other.fbx", "fbx_link.glb")] {
        std::os::unix::fs::symlink(target, studio.path(link)).unwrap();
    }
    studio.assert_fails(&format!("bake {INPUTS} -o clip_link.glb"), 1, "over itself");
    studio.assert_fails(&format!("render {INPUTS} -o clip_link.png"), 1, "over itself");
    studio.assert_fails("bake hair.gltf -o fbx_link.glb", 2, "not a .fbx");
}

#[test]
fn a_glb_is_not_written_under_another_formats_name() {
    let studio = Studio::new();
    for name in ["x.fbx", "x.gltf", "x.FBX", "x.png"] {
        studio.assert_fails(&format!("bake hair.gltf -o {name}"), 2, "writes a GLB");
        assert!(!studio.path(name).exists());
    }
    for name in ["x.GLB", "x.vrm", "x", "x.glb.tmp"] {
        studio.run(&format!("bake hair.gltf --frames 1 -o {name}"));
    }
}

#[test]
fn outlasting_a_clip_that_loops_is_warned_of() {
    let studio = Studio::new();
    studio.copy(&testdata("synthetic/dancer.vrm"), "dancer");
    studio.copy(&testdata("faults/hips_rest_at_origin.vrma"), "slide");
    let warns = |arguments: &str| {
        let output = studio.attempt(arguments);
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stderr).contains("the body freezes in its last pose from frame 8 to 9")
    };
    assert!(warns("bake dancer --fps 2 --frames 9 -o baked.glb") && warns("trace dancer --fps 2 --frames 9"));
    for quiet in
        ["bake dancer --fps 2 -o baked.glb", "trace dancer --fps 2 --frames 8", "trace slide --fps 16 --frames 9"]
    {
        assert!(!String::from_utf8_lossy(&studio.attempt(quiet).stderr).contains("freezes"), "{quiet}");
    }
}

#[test]
fn a_looped_file_ends_as_it_starts_and_has_its_cues_in_each_cycle() {
    let studio = Studio::new();
    let cue = |at, action| format!("[[cue]]\nat = {at}\nnode = 'Tip'\naction = {action}\n");
    let cues = cue(1, "'grab'\nposition = [0, 3, 0]") + &cue(2, "'release'") + &cue(9, "'release'");
    studio.write("cues.toml", format!("replace = true\n[[physbone]]\nroot_transform = 'Hair'\n{cues}"));
    let output = studio.attempt("bake hair.gltf --setup cues.toml --loop -o baked.glb");
    let [printed, warned] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(printed.starts_with("baked.glb: 241 frames") && printed.contains("repeated within 0.0"), "{printed}");
    assert!(warned.contains("cues from 9 s on are left out"), "{warned}");
    let frames = positions(&studio, "baked.glb --frames 240");
    assert!(farthest(&frames[..4], &frames[4 * 240..]) < 1e-6);
    let tip = |frame: usize| frames[4 * frame + 3].y;
    assert!(tip(110) > 1.0 && tip(230) < 0.7, "{}, {}", tip(110), tip(230));
}

#[test]
fn travel_is_a_speed_or_a_velocity_and_the_clip_stays_in_place() {
    let studio = Studio::new();
    let first_frame = |travel: &str| {
        studio.run(&format!("bake hair.gltf --frames 0 --travel {travel} -o baked.glb"));
        positions(&studio, "baked.glb --frames 0")
    };
    let [still, forwards, backwards, sideways] = ["0", "3", "-3", "-3,0,0"].map(first_frame);
    assert!(forwards[3].z < -0.3 && backwards[3].z > 0.3 && sideways[3].x > 0.3);
    assert_eq!(still[..3], forwards[..3]);
    for travel in ["nan", "1,2", "1e9", "fast"] {
        studio.assert_fails(&format!("bake hair.gltf --travel {travel} -o baked.glb"), 2, "expected a speed");
    }
    studio.assert_fails("bake hair.gltf --loop --frames 0 -o baked.glb", 1, "raise --frames");
}

#[test]
fn the_flag_and_the_setup_key_plant_feet_alike() {
    let studio = Studio::new();
    studio.copy(&testdata("synthetic/dancer.vrm"), "dancer");
    studio.copy(&corpus("clips/quaternius_ual_rigify.glb"), "moves.glb");
    let layer = "[[layer]]\nclip = 'moves.glb#Crouch_Idle_Loop'\n";
    studio.write("loose.toml", layer);
    studio.write("planted.toml", format!("{layer}plant_feet = true"));
    let [loose, by_flag, by_key] = ["loose.toml", "loose.toml --plant-feet", "planted.toml"]
        .map(|setup| positions(&studio, &format!("dancer --frames 0 --setup {setup}")));
    assert!(by_flag == by_key && farthest(&loose, &by_flag) > 0.01);
}

#[test]
fn a_clip_that_moves_only_the_top_node_is_looped_too() {
    let studio = Studio::new();
    studio.copy(&testdata("faults/dangling_group.vrm"), "shaken");
    let printed = studio.attempt("bake shaken --loop -o baked.glb").stdout;
    assert!(printed.starts_with(b"baked.glb: 61 frames"), "{}", String::from_utf8_lossy(&printed));
    let frames = positions(&studio, "baked.glb --frames 60");
    let nodes = frames.len() / 61;
    assert!(frames.chunks(nodes).any(|frame| farthest(frame, &frames[..nodes]) > 0.05));
}
