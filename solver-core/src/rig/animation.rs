//! An animator, compiled for one rig.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use tassel_animation::bind::Binding;
use tassel_animation::program::LayerProgram;
use tassel_model::animator::Animator;
use tassel_model::clip::Property;
use tassel_model::error::Result;

use crate::rig::{Region, Rig, RigExt};

/// A change this small is rounding in a file, not motion.
const NOISE: f64 = 2e-6;

/// An [`Animator`] with its clips matched, retargeted, masked and baked for one rig. It is immutable and cheap to
/// clone, and any number of that rig's avatars can play it.
#[derive(Clone, Debug)]
pub struct Animation(Arc<Compiled>);

#[derive(Debug)]
pub struct Compiled {
    pub rig: Rig,
    pub binding: Binding,
    pub program: LayerProgram,
    /// Whether it animates chains, or scales what is above them unevenly.
    pub flexible: bool,
    /// How far it can move bones beyond the rig's bounds, in metres, and how much it can enlarge them.
    pub extra_reach: f64,
    pub growth: f64,
    hash: std::sync::OnceLock<u64>,
}

impl Animation {
    /// Compiles `animator` for `rig`.
    ///
    /// # Errors
    /// A weight out of range, a damaged clip, or a clip that matches none of the rig's nodes.
    pub fn compile(rig: &Rig, animator: &Animator) -> Result<Self> {
        let (description, slots, tree) = (rig.description(), &rig.program().slots, &rig.anatomy().tree);
        let binding = Binding::new(description, animator)?;
        let program = LayerProgram::compile(&binding, &slots.of_node)?;
        let (mut flexible, mut extra_reach, mut growth) = (false, 0.0, 1.0_f64);
        // The way from a node above the root of the rig's bounds to the hub, in metres along that node's axes.
        let lever = |node: usize| {
            let Some(bounds_root) = rig.bounds_root().filter(|&bounds_root| tree.contains(node, bounds_root)) else {
                return DVec3::ZERO;
            };
            let way = tree.rest[bounds_root].translation - tree.rest[node].translation;
            let local = tree.rest[node].matrix3.inverse() * way * description.nodes[node].rest.parts().2;
            local.normalize_or_zero() * way.length()
        };
        for extent in binding.extents(description, &lever) {
            let (node, region) = (extent.node, slots.region(slots.of_node[extent.node] as usize));
            let rest = &description.nodes[node].rest;
            flexible |= region == Region::Chains && extent.change > NOISE;
            flexible |= region == Region::Kinematic && extent.property == Property::Scale && !extent.even;
            match extent.property {
                _ if region == Region::Other => {}
                Property::Translation => {
                    extra_reach += extent.change * tree.parents[node].map_or(1.0, |parent| tree.rest_size(parent));
                }
                Property::Rotation => extra_reach += extent.travel,
                Property::Scale => {
                    growth *= 1.0 + extent.change / f64::from(Vec3::from(rest.scale).abs().max_element()).max(1e-9);
                }
            }
        }
        let (rig, growth, hash) = (rig.clone(), growth.min(1e15), std::sync::OnceLock::new());
        Ok(Self(Arc::new(Compiled { rig, binding, program, flexible, extra_reach, growth, hash })))
    }

    /// The length of each layer's clip, in seconds.
    pub fn durations(&self) -> &[f32] {
        self.0.binding.durations()
    }

    /// What its author should know, such as a layer that wipes out an earlier one.
    pub fn warnings(&self) -> &[String] {
        self.0.binding.warnings()
    }
}

/// What the host and the back ends read of an [`Animation`], and users do not.
pub trait AnimationExt {
    fn compiled(&self) -> &Compiled;
    /// The same for all clones, and unique while one lives.
    fn identity(&self) -> usize;
    /// Identifies it in snapshots, by what does not depend on a layout: its rig, its clips' lengths and its nodes.
    fn hash(&self) -> u64;
}

impl AnimationExt for Animation {
    #[inline(always)]
    fn compiled(&self) -> &Compiled {
        &self.0
    }

    fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    fn hash(&self) -> u64 {
        *self.0.hash.get_or_init(|| {
            let lengths = self.durations().iter().map(|seconds| seconds.to_bits());
            let nodes = self.0.binding.nodes().into_iter().map(|node| node as u32);
            let bytes: Vec<u8> = lengths.chain(nodes).flat_map(u32::to_le_bytes).collect();
            xxhash_rust::xxh64::xxh64(&bytes, self.0.rig.hash())
        })
    }
}
