//! Worlds on a GPU.

use std::any::Any;

use tassel_core::host::avatar::Avatar;
use tassel_core::host::ids::Table;
use tassel_core::host::solver::Solver;
use tassel_gpu::{GpuSolver, wgpu};
use tassel_model::error::invalid;

use super::state::{World, stale_avatar};
use crate::{AvatarId, DevicePose, Error, Gpu, GpuOptions, GpuStatistics, Result, Settings, SkinRange, Transform};

impl World {
    /// A world on a device of its own, opened by [`Gpu::open`].
    ///
    /// # Errors
    /// A setting or an option is out of its range, or there is no adapter. It never falls back to the CPU.
    pub fn on_gpu(settings: Settings, options: GpuOptions) -> Result<Self> {
        settings.check()?;
        Self::on_shared_gpu(&Gpu::open()?, settings, options)
    }

    /// A world on the caller's device.
    ///
    /// # Errors
    /// A setting or an option is out of its range, or the device cannot run the kernels.
    pub fn on_device(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        settings: Settings,
        options: GpuOptions,
    ) -> Result<Self> {
        Self::on_shared_gpu(&Gpu::on_device(device, queue)?, settings, options)
    }

    /// A world that shares a device, and the kernels compiled for it, with others.
    ///
    /// # Errors
    /// A setting or an option is out of its range, or the device is lost.
    pub fn on_shared_gpu(gpu: &Gpu, settings: Settings, options: GpuOptions) -> Result<Self> {
        Self::with_solver(settings, Box::new(GpuSolver::new(gpu, options)?))
    }

    /// Its device, queue and adapter; `None` on the CPU.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu_solver().ok().map(GpuSolver::gpu)
    }

    /// Its traffic, memory and timings; `None` on the CPU.
    pub fn gpu_statistics(&self) -> Option<GpuStatistics> {
        self.gpu_solver().ok().map(GpuSolver::statistics)
    }

    /// Like [`step`](Self::step), but into the caller's encoder, where later passes see the skinning matrices.
    ///
    /// Submit every such encoder, in the order of recording, and before any call that submits or waits by itself:
    /// `step`, `wait`, `show_late_poses`, `skinning_matrices`, `swap_rig`, grabs, snapshots and checkpoints.
    ///
    /// One encoder cannot be cut into submissions, so warm-ups that are too long for one go on in the next frames.
    ///
    /// # Errors
    /// The world is not on a GPU, the device is lost or out of memory, or an earlier encoder was dropped.
    pub fn record_step(&mut self, encoder: &mut wgpu::CommandEncoder, dt: impl Into<f64>) -> Result<()> {
        self.gpu_solver()?;
        self.step_with(dt.into(), |solver, driver| as_gpu(solver)?.record(encoder, driver))
    }

    /// Where steps leave an avatar's skinning matrices.
    ///
    /// Its page and offsets stay until its skinning option or its rig changes, or a restore finds its page full. A page's
    /// buffer is replaced when it grows: compare it with [`skin_buffers`](Self::skin_buffers) on each frame.
    ///
    /// # Errors
    /// The world is not on a GPU, or the avatar's [`skinning`](crate::AvatarOptions::skinning) is off.
    pub fn skin_range(&self, avatar: AvatarId) -> Result<SkinRange> {
        let (index, avatar) = self.avatar(avatar)?;
        let range = self.gpu_solver()?.skin_range(index, avatar);
        range.ok_or_else(|| invalid("skinning", "it is off in the avatar's options"))
    }

    /// Each page's buffer of skinning matrices. One that differs from the last frame's must be bound again.
    pub fn skin_buffers(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        self.gpu_solver().into_iter().flat_map(GpuSolver::skin_buffers)
    }

    /// Sets the buffer that [`DevicePose`]s are read from: [`Transform`]s, ten floats each, without padding.
    /// It must belong to the world's device.
    ///
    /// # Errors
    /// The world is not on a GPU, the buffer cannot be bound as storage, or some avatar's pose would lie outside it.
    pub fn set_pose_buffer(&mut self, buffer: Option<&wgpu::Buffer>) -> Result<()> {
        let most = self.gpu_solver()?.gpu().device().limits().max_storage_buffer_binding_size.min(u32::MAX.into());
        let binds = |buffer: &wgpu::Buffer| {
            let size = buffer.size();
            buffer.usage().contains(wgpu::BufferUsages::STORAGE) && (4..=most).contains(&size) && size.is_multiple_of(4)
        };
        if !buffer.is_none_or(binds) {
            let cause = format!("it needs STORAGE usage, and a size that is a multiple of 4 from 4 to {most}");
            return Err(invalid("pose buffer", cause));
        }
        self.avatars.iter().try_for_each(|(_, avatar)| check_pose(avatar, avatar.device_pose, buffer))?;
        as_gpu(&mut *self.solver)?.set_pose_buffer(buffer.cloned());
        Ok(())
    }

    /// Has each step read an avatar's input pose from the pose buffer; or, with `None`, from
    /// [`pose_mut`](Self::pose_mut) again. Restoring a snapshot of it or swapping its rig ends this too.
    ///
    /// # Errors
    /// The world is not on a GPU, or the pose does not lie within the pose buffer.
    pub fn set_device_pose(&mut self, avatar: AvatarId, pose: Option<DevicePose>) -> Result<()> {
        let solver = as_gpu(&mut *self.solver)?;
        let (index, avatar) = self.avatars.get_mut(avatar.to_bits()).ok_or_else(stale_avatar)?;
        check_pose(avatar, pose, solver.pose_buffer())?;
        avatar.set_device_pose(pose, |avatar| solver.retune(index, avatar))
    }

    /// Refuses avatars whose poses lie outside the pose buffer that the world has now.
    pub(super) fn check_device_poses(&self, avatars: &Table<Avatar>) -> Result<()> {
        let Some(solver) = (&*self.solver as &dyn Any).downcast_ref::<GpuSolver>() else { return Ok(()) };
        avatars.iter().try_for_each(|(_, avatar)| check_pose(avatar, avatar.device_pose, solver.pose_buffer()))
    }

    fn gpu_solver(&self) -> Result<&GpuSolver> {
        (&*self.solver as &dyn Any).downcast_ref().ok_or_else(not_on_gpu)
    }
}

fn as_gpu(solver: &mut dyn Solver) -> Result<&mut GpuSolver> {
    (solver as &mut dyn Any).downcast_mut().ok_or_else(not_on_gpu)
}

fn not_on_gpu() -> Error {
    Error::Gpu("this world is not on one".into())
}

fn check_pose(avatar: &Avatar, pose: Option<DevicePose>, buffer: Option<&wgpu::Buffer>) -> Result<()> {
    let Some(DevicePose { first, .. }) = pose else { return Ok(()) };
    let end = u64::from(first) + avatar.rig.description().nodes.len() as u64;
    let held = buffer.map_or(0, |buffer| buffer.size() / size_of::<Transform>() as u64);
    if end <= held {
        return Ok(());
    }
    Err(invalid("device pose", format!("it takes transforms {first} to {end}, and the pose buffer has {held}")))
}
