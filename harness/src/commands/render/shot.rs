//! Where the camera and the floor are. A dry run on the CPU finds all the room that the pictures need.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;
use glam::Vec3;
use tassel::World;
use tassel::import::mesh::Mesh;

use super::focus::{Focus, surroundings};
use super::output_file::{FPS, OutputFile};
use crate::crowd::{Crowd, CrowdOptions};
use crate::model::Model;
use crate::output;
use crate::render::extent::{Bounds, Extent};
use crate::render::{Camera, Floor};

/// What is to be filmed, and from which side.
pub struct Plan<'a> {
    pub models: &'a [Rc<Model>],
    pub mesh: &'a Mesh,
    pub crowd: CrowdOptions,
    /// Of the first avatar. Without one, the subject is the whole crowd.
    pub focus: Option<Focus>,
    pub output: &'a OutputFile,
    pub last_frame: u64,
    /// As a [`Camera`] has them.
    pub yaw: f32,
    pub pitch: f32,
    pub aspect: f32,
}

pub struct Shot {
    pub floor: Floor,
    camera: Camera,
    /// For each frame that is shown, where the bone is that the camera moves with.
    anchors: BTreeMap<u64, Vec3>,
}

impl Shot {
    pub fn rehearse(plan: &Plan) -> Result<Self> {
        let description = plan.models[0].rig.description();
        let mut world = World::new(plan.models[0].settings)?;
        let extent = Extent::of(plan.mesh, |_| true);
        let mut crowd = Crowd::spawn(&mut world, plan.models, plan.crowd)?;
        let first = crowd.members[0].id;
        let mut subjects = vec![Bounds::EMPTY; crowd.members.len()];
        let mut at_spawn = Bounds::EMPTY;
        let mut focused = Vec::new();
        let mut anchors = BTreeMap::new();
        for frame in output::progress("framing", plan.last_frame + 1).wrap_iter(0..=plan.last_frame) {
            crowd.advance(&mut world, frame, FPS as f64)?;
            if frame == 0 {
                at_spawn = extent.in_world(&mut world, first)?;
            }
            if !plan.output.shows(frame, plan.last_frame) {
                continue;
            }
            for (subject, member) in subjects.iter_mut().zip(&crowd.members) {
                *subject = subject.joined(extent.in_world(&mut world, member.id)?);
            }
            if let Some(focus) = &plan.focus {
                anchors.insert(frame, focus.measure(&mut world, first, &mut focused)?);
            }
        }
        // What is no humanoid may be a chain in the air, which falls once it is let go.
        let played = if description.humanoid.is_empty() { at_spawn.joined(subjects[0]) } else { at_spawn };
        let floor = Floor::under(plan.mesh, description, played);
        if plan.focus.is_some() {
            focused.push(surroundings(&focused, floor.model_size));
            subjects = focused;
        }
        Ok(Self { floor, camera: Camera::framing(&subjects, plan.yaw, plan.pitch, plan.aspect), anchors })
    }

    pub fn camera(&self, frame: u64) -> Camera {
        let anchor = self.anchors.get(&frame).copied().unwrap_or_default();
        Camera { target: self.camera.target + anchor, ..self.camera }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use tassel::description::HumanBone;

    use super::*;
    use crate::commands::render::Render;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        render: Render,
    }

    #[test]
    fn a_bone_in_focus_is_near_and_keeps_its_place_in_the_picture() {
        let rehearse = |flags: &str| {
            let line = format!("render -o out.gif --frames 40 {flags}");
            let render = Line::parse_from(line.split_whitespace()).render;
            let (models, mesh) = render.load().unwrap();
            let plan = render.plan(&models, &mesh).unwrap();
            (Shot::rehearse(&plan).unwrap(), plan.crowd, models)
        };
        let (whole, ..) = rehearse("");
        let (shot, options, models) = rehearse("--focus leftHand");
        assert!(shot.camera(0).distance < whole.camera(0).distance / 4.0);
        assert!(shot.camera(0).target.distance(shot.camera(40).target) > 0.1);

        let bones = [HumanBone::LeftHand, HumanBone::LeftMiddleDistal];
        let nodes = bones.map(|bone| models[0].rig.description().humanoid.get(bone).unwrap());
        let mut world = World::new(models[0].settings).unwrap();
        let mut crowd = Crowd::spawn(&mut world, &models, options).unwrap();
        let mut first = None;
        for frame in 0..=40 {
            crowd.advance(&mut world, frame, FPS as f64).unwrap();
            if frame % 2 == 0 {
                let [hand, finger] = nodes.map(|node| {
                    let rows = world.wait().unwrap().node_matrix(crowd.members[0].id, node).unwrap();
                    shot.camera(frame).clip_from_world().project_point3(rows.map(|row| row[3] as f32).into())
                });
                assert!(hand.distance(*first.get_or_insert(hand)) < 1e-4, "frame {frame}");
                assert!(hand.abs().max(finger.abs()).max_element() < 1.0, "frame {frame}");
            }
        }
    }
}
