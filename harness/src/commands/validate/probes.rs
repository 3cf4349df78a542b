//! The points at which two back ends are compared.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use glam::{DVec3, Vec3};
use tassel::{Transform, World};

use super::errors::Errors;
use crate::crowd::{Crowd, Member};
use crate::model::Model;
use crate::output::quoted;
use crate::skeleton::{Skeleton, WorldTransform};

/// A node that does not swing is probed this far along two of its axes too, in metres, so that a roll shows.
const POSED_LEVER: f64 = 0.1;
/// The same for a constraint that follows a chain. It is as short as a short bone, so as not to magnify that one's error.
const FOLLOWER_LEVER: f64 = 0.02;

/// Errors of what swings, and of what only layers, constraints and twist move.
#[derive(Default)]
pub struct ErrorsByKind {
    pub tails: Errors,
    pub posed: Errors,
}

enum Point {
    /// In a node's own space.
    Local(usize, DVec3),
    /// From a node's origin, in its axes but the world's units.
    Lever(usize, DVec3),
}

/// One node. Its error is that of its worst point.
struct Probe {
    node: usize,
    swings: bool,
    points: Vec<Point>,
}

struct ModelProbes {
    skeleton: Skeleton,
    /// Whether a chain moves each node.
    swinging: Vec<bool>,
    probes: Vec<Probe>,
}

/// A crowd after a step.
#[derive(Default)]
pub struct Reading {
    /// Every probe's points, in the world.
    points: Vec<DVec3>,
    /// For each probe, how far its points are from the last node that does not swing, along the bones, in metres.
    reaches: Vec<f64>,
}

pub struct Probes(HashMap<*const Model, ModelProbes>);

impl Probes {
    pub fn new(models: &[Rc<Model>]) -> Self {
        Self(models.iter().map(|model| (Rc::as_ptr(model), ModelProbes::new(model))).collect())
    }

    fn of(&self, member: &Member) -> &ModelProbes {
        &self.0[&Rc::as_ptr(&member.model)]
    }

    pub fn read(&self, world: &mut World, crowd: &Crowd) -> Result<Reading> {
        let placements = crowd.members.iter().map(|member| world.placement(member.id));
        let placements = placements.collect::<tassel::Result<Vec<_>>>()?;
        let results = world.wait()?;
        let mut reading = Reading::default();
        for (member, placement) in crowd.members.iter().zip(placements) {
            let probes = self.of(member);
            let pose: Vec<Transform> = results.pose(member.id)?.collect();
            probes.read(&probes.skeleton.world_transforms(placement, &pose), &mut reading);
        }
        Ok(reading)
    }

    /// Adds the differences of two readings to `errors`.
    pub fn compare(&self, crowd: &Crowd, frame: u64, [expected, found]: [&Reading; 2], errors: &mut ErrorsByKind) {
        let distances = expected.points.iter().zip(&found.points).map(|(expected, found)| expected.distance(*found));
        let mut distances = distances.map(|distance| if distance.is_nan() { f64::INFINITY } else { distance });
        let mut reaches = expected.reaches.iter().copied();
        for (index, member) in crowd.members.iter().enumerate() {
            for &Probe { node, swings, ref points } in &self.of(member).probes {
                let error = distances.by_ref().take(points.len()).fold(0.0, f64::max);
                let place = || {
                    let model = &member.model.name;
                    let name = quoted(&member.model.rig.description().nodes[node].name);
                    format!("node {node} {name} of avatar {index} ({model}), tick {frame}")
                };
                let errors = if swings { &mut errors.tails } else { &mut errors.posed };
                errors.add(error, reaches.next().unwrap_or_default(), place);
            }
        }
    }
}

impl ModelProbes {
    fn new(model: &Model) -> Self {
        let swinging = swinging_nodes(model);
        Self { skeleton: model.skeleton(), probes: probes_of(model, &swinging), swinging }
    }

    fn read(&self, worlds: &[WorldTransform], reading: &mut Reading) {
        let origin = |node: usize| worlds[node].matrix.translation;
        let mut origin_reaches = vec![0.0; worlds.len()];
        for &(node, parent) in &self.skeleton.order {
            if let Some(parent) = parent.filter(|&parent| self.swinging[parent]) {
                origin_reaches[node] = origin_reaches[parent] + origin(parent).distance(origin(node));
            }
        }
        for probe in &self.probes {
            let mut farthest = 0.0_f64;
            for point in &probe.points {
                let point = match *point {
                    Point::Local(node, local) => worlds[node].matrix.transform_point3(local),
                    Point::Lever(node, lever) => origin(node) + worlds[node].rotation * lever,
                };
                farthest = farthest.max(point.distance(origin(probe.node)));
                reading.points.push(point);
            }
            reading.reaches.push(origin_reaches[probe.node] + farthest);
        }
    }
}

fn probes_of(model: &Model, swinging: &[bool]) -> Vec<Probe> {
    let description = model.rig.description();
    let joint = |(node, tail): (usize, [f32; 3])| Probe {
        node,
        swings: true,
        points: vec![Point::Local(node, Vec3::from(tail).into())],
    };
    let mut probes: Vec<Probe> = model.rig.joints().map(joint).collect();
    let mut probe_of_joint = vec![None; description.nodes.len()];
    probes.iter().enumerate().for_each(|(index, probe)| probe_of_joint[probe.node] = Some(index));

    for node in (0..description.nodes.len()).filter(|&node| probe_of_joint[node].is_none()) {
        let is_constrained = description.constraints.iter().any(|constraint| constraint.node == node);
        match description.nodes[node].parent.and_then(|parent| probe_of_joint[parent]) {
            // Stretch shows in where a joint puts its child.
            Some(joint) if !is_constrained => probes[joint].points.push(Point::Local(node, DVec3::ZERO)),
            _ => {
                let lever = if swinging[node] { FOLLOWER_LEVER } else { POSED_LEVER };
                let points = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|axis| Point::Lever(node, axis * lever)).into();
                probes.push(Probe { node, swings: swinging[node], points });
            }
        }
    }
    probes
}

/// Whether a chain moves each node: itself, through an ancestor, or through a constraint's source.
fn swinging_nodes(model: &Model) -> Vec<bool> {
    let description = model.rig.description();
    let mut followers = vec![Vec::new(); description.nodes.len()];
    let parents = description.nodes.iter().enumerate().filter_map(|(index, node)| Some((node.parent?, index)));
    let sources = description.constraints.iter().map(|constraint| (constraint.source, constraint.node));
    parents.chain(sources).for_each(|(leader, follower)| followers[leader].push(follower));

    let mut swinging = vec![false; description.nodes.len()];
    let mut pending: Vec<usize> = model.rig.joints().map(|(node, _)| node).collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut swinging[node], true) {
            pending.extend(&followers[node]);
        }
    }
    swinging
}
