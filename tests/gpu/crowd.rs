//! Dancing crowds, and ways to compare them and to read the device.

use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::procedural::{self, Chains};
use tassel::*;

use crate::common::{Backend, exact};

pub const TICK: f64 = 1.0 / 60.0;

pub type Matrix = [[f32; 4]; 3];

#[derive(Clone)]
pub struct Dancer {
    pub rig: Rig,
    pub dance: Animation,
}

impl Dancer {
    pub fn new(seed: u64, chains: Chains) -> Self {
        let rig = Rig::compile(&procedural::avatar(seed, chains)).unwrap();
        let dance =
            Animation::compile(&rig, &Animator::new([Layer::new(Playable::Base, procedural::dance())])).unwrap();
        Self { rig, dance }
    }
}

pub struct Crowd {
    pub world: World,
    pub avatars: Vec<AvatarId>,
    /// Metres from one avatar to the next.
    pub spacing: f64,
    frame: u32,
}

impl Crowd {
    pub fn new(world: World) -> Self {
        Self { world, avatars: Vec::new(), spacing: 5.0, frame: 0 }
    }

    pub fn on_cpu() -> Self {
        Self::new(Backend::Cpu.world(exact()))
    }

    pub fn on(gpu: &Gpu, options: GpuOptions) -> Self {
        Self::new(World::on_shared_gpu(gpu, exact(), options).unwrap())
    }

    pub fn with(mut self, dancer: &Dancer, count: usize) -> Self {
        (0..count).for_each(|_| _ = self.add(dancer));
        self
    }

    pub fn add(&mut self, dancer: &Dancer) -> AvatarId {
        let placement = Placement::at([self.spacing * self.avatars.len() as f64, 0.0, 0.0]);
        let avatar = self.world.spawn_with(&dancer.rig, placement, skinned(Skinning::WithPrevious)).unwrap();
        self.world.set_animation(avatar, Some(&dancer.dance)).unwrap();
        self.avatars.push(avatar);
        avatar
    }

    /// Writes the next frame's input.
    pub fn dance(&mut self) {
        self.frame += 1;
        for (number, &avatar) in self.avatars.iter().enumerate() {
            let seconds = (f64::from(self.frame) * TICK + 0.37 * number as f64) % 4.0;
            self.world.input(avatar).unwrap().set_layer_time(0, seconds as f32).unwrap();
        }
    }

    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.dance();
            self.world.step(TICK).unwrap();
        }
    }

    pub fn matrices(&mut self) -> Vec<Matrix> {
        self.avatars.iter().flat_map(|&avatar| self.world.skinning_matrices(avatar).unwrap().to_vec()).collect()
    }

    pub fn statistics(&self) -> GpuStatistics {
        self.world.gpu_statistics().unwrap()
    }
}

pub fn skinned(skinning: Skinning) -> AvatarOptions {
    let mut options = AvatarOptions::default();
    options.skinning = skinning;
    options
}

/// The largest difference of any element. It is infinite where one is not finite.
pub fn difference(found: &[Matrix], expected: &[Matrix]) -> f32 {
    assert!(found.len() == expected.len() && !found.is_empty());
    let pairs = found.as_flattened().as_flattened().iter().zip(expected.as_flattened().as_flattened());
    pairs.map(|(a, b)| if (a - b).is_finite() { (a - b).abs() } else { f32::INFINITY }).fold(0.0, f32::max)
}

pub fn encoder(gpu: &Gpu) -> wgpu::CommandEncoder {
    gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
}

pub fn buffer(gpu: &Gpu, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device().create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

/// Submits `encoder` with a copy of this frame's matrices at its end, and waits for them.
pub fn submit_and_read(gpu: &Gpu, mut encoder: wgpu::CommandEncoder, range: &SkinRange) -> Vec<Matrix> {
    let size = 48 * u64::from(range.count);
    let copy = buffer(gpu, size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    encoder.copy_buffer_to_buffer(&range.buffer, 48 * u64::from(range.first), &copy, 0, size);
    let (sender, receiver) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
    gpu.queue().submit([encoder.finish()]);
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap().unwrap();
    let bytes = copy.get_mapped_range(..).unwrap();
    let numbers: Vec<f32> = bytes.as_chunks().0.iter().map(|&word| f32::from_ne_bytes(word)).collect();
    numbers.as_chunks().0.as_chunks().0.to_vec()
}
