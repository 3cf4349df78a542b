//! Writes a crowd's poses from outside the world, as an engine with its own animation does.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use anyhow::{Context, Result};
use tassel::{Transform, World};

use crate::crowd::Crowd;
use crate::model::{Model, PoseSampler};

/// Avatars whose clips are less than this apart share one sample, in seconds.
const SAME_TIME: f32 = 1e-5;

pub struct PoseWriter(HashMap<*const Model, Sampler>);

struct Sampler {
    pose_sampler: PoseSampler,
    /// Whether each node has ever left its rest. Only these are written.
    animated: Vec<bool>,
    /// This frame's samples, by their layers' times.
    samples: HashMap<Vec<u32>, Vec<(usize, Transform)>>,
}

impl PoseWriter {
    pub fn new(models: &[Rc<Model>]) -> Result<Self> {
        let sampler = |model: &Rc<Model>| {
            let pose_sampler =
                PoseSampler::new(model.rig.description(), &model.animator).with_context(|| model.name.clone())?;
            let animated = vec![false; model.rig.description().nodes.len()];
            Ok((Rc::as_ptr(model), Sampler { pose_sampler, animated, samples: HashMap::new() }))
        };
        models.iter().filter(|model| model.animation.is_some()).map(sampler).collect::<Result<_>>().map(Self)
    }

    pub fn write(&mut self, crowd: &Crowd, world: &mut World, seconds: f64) -> Result<()> {
        self.0.values_mut().for_each(|sampler| sampler.samples.clear());
        for member in &crowd.members {
            let Some(sampler) = self.0.get_mut(&Rc::as_ptr(&member.model)) else { continue };
            let times: Vec<f32> = member.model.layer_times(seconds + member.phase, crowd.options.ending).collect();
            let mut pose = world.pose_mut(member.id)?;
            sampler.sample(&member.model, &times)?.iter().for_each(|&(node, local)| pose[node] = local);
        }
        Ok(())
    }
}

impl Sampler {
    fn sample(&mut self, model: &Model, times: &[f32]) -> Result<&[(usize, Transform)]> {
        Ok(match self.samples.entry(times.iter().map(|time| (time / SAME_TIME).round() as u32).collect()) {
            Entry::Occupied(sample) => sample.into_mut(),
            Entry::Vacant(place) => {
                let pose = self.pose_sampler.pose(times)?;
                let nodes = &model.rig.description().nodes;
                for (node, animated) in self.animated.iter_mut().enumerate() {
                    *animated |= pose[node] != nodes[node].rest;
                }
                place.insert(pose.iter().copied().enumerate().filter(|&(node, _)| self.animated[node]).collect())
            }
        })
    }
}
