//! What every command promises: streams, exit statuses and messages.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use super::scene::Scene;
use super::support::Desk;

/// Each command, with what it needs besides a file.
pub const COMMANDS: [&str; 6] = [
    "setup",
    "run --avatars 2 --frames 2",
    "inspect",
    "trace --frames 2",
    "validate --only cpu --avatars 2 --frames 2",
    "bench --avatars 2 --frames 2",
];

#[test]
fn alone_it_runs_a_crowd_and_leaves_standard_error_empty() {
    let (report, errors) = Desk::new().streams("");
    assert!(report.contains("built-in avatar") && report.contains("1000 avatars") && report.contains(" ms "));
    assert_eq!(errors, "", "a progress bar is for terminals");
}

#[test]
fn bad_usage_is_status_2_and_names_the_flag() {
    let desk = Desk::new();
    for (arguments, named) in [
        ("dance", "dance"),
        ("inspect", "FILE"),
        ("trace tail.gltf", "--frames"),
        ("trace tail.gltf --frames=-1", "--frames"),
        ("trace tail.gltf --frames 1.5", "--frames"),
        ("trace tail.gltf --frames 1 --fps 0", "--fps"),
        ("trace tail.gltf --frames 1 --fps nan", "--fps"),
        ("trace tail.gltf --frames 1 --fps inf", "--fps"),
        ("trace tail.gltf --frames 1 --backend cuda", "--backend"),
        ("run --avatars 0", "--avatars"),
        ("run --avatars many", "--avatars"),
        ("run --threads 0", "--threads"),
        ("run --threads 1000000", "--threads"),
        ("run --spacing nan", "--spacing"),
        ("run tail.gltf --physbones", "--physbones"),
        ("bench", "--avatars"),
        ("bench --avatars 1 --frames 0", "--frames"),
        ("bench --avatars 1 --lanes 5", "--lanes"),
        ("bench --avatars 1 --resident --backend cpu", "--resident"),
        ("validate --frames 0", "--frames"),
        ("validate --only reference", "--only"),
    ] {
        desk.assert_fails(arguments, 2, &[named]);
    }
}

#[test]
fn a_crowd_too_big_for_memory_is_refused_before_it_is_made() {
    for command in ["run", "bench", "validate"] {
        for avatars in ["4000000000", "18446744073709551615"] {
            Desk::new().assert_fails(&format!("{command} --avatars {avatars}"), 1, &[avatars, "memory"]);
        }
    }
}

#[test]
fn bad_input_is_status_1_and_names_the_file_the_place_and_the_cause() {
    let desk = Desk::new();
    Scene::tail().with(3, "children", json!([99])).save(&desk, "stray");
    Scene::tail().clip("Wag", 2, "translation", 1.0, [&[0.0; 3]; 2]).save(&desk, "clips");
    desk.write("typo.toml", "\n[[physbone]]\nroot_transform = 'Tial1'");
    desk.write("notes.vrm", "just some words");
    for command in COMMANDS {
        let fails = |arguments: &str, parts: &[&str]| desk.assert_fails(&format!("{command} {arguments}"), 1, parts);
        fails("absent.vrm", &["absent.vrm"]);
        fails("notes.vrm", &["notes.vrm", "glTF"]);
        fails("stray.gltf", &["stray.gltf", "nodes[3]", "99"]);
        fails("tail.gltf --setup typo.toml", &["typo.toml", "line 3", "Tial1", "Tail1"]);
        fails("tail.gltf --clip clips.gltf#Walk", &["clips.gltf", "Walk", "Wag"]);
    }
}

#[test]
fn every_command_takes_a_setup_and_a_clip_and_tells_a_file_by_its_content() {
    let desk = Desk::new();
    desk.write("tail.fbx", desk.read("tail.gltf"));
    Scene::tail().clip("Hop", 1, "translation", 1.0, [&[0.0; 3], &[1.0; 3]]).save(&desk, "clips");
    for command in COMMANDS {
        assert!(!desk.run(&format!("{command} tail.fbx --setup tail.toml --clip clips.gltf#Hop")).is_empty());
    }
}

#[test]
fn warnings_go_to_standard_error_once_and_name_their_file() {
    let desk = Desk::new();
    let (report, errors) = desk.streams("run tail.gltf tail.gltf --setup tail.toml --avatars 2 --frames 1");
    assert_eq!(errors.matches("warning: tail.gltf: not a humanoid").count(), 1, "{errors}");
    assert!(!report.contains("warning"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let desk = Desk::new();
    for (arguments, bytes_read) in [("trace tail.gltf --setup tail.toml --frames 10000000", 10), ("run --frames 9", 0)]
    {
        let mut child = desk.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut vec![0; bytes_read]).unwrap();
        let output = child.wait_with_output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && errors.lines().all(|line| line.starts_with("warning")), "{errors}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Desk::new().command("inspect tail.gltf").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[test]
#[cfg(target_os = "linux")]
fn without_an_adapter_the_gpu_is_an_error_that_says_what_to_install() {
    let desk = Desk::new();
    for arguments in ["run --backend gpu", "bench --avatars 1 --resident", "validate --avatars 1"] {
        let no_drivers = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|variable| (variable, "none.json"));
        let output = desk.command(arguments).envs(no_drivers).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && errors.contains("mesa-vulkan-drivers"), "{arguments}: {errors}");
        assert!(output.stdout.is_empty());
    }
}

#[test]
fn a_model_that_is_no_humanoid_and_has_no_clip_still_swings() {
    let report = Desk::new().run("run tail.gltf --setup tail.toml --avatars 3 --frames 60");
    assert!(report.contains("swaying") && report.contains("6 joints") && !report.contains("up to 0°"), "{report}");
}
