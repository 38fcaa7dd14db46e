//! The properties of scalars. Their numbers are those in the standard library's `Runtime.swift`.

use unicode_normalization::char::canonical_combining_class;
use unicode_properties::{EmojiStatus, GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};

pub fn scalar(value: u32) -> char {
    char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[unsafe(no_mangle)]
extern "C" fn apus_scalar_has_property(value: u32, property: isize) -> bool {
    use EmojiStatus::*;
    let scalar = scalar(value);
    match property {
        0 => scalar.is_alphabetic(),
        1 => scalar.is_lowercase(),
        2 => scalar.is_uppercase(),
        3 => scalar.is_whitespace(),
        4 => {
            scalar.is_lowercase()
                || scalar.is_uppercase()
                || scalar.general_category() == GeneralCategory::TitlecaseLetter
        }
        5 => scalar.is_ascii_hexdigit() || matches!(scalar, '０'..='９' | 'Ａ'..='Ｆ' | 'ａ'..='ｆ'),
        6 => scalar.is_emoji_char(),
        7 => matches!(
            scalar.emoji_status(),
            EmojiPresentation
                | EmojiPresentationAndModifierBase
                | EmojiPresentationAndEmojiComponent
                | EmojiPresentationAndModifierAndEmojiComponent
        ),
        8 => scalar.emoji_status() == EmojiPresentationAndModifierAndEmojiComponent,
        9 => matches!(scalar.emoji_status(), EmojiModifierBase | EmojiPresentationAndModifierBase),
        10 => unicode_ident::is_xid_start(scalar),
        11 => unicode_ident::is_xid_continue(scalar),
        _ => false,
    }
}

/// The crate declares the categories in Unicode's order, as the library does.
#[unsafe(no_mangle)]
extern "C" fn apus_scalar_general_category(value: u32) -> isize {
    scalar(value).general_category() as isize
}

#[unsafe(no_mangle)]
extern "C" fn apus_scalar_combining_class(value: u32) -> u8 {
    canonical_combining_class(scalar(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn categories_have_the_numbers_that_the_library_expects() {
        let samples = "Aaǅʰא\u{301}\u{903}\u{20DD}1Ⅷ½_-()«»!+$^© \u{2028}\u{2029}\n\u{200B}";
        let numbers: Vec<isize> = samples.chars().map(|c| apus_scalar_general_category(c.into())).collect();
        assert_eq!(numbers, (0..27).collect::<Vec<_>>());
        assert_eq!([0xE000, 0x378].map(|value| apus_scalar_general_category(value)), [28, 29]);
    }
}
