//! A mesh and its textures on the device.

use tassel::import::mesh::{Alpha, Material, Mesh, Part};
use tassel::wgpu::util::DeviceExt;
use tassel::wgpu::{self, BindingResource, BufferUsages};

use super::image::Image;
use super::pipelines::{Pipelines, alpha_rule, bind_group};
use super::resources::{texture_descriptor, upload};

/// Larger images are shrunk: no picture shows more.
const MAX_TEXTURE_SIZE: u32 = 2048;
/// Linear colours for materials whose own say nothing. Neighbours are far apart in hue.
const TINTS: [[f32; 3]; 8] = [
    [0.5, 0.24, 0.1],
    [0.07, 0.14, 0.42],
    [0.08, 0.45, 0.42],
    [0.85, 0.76, 0.5],
    [0.45, 0.08, 0.1],
    [0.6, 0.5, 0.8],
    [0.14, 0.26, 0.06],
    [0.85, 0.42, 0.5],
];

pub struct Model {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// Each with its material's bind group. Blended ones come last.
    pub parts: Vec<(Part, wgpu::BindGroup)>,
}

impl Model {
    /// An image that cannot be decoded is white, with a warning.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pipelines: &Pipelines,
        mesh: &Mesh,
        warnings: &mut Vec<String>,
    ) -> Self {
        let white = texture(device, queue, Image::white());
        let decode = |bytes: &Vec<u8>| match Image::decode(bytes) {
            Ok(image) => texture(device, queue, image),
            Err(error) => {
                warnings.push(format!("a texture is left out: {error}"));
                white.clone()
            }
        };
        let textures: Vec<_> = mesh.images.iter().map(decode).collect();
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let bind = |part: &Part| {
            let material = part.material;
            let numbers = upload(device, &[color(&material), alpha_rule(material.alpha)], BufferUsages::UNIFORM);
            let image = BindingResource::TextureView(material.image.map_or(&white, |image| &textures[image]));
            let resources = [numbers.as_entire_binding(), image, BindingResource::Sampler(&sampler)];
            (part.clone(), bind_group(device, &pipelines.material_layout, &resources))
        };
        let (blended, solid): (Vec<_>, Vec<_>) =
            mesh.parts.iter().partition(|part| part.material.alpha == Alpha::Blend);
        let parts = solid.into_iter().chain(blended).map(bind).collect();
        let vertices = upload(device, &mesh.vertices, BufferUsages::VERTEX);
        Self { vertices, indices: upload(device, &mesh.indices, BufferUsages::INDEX), parts }
    }
}

fn color(material: &Material) -> [f32; 4] {
    let Some(number) = material.placeholder else { return material.base_color };
    let [red, green, blue] = TINTS[number % TINTS.len()];
    [red, green, blue, material.base_color[3]]
}

fn texture(device: &wgpu::Device, queue: &wgpu::Queue, mut image: Image) -> wgpu::TextureView {
    while image.size.iter().any(|&side| side > MAX_TEXTURE_SIZE) {
        image = image.halved();
    }
    let mut descriptor =
        texture_descriptor(image.size, wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::TEXTURE_BINDING);
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    let mut levels = Vec::new();
    for _ in 0..descriptor.mip_level_count {
        levels.extend_from_slice(image.pixels.as_flattened());
        image = image.halved();
    }
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &levels);
    texture.create_view(&Default::default())
}
