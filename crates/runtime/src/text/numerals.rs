//! The numeric values of scalars.
//!
//! They are worked out for the decimal digits of every script, for whatever decomposes into digits
//! (superscripts, circled numbers, fractions), and for the common Roman and Han numerals. Other
//! numerals have a numeric type but no value.

use alloc::string::String;

use unicode_normalization::char::decompose_compatible;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::properties::scalar;

const FRACTION_SLASH: char = '\u{2044}';

#[unsafe(no_mangle)]
extern "C" fn apus_scalar_numeric_type(value: u32) -> isize {
    let scalar = scalar(value);
    match scalar.general_category() {
        GeneralCategory::DecimalNumber => 1,
        GeneralCategory::OtherNumber
            if decomposed(scalar).is_some_and(|n| n < 10.0 && n == f64::from(n as u8)) =>
        {
            2
        }
        GeneralCategory::OtherNumber | GeneralCategory::LetterNumber => 3,
        _ if han(scalar).is_some() => 3,
        _ => 0,
    }
}

#[unsafe(no_mangle)]
extern "C" fn apus_scalar_numeric_value(value: u32) -> f64 {
    let scalar = scalar(value);
    let found = match scalar.general_category_group() {
        GeneralCategoryGroup::Number if is_decimal(value) => Some(decimal(value)),
        GeneralCategoryGroup::Number => roman(scalar).or_else(|| decomposed(scalar)).or_else(|| han(scalar)),
        _ => han(scalar),
    };
    found.unwrap_or(f64::NAN)
}

fn is_decimal(value: u32) -> bool {
    scalar(value).general_category() == GeneralCategory::DecimalNumber
}

/// Unicode encodes decimal digits in runs from zero to nine.
fn decimal(value: u32) -> f64 {
    ((0..value).rev().take_while(|&before| is_decimal(before)).count() % 10) as f64
}

fn decomposed(scalar: char) -> Option<f64> {
    let mut text = String::new();
    decompose_compatible(scalar, |part| text.push(part));
    let number = |text: &str| text.trim_matches(['(', ')', '.', ',']).parse::<u32>().ok().map(f64::from);
    match text.split_once(FRACTION_SLASH) {
        Some((numerator, denominator)) => Some(number(numerator)? / number(denominator).unwrap_or(1.0)),
        None => number(&text),
    }
}

fn roman(scalar: char) -> Option<f64> {
    const VALUES: [u16; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 50, 100, 500, 1000];
    ('Ⅰ'..='ⅿ').contains(&scalar).then(|| VALUES[scalar as usize % VALUES.len()].into())
}

fn han(scalar: char) -> Option<f64> {
    Some(match scalar {
        '〇' | '零' => 0.0,
        '一' | '壹' => 1.0,
        '二' | '貳' | '贰' => 2.0,
        '三' | '參' | '叁' => 3.0,
        '四' | '肆' => 4.0,
        '五' | '伍' => 5.0,
        '六' | '陸' | '陆' => 6.0,
        '七' | '柒' => 7.0,
        '八' | '捌' => 8.0,
        '九' | '玖' => 9.0,
        '十' | '拾' => 10.0,
        '廿' => 20.0,
        '卅' => 30.0,
        '百' | '佰' => 100.0,
        '千' | '仟' => 1e3,
        '万' | '萬' => 1e4,
        '億' | '亿' => 1e8,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_have_types_and_values() {
        let cases = [
            ('7', 1, 7.0),
            ('٤', 1, 4.0),
            ('𝟡', 1, 9.0),
            ('²', 2, 2.0),
            ('⑫', 3, 12.0),
            ('¾', 3, 0.75),
            ('Ⅷ', 3, 8.0),
            ('万', 3, 1e4),
        ];
        for (scalar, kind, value) in cases {
            assert_eq!(
                (apus_scalar_numeric_type(scalar.into()), apus_scalar_numeric_value(scalar.into())),
                (kind, value)
            );
        }
        assert_eq!(apus_scalar_numeric_type('x'.into()), 0);
        assert!(apus_scalar_numeric_value('x'.into()).is_nan());
    }
}
