//! Replaces library functions whose stable builds suit WebAssembly badly. One that is not found stays as it is.

use walrus::ir::UnaryOp;
use walrus::{FunctionKind, LocalFunction, Module};

/// How the names of the standard library's functions start that do nothing but panic or abort.
const PANICS: [&str; 13] = [
    "alloc::alloc::handle_alloc_error",
    "alloc::raw_vec::capacity_overflow",
    "alloc::raw_vec::handle_error",
    "bytemuck::internal::something_went_wrong",
    "core::cell::panic_already",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::panicking::",
    "core::result::unwrap_failed",
    "core::slice::copy_from_slice_impl::len_mismatch_fail",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
    "std::thread::local::panic_access_error",
];

/// Makes each panic one trap. The checks stay, and wasm-opt removes the messages, which this target never shows.
pub fn trap_at_panics(module: &mut Module) {
    for start in PANICS {
        for function in emptied(module, start) {
            function.builder_mut().func_body().unreachable();
        }
    }
}

/// libm takes square roots in software here. The instructions round in the same way.
pub fn use_square_root_instructions(module: &mut Module) {
    for (start, root) in
        [("libm::math::sqrt::sqrt::", UnaryOp::F64Sqrt), ("libm::math::sqrt::sqrtf::", UnaryOp::F32Sqrt)]
    {
        for function in emptied(module, start) {
            let number = function.args[0];
            function.builder_mut().func_body().local_get(number).unop(root);
        }
    }
}

/// The functions whose names start so, with their instructions taken out.
fn emptied<'a>(module: &'a mut Module, start: &'a str) -> impl Iterator<Item = &'a mut LocalFunction> {
    let named = module
        .funcs
        .iter_mut()
        .filter(move |function| function.name.as_ref().is_some_and(|name| name.starts_with(start)));
    named.filter_map(|function| {
        let FunctionKind::Local(local) = &mut function.kind else { return None };
        local.builder_mut().func_body().instrs_mut().clear();
        Some(local)
    })
}
