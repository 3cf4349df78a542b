//! Draws a crowd from skinning matrices that stay on the device. It knows nothing of the command line.

mod camera;
mod crowd;
pub mod extent;
mod floor;
pub mod image;
mod mannequin;
mod model;
mod pipelines;
pub mod resources;
pub mod rest;

pub use camera::{Camera, front_yaw};
use crowd::{Batch, LineEnd};
pub use crowd::{batches, debug_lines};
pub use floor::Floor;
use glam::Vec3;
pub use mannequin::mannequin;
use model::Model;
use pipelines::{DEPTH, Pipelines, SAMPLES, bind_group};
use resources::{texture_descriptor, upload};
use tassel::import::mesh::Mesh;
use tassel::wgpu::{self, BufferUsages, TextureFormat, TextureUsages};

const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.84, g: 0.86, b: 0.9, a: 1.0 };
/// All shadows are drawn at this one depth, behind everything, so that they darken a place only once.
const SHADOW_DEPTH: f32 = 0.999_999;

/// What one picture shows.
pub struct DrawList<'a> {
    pub camera: Camera,
    pub floor: Floor,
    pub batches: &'a [Batch],
    /// Two for each line.
    pub lines: &'a [LineEnd],
}

pub struct Renderer {
    device: wgpu::Device,
    pipelines: Pipelines,
    model: Model,
    /// Multisampled colour and depth, at the size of the last target.
    attachments: Option<[wgpu::TextureView; 2]>,
}

impl Renderer {
    /// Draws `mesh`, which has triangles, into targets of the sRGB `format`.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: TextureFormat,
        mesh: &Mesh,
        warnings: &mut Vec<String>,
    ) -> Self {
        let pipelines = Pipelines::new(device, format);
        let model = Model::new(device, queue, &pipelines, mesh, warnings);
        Self { device: device.clone(), pipelines, model, attachments: None }
    }

    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture, list: &DrawList) {
        let [color, depth] = self.attachments_for(target);
        let Self { device, pipelines, model, .. } = self;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: Some(&target.create_view(&Default::default())),
                ops: cleared(BACKGROUND),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(cleared(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let view = upload(device, &view_of(list), BufferUsages::UNIFORM);
        pass.set_bind_group(0, &bind_group(device, &pipelines.view_layout, &[view.as_entire_binding()]), &[]);
        if list.floor.is_drawn {
            pass.set_pipeline(&pipelines.floor);
            pass.draw(0..3, 0..1);
        }
        pass.set_vertex_buffer(0, model.vertices.slice(..));
        pass.set_index_buffer(model.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (is_shadow, batch) in [true, false].into_iter().flat_map(|is| list.batches.iter().map(move |b| (is, b))) {
            let [near, far] = if is_shadow { [SHADOW_DEPTH; 2] } else { [0.0, 1.0] };
            pass.set_viewport(0.0, 0.0, target.width() as f32, target.height() as f32, near, far);
            let skinning = bind_group(device, &pipelines.skinning_layout, &[batch.matrices.as_entire_binding()]);
            pass.set_bind_group(1, &skinning, &[]);
            pass.set_vertex_buffer(1, upload(device, &batch.instances, BufferUsages::VERTEX).slice(..));
            for (part, material) in &model.parts {
                pass.set_pipeline(if is_shadow { &pipelines.shadow } else { pipelines.skin(&part.material) });
                pass.set_bind_group(2, material, &[]);
                pass.draw_indexed(part.indices.clone(), 0, 0..batch.instances.len() as u32);
            }
        }
        pass.set_pipeline(&pipelines.line);
        for lines in list.lines.chunks(1 << 20) {
            pass.set_vertex_buffer(0, upload(device, lines, BufferUsages::VERTEX).slice(..));
            pass.draw(0..lines.len() as u32, 0..1);
        }
    }

    fn attachments_for(&mut self, target: &wgpu::Texture) -> [wgpu::TextureView; 2] {
        let attachment = |format| {
            let single =
                texture_descriptor([target.width(), target.height()], format, TextureUsages::RENDER_ATTACHMENT);
            let texture = self.device.create_texture(&wgpu::TextureDescriptor { sample_count: SAMPLES, ..single });
            texture.create_view(&Default::default())
        };
        self.attachments.take_if(|[color, _]| color.texture().size() != target.size());
        self.attachments.get_or_insert_with(|| [target.format(), DEPTH].map(attachment)).clone()
    }
}

/// The shader's `View`. The light is over the camera's left shoulder.
fn view_of(list: &DrawList) -> [[f32; 4]; 11] {
    let DrawList { camera, floor, .. } = list;
    let light = glam::Quat::from_rotation_y(camera.yaw) * Vec3::new(-0.35, 1.0, 0.7).normalize();
    let [x, y, z, w] = camera.clip_from_world().to_cols_array_2d();
    let [ahead, right, up] = camera.rays();
    let [light, eye, subject, ahead, right, up] =
        [light, camera.eye(), camera.target, ahead, right, up].map(|vector| vector.extend(0.0).into());
    let reach = (1.2 * camera.distance).max(3.0 * floor.model_size);
    let floor = [floor.height, floor.spacing(), reach, f32::from(u8::from(floor.is_drawn))];
    [x, y, z, w, light, eye, subject, ahead, right, up, floor]
}

fn cleared<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Discard }
}
