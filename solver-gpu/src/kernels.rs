//! A device's pipelines. Each is built on a thread of its own once it is expected, as a driver may take seconds.

use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use tassel_model::error::{Error, Result};
use tassel_shaders::{Kernel, Visibility};

use crate::error_scopes::ErrorScopes;
use crate::layout::{Dispatch, Quad, quads};

/// The most that a kernel binds.
const STORAGE_BUFFERS: u32 = 7;
/// Where a [`Dispatch`] is bound, at a dynamic offset into the packet.
pub const DISPATCH_BINDING: usize = 3;
pub const DISPATCH_BYTES: Option<wgpu::BufferSize> =
    wgpu::BufferSize::new((size_of::<Quad>() * quads::<Dispatch>(1)) as u64);

/// Kernels of one stage have the same bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Pose,
    Solve,
    Finish,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Pose, Self::Solve, Self::Finish];

    pub fn of(kernel: Kernel) -> Self {
        match kernel {
            Kernel::Pose => Self::Pose,
            Kernel::SolvePlain | Kernel::SolveExtras | Kernel::SolveSheets => Self::Solve,
            Kernel::Finish => Self::Finish,
        }
    }

    pub fn label(self) -> &'static str {
        ["tassel pose", "tassel solve", "tassel finish"][self as usize]
    }

    /// Whether it writes each binding: those of `buffers.wgsl` and the state, and then its kernel's own.
    fn writes(self) -> &'static [bool] {
        match self {
            Self::Pose => &[false, false, true, false, true, true, false],
            Self::Solve => &[false, false, true, false, true, false],
            Self::Finish => &[false, false, true, false, true, true, true],
        }
    }
}

pub struct Kernels {
    builder: Arc<Builder>,
    /// By kernel. It holds `None` if the system had no thread to give.
    threads: [OnceLock<Option<JoinHandle<()>>>; Kernel::ALL.len()],
}

struct Builder {
    device: wgpu::Device,
    visibility: Visibility,
    bindings: [wgpu::BindGroupLayout; Stage::ALL.len()],
    pipelines: [OnceLock<Result<wgpu::ComputePipeline>>; Kernel::ALL.len()],
}

impl Kernels {
    /// Builds none yet.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        check_limits(&device.limits())?;
        let bindings = Stage::ALL.map(|stage| bindings(device, stage));
        let visibility = visibility(device.adapter_info().backend, device.features());
        let builder = Builder { device: device.clone(), visibility, bindings, pipelines: Default::default() };
        Ok(Self { builder: Arc::new(builder), threads: Default::default() })
    }

    pub fn bindings(&self, stage: Stage) -> &wgpu::BindGroupLayout {
        &self.builder.bindings[stage as usize]
    }

    /// Starts to build a kernel, and says whether [`Self::pipeline`] would no longer wait for that.
    pub fn expect(&self, kernel: Kernel) -> bool {
        let is_built = self.builder.pipelines[kernel as usize].get().is_some();
        let start = || {
            let builder = self.builder.clone();
            std::thread::Builder::new().name("tassel kernel".into()).spawn(move || _ = builder.pipeline(kernel)).ok()
        };
        is_built || self.threads[kernel as usize].get_or_init(start).is_none()
    }

    /// Waits for it, or builds it.
    pub fn pipeline(&self, kernel: Kernel) -> Result<&wgpu::ComputePipeline> {
        self.builder.pipeline(kernel).as_ref().map_err(Error::clone)
    }
}

impl Drop for Kernels {
    /// A driver's compiler may crash if the process ends under it.
    fn drop(&mut self) {
        self.threads.iter_mut().filter_map(|thread| thread.take()?).for_each(|thread| _ = thread.join());
    }
}

impl Builder {
    fn pipeline(&self, kernel: Kernel) -> &Result<wgpu::ComputePipeline> {
        self.pipelines[kernel as usize].get_or_init(|| {
            let built = ErrorScopes::default().catch(&self.device, || Ok(self.build(kernel)));
            built.map_err(|error| match error {
                Error::Gpu(cause) => Error::Gpu(format!("the kernel \"{}\" cannot be built: {cause}", kernel.name())),
                other => other,
            })
        })
    }

