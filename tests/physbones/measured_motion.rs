//! How far chains in motion were measured to be from their twins. `testdata/README.md` has the method.

use std::collections::{BTreeSet, HashMap};
use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use tassel::Transform;
use tassel::description::{Description, Integration, PhysBoneVersion};
use tassel_testing::{report, testdata};

use super::shelf::Shelf;
use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

/// A row of the table, by the names of its columns.
pub struct Row<'a>(pub HashMap<&'a str, &'a str>);

/// Makes the twin of a row, whose chain lies along a direction.
type Twin<'a> = &'a mut dyn FnMut(&Row, DVec3) -> Description;

impl Row<'_> {
    pub fn number(&self, column: &str) -> f32 {
        self.0[column].parse().unwrap()
    }

    fn motions(&self) -> impl Iterator<Item = &str> {
        self.0["motion"].split(' ')
    }

    fn physbone(&self, bones: &[[f32; 3]], version: &str) -> Description {
        physbone(bones, |bone| {
            bone.version = if version == "1.0" { PhysBoneVersion::V1_0 } else { PhysBoneVersion::V1_1 };
            bone.integration =
                if self.0["integration"] == "advanced" { Integration::Advanced } else { Integration::Simplified };
            [bone.pull, bone.spring, bone.momentum, bone.stiffness, bone.gravity, bone.gravity_falloff] =
                ["pull", "spring", "spring", "stiffness", "gravity", "gravity_falloff"]
                    .map(|column| self.number(column).into());
        })
    }

    fn bones(&self, direction: DVec3) -> Vec<[f32; 3]> {
        vec![(direction.as_vec3() * self.number("length")).into(); self.number("bones") as usize]
    }

    pub fn chain(&self, direction: DVec3) -> Description {
        self.physbone(&self.bones(direction), self.0["version"])
    }

    /// What the chain was measured against.
    fn twin(&self, direction: DVec3) -> Description {
        let bones = self.bones(direction);
        let of_bone = |column: &str, bone: usize| self.0[column].split(' ').cycle().nth(bone).unwrap().parse().unwrap();
        match self.0["against"] {
            "vrm" => spring(&bones, |joint| {
                [joint.stiffness, joint.drag, joint.gravity_power] =
                    ["vrm_stiffness", "vrm_drag", "vrm_gravity"].map(|column| of_bone(column, joint.node - ROOT));
            }),
            version => self.physbone(&bones, version),
        }
    }

    /// The table's figure, from each bone's RMS angle from its twin.
    fn measure(&self, angles: &[f64]) -> f64 {
        let mean = |power: i32| angles.iter().map(|angle| angle.powi(power)).sum::<f64>() / angles.len() as f64;
        if self.0["measure"] == "rms" { mean(2).sqrt() } else { mean(1) }
    }
}

struct Motion {
    direction: DVec3,
    still_frames: i32,
    moving_frames: i32,
    /// The driver's position in bone lengths, and its turn as an axis times degrees, at a time.
    driver: fn(f64) -> (DVec3, DVec3),
}

fn ramp(time: f64) -> f64 {
    let share = (time / 0.3).min(1.0);
    90.0 * share * share * (3.0 - 2.0 * share)
}

fn motion(name: &str) -> Motion {
    let hanging = |moving_frames, driver| Motion { direction: DVec3::NEG_Y, still_frames: 12, moving_frames, driver };
    let level = |moving_frames, driver| Motion { direction: DVec3::Z, still_frames: 90, moving_frames, driver };
    match name {
        "step_x" => hanging(120, |_| (DVec3::X * 2.0, DVec3::ZERO)),
        "sine_rot_z" => hanging(180, |t| (DVec3::ZERO, DVec3::Z * 30.0 * (TAU * 1.5 * t).sin())),
        "chirp_pos_x" => hanging(240, |t| (DVec3::X * (TAU * (t / 2.0 + 9.0 * t * t / 16.0)).sin(), DVec3::ZERO)),
        "ramp_rot_z" => hanging(120, |t| (DVec3::ZERO, DVec3::Z * ramp(t))),
        "sag" => level(90, |_| (DVec3::ZERO, DVec3::ZERO)),
        "sine_rot_x" => level(180, |t| (DVec3::ZERO, DVec3::X * 30.0 * (TAU * t).sin())),
        "step_y" => level(120, |_| (DVec3::Y * 2.0, DVec3::ZERO)),
        "ramp_rot_y" => level(120, |t| (DVec3::ZERO, DVec3::Y * ramp(t))),
        _ => panic!("the table has an unknown motion, {name}"),
    }
}

