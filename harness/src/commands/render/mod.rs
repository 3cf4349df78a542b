//! `tassel render`: a picture or an animation, drawn from the matrices that a GPU world keeps on its device.

mod focus;
mod line_kind;
mod output_file;
mod shot;
mod target;

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use focus::Focus;
use line_kind::LineKind;
use output_file::{FPS, OutputFile};
use shot::{Plan, Shot};
use target::Target;
use tassel::import::bake::save_file;
use tassel::import::mesh::{self, Mesh};
use tassel::pose::Animation;
use tassel::procedural::Chains;
use tassel::{Gpu, GpuOptions, Readback, Rig, Skinning, World, wgpu};

use super::trace::exact_settings;
use crate::crowd::{Crowd, CrowdOptions};
use crate::model::{Idle, Model, SetupAndClip, Source};
use crate::render::{self, DrawList, Floor, Renderer};
use crate::{destination, flags, output};

#[derive(Args)]
pub struct Render {
    /// An avatar file [default: the built-in avatar]
    file: Option<PathBuf>,
    #[command(flatten)]
    setup_and_clip: SetupAndClip,
    /// A .png of the last frame, or a .gif of every other frame
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(OutputFile::parse))]
    output: OutputFile,
    /// The last frame, at 60 a second; frame 0 is the spawn
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = flags::frames(0))]
    frames: u64,
    /// How many avatars, each at its own phase
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = flags::avatars())]
    avatars: u64,
    /// Metres between avatars, which stand on a square grid
    #[arg(long, value_name = "METRES", default_value_t = 1.5, value_parser = flags::number(0.0..=10_000.0))]
    spacing: f64,
    /// In pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "800x600", value_parser = size)]
    size: [u32; 2],
    /// How far round from the front the camera stands
    #[arg(long, value_name = "DEGREES", default_value_t = 25.0, allow_negative_numbers = true)]
    #[arg(value_parser = flags::number(-360.0..=360.0))]
    turn: f64,
    /// How far above the horizon the camera stands [default: about 9, or 26 for a crowd]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = flags::number(-90.0..=90.0))]
    tilt: Option<f64>,
    /// Frame and follow this bone and what hangs from it: a name, the end of a path, a humanoid bone or an index
    #[arg(long, value_name = "NODE")]
    focus: Option<String>,
    /// Leave out the floor
    #[arg(long)]
    no_floor: bool,
    /// Draw lines over the picture: of these kinds, or else of all but the skeleton
    // Without the equals sign, `--debug FILE` would take the file for a kind.
    #[arg(long, value_name = "KINDS", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    debug: Option<Vec<LineKind>>,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("expected a size such as 800x600")?;
    let side = |side: &str| flags::whole(1..=4096)(side).map(|side| side as u32);
    Ok([side(width)?, side(height)?])
}

