//! Floating-point numbers as Swift prints and parses them.

use alloc::ffi::CString;
use core::ffi::c_char;
use core::ptr;
use core::str::FromStr;

use super::as_str;

const BUFFER_SIZE: usize = 32;
/// Numbers below this are written with an exponent.
const LEAST_PLAIN_EXPONENT: i32 = -4;

struct Output<'a> {
    buffer: &'a mut [u8; BUFFER_SIZE],
    length: usize,
}

impl Output<'_> {
    fn push(&mut self, bytes: impl IntoIterator<Item = u8>) {
        for byte in bytes {
            self.buffer[self.length] = byte;
            self.length += 1;
        }
    }

    fn push_zeros(&mut self, count: i32) {
        self.push((0..count).map(|_| b'0'));
    }
}

#[unsafe(no_mangle)]
extern "C" fn apus_format_double(value: f64, buffer: &mut [u8; BUFFER_SIZE]) -> usize {
    format(value, value.abs(), f64::MANTISSA_DIGITS, buffer)
}

#[unsafe(no_mangle)]
extern "C" fn apus_format_float(value: f32, buffer: &mut [u8; BUFFER_SIZE]) -> usize {
    format(value.into(), value.abs(), f32::MANTISSA_DIGITS, buffer)
}

/// Writes the fewest digits that identify `magnitude`, the absolute value of `value` in its own type.
fn format(value: f64, magnitude: impl zmij::Float, precision: u32, buffer: &mut [u8; BUFFER_SIZE]) -> usize {
    let mut output = Output { buffer, length: 0 };
    if value.is_sign_negative() && !value.is_nan() {
        output.push(*b"-");
    }
    match value.abs() {
        0.0 => output.push(*b"0.0"),
        f64::INFINITY => output.push(*b"inf"),
        _ if value.is_nan() => output.push(*b"nan"),
        // Above this limit not every integer can be represented, so trailing zeros would mislead.
        size => lay_out(
            zmij::Buffer::new().format_finite(magnitude),
            size > (1u64 << precision) as f64,
            &mut output,
        ),
    }
    output.length
}

/// Rewrites a positive decimal number in Swift's style.
fn lay_out(number: &str, needs_exponent: bool, output: &mut Output) {
    let (mantissa, exponent) =
        number.split_once('e').map_or((number, 0), |(m, e)| (m, e.parse().unwrap_or(0)));
    let is_filler = |c| c == '0' || c == '.';
    let all_digits = mantissa.bytes().filter(|&byte| byte != b'.');
    let leading_zeros = all_digits.take_while(|&digit| digit == b'0').count();
    // The power of ten of the first significant digit.
    let exponent = exponent + mantissa.find('.').unwrap_or(mantissa.len()) as i32 - leading_zeros as i32 - 1;
    let mut digits = mantissa.trim_matches(is_filler).bytes().filter(|&byte| byte != b'.').peekable();

    if needs_exponent || exponent < LEAST_PLAIN_EXPONENT {
        output.push(digits.next());
        output.push(digits.peek().map(|_| b'.'));
        output.push(digits);
        output.push(if exponent < 0 { *b"e-" } else { *b"e+" });
        let digit = |unit: i32| b'0' + (exponent.abs() / unit % 10) as u8;
        output.push((exponent.abs() >= 100).then(|| digit(100)));
        output.push([digit(10), digit(1)]);
    } else if exponent < 0 {
        output.push(*b"0.");
        output.push_zeros(-exponent - 1);
        output.push(digits);
    } else {
        output.push((0..=exponent).map(|_| digits.next().unwrap_or(b'0')));
        output.push([b'.', digits.next().unwrap_or(b'0')]);
        output.push(digits);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_parse_double(bytes: *const u8, count: usize, result: *mut f64) -> bool {
    parse(as_str(bytes, count)).map(|value| result.write(value)).is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_parse_float(bytes: *const u8, count: usize, result: *mut f32) -> bool {
    parse(as_str(bytes, count)).map(|value| result.write(value)).is_some()
}

trait Float: FromStr {
    const SIGNALING_NAN: Self;
    const PARSE_IN_C: unsafe extern "C" fn(*const c_char, *mut *mut c_char) -> Self;
}

impl Float for f64 {
    const SIGNALING_NAN: f64 = f64::from_bits(0x7ff4 << 48);
    const PARSE_IN_C: unsafe extern "C" fn(*const c_char, *mut *mut c_char) -> f64 = libc::strtod;
}

impl Float for f32 {
    const SIGNALING_NAN: f32 = f32::from_bits(0x7fa0 << 16);
    const PARSE_IN_C: unsafe extern "C" fn(*const c_char, *mut *mut c_char) -> f32 = libc::strtof;
}

/// Rust's parser is the faster, and C's also knows hexadecimal and NaNs with payloads.
fn parse<F: Float>(text: &str) -> Option<F> {
    if let Ok(value) = text.parse() {
        return Some(value);
    }
    // Swift reads the text as a C string.
    if let Some((start, _)) = text.split_once('\0') {
        return parse(start);
    }
    if text.strip_prefix(['+', '-']).unwrap_or(text).eq_ignore_ascii_case("snan") {
        return Some(F::SIGNALING_NAN);
    }
    if !text.starts_with(['+', '-', '0', 'n', 'N']) {
        return None;
    }
    let copy = CString::new(text).ok()?;
    let mut end = ptr::null_mut();
    // SAFETY: the text is a C string, and `end` receives one pointer.
    let value = unsafe { F::PARSE_IN_C(copy.as_ptr(), &mut end) };
    (end.addr() - copy.as_ptr().addr() == text.len()).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe<F>(format: extern "C" fn(F, &mut [u8; BUFFER_SIZE]) -> usize, value: F) -> String {
        let mut buffer = [0; BUFFER_SIZE];
        let length = format(value, &mut buffer);
        String::from_utf8_lossy(&buffer[..length]).into_owned()
    }

    #[test]
    fn descriptions_parse_back_to_themselves() {
        let doubles = "0.0 -0.0 1.0 100.0 -1.5 0.1 0.30000000000000004 0.0001 0.00012 1e-05 1.25e-07 1050.25 \
                       9007199254740992.0 9.007199254740994e+15 1e+16 -1.7976931348623157e+308 5e-324 inf -inf nan";
        for text in doubles.split(' ') {
            assert_eq!(describe(apus_format_double, parse(text).unwrap()), text);
        }
        for text in "0.1 16777216.0 1.6777218e+07 3.4028235e+38 1e-45".split(' ') {
            assert_eq!(describe(apus_format_float, parse(text).unwrap()), text);
        }
    }

    #[test]
    fn only_whole_numbers_parse() {
        assert_eq!(parse("-0x1.8p1"), Some(-3.0));
        assert_eq!(parse(".5"), Some(0.5));
        for text in ["", " 1", "1 ", "-", "1e", "0x", "1_0", "\0"] {
            assert_eq!(parse::<f64>(text), None, "{text:?}");
        }
    }
}
