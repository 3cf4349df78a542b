//! Counts the instructions that a frame takes for each avatar, and fails if they have moved from `instructions.tsv`.
//!
//! Needs valgrind, which runs the AVX2 kernels. Unlike a time, the count does not depend on what else is running.
//! An argument picks the rows whose names contain it. With `TASSEL_BLESS=1` the counts become the baselines.

mod crowd;
mod engine;
#[path = "skirts/wearer.rs"]
mod wearer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crowd::{Crowd, Model, testdata};
use engine::{Engine, Job};
use tassel::import::{Options, load, load_clip};
use tassel::procedural::{self, Chains};
use wearer::{SKIRTS, Wearer};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const AVATARS: usize = 16;
const WARM_UP: usize = 15;
const FRAMES: usize = 30;
/// A count far below its baseline fails too: either work has escaped the count, or the baseline no longer guards it.
const ALLOWED_CHANGE: f64 = 0.05;
/// A motion of the corpus that is made for none of the rigs.
const DANCE_FILE: &str = "clips/quaternius_ual_rigify.glb";
const DANCE: &str = "Dance_Loop";

#[derive(Clone, Copy)]
enum Avatar {
    Ours(&'static str),
    Corpus(&'static str),
    BuiltInPhysBones,
    /// The dancer's body in the first of the skirts, or in none, with the dancer's clip.
    Wearer(fn() -> Wearer),
}

#[derive(Clone, Copy)]
enum Work {
    /// A whole frame with the corpus's dance, and the most instructions that it is meant to take.
    Dance(Job, u32),
    /// A whole frame with the avatar's own clip, which needs none of others' files.
    OwnClip(Job),
    /// The step alone, of avatars that also move about.
    BareStep,
}

struct Row(&'static str, Avatar, Work);

const DANCER: Avatar = Avatar::Ours("synthetic/dancer.vrm");
const ROWS: [Row; 18] = [
    Row("dancer, bones", DANCER, Work::Dance(Job::Bones, 28_000)),
    Row("dancer, noisy pose", DANCER, Work::Dance(Job::NoisyPose, 34_000)),
    Row("dancer, fade", DANCER, Work::Dance(Job::Fade, 31_000)),
    Row("dancer, skinning", DANCER, Work::Dance(Job::Skinning, 50_000)),
    Row("PhysBones, bones", Avatar::BuiltInPhysBones, Work::Dance(Job::Bones, 50_000)),
    Row("Himiko, bones", Avatar::Corpus("unity/himiko_test.prefab"), Work::Dance(Job::Bones, 18_000)),
    Row("Godette, bones", Avatar::Corpus("vrm/godette_v0.vrm"), Work::Dance(Job::Bones, 6_500)),
    Row("own clip: dancer, bones", DANCER, Work::OwnClip(Job::Bones)),
    Row("own clip: dancer, noisy pose", DANCER, Work::OwnClip(Job::NoisyPose)),
    Row("own clip: dancer, fade", DANCER, Work::OwnClip(Job::Fade)),
    Row("own clip: dancer, skinning", DANCER, Work::OwnClip(Job::Skinning)),
    Row("own clip: PhysBones, bones", Avatar::BuiltInPhysBones, Work::OwnClip(Job::Bones)),
    Row("own clip: dancer_limits, bare step", Avatar::Ours("synthetic/dancer_limits.vrm"), Work::BareStep),
    Row(BARE, Avatar::Wearer(Wearer::bare), Work::BareStep),
    Row(SPRINGS[0], Avatar::Wearer(|| Wearer::new(SKIRTS[0], Chains::Springs)), Work::BareStep),
    Row(SPRINGS[1], Avatar::Wearer(|| Wearer::new(SKIRTS[0], Chains::Springs).with_sheets()), Work::BareStep),
    Row(PHYSBONES[0], Avatar::Wearer(|| Wearer::new(SKIRTS[0], Chains::PhysBones)), Work::BareStep),
    Row(PHYSBONES[1], Avatar::Wearer(|| Wearer::new(SKIRTS[0], Chains::PhysBones).with_sheets()), Work::BareStep),
];
const BARE: &str = "skirt: none";
const SPRINGS: [&str; 2] = ["skirt: springs", "skirt: sheet of springs"];
const PHYSBONES: [&str; 2] = ["skirt: PhysBones", "skirt: sheet of PhysBones"];
/// A sheet's joint takes at most so many times the instructions of a plain one.
const SHEET_TARGET: f64 = 4.0;

fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn corpus(file: &str) -> PathBuf {
    let folder = std::env::var_os("TASSEL_CORPUS").filter(|folder| !folder.is_empty());
    folder.map_or(testdata("corpus"), in_repository).join(file)
}

impl Avatar {
    fn file(self) -> Option<PathBuf> {
        match self {
            Self::Ours(file) => Some(testdata(file)),
            Self::Corpus(file) => Some(corpus(file)),
            Self::BuiltInPhysBones | Self::Wearer(_) => None,
        }
    }
}

/// Valgrind counts what runs within this.
#[inline(never)]
fn counted_frame(frame: &mut dyn FnMut() -> tassel::Result<()>) -> tassel::Result<()> {
    // Without this the call would be a jump, and the function would have ended before the frame.
    std::hint::black_box(frame())
}

impl Row {
    /// A file of the corpus that it needs, and that is not there.
    fn absent_file(&self) -> Option<&'static str> {
        let Self(_, avatar, work) = *self;
        let rig = if let Avatar::Corpus(file) = avatar { Some(file) } else { None };
        let clip = matches!(work, Work::Dance(..)).then_some(DANCE_FILE);
        rig.into_iter().chain(clip).find(|file| !corpus(file).is_file())
    }

    /// What valgrind runs.
    fn simulate(&self) -> Result<()> {
        let Self(_, avatar, work) = *self;
        let (description, own_clip) = match (avatar, avatar.file().map(load).transpose()?) {
            (_, Some(asset)) => (asset.description, asset.clips.into_iter().next()),
            (Avatar::Wearer(dress), _) => {
                (dress().description, load(testdata("synthetic/dancer.vrm"))?.clips.into_iter().next())
            }
            _ => (procedural::avatar(0, Chains::PhysBones), Some(procedural::dance())),
        };
        let own_clip = own_clip.ok_or("the avatar has no clip");
        let (clip, job) = match work {
            Work::Dance(job, _) => {
                (load_clip(format!("{}#{DANCE}", corpus(DANCE_FILE).display()), &Options::default())?.clip, job)
            }
            Work::OwnClip(job) => (own_clip?, job),
            Work::BareStep => return step_alone(Crowd::of(&Model::new(&description, &own_clip?), AVATARS)),
        };
        let mut engine = Engine::new(&description, clip, job, AVATARS, 8)?;
        (0..WARM_UP).try_for_each(|_| engine.run_frame())?;
        Ok((0..FRAMES).try_for_each(|_| counted_frame(&mut || engine.run_frame()))?)
    }

    /// The instructions for each avatar and frame.
    fn count(&self) -> Result<u32> {
        let run = Command::new("valgrind")
            .args(["--tool=callgrind", "--callgrind-out-file=/dev/null", "--toggle-collect=*counted_frame*"])
            .arg(std::env::current_exe()?)
            .args(["--simulate", self.0])
            .output()
            .map_err(|error| format!("valgrind does not start: {error}"))?;
        let log = String::from_utf8_lossy(&run.stderr);
        let collected = log.lines().find_map(|line| line.split_once("Collected :")).filter(|_| run.status.success());
        let instructions: u64 = collected.ok_or_else(|| format!("valgrind failed:\n{log}"))?.1.trim().parse()?;
        if instructions == 0 {
            return Err("valgrind did not find `counted_frame`".into());
        }
        Ok(instructions.div_ceil((AVATARS * FRAMES) as u64).try_into()?)
    }

    fn target(&self) -> Option<u32> {
        if let Work::Dance(_, target) = self.2 { Some(target) } else { None }
    }

    /// Says what is wrong with a count, if anything is.
    fn fault(&self, count: u32, baseline: Option<u32>) -> Option<String> {
        let Some(baseline) = baseline else { return Some("it has no baseline".into()) };
        let change = f64::from(count) / f64::from(baseline) - 1.0;
        if change.abs() > ALLOWED_CHANGE {
            return Some(format!("{:+.0}% from the baseline", 100.0 * change));
        }
        self.target().filter(|target| (baseline..count).contains(target)).map(|_| "it has lost its target".into())
    }
}

fn step_alone(crowd: Crowd) -> Result<()> {
    let mut crowd = crowd.warmed(WARM_UP);
    for _ in 0..FRAMES {
        crowd.prepare();
        counted_frame(&mut || {
            crowd.solve();
            Ok(())
        })?;
    }
    Ok(())
}

/// Each row's name, with the count that later work is held to.
struct Baselines(BTreeMap<String, u32>);

impl Baselines {
    const FILE: &str = "benches/instructions.tsv";

    fn read() -> Result<Self> {
        let row = |line: &str| {
            let row = line.split_once('\t').and_then(|(name, count)| Some((name.to_owned(), count.parse().ok()?)));
            row.ok_or_else(|| format!("{}: {line:?} is not a name, a tab and a count", Self::FILE))
        };
        let text = std::fs::read_to_string(in_repository(Self::FILE))?;
        Ok(Self(text.lines().map(row).collect::<std::result::Result<_, _>>()?))
    }

    fn write(&self) -> Result<()> {
        let line = |Row(name, ..): &Row| Some(format!("{name}\t{}\n", self.0.get(*name)?));
        Ok(std::fs::write(in_repository(Self::FILE), ROWS.iter().filter_map(line).collect::<String>())?)
    }
}

fn guard(filter: &str) -> Result<()> {
    let rows: Vec<&Row> = ROWS.iter().filter(|row| row.0.contains(filter)).collect();
    if rows.is_empty() {
        return Err(format!("no row's name contains {filter:?}").into());
    }
    let records = std::env::var_os("TASSEL_BLESS").is_some_and(|value| value == "1");
    let mut baselines = Baselines::read()?;
    let mut faults = Vec::new();
    println!("{:36}{:>9}{:>9}{:>9}", "For each avatar and frame", "Count", "Baseline", "Target");
    for row @ &Row(name, ..) in rows {
        if let Some(file) = row.absent_file() {
            println!("skipped: the instructions of {name}: the corpus lacks {file}");
            continue;
        }
        let count = row.count().map_err(|error| format!("{name}: {error}"))?;
        let baseline = baselines.0.insert(name.to_owned(), count);
        let [shown_baseline, target] = [baseline, row.target()].map(|n| n.map_or(String::new(), |n| n.to_string()));
        println!("{name:36}{count:>9}{shown_baseline:>9}{target:>9}");
        faults.extend(row.fault(count, baseline).map(|fault| format!("{name}: {fault}")));
    }
    for names in [SPRINGS, PHYSBONES].into_iter().filter(|names| names[1].contains(filter)) {
        let [bare, plain, sheet] =
            [BARE, names[0], names[1]].map(|name| baselines.0.get(name).map_or(f64::NAN, |&n| n.into()));
        let ratio = (sheet - bare) / (plain - bare);
        println!("{}: a joint takes {ratio:.2} times the instructions of a plain one", names[1]);
        faults.extend((ratio > SHEET_TARGET).then(|| format!("{}: that is over {SHEET_TARGET}", names[1])));
    }
    if !cfg!(target_arch = "x86_64") {
        Err("the baselines are for x86-64, so nothing was compared".into())
    } else if records {
        baselines.write()
    } else if faults.is_empty() {
        Ok(())
    } else {
        Err(format!("{}\nIf that is meant, run this again with TASSEL_BLESS=1.", faults.join("\n")).into())
    }
}

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let outcome = match &arguments[..] {
        [] => guard(""),
        [filter] => guard(filter),
        [flag, name] if flag == "--simulate" => {
            ROWS.iter().find(|row| row.0 == name).ok_or_else(|| "no such row".into()).and_then(Row::simulate)
        }
        _ => Err("the only argument is a part of the rows' names".into()),
    };
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