impl Render {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let (models, mesh) = self.load()?;
        destination::check_is_no_input(&self.output.path, &models[0].files)?;
        let plan = self.plan(&models, &mesh)?;
        let gpu = Gpu::open()?;
        let device = gpu.device();
        let largest = size_of_val(&mesh.vertices[..]).max(size_of_val(&mesh.indices[..])) as u64;
        ensure!(largest <= device.limits().max_buffer_size, "{}: its meshes do not fit on the GPU", models[0].name);
        // Outside a scope, wgpu panics on an error.
        let scopes =
            [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory].map(|f| device.push_error_scope(f));
        let bytes = self.draw_frames(&gpu, &plan);
        if let Some(error) =
            scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop())).fold(None, Option::or)
        {
            bail!("{}: the GPU cannot draw it: {error}", models[0].name);
        }
        let path = self.output.path.display();
        save_file(&self.output.path, &bytes?)?;
        let [width, height] = self.size;
        let avatars = output::counted(self.avatars as usize, "avatar");
        Ok(writeln!(out, "{path}: {width}x{height}, {avatars}, drawn on {}", gpu.adapter().name)?)
    }

    /// The model, with the skin joints that its mesh needs.
    fn load(&self) -> Result<([Rc<Model>; 1], Mesh)> {
        let mut source = Source::built_in(0, Chains::Springs);
        let mut mesh = Mesh::default();
        if let Some(file) = &self.file {
            source = Source::read(file, false)?;
            ensure!(!source.description.nodes.is_empty(), "{}: there are no nodes to draw", source.name);
            mesh = mesh::load(file, &mut source.description, &Default::default())?;
            source.warnings.append(&mut mesh.warnings);
            source.files.append(&mut mesh.files);
        }
        let mut model = Model::all(vec![source], &self.setup_and_clip, exact_settings(), Idle::Moves)?.remove(0);
        if let Some(model) = Rc::get_mut(&mut model).filter(|_| mesh.indices.is_empty()) {
            let description;
            (mesh, description) = render::mannequin(&model.rig);
            model.rig = Rig::compile(&description)?;
            if let Some(animation) = &mut model.animation {
                *animation = Animation::compile(&model.rig, &model.animator)?;
            }
        }
        Ok(([model], mesh))
    }

    fn plan<'a>(&'a self, models: &'a [Rc<Model>], mesh: &'a Mesh) -> Result<Plan<'a>> {
        let Model { name, rig, .. } = &*models[0];
        let focus = self.focus.as_ref().map(|node| Focus::new(node, rig, mesh));
        // From higher up, the back rows of a crowd show.
        let usual_pitch = if self.avatars > 1 && focus.is_none() { 0.45 } else { 0.15 };
        Ok(Plan {
            models,
            mesh,
            crowd: CrowdOptions { skinning: Skinning::Current, ..CrowdOptions::grid(self.avatars, self.spacing) },
            focus: focus.transpose().with_context(|| format!("{name}: --focus"))?,
            output: &self.output,
            last_frame: self.frames,
            yaw: render::front_yaw(rig.description()) + self.turn.to_radians() as f32,
            pitch: self.tilt.map_or(usual_pitch, |tilt| tilt.to_radians() as f32),
            aspect: self.size[0] as f32 / self.size[1] as f32,
        })
    }

    fn draw_frames(&self, gpu: &Gpu, plan: &Plan) -> Result<Vec<u8>> {
        let Plan { models, mesh, .. } = *plan;
        let shot = Shot::rehearse(plan)?;
        let floor = Floor { is_drawn: !self.no_floor, ..shot.floor };
        let style = self.debug.as_deref().map(line_kind::style_of);
        let readback = if style.is_some() { Readback::Poses } else { Readback::Nothing };
        let mut world = World::on_shared_gpu(gpu, models[0].settings, GpuOptions::reading(readback))?;
        let mut crowd = Crowd::spawn(&mut world, models, plan.crowd)?;
        let device = gpu.device();
        let queue = gpu.queue();
        let mut warnings = Vec::new();
        let mut renderer = Renderer::new(device, queue, Target::FORMAT, mesh, &mut warnings);
        warnings.iter().for_each(|warning| output::warn(format_args!("{}: {warning}", models[0].name)));
        let target = Target::new(device, self.size);

        let picture = |frame| {
            crowd.advance(&mut world, frame, FPS as f64)?;
            if !self.output.shows(frame, self.frames) {
                return Ok(None);
            }
            let lines = style.map_or(Ok(Vec::new()), |style| render::debug_lines(&mut world, &style))?;
            let list =
                DrawList { camera: shot.camera(frame), floor, batches: &render::batches(&world)?, lines: &lines };
            let mut encoder = device.create_command_encoder(&Default::default());
            renderer.draw(&mut encoder, &target.texture, &list);
            target.read(device, queue, encoder).map(Some)
        };
        let frames = output::progress("rendering", self.frames + 1).wrap_iter(0..=self.frames);
        self.output.encode(self.size, frames.map(picture).filter_map(Result::transpose))
    }
}
