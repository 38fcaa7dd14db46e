//! Literals of, and conversions between, primitives whose types only metadata tells.

use apus_layout::shared::Form;

use super::{Type, constructor};

#[derive(Clone, Copy)]
enum Number {
    Signed(i128),
    Unsigned(u128),
    Float(f64),
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_integer(target: *mut u8, ty: Type, low: u64, high: i64) {
    write(target, ty, Number::Signed(i128::from(high) << 64 | i128::from(low)));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_float(target: *mut u8, ty: Type, value: f64) {
    write(target, ty, Number::Float(value));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_shared_convert(target: *mut u8, to: Type, source: *const u8, from: Type) {
    write(target, to, read(source, from));
}

unsafe fn read(source: *const u8, ty: Type) -> Number {
    let mut bytes = [0; size_of::<u128>()];
    bytes.as_mut_ptr().copy_from(source, ty.size as usize);
    let (bits, unused) = (u128::from_le_bytes(bytes), u128::BITS - ty.size as u32 * 8);
    match (constructor(ty).form, ty.size) {
        (Form::SignedInteger, _) => Number::Signed((bits << unused) as i128 >> unused),
        (Form::Float, 2) => Number::Float(from_half_precision(bits as u16)),
        (Form::Float, 4) => Number::Float(f32::from_bits(bits as u32).into()),
        (Form::Float, _) => Number::Float(f64::from_bits(bits as u64)),
        _ => Number::Unsigned(bits),
    }
}

unsafe fn write(target: *mut u8, ty: Type, number: Number) {
    // Going through `f64` to `f32` would round twice.
    let (bits, single, double) = match number {
        Number::Signed(value) => (value as u128, value as f32, value as f64),
        Number::Unsigned(value) => (value, value as f32, value as f64),
        Number::Float(value) if value < 0.0 => (value as i128 as u128, value as f32, value),
        Number::Float(value) => (value as u128, value as f32, value),
    };
    let bits = match (constructor(ty).form, ty.size) {
        (Form::Float, 2) => to_half_precision(double).into(),
        (Form::Float, 4) => single.to_bits().into(),
        (Form::Float, _) => double.to_bits().into(),
        _ => bits,
    };
    target.copy_from(bits.to_le_bytes().as_ptr(), ty.size as usize);
}

const HALF_INFINITY: u16 = 0x7C00;
const HALF_NAN: u16 = 0x7E00;
const HALF_SIGN: u16 = 0x8000;

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// The bits of the nearest `Float16`.
fn to_half_precision(value: f64) -> u16 {
    let exponent = ((value.abs().to_bits() >> 52) as i64 - 1023).clamp(-14, 16);
    // Adding this rounds to ten bits after the leading one, and leaves them at the end of the sum.
    let shifter = power_of_two(exponent + 42);
    let significand = (value.abs() + shifter).to_bits() - shifter.to_bits();
    let magnitude = ((((exponent + 14) as u64) << 10) + significand).min(HALF_INFINITY.into()) as u16;
    let sign = if value.is_sign_negative() { HALF_SIGN } else { 0 };
    sign | if value.is_nan() { HALF_NAN } else { magnitude }
}

fn from_half_precision(bits: u16) -> f64 {
    let (exponent, fraction) = (i64::from((bits & HALF_INFINITY) >> 10), bits & 0x3FF);
    let magnitude = match (exponent, fraction) {
        (0, _) => f64::from(fraction) * power_of_two(-24),
        (31, 0) => f64::INFINITY,
        (31, _) => f64::NAN,
        _ => f64::from(fraction | 0x400) * power_of_two(exponent - 25),
    };
    if bits & HALF_SIGN == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_to_the_nearest_half_precision_number() {
        let cases =
            [(1.0, 0x3C00), (-2.5, 0xC100), (0.1, 0x2E66), (65520.0, 0x7C00), (6e-8, 1), (2047.5, 0x6800)];
        for (value, bits) in cases {
            assert_eq!(to_half_precision(value), bits, "{value}");
        }
    }

    #[test]
    fn every_half_precision_number_survives_widening() {
        for bits in (0..=u16::MAX).filter(|bits| bits & !HALF_SIGN <= HALF_INFINITY) {
            assert_eq!(to_half_precision(from_half_precision(bits)), bits);
        }
    }
}
