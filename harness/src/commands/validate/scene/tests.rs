use std::collections::BTreeSet;

use tassel::{CpuOptions, Event, Threads, Touched, World};

use super::super::simulation::Simulation;
use super::*;
use crate::crowd::CrowdOptions;

fn simulation(avatars: u64, frames: u64) -> Simulation {
    let models = models(&SetupAndClip::default()).unwrap();
    let mut settings = models[0].settings;
    settings.contact_events = true;
    settings.event_capacity = 1 << 16;
    let world = World::on_cpu(settings, CpuOptions::on(Threads::Caller)).unwrap();
    Simulation::new(world, &models, CrowdOptions::grid(avatars, SPACING), Some(Script::new(&models, frames)), false)
        .unwrap()
}

#[test]
fn the_crowd_has_five_thousand_chains_and_no_warnings() {
    let members = simulation(AVATARS, 1).crowd.members;
    assert!(members.iter().map(|member| member.model.rig.cost().chains).sum::<usize>() >= 5000);
    members.iter().for_each(|member| assert_eq!(member.model.warnings, [""; 0]));
}

#[test]
#[ignore = "a long run"]
fn what_the_script_sets_up_does_happen() {
    let mut simulation = simulation(AVATARS, 240);
    let mut seen = BTreeSet::new();
    for frame in 0..=240 {
        simulation.step(frame).unwrap();
        let results = simulation.world.wait().unwrap();
        let statistics = results.statistics();
        assert_eq!(statistics.ticks_run, u32::from(frame > 0));
        seen.extend((statistics.awake_avatars < statistics.avatars).then_some("sleep"));
        for member in &simulation.crowd.members {
            for tail in results.parameters(member.id).unwrap() {
                let states = [tail.is_grabbed, tail.is_posed, tail.stretch > 0.1, tail.squish > 0.1];
                seen.extend(["grab", "pose", "stretch", "squish"].into_iter().zip(states).filter(|s| s.1).map(|s| s.0));
            }
        }
        for event in results.events() {
            let Event::Contact(contact) = event else { continue };
            let member = simulation.crowd.members.iter().find(|member| member.id == contact.avatar).unwrap();
            seen.insert(match contact.collider {
                Touched::World(_) => "world collider",
                Touched::Hand(owner, _) if owner == contact.avatar => "own hand",
                Touched::Own(index) if is_in_sheet(&member.model, contact.node, index) => "sheet",
                Touched::Own(index) => own_shape(&member.model, index),
                Touched::Global(..) => "global collider",
                _ => "other hand",
            });
        }
    }
    let states = ["sleep", "grab", "pose", "stretch", "squish", "world collider", "own hand", "other hand"];
    let shapes = ["sphere", "capsule", "plane", "inside sphere", "inside capsule", "global collider"];
    let shapes = shapes.into_iter().chain(["tapered capsule", "sheet"]);
    assert_eq!(seen, states.into_iter().chain(shapes).collect());
}

fn own_shape(model: &Model, index: usize) -> &'static str {
    use tassel::description::Shape;
    // A contact that ends with a change of rig may name a collider of the old one.
    match model.rig.description().colliders.get(index).map(|collider| (collider.shape, collider.inside)) {
        Some((Shape::Sphere { .. }, true)) => "inside sphere",
        Some((Shape::Capsule { .. }, true)) => "inside capsule",
        Some((Shape::Capsule { .. }, false)) => "capsule",
        Some((Shape::TaperedCapsule { .. }, _)) => "tapered capsule",
        Some((Shape::Plane { .. }, _)) => "plane",
        _ => "sphere",
    }
}

/// Whether `node` starts a strand of a sheet that keeps this `collider` inside.
fn is_in_sheet(model: &Model, node: usize, collider: usize) -> bool {
    model
        .rig
        .description()
        .sheets
        .iter()
        .any(|sheet| sheet.strands.contains(&node) && sheet.colliders.contains(&collider))
}
