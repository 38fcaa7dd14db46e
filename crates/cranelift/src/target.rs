//! Cranelift's settings, and its counterparts of LIR's types and signatures.

use apus_lir::{Extension, Param, Signature, Type};
use cranelift_codegen::ir::{self, AbiParam, types};
use cranelift_codegen::isa::{self, CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};

use crate::{Error, Options};

pub(crate) fn isa(options: Options) -> Result<OwnedTargetIsa, Error> {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", if options.optimizes { "speed" } else { "none" }),
        // The single-pass allocator saves a quarter of the time here, and makes programs 40% slower.
        ("regalloc_algorithm", "backtracking"),
        ("enable_verifier", if options.verifies { "true" } else { "false" }),
        ("preserve_frame_pointers", "true"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        // 128-bit arguments, and any number of results.
        ("enable_llvm_abi_extensions", "true"),
        ("enable_multi_ret_implicit_sret", "true"),
    ] {
        flags.set(name, value).map_err(Error::from_cause)?;
    }
    let builder = isa::lookup_by_name("x86_64-unknown-linux-gnu").map_err(Error::from_cause)?;
    builder.finish(settings::Flags::new(flags)).map_err(Error::from_cause)
}

/// The type that holds a `ty`. An integer of an odd width lies in the next larger one, with zeros above it.
pub(crate) fn container(ty: Type) -> ir::Type {
    match ty {
        Type::Int(..=8) => types::I8,
        Type::Int(..=16) => types::I16,
        Type::Int(..=32) => types::I32,
        Type::Int(..=64) | Type::Ptr => types::I64,
        Type::Int(_) => types::I128,
        Type::F16 => types::F16,
        Type::F32 => types::F32,
        Type::F64 => types::F64,
    }
}

/// Only two floats come back in registers of their own, so further ones travel as integers.
fn result_types(signature: &Signature) -> impl Iterator<Item = ir::Type> {
    let mut floats = 0;
    signature.results.iter().map(move |result| {
        floats += u32::from(result.ty.is_float());
        if floats > 2 { container(result.ty).as_int() } else { container(result.ty) }
    })
}

/// Every convention is C's, which Cranelift extends to several results. Only code from other compilers counts on
/// narrow arguments being widened.
pub(crate) fn signature(signature: &Signature, may_be_foreign: bool) -> ir::Signature {
    let plain = |param: &Param| AbiParam::new(container(param.ty));
    let argument = |param: &Param| match (param.ty, param.extension) {
        (Type::Int(..=16), Extension::Zero) if may_be_foreign => plain(param).uext(),
        (Type::Int(..=16), Extension::Sign) if may_be_foreign => plain(param).sext(),
        _ => plain(param),
    };
    ir::Signature {
        params: signature.params.iter().map(argument).collect(),
        returns: result_types(signature).map(AbiParam::new).collect(),
        call_conv: CallConv::SystemV,
    }
}
