//! What the renderer takes from a world on each frame.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DQuat};
use tassel::{DebugStyle, World, wgpu};

/// One avatar.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The rows of its transform.
    pub rows: [[f32; 4]; 3],
    /// Where its matrices start in their buffer.
    pub first_matrix: u32,
}

/// Avatars whose matrices are in one buffer.
pub struct Batch {
    pub matrices: wgpu::Buffer,
    pub instances: Vec<Instance>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LineEnd {
    pub position: [f32; 3],
    pub color: [f32; 4],
}

/// Every avatar of a GPU world. Nothing is read back: the matrices stay where the last step wrote them.
pub fn batches(world: &World) -> tassel::Result<Vec<Batch>> {
    let mut batches: Vec<Batch> = Vec::new();
    for avatar in world.avatars() {
        let range = world.skin_range(avatar)?;
        let placement = world.placement(avatar)?;
        let rotation = DQuat::from_array(placement.rotation).normalize();
        let matrix =
            DMat4::from_scale_rotation_translation(placement.scale.into(), rotation, placement.translation.into());
        let instance =
            Instance { rows: [0, 1, 2].map(|row| matrix.row(row).as_vec4().into()), first_matrix: range.first };
        match batches.iter_mut().find(|batch| batch.matrices == range.buffer) {
            Some(batch) => batch.instances.push(instance),
            None => batches.push(Batch { matrices: range.buffer, instances: vec![instance] }),
        }
    }
    Ok(batches)
}

/// The lines of the last step. It waits for the device.
pub fn debug_lines(world: &mut World, style: &DebugStyle) -> tassel::Result<Vec<LineEnd>> {
    let avatars = world.avatars().collect::<Vec<_>>();
    let mut lines = Vec::new();
    let results = world.wait()?;
    avatars.into_iter().try_for_each(|avatar| results.avatar_lines(avatar, style, &mut lines))?;
    results.world_lines(style, &mut lines);
    let ends = lines.iter().flat_map(|line| {
        let [red, green, blue, alpha] = line.color.map(|part| f32::from(part) / 255.0);
        // From sRGB, and darkened to show on the pale background.
        let color = [0.6 * red * red, 0.6 * green * green, 0.6 * blue * blue, alpha];
        [line.start, line.end].map(|end| LineEnd { position: end.map(|part| part as f32), color })
    });
    Ok(ends.collect())
}
