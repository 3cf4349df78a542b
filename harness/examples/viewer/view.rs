//! The window, and the device that both solves and draws.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use tassel::DebugStyle;
use tassel::wgpu::{self, CurrentSurfaceTexture};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::model::Model;
use crate::render::extent::Extent;
use crate::render::{self, Camera, DrawList, Floor, Renderer};
use crate::simulation::Simulation;

pub const TITLE: &str = "tassel";

pub struct View {
    pub window: Arc<Window>,
    pub simulation: Simulation,
    pub camera: Camera,
    pub shows_lines: bool,
    pub style: DebugStyle,
    pub floor: Floor,
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    last_frame: Instant,
}

impl View {
    pub fn open(event_loop: &ActiveEventLoop, model: &Model) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title(TITLE))?);
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let size = window.inner_size();
        let configuration = surface.get_default_config(&adapter, size.width.max(1), size.height.max(1));
        let configuration = configuration.context("the GPU cannot draw to this window")?;
        surface.configure(&device, &configuration);

        let mut warnings = Vec::new();
        let renderer = Renderer::new(&device, &queue, configuration.format, &model.mesh, &mut warnings);
        warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        let mut simulation = Simulation::new(&device, &queue, model)?;
        let bounds = Extent::of(&model.mesh, |_| true).in_world(&mut simulation.world, simulation.avatar)?;
        let aspect = configuration.width as f32 / configuration.height as f32;
        let mut camera = Camera::framing(&[bounds], render::front_yaw(model.rig.description()), 0.2, aspect);
        camera.distance *= 1.2;
        Ok(Self {
            window,
            simulation,
            camera,
            shows_lines: false,
            style: DebugStyle::default(),
            floor: Floor::under(&model.mesh, model.rig.description(), bounds),
            renderer,
            surface,
            configuration,
            device,
            queue,
            last_frame: Instant::now(),
        })
    }

    pub fn show_frame(&mut self) -> Result<()> {
        self.window.request_redraw();
        let size = self.window.inner_size();
        let size = (size.width.max(1), size.height.max(1));
        let is_resized = size != (self.configuration.width, self.configuration.height);
        let frame = match (!is_resized).then(|| self.surface.get_current_texture()) {
            Some(CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) => frame,
            Some(CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded) => return Ok(()),
            Some(CurrentSurfaceTexture::Outdated) | None => {
                (self.configuration.width, self.configuration.height) = size;
                self.camera.aspect = size.0 as f32 / size.1 as f32;
                self.surface.configure(&self.device, &self.configuration);
                return Ok(());
            }
            Some(_) => bail!("the window's surface is lost"),
        };
        let dt = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.simulation.advance(dt.as_secs_f32())?;

        let world = &mut self.simulation.world;
        let lines = if self.shows_lines { render::debug_lines(world, &self.style)? } else { Vec::new() };
        let list =
            DrawList { camera: self.camera, floor: self.floor, batches: &render::batches(world)?, lines: &lines };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.draw(&mut encoder, &frame.texture, &list);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}
