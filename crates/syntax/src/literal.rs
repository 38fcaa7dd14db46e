//! The values that the text of number and string literals stands for.

use apus_source::Name;

use crate::{BigInteger, ExprKind};

pub(crate) fn integer_value(text: &str) -> Result<ExprKind, String> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ => (text, 10),
    };
    let digits = digits.replace('_', "");
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(format!("'{text}' is not a number in base {radix}"));
    }
    Ok(match u128::from_str_radix(&digits, radix) {
        Ok(magnitude) => ExprKind::Integer { magnitude, negative: false },
        Err(_) => ExprKind::BigInteger(BigInteger { digits: Name::from(&digits), radix, negative: false }),
    })
}

pub(crate) fn float_value(text: &str) -> Result<f64, String> {
    let digits = text.replace('_', "");
    let value = match digits.strip_prefix("0x") {
        Some(hexadecimal) => hexadecimal_float(hexadecimal),
        None => digits.parse().ok(),
    };
    value.ok_or_else(|| format!("'{text}' is not a floating-point number"))
}

/// Reads `1.8p3`, rounding once to the nearest value, ties to even.
fn hexadecimal_float(text: &str) -> Option<f64> {
    const SMALLEST_EXPONENT: i64 = -1074;
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if significand >> 100 == 0 {
            significand = significand << 4 | digit;
        } else {
            // So far down, a digit matters only for breaking a tie.
            significand |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let width = i64::from(u128::BITS - significand.leading_zeros());
    let excess = (width - i64::from(f64::MANTISSA_DIGITS)).max(SMALLEST_EXPONENT - exponent);
    if significand == 0 || excess > width {
        return Some(0.0);
    }
    if excess > 0 {
        let is_odd = (significand >> excess) & 1;
        significand = (significand + (1 << (excess - 1)) - 1 + is_odd) >> excess;
        exponent += excess;
    }
    // Two steps, because the whole power of two need not be a normal number.
    let exponent = exponent.min(2000);
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    Some(significand as f64 * power(exponent / 2) * power(exponent - exponent / 2))
}

/// How the text of one string literal is to be read.
#[derive(Clone, Copy, Default)]
pub(crate) struct StringStyle<'a> {
    /// How many `#` make a backslash an escape.
    pub pounds: usize,
    /// What each line of a multi-line literal starts with.
    pub indentation: &'a str,
}

pub(crate) struct TextError {
    pub offset: usize,
    pub message: &'static str,
}

/// Decodes the text between two delimiters. `ends_line` says that a line break was cut from its end.
pub(crate) fn unescape(text: &str, style: StringStyle, ends_line: bool) -> Result<String, TextError> {
    let mut value = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(special) = rest.find(['\\', '\n', '\r']) {
        value.push_str(&rest[..special]);
        rest = &rest[special..];
        let error = |at: &str, message| TextError { offset: text.len() - at.len(), message };
        let next_line = match strip_line_break(rest) {
            Some(line) => {
                value.push('\n');
                line
            }
            None => {
                let pounds = rest[1..].bytes().take(style.pounds).take_while(|&byte| byte == b'#').count();
                let escape = &rest[1 + pounds..];
                if pounds < style.pounds {
                    value.push('\\');
                    rest = &rest[1..];
                    continue;
                }
                match strip_line_break(escape.trim_start_matches([' ', '\t'])) {
                    Some(line) => line,
                    None => {
                        let (character, after) = escaped(escape).map_err(|message| error(rest, message))?;
                        value.push(character);
                        rest = after;
                        continue;
                    }
                }
            }
        };
        let is_blank = strip_line_break(next_line).is_some() || (next_line.is_empty() && ends_line);
        rest = match next_line.strip_prefix(style.indentation) {
            Some(content) => content,
            None if is_blank => next_line,
            None => return Err(error(next_line, "this line is indented less than the closing '\"\"\"'")),
        };
    }
    value.push_str(rest);
    Ok(value)
}

pub(crate) fn strip_line_break(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\n', '\r']))
}

/// The character that the text after a backslash stands for, and the text after it.
fn escaped(text: &str) -> Result<(char, &str), &'static str> {
    let character = match text.as_bytes().first() {
        Some(b'0') => '\0',
        Some(b'n') => '\n',
        Some(b'r') => '\r',
        Some(b't') => '\t',
        Some(&byte @ (b'\\' | b'"' | b'\'')) => char::from(byte),
        Some(b'u') => {
            let (digits, after) = text
                .strip_prefix("u{")
                .and_then(|braced| braced.split_once('}'))
                .filter(|(digits, _)| (1..=8).contains(&digits.len()))
                .filter(|(digits, _)| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
                .ok_or("'\\u' must be followed by one to eight hexadecimal digits in braces")?;
            let scalar = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
            return Ok((scalar.ok_or("this number is not a Unicode scalar value")?, after));
        }
        _ => return Err("unknown escape sequence; write '\\\\' for a backslash"),
    };
    Ok((character, &text[1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_read_in_each_base() {
        for (text, value) in [("1_000", 1000), ("0xFf", 255), ("0o17", 15), ("0b101", 5)] {
            assert!(
                matches!(integer_value(text), Ok(ExprKind::Integer { magnitude, .. }) if magnitude == value),
                "{text}"
            );
        }
        assert!(integer_value("0b102").is_err());
        assert!(matches!(integer_value(&"9".repeat(40)), Ok(ExprKind::BigInteger(_))));
    }

    #[test]
    fn hexadecimal_floats_are_rounded_once() {
        assert_eq!(float_value("0x1.8p1"), Ok(3.0));
        assert_eq!(float_value("0x1p-1074"), Ok(f64::from_bits(1)));
        assert_eq!(float_value("0x1p-1075"), Ok(0.0));
        assert_eq!(float_value("0x1.1p-1075"), Ok(f64::from_bits(1)));
        assert_eq!(float_value("0x1.fffffffffffffp1023"), Ok(f64::MAX));
        assert_eq!(float_value("0x1p1024"), Ok(f64::INFINITY));
        assert_eq!(float_value("0x1.00000000000008p0"), Ok(1.0));
        assert_eq!(float_value("0x1.000000000000080000000000000000001p0"), Ok(1.0 + f64::EPSILON));
    }
}
