//! The render pipelines and their bind group layouts.

use tassel::import::mesh::{Alpha, Material, Vertex};
use tassel::wgpu::{self, BindingType, BufferBindingType, CompareFunction, VertexBufferLayout, VertexStepMode};

use super::crowd::{Instance, LineEnd};

pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

const VERTEX: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint32x4, 5 => Float32x4
    ],
};
const INSTANCE: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Uint32],
};
const LINE_END: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<LineEnd>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4],
};

pub struct Pipelines {
    pub view_layout: wgpu::BindGroupLayout,
    pub skinning_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    pub floor: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
    pub line: wgpu::RenderPipeline,
    /// One-sided and then double-sided.
    skins: [wgpu::RenderPipeline; 2],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let view_layout = layout(device, &[buffer(BufferBindingType::Uniform)]);
        let skinning_layout = layout(device, &[buffer(BufferBindingType::Storage { read_only: true })]);
        let material_layout = layout(device, &[buffer(BufferBindingType::Uniform), texture, sampler]);

        let module = &device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let groups = [Some(&view_layout), Some(&skinning_layout), Some(&material_layout)];
        let pipeline = |name: &str, cull_mode| {
            let (groups, buffers, topology): (_, &[_], _) = match name {
                "floor" => (&groups[..1], &[], wgpu::PrimitiveTopology::TriangleList),
                "line" => (&groups[..1], &[Some(LINE_END)], wgpu::PrimitiveTopology::LineList),
                _ => (&groups[..], &[Some(VERTEX), Some(INSTANCE)], wgpu::PrimitiveTopology::TriangleList),
            };
            let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() };
            let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
            // The floor is drawn under everything, and lines over it.
            let depth_compare = match name {
                "skin" => CompareFunction::LessEqual,
                "shadow" => CompareFunction::Less,
                _ => CompareFunction::Always,
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(&format!("{name}_vertex")),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(&format!("{name}_fragment")),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
                }),
                primitive: wgpu::PrimitiveState { topology, cull_mode, ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(depth_compare != CompareFunction::Always),
                    depth_compare: Some(depth_compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        let skins = [Some(wgpu::Face::Back), None].map(|cull_mode| pipeline("skin", cull_mode));
        let floor = pipeline("floor", None);
        let shadow = pipeline("shadow", None);
        let line = pipeline("line", None);
        Self { view_layout, skinning_layout, material_layout, floor, shadow, line, skins }
    }

    pub fn skin(&self, material: &Material) -> &wgpu::RenderPipeline {
        &self.skins[usize::from(material.double_sided)]
    }
}

/// The `alpha` of the shader's `Material`.
pub fn alpha_rule(alpha: Alpha) -> [f32; 4] {
    match alpha {
        Alpha::Mask(cutoff) => [cutoff, 1.0, 0.0, 0.0],
        // What is clear must not hide, by its depth, what is drawn after it.
        Alpha::Blend => [0.02, 0.0, 0.0, 0.0],
        _ => [f32::MIN, 1.0, 0.0, 0.0],
    }
}

fn layout(device: &wgpu::Device, bindings: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: &[wgpu::BindingResource],
) -> wgpu::BindGroup {
    let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
