//! The avatar that is shown.

use std::ffi::OsString;

use anyhow::Result;
use tassel::description::{Description, PhysBone};
use tassel::import::mesh::{self, Mesh};
use tassel::import::setup::Setup;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::procedural::{self, Chains};
use tassel::{Rig, Settings};

use crate::render::mannequin;

pub struct Model {
    pub rig: Rig,
    pub mesh: Mesh,
    pub animation: Animation,
    pub settings: Settings,
}

impl Model {
    pub fn load(file: Option<OsString>, setup: Option<OsString>) -> Result<Self> {
        let (mut description, mut mesh) = (procedural::avatar(0, Chains::PhysBones), Mesh::default());
        let mut clip = Some(procedural::dance());
        let (mut settings, mut animator, mut warnings) = (Settings::default(), Animator::default(), Vec::new());
        if let Some(file) = file {
            let mut asset = tassel::import::load(&file)?;
            mesh = mesh::load(&file, &mut asset.description, &Default::default())?;
            (description, warnings) = (asset.description, asset.warnings);
            clip = asset.clips.into_iter().next().or(clip.filter(|_| !description.humanoid.is_empty()));
            if let Some(path) = setup {
                let setup = Setup::load(path, &description, settings)?;
                (description, settings, animator) = (setup.description, setup.settings, setup.animator);
                warnings.extend(setup.warnings);
            }
        }
        animator.layers.splice(..0, clip.map(|clip| Layer::new(Playable::Base, clip)));
        make_springs_grabbable(&mut description);
        if mesh.indices.is_empty() {
            warnings.append(&mut mesh.warnings);
            (mesh, description) = mannequin(&Rig::compile(&description)?);
        }
        let rig = Rig::compile(&description)?;
        warnings.iter().chain(&mesh.warnings).chain(rig.warnings()).for_each(|warning| eprintln!("warning: {warning}"));
        Ok(Self { animation: Animation::compile(&rig, &animator)?, rig, mesh, settings })
    }
}

/// Only PhysBones can be grabbed, so each VRM spring becomes one.
fn make_springs_grabbable(description: &mut Description) {
    let springs = std::mem::take(&mut description.springs);
    let roots: Vec<usize> = springs.iter().filter_map(|spring| Some(spring.joints.first()?.node)).collect();
    for spring in springs {
        let Some(first) = spring.joints.first() else { continue };
        let mut bone = PhysBone::new(first.node);
        (bone.pull, bone.spring, bone.max_stretch) = (0.15.into(), 0.7.into(), 0.5.into());
        bone.ignored = roots.iter().copied().filter(|&root| root != first.node).collect();
        (bone.colliders, bone.radius) = (spring.colliders, first.hit_radius.into());
        bone.endpoint = spring.end.unwrap_or_default();
        description.physbones.push(bone);
    }
}
