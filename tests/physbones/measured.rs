//! What VRChat's SDK was measured to do, and what real prefabs do here.

use tassel::description::{Description, Integration, PhysBoneVersion};

use tassel_testing::{report, testdata};

use crate::scene::rigs::*;
use crate::scene::*;

/// The rows of a table, split into fields.
fn table(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(testdata(file)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
}

fn numbers<const N: usize>(fields: &[String]) -> [f32; N] {
    std::array::from_fn(|index| fields[index].parse().unwrap())
}

/// One avatar with a component for each of these one-bone strands.
fn side_by_side(strands: &[Description]) -> Description {
    let mut all = strand(&[]);
    for strand in strands {
        let mut bone = strand.physbones[0].clone();
        bone.root = add_strand(&mut all, TOP, [0.0; 3], &[strand.nodes[2].rest.translation])[0];
        all.physbones.push(bone);
    }
    all
}

/// How far each of those has swung.
fn swings(scene: &mut Scene) -> Vec<f64> {
    scene.pose(0)[2..].iter().step_by(2).map(|local| turn_between(&tassel::Transform::IDENTITY, local)).collect()
}

#[test(quick)]
fn bones_sag_as_far_as_was_measured(backend: Backend) {
    let rows = table("measured/physbone_rest.csv");
    let case = |row: &Vec<String>| {
        let [stiffness, gravity, pull, from_down, sag] = numbers(&row[2..]);
        let (sin, cos) = from_down.to_radians().sin_cos();
        let rig = physbone(&[[0.1 * sin, -0.1 * cos, 0.0]], |bone| {
            bone.version = if row[0] == "1.0" { PhysBoneVersion::V1_0 } else { PhysBoneVersion::V1_1 };
            bone.integration = if row[1] == "advanced" { Integration::Advanced } else { Integration::Simplified };
            (bone.stiffness, bone.gravity, bone.pull) = (stiffness.into(), gravity.into(), pull.into());
        });
        (rig, f64::from(sag))
    };
    let (rigs, sags): (Vec<Description>, Vec<f64>) = rows.iter().map(case).unzip();
    let mut scene = Scene::new(backend, &[side_by_side(&rigs)]);
    scene.wait_long(20.0);
    let errors: Vec<f64> = swings(&mut scene).iter().zip(&sags).map(|(swing, sag)| swing - sag).collect();
    report(format!("the worst of {} rows is {:.3}° off", errors.len(), peak(&errors)));
    assert!(peak(&errors) <= 0.3, "{errors:?}");
}

#[test(quick)]
fn bones_settle_from_their_first_tick_as_was_measured(backend: Backend) {
    let rows = table("measured/physbone_settling.csv");
    let case = |row: &Vec<String>| {
        let [gravity, pull, spring, falloff, remaining] = numbers(row);
        let rig = physbone(&[LEVEL], |bone| {
            [bone.gravity, bone.pull, bone.spring, bone.gravity_falloff] =
                [gravity, pull, spring, falloff].map(From::from);
        });
        (rig, f64::from(remaining))
    };
    let (rigs, expected): (Vec<Description>, Vec<f64>) = rows.iter().map(case).unzip();
    let mut scene = Scene::new(backend, &[side_by_side(&rigs)]);
    scene.step();
    let first = swings(&mut scene);
    scene.wait_long(20.0);
    let last = swings(&mut scene);
    let errors: Vec<f64> = (0..rigs.len()).map(|row| last[row] - first[row] - expected[row]).collect();
    report(format!("the worst of {} rows is {:.3}° off", errors.len(), peak(&errors)));
    assert!(peak(&errors) <= 0.15, "{errors:?}");
}

#[test]
#[cfg(feature = "import")]
fn the_physbones_of_a_real_prefab_swing_and_settle(backend: Backend) {
    let path = tassel_testing::corpus("unity/himiko_test.prefab");
    let description = tassel::import::load(path).unwrap().description;
    let roots: Vec<usize> = description.physbones.iter().map(|bone| bone.root).collect();
    let rig = tassel::Rig::compile(&description).unwrap();
    assert_eq!((roots.len(), rig.warnings().iter().filter(|warning| warning.contains("keeps it")).count()), (9, 0));
    let upwards = |node: usize| std::iter::successors(Some(node), |&node| description.nodes[node].parent);
    let mut scene = Scene::new(backend, std::slice::from_ref(&description));
    scene.wait(2.0);
    let still = scene.pose(0);
    let poses = scene.record(1.0, |scene| {
        scene.step_along(|time| {
            tassel::Placement::at((glam::DVec3::new(0.2, 0.1, 0.2) * (6.0 * (time - 2.0)).sin()).into())
        });
        scene.pose(0)
    });
    for &root in &roots {
        let nodes = (0..still.len()).filter(|&node| upwards(node).any(|above| above == root));
        let turns =
            nodes.flat_map(|node| poses.iter().map(|pose| turn_between(&still[node], &pose[node])).collect::<Vec<_>>());
        let most = peak(&turns.collect::<Vec<_>>());
        assert!((2.0..=180.0).contains(&most), "{} swings by {most}°", description.nodes[root].name);
    }
    scene.wait_long(20.0);
    assert!(scene.unrest(0.2)[0] < 0.1);
}