    fn build(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        let label = format!("tassel {}", kernel.name());
        let label = Some(&*label);
        let source = kernel.source(self.visibility);
        #[cfg(debug_assertions)]
        let source = without_barriers(source);
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&self.bindings[Stage::of(kernel) as usize])],
            immediate_size: 0,
        });
        let is_reversed = std::env::var_os("TASSEL_GPU_LANES").is_some_and(|order| order == "reversed");
        let constants = &[("REVERSED", is_reversed.into())];
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
            cache: None,
        })
    }
}

/// Takes the barriers out of the function that a variable names, so that a test can show that they would be missed.
#[cfg(debug_assertions)]
fn without_barriers(source: String) -> String {
    let Ok(function) = std::env::var("TASSEL_GPU_OMIT_BARRIERS") else { return source };
    let signature = format!("fn {function}(");
    let mut is_inside = false;
    let kept = source.split_inclusive('\n').filter(|line| {
        is_inside = line.starts_with(&signature) || (is_inside && !line.starts_with('}'));
        !(is_inside && line.starts_with(' ') && line.contains("arrier("))
    });
    kept.collect()
}

/// Metal's and DirectX's barriers cover storage within a workgroup. SPIR-V's and GLSL's cover only coherent accesses.
fn visibility(backend: wgpu::Backend, features: wgpu::Features) -> Visibility {
    match backend {
        wgpu::Backend::Metal | wgpu::Backend::Dx12 | wgpu::Backend::BrowserWebGpu => Visibility::Plain,
        _ if features.contains(wgpu::Features::MEMORY_DECORATION_COHERENT) => Visibility::Coherent,
        _ => Visibility::Atomic,
    }
}

/// A kernel is built too late to refuse a device for what can be known beforehand.
fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let needs = [
        ("storage buffers", limits.max_storage_buffers_per_shader_stage, STORAGE_BUFFERS),
        ("dynamic storage buffers", limits.max_dynamic_storage_buffers_per_pipeline_layout, 1),
        ("invocations in a workgroup", limits.max_compute_invocations_per_workgroup, 64),
        ("bytes of workgroup memory", limits.max_compute_workgroup_storage_size, tassel_shaders::WORKGROUP_BYTES),
    ];
    needs.into_iter().find(|(_, has, needed)| has < needed).map_or(Ok(()), |(what, has, needed)| {
        Err(Error::Gpu(format!("the device allows {has} {what}, and the kernels need {needed}")))
    })
}

fn bindings(device: &wgpu::Device, stage: Stage) -> wgpu::BindGroupLayout {
    let entry = |(binding, &writes): (usize, &bool)| wgpu::BindGroupLayoutEntry {
        binding: binding as u32,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: !writes },
            has_dynamic_offset: binding == DISPATCH_BINDING,
            min_binding_size: None,
        },
        count: None,
    };
    let entries: Vec<_> = stage.writes().iter().enumerate().map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(stage.label()), entries: &entries })
}

#[cfg(test)]
mod tests {
    use wgpu::{Backend, Features};

    use super::*;

    #[test]
    fn vulkan_never_relies_on_a_barrier_alone() {
        assert_eq!(visibility(Backend::Vulkan, Features::MEMORY_DECORATION_COHERENT), Visibility::Coherent);
        assert_eq!(visibility(Backend::Vulkan, Features::empty()), Visibility::Atomic);
        assert_eq!(visibility(Backend::Dx12, Features::MEMORY_DECORATION_COHERENT), Visibility::Plain);
    }

    #[test]
    fn webgpus_default_limits_are_enough_and_too_little_is_named() {
        assert_eq!(check_limits(&wgpu::Limits::default()), Ok(()));
        let refusal = check_limits(&wgpu::Limits::downlevel_defaults()).unwrap_err();
        assert!(refusal.to_string().contains("allows 4 storage buffers") && !refusal.is_fatal(), "{refusal}");
    }
}
