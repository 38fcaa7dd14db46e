//! The rarer Unicode properties, found by name. Their tables are large, and only programs that ask link them.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;

use regex_syntax::hir::{Class, ClassUnicode, HirKind};

use super::as_str;
use super::properties::scalar;
use crate::threads::lock::Lock;

fn members(name: &str) -> Option<ClassUnicode> {
    // Asks for the complement, because a property of one scalar would come back as a literal.
    match regex_syntax::parse(&format!(r"\P{{{name}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(mut others)) => {
            others.negate();
            Some(others)
        }
        _ => None,
    }
}

/// 1 if the scalar has the property, 0 if not, and -1 if there is no such property.
#[unsafe(no_mangle)]
unsafe extern "C" fn apus_scalar_has_named_property(value: u32, name: *const u8, count: usize) -> isize {
    static KNOWN: Lock<BTreeMap<String, Option<ClassUnicode>>> = Lock::new(BTreeMap::new());
    let (name, mut known) = (as_str(name, count), KNOWN.lock());
    if !known.contains_key(name) {
        known.insert(name.into(), members(name));
    }
    let Some(class) = &known[name] else { return -1 };
    let (ranges, scalar) = (class.ranges(), scalar(value));
    let nearest = ranges.get(ranges.partition_point(|range| range.end() < scalar));
    nearest.is_some_and(|range| range.start() <= scalar).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_properties_scripts_and_ages() {
        let has = |name: &str, wanted: char| {
            members(name)
                .map(|class| class.iter().any(|range| (range.start()..=range.end()).contains(&wanted)))
        };
        assert_eq!(has("Dash", '–'), Some(true));
        assert_eq!(has("Greek", 'a'), Some(false));
        assert_eq!(has("Age=6.1", '😀'), Some(true));
        assert_eq!(has("Line_Separator", '\u{2028}'), Some(true));
        assert_eq!(has("Nothing", 'a'), None);
    }
}
