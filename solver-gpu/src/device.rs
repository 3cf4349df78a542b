//! A device with the kernels compiled for it, and the turning of its failures into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tassel_model::error::{Error, Result};

/// Keeps every offset in words well inside 32 bits.
pub const LARGEST_BUFFER: u64 = 1 << 30;
/// Whether kernels only read each binding of `buffers.wgsl`.
const READ_ONLY: [bool; 8] = [true, true, false, false, false, false, false, true];

/// A wgpu device with tassel's kernels compiled for it. It is cheap to clone, and any number of worlds can share it.
#[derive(Clone, Debug)]
pub struct Gpu(Arc<Opened>);

#[derive(Debug)]
struct Opened {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    kernels: Kernels,
    /// Why the device was lost. A caller's device keeps its own callback, so its loss shows as a failed mapping.
    loss: Arc<OnceLock<String>>,
}

#[derive(Debug)]
pub struct Kernels {
    pub bindings: wgpu::BindGroupLayout,
    pub pose: wgpu::ComputePipeline,
    pub solve_plain: wgpu::ComputePipeline,
    pub solve: wgpu::ComputePipeline,
    pub finish: wgpu::ComputePipeline,
}

impl Gpu {
    /// Opens the fastest Vulkan, Metal or DirectX 12 adapter, with its own limits and, if it has them, timestamps.
    ///
    /// # Errors
    /// There is no such adapter, or it cannot run the kernels.
    pub fn open() -> Result<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::PRIMARY;
        descriptor.flags = wgpu::InstanceFlags::empty().with_env();
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&wanted)).map_err(|_| {
            Error::Gpu(
                "no Vulkan, Metal or DirectX 12 adapter was found; install your GPU's driver, or for a software one \
                 Debian's mesa-vulkan-drivers and libvulkan1"
                    .into(),
            )
        })?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("tassel"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|error| Error::Gpu(format!("{} cannot be opened: {error}", adapter.get_info().name)))?;
        let gpu = Self::on_device(&device, &queue)?;
        let loss = gpu.0.loss.clone();
        device.set_device_lost_callback(move |reason, message| _ = loss.set(format!("{reason:?} {message}")));
        Ok(gpu)
    }

    /// Compiles the kernels for a caller's device. WebGPU's default limits are enough.
    ///
    /// # Errors
    /// The device cannot run them.
    pub fn on_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let info = device.adapter_info();
        let bindings = device.limits().max_storage_buffers_per_shader_stage;
        if (bindings as usize) < READ_ONLY.len() {
            return Err(Error::Gpu(format!("the device binds {bindings} storage buffers, and the kernels need 8")));
        }
        let kernels = catch_errors(device, || Ok(Kernels::new(device)))?;
        Ok(Self(Arc::new(Opened { device: device.clone(), queue: queue.clone(), info, kernels, loss: Arc::default() })))
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The queue that steps are submitted to.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// The adapter's name, kind and back end.
    pub fn adapter(&self) -> &wgpu::AdapterInfo {
        &self.0.info
    }

    pub(crate) fn kernels(&self) -> &Kernels {
        &self.0.kernels
    }

    /// The largest buffer that a kernel may bind, in bytes.
    pub(crate) fn largest_buffer(&self) -> u64 {
        let limits = self.0.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(LARGEST_BUFFER) & !63
    }

    /// Runs `work`, and returns what wgpu would otherwise panic with.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check()?;
        catch_errors(&self.0.device, work).map_err(|error| self.check().err().unwrap_or(error))
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.0.loss.get().map_or(Ok(()), |why| Err(Error::Gpu(format!("the device is lost: {}", why.trim()))))
    }

    /// Lets the callbacks of finished work run.
    pub(crate) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        // wgpu has no error for a driver that fails in a poll: it panics.
        match catch_unwind(AssertUnwindSafe(|| self.0.device.poll(how))) {
            Ok(Ok(_)) => self.check(),
            Ok(Err(error)) => Err(Error::Gpu(format!("waiting for the device failed: {error}"))),
            Err(_) => Err(lost()),
        }
    }

    /// Waits for submitted work, until `done` says so.
    pub(crate) fn wait_until(&self, mut done: impl FnMut() -> Result<bool>) -> Result<()> {
        // Another thread that polls the device may have taken our callbacks, and be about to run them.
        for attempt in 0..200 {
            if done()? {
                return Ok(());
            }
            std::thread::sleep(Duration::from_micros(100 * attempt));
            self.poll(wgpu::PollType::wait_indefinitely())?;
        }
        Err(Error::Gpu("a recorded step has not run: submit its encoder first".into()))
    }
}

pub fn lost() -> Error {
    Error::Gpu("the device is lost, or a recorded step was dropped without being submitted".into())
}

fn catch_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
    let memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let outcome = work();
    match [memory, internal, validation].map(|scope| pollster::block_on(scope.pop())) {
        [Some(_), ..] => Err(Error::Gpu("the device is out of memory".into())),
        [_, Some(error), _] | [_, _, Some(error)] => outcome.and(Err(Error::Gpu(error.to_string()))),
        [None, None, None] => outcome,
    }
}

impl Kernels {
    fn new(device: &wgpu::Device) -> Self {
        let entries: [_; READ_ONLY.len()] = std::array::from_fn(|binding| wgpu::BindGroupLayoutEntry {
            binding: binding as u32,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: READ_ONLY[binding] },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let label = Some("tassel");
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        let module = |source: &'static str| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
        };
        let pipeline = |label, module: &wgpu::ShaderModule, constants| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: Some(&layout),
                module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
                cache: None,
            })
        };
        let solve = module(tassel_shaders::SOLVE);
        Self {
            pose: pipeline("tassel pose", &module(tassel_shaders::POSE), &[]),
            solve_plain: pipeline("tassel solve plain", &solve, &[("EXTRAS", 0.0)]),
            solve: pipeline("tassel solve", &solve, &[("EXTRAS", 1.0)]),
            finish: pipeline("tassel finish", &module(tassel_shaders::FINISH), &[]),
            bindings,
        }
    }
}
