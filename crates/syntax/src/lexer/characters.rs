//! Which characters and words mean what.

/// Whether the text is one name that needs no backticks.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(starts_identifier) && text.chars().all(continues_identifier) && !is_reserved(text)
}

/// Whether the name of a declaration is that of an operator.
pub fn is_operator_name(name: &str) -> bool {
    name.starts_with(starts_operator)
}

pub(super) fn is_reserved(word: &str) -> bool {
    #[rustfmt::skip]
    let reserved = matches!(
        word,
        "associatedtype" | "class" | "deinit" | "enum" | "extension" | "func" | "import" | "init" | "inout"
            | "let" | "operator" | "precedencegroup" | "protocol" | "struct" | "subscript" | "typealias"
            | "var" | "fileprivate" | "internal" | "private" | "public" | "static" | "defer" | "if"
            | "guard" | "do" | "repeat" | "else" | "for" | "in" | "while" | "return" | "break"
            | "continue" | "fallthrough" | "switch" | "case" | "default" | "where" | "catch" | "throw"
            | "as" | "Any" | "false" | "is" | "nil" | "rethrows" | "super" | "self" | "Self" | "true"
            | "try" | "throws" | "_"
    );
    reserved
}

pub(super) fn starts_identifier(character: char) -> bool {
    continues_identifier(character) && !character.is_ascii_digit() && !is_combining(character)
}

pub(super) fn continues_identifier(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || matches!(character, '_' | '$');
    }
    let is_punctuation = matches!(character as u32, ..0xA8 | 0x2010..=0x2027 | 0xE000..=0xF8FF | 0xFEFF);
    !is_punctuation && !character.is_whitespace() && !starts_operator(character)
}

pub(super) fn starts_operator(character: char) -> bool {
    if character.is_ascii() {
        return matches!(
            character,
            '/' | '=' | '-' | '+' | '!' | '*' | '%' | '<' | '>' | '&' | '|' | '^' | '~' | '?' | '.'
        );
    }
    #[rustfmt::skip]
    let is_symbol = matches!(
        character as u32,
        0xA1..=0xA7 | 0xA9 | 0xAB | 0xAC | 0xAE | 0xB0 | 0xB1 | 0xB6 | 0xBB | 0xBF | 0xD7 | 0xF7
            | 0x2016 | 0x2017 | 0x2020..=0x2027 | 0x2030..=0x203E | 0x2041..=0x2053 | 0x2055..=0x205E
            | 0x2190..=0x23FF | 0x2500..=0x2775 | 0x2794..=0x2BFF | 0x2E00..=0x2E7F | 0x3001..=0x3003
            | 0x3008..=0x3020 | 0x3030
    );
    is_symbol
}

pub(super) fn continues_operator(character: char) -> bool {
    starts_operator(character)
        || is_combining(character)
        || matches!(character as u32, 0xFE00..=0xFE0F | 0xE0100..=0xE01EF)
}

fn is_combining(character: char) -> bool {
    matches!(character as u32, 0x300..=0x36F | 0x1DC0..=0x1DFF | 0x20D0..=0x20FF | 0xFE20..=0xFE2F)
}
