//! Input that is aimed at the lexer and the parser.

use fastrand::Rng;

use super::text::Text;
use super::{pick, vocabulary};

/// Starts of literals and comments that may never end, and characters that a lexer can mistake.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\"", "\"\"\"", "\"\"\"\n", "#\"", "\"#", "##\"\"\"\n", "\\(", "\\#(", "\\", "\\u{", "\\u{110000}", "\\u{D800}",
    "/*", "*/", "//", "/", "#/", "/#", "#/\n", "/(?<", "`", "``", "'", "$", "$0", "$99999999999", "#", "@", "#!", "<#", "#>",
    "0x", "0x1p", "0x.p1", "0b2", "0o8", "1e", "1e99999", "1_", ".0.0", "340282366920938463463374607431768211456",
    "\n#if ", "\n#elseif ", "\n#else\n", "\n#endif\n", "\n#if swift(>=", "\n#if canImport(", "\n#sourceLocation(",
    "\n#sourceLocation(file: \"\", line: 0)\n", "\n#sourceLocation()\n", "\n<<<<<<< ", "\0", "\r", "\r\n", "\t",
    "\u{b}", "\u{c}", "\u{7f}", "\u{85}", "\u{a0}", "\u{301}", "\u{200b}", "\u{200d}", "\u{2028}", "\u{202e}",
    "\u{feff}", "\u{fffd}", "\u{10ffff}", "é", "“", "√", "漢", "🇳🇴", "👩‍👩‍👧",
];

/// The program with a few fragments or bytes put in at any offset, and perhaps cut short there.
pub fn corrupt(rng: &mut Rng, program: &str) -> Vec<u8> {
    let mut bytes = program.as_bytes().to_vec();
    for _ in 0..rng.usize(1..4) {
        let place = rng.usize(..=bytes.len());
        let end = if rng.u8(..6) == 0 { bytes.len() } else { place };
        let inserted =
            if rng.u8(..8) == 0 { vec![rng.u8(..)] } else { pick(rng, FRAGMENTS).as_bytes().to_vec() };
        bytes.splice(place..end, inserted);
    }
    bytes
}

/// Random bytes, random printable characters, or tokens and fragments in no order.
pub fn soup(rng: &mut Rng, donor: &str) -> Vec<u8> {
    let length = 1 << rng.u8(1..8);
    match rng.u8(..8) {
        0 => return (0..length).map(|_| rng.u8(..)).collect(),
        1 => return (0..length).map(|_| rng.u8(b' '..=b'~')).collect(),
        _ => {}
    }
    let donor = Text::new(donor);
    let mut soup = String::new();
    for _ in 0..length {
        soup += match rng.u8(..8) {
            0 => pick(rng, FRAGMENTS),
            1..4 => donor.spelling(rng.usize(..=donor.tokens.len())),
            _ => vocabulary::any_token(rng),
        };
        soup += pick(rng, &["", " ", " ", " ", "\n"]);
    }
    soup.into()
}
