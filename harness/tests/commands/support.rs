//! Runs the binary in a folder of its own.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Output};

use glam::{DQuat, DVec3};
use tassel_testing::{corpus, corpus_files, testdata};
use tempfile::TempDir;

use super::scene::Scene;

/// A folder that starts with `tail.gltf`, and with `tail.toml`, which makes its tail a PhysBone.
pub struct Desk(TempDir);

/// A row of a trace.
pub struct Row {
    pub frame: usize,
    pub name: String,
    pub position: DVec3,
    pub rotation: DQuat,
}

pub struct Trace(pub Vec<Row>);

pub const TAIL: &str = "[[physbone]]\nroot_transform = 'Tail1'\nparameter = 'Tail'\ngrab_movement = 1.0\n";

fn expanded(word: &str) -> OsString {
    // A clip's name follows its file's.
    let (file, clip) = word.split_at(word.find('#').unwrap_or(word.len()));
    let mut path = match file.split_once('/') {
        Some(("CORPUS", file)) => corpus(file).into_os_string(),
        Some(("TESTDATA", file)) => testdata(file).into_os_string(),
        _ => file.into(),
    };
    path.push(clip);
    path
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        Scene::tail().save(&desk, "tail");
        desk.write("tail.toml", TAIL);
        desk
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// A word of `arguments` that starts with `CORPUS/` or `TESTDATA/` names a file there.
    pub fn command(&self, arguments: &str) -> Command {
        let arguments = arguments.split_whitespace().map(expanded);
        let mut command = Command::new(env!("CARGO_BIN_EXE_tassel"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn attempt(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// What a command that succeeds prints on standard output, and on standard error.
    #[track_caller]
    pub fn streams(&self, arguments: &str) -> (String, String) {
        let output = self.attempt(arguments);
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{arguments}: {}\n{out}{errors}", output.status);
        (out, errors)
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        self.streams(arguments).0
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn trace(&self, arguments: &str) -> Trace {
        let row = |fields: csv::StringRecord| {
            let number = |column: usize| fields[column].parse::<f64>().unwrap();
            let (position, rotation) = ([3, 4, 5].map(number).into(), DQuat::from_array([6, 7, 8, 9].map(number)));
            Row { frame: fields[0].parse().unwrap(), name: fields[2].into(), position, rotation }
        };
        Trace(records(&self.run(&format!("trace {arguments}"))).into_iter().map(row).collect())
    }

    /// It must print nothing on standard output, and each of `parts` on standard error.
    #[track_caller]
    pub fn assert_fails(&self, arguments: &str, status: i32, parts: &[&str]) {
        let output = self.attempt(arguments);
        let printed = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{arguments}: {printed}");
        assert!(output.stdout.is_empty() && parts.iter().all(|part| printed.contains(part)), "{arguments}: {printed}");
    }
}

impl Trace {
    #[track_caller]
    pub fn row(&self, frame: usize, name: &str) -> &Row {
        self.0.iter().find(|row| row.frame == frame && row.name == name).unwrap()
    }

    #[track_caller]
    pub fn at(&self, frame: usize, name: &str) -> DVec3 {
        self.row(frame, name).position
    }

    #[track_caller]
    pub fn assert_at(&self, frame: usize, name: &str, expected: impl Into<DVec3>) {
        let (found, expected) = (self.at(frame, name), expected.into());
        assert!(found.distance(expected) < 1e-5, "{name} in frame {frame} is at {found}, not {expected}");
    }
}

pub fn records(csv: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect()
}

/// The files of a folder of the corpus, each starting with `CORPUS/`.
pub fn corpus_words(folder: &str) -> Vec<String> {
    let word = |file: PathBuf| format!("CORPUS/{folder}/{}", file.file_name().unwrap().display());
    corpus_files(folder).into_iter().map(word).collect()
}