/// The direction of each bone of a strand, as its driver sees it.
fn directions(pose: &[Transform], at_rest: DVec3) -> impl Iterator<Item = DVec3> {
    pose[ROOT..pose.len() - 1].iter().scan(DQuat::IDENTITY, move |turn, local| {
        *turn *= rotation_of(local);
        Some(*turn * at_rest)
    })
}

/// Each row's figure for one motion.
fn play(backend: Backend, motion: &Motion, rows: &[&Row], twin: Twin) -> Vec<f64> {
    let pair = |row: &&Row| [row.chain(motion.direction), twin(row, motion.direction)];
    let chains: Vec<Description> = rows.iter().flat_map(pair).collect();
    let mut shelf = Shelf::new(backend, exact(), &chains);
    shelf.scene.world.step(0.0).unwrap();
    let mut squares: Vec<Vec<f64>> = rows.iter().map(|row| vec![0.0; row.number("bones") as usize]).collect();
    let lengths: Vec<f32> = rows.iter().map(|row| row.number("length")).collect();
    for frame in -motion.still_frames..motion.moving_frames {
        if frame >= 0 {
            let (position, turn) = (motion.driver)(f64::from(frame) * TICK);
            let rotation = DQuat::from_scaled_axis(turn.map(f64::to_radians)).as_quat().to_array();
            for chain in 0..chains.len() {
                let translation = (position.as_vec3() * lengths[chain / 2]).into();
                *shelf.input(chain, TOP) = Transform::from_translation(translation).with_rotation(rotation);
            }
        }
        shelf.scene.step();
        for (squares, pair) in squares.iter_mut().zip(shelf.poses().chunks(2)) {
            let bones = directions(&pair[0], motion.direction).zip(directions(&pair[1], motion.direction));
            squares.iter_mut().zip(bones).for_each(|(sum, (own, twin))| *sum += angle_between(own, twin).powi(2));
        }
    }
    let frames = f64::from(motion.still_frames + motion.moving_frames);
    let rms = |squares: &[f64]| Vec::from_iter(squares.iter().map(|sum| (sum / frames).sqrt()));
    rows.iter().zip(&squares).map(|(row, squares)| row.measure(&rms(squares))).collect()
}

pub fn table() -> String {
    std::fs::read_to_string(testdata("measured/physbone_motion.csv")).unwrap()
}

pub fn rows(table: &str) -> Vec<Row<'_>> {
    let (header, body) = table.split_once('\n').unwrap();
    body.lines().map(|line| Row(header.trim().split(',').zip(line.split(',')).collect())).collect()
}

/// How far each row's chain is from its `twin`, by the table's motions and measure.
pub fn figures(backend: Backend, rows: &[Row], twin: Twin) -> Vec<f64> {
    let mut figures = vec![0.0; rows.len()];
    for name in BTreeSet::from_iter(rows.iter().flat_map(Row::motions)) {
        let (indices, playing): (Vec<usize>, Vec<&Row>) =
            rows.iter().enumerate().filter(|(_, row)| row.motions().any(|own| own == name)).unzip();
        for (index, figure) in indices.into_iter().zip(play(backend, &motion(name), &playing, twin)) {
            figures[index] += figure / rows[index].motions().count() as f64;
        }
    }
    figures
}

#[test(quick)]
fn chains_move_as_was_measured(backend: Backend) {
    let table = table();
    let rows = rows(&table);
    let figures = figures(backend, &rows, &mut |row, direction| row.twin(direction));

    let mut misses: HashMap<&str, Vec<f64>> = HashMap::new();
    for (line, (row, figure)) in (2..).zip(rows.iter().zip(figures)) {
        let miss = (figure - f64::from(row.number("degrees"))).abs();
        assert!(miss <= f64::from(row.number("tolerance")), "line {line} is {miss}° off");
        misses.entry(row.0["tolerance"]).or_default().push(miss);
    }
    for (tolerance, misses) in misses {
        report(format!("the worst of {} rows that allow {tolerance}° is {:.3}° off", misses.len(), peak(&misses)));
    }
}
