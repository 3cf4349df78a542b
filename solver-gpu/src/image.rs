//! An avatar's motion as the words of its range of the state buffer, and back.

use bytemuck::{cast_slice, cast_slice_mut};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::layout::{LANES, Lanes, words};
use tassel_core::rig::RigExt;
use tassel_model::transform::Transform;

use crate::layout::Parts;

/// All of the range that lasts from frame to frame. Its header is left blank.
pub fn image_of(avatar: &Avatar, motion: &Motion, parts: &Parts) -> Vec<Lanes> {
    let slots = &avatar.rig.program().slots;
    let mut image = vec![Lanes::default(); parts.transforms as usize / LANES];
    motion.write(&avatar.rig, &mut image[parts.rows as usize / LANES..]);
    let pose = slots.by_slot(&motion.pose);
    let all = cast_slice_mut::<_, u32>(&mut image);
    let poses = [
        (parts.before, &pose[slots.interpolated(true)]),
        (parts.input, &avatar.input.accepted),
        (parts.animated, &pose),
    ];
    for (start, pose) in poses {
        all[start as usize..][..words::<Transform>(pose.len())].copy_from_slice(cast_slice(pose));
    }
    image
}

/// All but its hands. `has_animated` says whether the image has an animated pose.
pub fn motion_of(avatar: &Avatar, image: &[u32], parts: &Parts, has_animated: bool) -> Motion {
    let slots = &avatar.rig.program().slots;
    let layout = avatar.rig.state_layout();
    let transforms =
        |start: u32, count| cast_slice::<_, Transform>(&image[start as usize..][..words::<Transform>(count)]);
    let mut pose =
        if has_animated { transforms(parts.animated, slots.nodes.len()) } else { &avatar.input.accepted }.to_vec();
    pose[slots.interpolated(true)].copy_from_slice(transforms(parts.before, slots.interpolated(true).len()));
    let mut memory: Vec<Lanes> = bytemuck::pod_collect_to_vec(&image[parts.rows as usize..][..layout.words]);
    Motion::read(&avatar.rig, &mut memory, avatar.tuning.any.continuous != 0, slots.by_node(&pose))
}
