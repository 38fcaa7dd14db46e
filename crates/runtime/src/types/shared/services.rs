//! What shared code does to values. `apus_sil::Service` has the contracts.

use core::{ptr, slice};

use apus_layout::ExistentialShape;
use apus_layout::metadata::Kind;
use apus_layout::object::Header;
use apus_layout::shared::Form;

use super::layouts::value_layout;
use super::witnesses::extract_payload;
use super::{Type, constructor};
use crate::memory::weak;
use crate::types::cast::{apus_cast_failed, cast, to_metatype};
use crate::types::value::{Container, NONE, SOME, Value, fits_in_buffer};
use crate::types::{argument, boxes};

#[unsafe(no_mangle)]
extern "C" fn apus_shared_size(ty: Type) -> u64 {
    ty.size
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_stride(ty: Type) -> u64 {
    ty.size.next_multiple_of(ty.alignment.into()).max(1)
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_alignment(ty: Type) -> u64 {
    ty.alignment.into()
}

#[unsafe(no_mangle)]
extern "C" fn apus_shared_is_trivial(ty: Type) -> bool {
    ty.destroy.is_none()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_copy(target: *mut u8, address: *const u8, ty: Type) {
    Value { address, ty }.copy_to(target);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_move(target: *mut u8, source: *const u8, ty: Type) {
    target.copy_from(source, ty.size as usize);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_destroy(address: *const u8, ty: Type) {
    Value { address, ty }.destroy();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_field(address: *const u8, ty: Type, index: usize) -> *const u8 {
    address.add(value_layout(ty).fields[index].0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_case_index(address: *const u8, ty: Type) -> u64 {
    Value { address, ty }.case().into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_make_case(target: *mut u8, ty: Type, case: usize, source: *const u8) {
    let size = value_layout(ty).payloads[case].map_or(0, |payload| payload.size as usize);
    if size > 0 {
        target.copy_from(source, size);
    }
    finish_case(target, ty, case as u32, size);
}

/// `target` starts with `size` bytes of payload.
unsafe fn finish_case(target: *mut u8, ty: Type, case: u32, size: usize) {
    let bytes = slice::from_raw_parts_mut(target, ty.size as usize);
    bytes[size..].fill(0);
    ty.encoding.write_case(bytes, case);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_payload(target: *mut u8, address: *const u8, ty: Type, case: usize) {
    if let Some(payload) = value_layout(ty).payloads[case] {
        extract_payload(Value { address, ty }, payload, target);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_integer(target: *mut u8, ty: Type, low: u64, high: i64) {
    let value = i128::from(high) << 64 | i128::from(low);
    match constructor(ty).form {
        // Rounding twice could give another result.
        Form::Float if ty.size == 4 => target.cast::<f32>().write(value as f32),
        Form::Float => apus_shared_float(target, ty, value as f64),
        _ => target.copy_from(value.to_le_bytes().as_ptr(), ty.size as usize),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_float(target: *mut u8, ty: Type, value: f64) {
    match ty.size {
        2 => target.cast::<u16>().write(half_precision(value)),
        4 => target.cast::<f32>().write(value as f32),
        _ => target.cast::<f64>().write(value),
    }
}

/// The bits of the nearest `Float16` to a number.
fn half_precision(value: f64) -> u16 {
    const INFINITY: u64 = 0x7C00;
    let exponent = ((value.abs().to_bits() >> 52) as i64 - 1023).clamp(-14, 16);
    // Adding this rounds to ten bits after the leading one, and leaves them at the end of the sum.
    let shifter = f64::from_bits(((exponent + 42 + 1023) as u64) << 52);
    let significand = (value.abs() + shifter).to_bits() - shifter.to_bits();
    let magnitude = (((exponent + 14) as u64) << 10).saturating_add(significand).min(INFINITY);
    u16::from(value.is_sign_negative()) << 15 | magnitude as u16
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_metatype(target: *mut Type, ty: Type) {
    if ty.size > 0 {
        target.write(argument(ty));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_make_reference(target: *mut u8, ty: Type, source: *const u8, _: Type) {
    Value { address: source, ty }.copy_to(target);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_load_reference(target: *mut u8, strong: Type, address: *const u8, ty: Type) {
    let object = Value { address, ty }.object();
    match constructor(ty).form {
        Form::Weak if weak::is_dangling(object) => finish_case(target, strong, NONE, 0),
        Form::Unowned if weak::is_dangling(object) => weak::apus_report_dangling_reference(object),
        _ => Value { address, ty: strong }.copy_to(target),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_make_existential(target: *mut u8, to: Type, address: *const u8, ty: Type) {
    if ptr::eq(to, ty) {
        return apus_shared_move(target, address, ty);
    }
    apus_shared_forced_cast(target, to, address, ty);
    Value { address, ty }.destroy();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_type_of(target: *mut u8, metatype: Type, address: *const u8, ty: Type) {
    if metatype.size > 0 && !to_metatype(Value { address, ty }.dynamic().ty, metatype, target) {
        apus_cast_failed(address, ty, argument(metatype));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_cast(target: *mut u8, optional: Type, address: *const u8, ty: Type) {
    let wrapped = argument(optional);
    match cast(Value { address, ty }, wrapped, target) {
        true => finish_case(target, optional, SOME, wrapped.size as usize),
        false => finish_case(target, optional, NONE, 0),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_forced_cast(target: *mut u8, to: Type, address: *const u8, ty: Type) {
    if !cast(Value { address, ty }, to, target) {
        apus_cast_failed(address, ty, to);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_content_type(address: *const u8, ty: Type) -> Type {
    let value = Value { address, ty };
    value.as_type().unwrap_or_else(|| value.dynamic().ty)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_content(address: *mut u8, ty: Type, is_for_writing: bool) -> *const u8 {
    let is_boxed = ty.kind == Kind::Existential
        && match ty.shape {
            ExistentialShape::Opaque => !fits_in_buffer(Container::content(address.cast()).ty),
            shape => shape == ExistentialShape::Error,
        };
    let reference = &mut *address.cast::<*mut Header>();
    if is_for_writing && is_boxed && (**reference).count != 1 {
        boxes::apus_copy_box(reference);
    }
    Value { address, ty }.dynamic().address
}

#[cfg(test)]
mod tests {
    use super::half_precision;

    #[test]
    fn rounds_to_the_nearest_half_precision_number() {
        let cases =
            [(0.0, 0), (1.0, 0x3C00), (-2.5, 0xC100), (0.1, 0x2E66), (65504.0, 0x7BFF), (65520.0, 0x7C00)];
        for (value, bits) in cases.into_iter().chain([(1e300, 0x7C00), (6e-8, 1), (2047.5, 0x6800)]) {
            assert_eq!(half_precision(value), bits, "{value}");
        }
    }
}
