//! Compiles a kernel as wgpu does for a Vulkan device with robust buffer access.

use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use tassel_shaders::{Kernel, Visibility};

/// Only the coherent state may need an optional capability.
pub fn module(kernel: Kernel, visibility: Visibility) -> (naga::Module, ModuleInfo) {
    let source = kernel.source(visibility);
    let module =
        naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    let mut capabilities = Capabilities::empty();
    capabilities.set(Capabilities::MEMORY_DECORATION_COHERENT, visibility == Visibility::Coherent);
    let checked = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    let info = checked.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    let entry = Some((naga::ShaderStage::Compute, "main"));
    let (module, info) = pipeline_constants::process_overrides(&module, &info, entry, &Default::default())
        .expect("every override has a default");
    (module.into_owned(), info.into_owned())
}

pub fn spirv(kernel: Kernel, visibility: Visibility) -> Vec<u32> {
    let (module, info) = module(kernel, visibility);
    let options = spv::Options {
        lang_version: (1, 5),
        flags: spv::WriterFlags::DEBUG,
        bounds_check_policies: BoundsCheckPolicies { index: BoundsCheckPolicy::Restrict, ..unchecked() },
        ..spv::Options::default()
    };
    spv::write_vec(&module, &info, &options, None).expect("a valid module has SPIR-V")
}

fn unchecked() -> BoundsCheckPolicies {
    let policy = BoundsCheckPolicy::Unchecked;
    BoundsCheckPolicies { index: policy, buffer: policy, image_load: policy, binding_array: policy }
}
