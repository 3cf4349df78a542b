//! A device with its kernels, and the turning of its failures into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tassel_model::error::{Error, Result, fatal};
use tassel_shaders::Kernel;

use crate::error_scopes::ErrorScopes;
use crate::kernels::Kernels;

/// Keeps every address well inside 32 bits.
pub const LARGEST_BUFFER: u64 = 1 << 30;

/// A wgpu device with tassel's kernels. It is cheap to clone, and any number of worlds can share it.
#[derive(Clone)]
pub struct Gpu(Arc<Opened>);

struct Opened {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    kernels: Kernels,
    scopes: ErrorScopes,
    /// Why the device was lost. A caller's device keeps its own callback, so its loss shows as a failed mapping.
    loss: Arc<OnceLock<String>>,
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Gpu").field(self.adapter()).finish()
    }
}

impl Gpu {
    /// Opens the fastest Vulkan, Metal or DirectX 12 adapter, with its own limits and, if it has them, timestamps.
    /// wgpu's variables are obeyed, such as `WGPU_BACKEND` and `WGPU_DX12_COMPILER`.
    ///
    /// # Errors
    /// There is no such adapter, or it cannot run the kernels.
    pub fn open() -> Result<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::PRIMARY;
        descriptor.flags = wgpu::InstanceFlags::empty();
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(|_| no_adapter())?;
        let helpful = wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::MEMORY_DECORATION_COHERENT;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("tassel"),
            required_features: adapter.features() & helpful,
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|error| Error::Gpu(format!("{} cannot be opened: {error}", adapter.get_info().name)))?;
        let gpu = Self::on_device(&device, &queue)?;
        let loss = gpu.0.loss.clone();
        device.set_device_lost_callback(move |reason, message| _ = loss.set(format!("{reason:?} {message}")));
        Ok(gpu)
    }

    /// Takes a caller's device. WebGPU's default limits are enough. On Vulkan, ask it for
    /// [`wgpu::Features::MEMORY_DECORATION_COHERENT`]: without that the kernels read their state word by word.
    ///
    /// # Errors
    /// Its limits are too low for the kernels.
    pub fn on_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let scopes = ErrorScopes::default();
        let kernels = scopes.catch(device, || Kernels::new(device))?;
        let info = device.adapter_info();
        let loss = Arc::default();
        Ok(Self(Arc::new(Opened { device: device.clone(), queue: queue.clone(), info, kernels, scopes, loss })))
    }

    /// Has all kernels built in the background, and says whether they are ready. It does not wait.
    ///
    /// A step waits for a kernel that it needs and that is not built yet. Calling this on a loading screen until it is
    /// true keeps any from doing so.
    pub fn prepare(&self) -> bool {
        Kernel::ALL.map(|kernel| self.kernels().expect(kernel)) == [true; Kernel::ALL.len()]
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

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.0.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("tassel") })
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
        self.0.scopes.catch(&self.0.device, work).map_err(|error| self.check().err().unwrap_or(error))
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.0.loss.get().map_or(Ok(()), |why| Err(fatal(Error::Gpu(format!("the device is lost: {}", why.trim())))))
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
    fatal(Error::Gpu("the device is lost, or a recorded step was dropped without being submitted".into()))
}

fn no_adapter() -> Error {
    let advice = "install your GPU's driver, or for a software one Debian's mesa-vulkan-drivers and libvulkan1";
    let narrowed = std::env::var("WGPU_BACKEND").map(|names| format!(" with WGPU_BACKEND={names}")).unwrap_or_default();
    Error::Gpu(format!("no Vulkan, Metal or DirectX 12 adapter was found{narrowed}; {advice}"))
}
