//! What the compiled kernels must be like. None of this needs a device.

mod compile;

use std::collections::{BTreeSet, HashMap};

use rspirv::dr::{Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};
use tassel_shaders::{Kernel, Visibility, WORKGROUP_BYTES};

/// The storage buffers that are read with plain loads and also written, without being coherent. After a barrier,
/// Vulkan need not show one invocation what another has written to those.
fn incoherent_buffers(module: &Module) -> BTreeSet<String> {
    let id = |operand: &Operand| operand.unwrap_id_ref();
    let is_buffer =
        |operands: &[Operand]| operands.first() == Some(&Operand::StorageClass(StorageClass::StorageBuffer));
    let variables = module.types_global_values.iter().filter(|item| item.class.opcode == Op::Variable);
    let mut buffer_of: HashMap<u32, u32> = variables
        .filter(|item| is_buffer(&item.operands))
        .filter_map(|item| item.result_id.zip(item.result_id))
        .collect();
    let (mut read, mut written) = (BTreeSet::new(), BTreeSet::new());
    for instruction in module.functions.iter().flat_map(|function| function.all_inst_iter()) {
        let Some(&Operand::IdRef(pointer)) = instruction.operands.first() else { continue };
        let Some(&buffer) = buffer_of.get(&pointer) else { continue };
        match instruction.class.opcode {
            Op::AccessChain => _ = buffer_of.insert(instruction.result_id.unwrap(), buffer),
            Op::Load => _ = read.insert(buffer),
            Op::AtomicLoad => {}
            _ => _ = written.insert(buffer),
        }
    }
    let coherent =
        module.annotations.iter().filter(|item| item.operands[1] == Operand::Decoration(Decoration::Coherent));
    coherent.for_each(|item| _ = written.remove(&id(&item.operands[0])));
    let names = module.debug_names.iter().filter(|item| item.class.opcode == Op::Name);
    let names = names.filter(|item| read.contains(&id(&item.operands[0])) && written.contains(&id(&item.operands[0])));
    names.map(|item| item.operands[1].unwrap_literal_string().to_string()).collect()
}

fn incoherent_in(kernel: Kernel, visibility: Visibility) -> Vec<String> {
    Vec::from_iter(incoherent_buffers(&rspirv::dr::load_words(compile::spirv(kernel, visibility)).unwrap()))
}

#[test]
fn on_vulkan_all_that_lanes_share_through_storage_is_coherent_or_atomic() {
    for visibility in [Visibility::Coherent, Visibility::Atomic] {
        for kernel in Kernel::ALL {
            // In one dispatch, a part of a hand and a skinning matrix are each touched by one lane only.
            let of_one_lane: &[&str] = match kernel {
                Kernel::Pose => &["hands"],
                Kernel::SolvePlain | Kernel::SolveExtras | Kernel::SolveSheets => &[],
                Kernel::Finish => &["skin"],
            };
            assert_eq!(incoherent_in(kernel, visibility), of_one_lane, "{kernel:?}, {visibility:?}");
        }
    }
}

#[test]
fn a_state_that_is_neither_is_noticed() {
    assert_eq!(incoherent_in(Kernel::SolvePlain, Visibility::Plain), ["state"]);
}

#[test]
fn every_kernel_fits_the_stated_workgroup() {
    for kernel in Kernel::ALL {
        let (module, _) = compile::module(kernel, Visibility::Plain);
        let shared = module.global_variables.iter().filter(|(_, global)| global.space == naga::AddressSpace::WorkGroup);
        let bytes: u32 =
            shared.map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16)).sum();
        assert!(bytes <= WORKGROUP_BYTES, "{kernel:?} takes {bytes}");
        assert_eq!(module.entry_points[0].workgroup_size, [64, 1, 1]);
    }
}
