//! Normalization and case mapping.

use core::slice;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::as_str;

/// No scalar below U+0300 changes or combines under NFC, and their encodings have only smaller bytes than this.
const FIRST_COMBINING_BYTE: u8 = 0xCC;

fn is_normalized(text: &str) -> bool {
    text.bytes().all(|byte| byte < FIRST_COMBINING_BYTE) || is_nfc(text)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_is_nfc(bytes: *const u8, count: usize) -> bool {
    is_normalized(as_str(bytes, count))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_compare_nfc(
    left: *const u8,
    left_count: usize,
    right: *const u8,
    right_count: usize,
) -> isize {
    let (left, right) = (as_str(left, left_count), as_str(right, right_count));
    // UTF-8 sorts as its scalars do.
    let order = if is_normalized(left) && is_normalized(right) {
        left.cmp(right)
    } else {
        left.nfc().cmp(right.nfc())
    };
    order as isize
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_transform_text(
    form: isize,
    bytes: *const u8,
    count: usize,
    output: *mut u8,
    capacity: usize,
) -> usize {
    let output = if capacity == 0 { &mut [] } else { slice::from_raw_parts_mut(output, capacity) };
    let text = as_str(bytes, count);
    match form {
        0 => encode(text.nfc(), output),
        1 => encode(text.nfd(), output),
        2 => encode(text.chars().flat_map(char::to_lowercase), output),
        3 => encode(text.chars().flat_map(char::to_uppercase), output),
        _ => encode(text.chars().flat_map(to_titlecase), output),
    }
}

/// Writes the scalars that fit, and returns the length of them all.
fn encode(scalars: impl Iterator<Item = char>, output: &mut [u8]) -> usize {
    scalars.fold(0, |start, scalar| {
        let end = start + scalar.len_utf8();
        if let Some(room) = output.get_mut(start..end) {
            scalar.encode_utf8(room);
        }
        end
    })
}

/// The uppercase mapping, with all but its first letter lowered again, except where Unicode has a
/// titlecase letter for a digraph, or leaves Georgian as it is.
fn to_titlecase(scalar: char) -> impl Iterator<Item = char> {
    let special = match scalar {
        'Ǆ'..='ǆ' => Some('ǅ'),
        'Ǉ'..='ǉ' => Some('ǈ'),
        'Ǌ'..='ǌ' => Some('ǋ'),
        'Ǳ'..='ǳ' => Some('ǲ'),
        '\u{10D0}'..='\u{10FF}' => Some(scalar),
        _ => None,
    };
    let mut upper = scalar.to_uppercase();
    let first = upper.next();
    special.or(first).into_iter().chain(upper.flat_map(char::to_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn canonically_equivalent_texts_are_equal() {
        // SAFETY: the pointers and counts are those of strings.
        let compare =
            |a: &str, b: &str| unsafe { apus_compare_nfc(a.as_ptr(), a.len(), b.as_ptr(), b.len()) };
        assert_eq!(compare("caf\u{E9}", "cafe\u{301}"), 0);
        assert_eq!(compare("e\u{301}", "f"), 1);
        assert_eq!(compare("a", "\u{E9}"), -1);
    }

    #[test]
    fn titlecase_differs_from_uppercase() {
        assert_eq!("aßǆﬁ".chars().flat_map(to_titlecase).collect::<String>(), "ASsǅFi");
    }

    #[test]
    fn encoding_counts_what_does_not_fit() {
        let mut output = [0; 2];
        assert_eq!(encode("aéb".chars(), &mut output), 4);
        assert_eq!(output, [b'a', 0]);
    }
}
