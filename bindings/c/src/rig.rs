//! Compiling a description, and looking into the result.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::Rig;
use tassel::description::Node;

use crate::description::TasselDescription;
use crate::mirror::{Mirror, item};
use crate::pointers::{Buffer, give, give_object, need, text, write_sized};
use crate::status::{Result, TasselStatus, free, guard};
use crate::transform::TasselTransform;

/// A compiled description, which any number of avatars and worlds can share.
pub struct TasselRig {
    pub(crate) rig: Rig,
    warnings: String,
}

/// What a rig holds, and what an avatar that wears it costs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselRigInfo {
    /// The struct's sizeof.
    pub size: u32,
    /// All nodes: the length of a pose.
    pub nodes: u32,
    /// VRM springs.
    pub springs: u32,
    /// PhysBone components.
    pub physbones: u32,
    /// All colliders.
    pub colliders: u32,
    /// Bones that swing.
    pub joints: u32,
    /// Tests of a row of joints against a collider in a tick.
    pub collider_tests: u32,
    /// The most that it takes on the CPU, with both sets of skinning matrices.
    pub bytes_per_avatar: u32,
    /// Skinning matrices in a frame.
    pub skin_matrices: u32,
    /// Node constraints.
    pub constraints: u32,
    /// The bones of all twist chains.
    pub twist_bones: u32,
    /// The radius, in metres at rest, that holds its hands and global colliders.
    pub hand_reach: f32,
    /// All that a frame takes, in ordinary joints.
    pub work: u32,
    /// Skirts, coats and capes.
    pub sheets: u32,
}

impl From<&Rig> for TasselRigInfo {
    fn from(rig: &Rig) -> Self {
        let cost = rig.cost();
        let description = rig.description();
        let count = |count: usize| Mirror::of(&count);
        Self {
            size: 0,
            nodes: count(cost.nodes),
            springs: count(description.springs.len()),
            physbones: count(description.physbones.len()),
            colliders: count(cost.colliders),
            joints: count(cost.joints),
            collider_tests: count(cost.collider_tests),
            bytes_per_avatar: count(cost.bytes_per_avatar),
            skin_matrices: count(cost.skin_matrices),
            constraints: count(cost.constraints),
            twist_bones: count(cost.twist_bones),
            hand_reach: cost.hand_reach,
            work: count(cost.work),
            sheets: count(description.sheets.len()),
        }
    }
}

fn node_of(rig: Option<&TasselRig>, node: u32) -> Result<&Node> {
    item("node", &need!(rig).rig.description().nodes, node)
}

/// Checks and compiles a description.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_rig_compile(
    description: Option<&TasselDescription>,
    out: Option<&mut MaybeUninit<Option<Box<TasselRig>>>>,
) -> TasselStatus {
    guard(|| {
        give_object(out, || {
            let TasselDescription { description, warnings, .. } = need!(description);
            let rig = Rig::compile(description)?;
            let warnings = warnings.iter().chain(rig.warnings()).map(|warning| format!("{warning}\n")).collect();
            Ok(TasselRig { rig, warnings })
        })
    })
}

/// Frees a rig. Avatars that wear it keep what they need.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_rig_free(rig: Option<Box<TasselRig>>) {
    free(rig);
}

/// Gets a rig's counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_info(
    rig: Option<&TasselRig>,
    out: *mut TasselRigInfo,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| unsafe { write_sized(out, size, (&need!(rig).rig).into()) })
}

/// Gets the warnings of a rig and its files, one on each line: where motion may differ from what the author expects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_warnings(
    rig: Option<&TasselRig>,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| unsafe { Buffer::new(buffer, capacity, count) }?.finish_text(&need!(rig).warnings))
}

/// Gets the first node with this name, or `TASSEL_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_find_node(
    rig: Option<&TasselRig>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        give(out, || Ok(Mirror::of(&need!(rig).rig.description().find_node(name))))
    })
}

/// Gets a node's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_node_name(
    rig: Option<&TasselRig>,
    node: u32,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| unsafe { Buffer::new(buffer, capacity, count) }?.finish_text(&node_of(rig, node)?.name))
}

/// Gets a node's parent, or `TASSEL_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_rig_node_parent(
    rig: Option<&TasselRig>,
    node: u32,
    out: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| give(out, || Ok(Mirror::of(&node_of(rig, node)?.parent))))
}

/// Gets every node's local transform at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_rest_pose(
    rig: Option<&TasselRig>,
    buffer: *mut TasselTransform,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.finish(need!(rig).rig.description().nodes.iter().map(|node| bytemuck::cast(node.rest)))
    })
}

/// Gets the name that a PhysBone's parameters start with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_parameter_name(
    rig: Option<&TasselRig>,
    physbone: u32,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.finish_text(&item("PhysBone", &need!(rig).rig.description().physbones, physbone)?.parameter)
    })
}
