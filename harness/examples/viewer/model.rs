//! The avatar that is shown.

use std::ffi::OsString;

use anyhow::Result;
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
        description.allow_hands_on_springs(true);
        if mesh.indices.is_empty() {
            warnings.append(&mut mesh.warnings);
            (mesh, description) = mannequin(&Rig::compile(&description)?);
        }
        let rig = Rig::compile(&description)?;
        warnings.iter().chain(&mesh.warnings).chain(rig.warnings()).for_each(|warning| eprintln!("warning: {warning}"));
        Ok(Self { animation: Animation::compile(&rig, &animator)?, rig, mesh, settings })
    }
}
