//! Poses that come from the caller's own buffer.

use tassel::procedural::{self, Chains};
use tassel::*;

use super::crowd::*;
use crate::common::exact;
use crate::common::shared_gpu;

/// Not zero, so that the offset is tested.
const FIRST: u32 = 7;

struct Pair {
    world: World,
    /// One is posed on the host, and the other from `poses`.
    avatars: [AvatarId; 2],
    poses: wgpu::Buffer,
    pose: Vec<Transform>,
}

impl Pair {
    fn new(gpu: &Gpu, source: DevicePose) -> Self {
        let rig = Dancer::new(1, Chains::Springs).rig;
        let mut world = World::on_shared_gpu(gpu, exact(), GpuOptions::default()).unwrap();
        let avatars =
            [(); 2].map(|()| world.spawn_with(&rig, Placement::IDENTITY, skinned(Skinning::Current)).unwrap());
        let pose: Vec<Transform> = rig.description().nodes.iter().map(|node| node.rest).collect();
        let size = 40 * (u64::from(FIRST) + pose.len() as u64);
        let poses = buffer(gpu, size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST);
        world.set_pose_buffer(Some(&poses)).unwrap();
        world.set_device_pose(avatars[1], Some(source)).unwrap();
        Self { world, avatars, poses, pose }
    }

    /// Steps both on `pose`, and returns how far their matrices differ.
    fn step(&mut self) -> f32 {
        self.write();
        self.world.step(TICK).unwrap();
        self.difference()
    }

    fn write(&mut self) {
        let numbers =
            self.pose.iter().flat_map(|local| [&local.translation[..], &local.rotation, &local.scale].concat());
        let bytes: Vec<u8> = numbers.flat_map(f32::to_ne_bytes).collect();
        self.world.gpu().unwrap().queue().write_buffer(&self.poses, 40 * u64::from(FIRST), &bytes);
        self.world.pose_mut(self.avatars[0]).unwrap().set_all(&self.pose).unwrap();
    }

    fn difference(&mut self) -> f32 {
        let [host, device] = self.avatars.map(|avatar| self.world.skinning_matrices(avatar).unwrap().to_vec());
        difference(&device, &host)
    }
}

#[test]
fn a_pose_in_the_callers_buffer_moves_an_avatar_as_the_same_pose_on_the_host_does() {
    let (gpu, dance) = (shared_gpu(), procedural::dance());
    for source in [DevicePose::at(FIRST), DevicePose::at(FIRST).rigid()] {
        let mut pair = Pair::new(gpu, source);
        let tail = pair.world.rig(pair.avatars[0]).unwrap().description().find_node("Tail1").unwrap();
        for frame in 0..10 {
            dance.sample(f64::from(frame) * TICK, &mut pair.pose);
            if !source.rigid {
                pair.pose[tail].scale = [1.0, 1.2, 1.1];
            }
            assert_eq!(pair.step(), 0.0, "{source:?}, frame {frame}");
        }
        let results = pair.world.wait().unwrap();
        assert!(results.pose(pair.avatars[0]).unwrap().eq(results.pose(pair.avatars[1]).unwrap()));
    }
}

#[test]
fn an_unusable_pose_in_the_buffer_is_counted_and_the_last_good_one_kept() {
    let mut pair = Pair::new(shared_gpu(), DevicePose::at(FIRST).rigid());
    pair.step();
    let good = pair.pose.clone();
    for bad in [Transform::from_translation([f32::NAN, 0.0, 0.0]), Transform::IDENTITY.with_rotation([0.0; 4])] {
        pair.pose.clone_from(&good);
        (pair.pose[1].translation[1], pair.pose[2]) = (5.0, bad);
        assert!(pair.step() < 1e-5);
        pair.world.wait().unwrap();
        assert_eq!(pair.world.gpu_statistics().unwrap().poses_refused, 1);
    }
}

#[test]
fn a_late_pose_in_the_callers_buffer_is_shown() {
    let mut pair = Pair::new(shared_gpu(), DevicePose::at(FIRST).rigid());
    pair.step();
    let stepped = pair.world.skinning_matrices(pair.avatars[1]).unwrap().to_vec();
    procedural::dance().sample(1.0, &mut pair.pose);
    pair.write();
    pair.world.show_late_poses(pair.avatars).unwrap();
    assert_eq!(pair.difference(), 0.0);
    assert!(difference(pair.world.skinning_matrices(pair.avatars[1]).unwrap(), &stepped) > 0.1);
}

#[test]
fn a_pose_outside_the_buffer_is_refused() {
    let gpu = shared_gpu();
    let Pair { mut world, avatars, .. } = Pair::new(gpu, DevicePose::at(FIRST));
    let refusals = [
        world.set_device_pose(avatars[0], Some(DevicePose::at(FIRST + 1))),
        world.set_pose_buffer(Some(&buffer(gpu, 40, wgpu::BufferUsages::STORAGE))),
        world.set_pose_buffer(Some(&buffer(gpu, 1 << 20, wgpu::BufferUsages::VERTEX))),
        world.set_pose_buffer(None),
    ];
    assert!(refusals.iter().all(|refusal| matches!(refusal, Err(Error::Invalid { .. }))), "{refusals:?}");
    world.set_device_pose(avatars[1], None).unwrap();
    world.set_pose_buffer(None).unwrap();
}

#[test]
fn a_checkpoint_keeps_a_device_pose_and_is_refused_once_that_is_outside_the_buffer() {
    let mut pair = Pair::new(shared_gpu(), DevicePose::at(FIRST));
    let mut checkpoint = Checkpoint::new();
    pair.step();
    pair.world.save_checkpoint(&mut checkpoint).unwrap();
    pair.world.set_device_pose(pair.avatars[1], None).unwrap();
    pair.world.set_pose_buffer(None).unwrap();
    assert!(matches!(pair.world.restore_checkpoint(&checkpoint), Err(Error::Invalid { .. })));
    pair.world.set_pose_buffer(Some(&pair.poses)).unwrap();
    pair.world.restore_checkpoint(&checkpoint).unwrap();
    pair.pose[1].translation[1] += 0.1;
    assert_eq!(pair.step(), 0.0);
}
