//! The changes that make a mutant. Each gives `None` where the program has nothing for it to change.

use std::ops::Range;

use fastrand::Rng;

use super::text::{Kind, Text};
use super::{pick, vocabulary, weighted};

pub type Edit = fn(&mut Editor, &Text) -> Option<String>;

/// Those that usually leave a program that parses, with their weights.
pub const GRAMMATICAL: &[(u32, Edit)] = &[
    (6, |editor, text| editor.confuse(text, Kind::Name)),
    (8, |editor, text| editor.confuse(text, Kind::Type)),
    (2, merge_names),
    (8, exchange_relative),
    (8, add_modifier),
    (3, drop_modifier),
    (2, add_effect),
    (4, add_conformance),
    (3, make_generic),
    (8, wrap_type),
    (9, wrap_value),
    (3, transplant_value),
    (4, rearrange_list),
    (3, transplant_brackets),
    (5, drop_item),
    (7, copy_item),
    (2, splice_item),
    (7, wrap_item),
    (5, add_statement),
    (5, add_member),
];

/// Those that heed no grammar.
pub const BLIND: &[(u32, Edit)] = &[
    (6, |editor, text| {
        editor.shuffle(text, &text.tokens.iter().map(|it| it.range.clone()).collect::<Vec<_>>())
    }),
    (4, |editor, text| editor.shuffle(text, &lines(text.source))),
    (3, insert_token),
    (1, |editor, text| {
        Some(text.source[..editor.token(text, |_| true).map(|at| text.tokens[at].range.end)?].into())
    }),
];

pub struct Editor<'a> {
    pub rng: &'a mut Rng,
    /// Another program, to take parts from.
    pub donor: &'a str,
}

impl Editor<'_> {
    pub fn apply(&mut self, edits: &[(u32, Edit)], source: &str) -> String {
        const ATTEMPTS: usize = 20;
        let text = Text::new(source);
        let attempt = |_| weighted(self.rng, edits)(self, &text).filter(|changed| changed != source);
        (0..ATTEMPTS).find_map(attempt).unwrap_or_else(|| source.into())
    }

    fn token(&mut self, text: &Text, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let wanted: Vec<usize> = (0..text.tokens.len()).filter(|&index| is_wanted(index)).collect();
        self.rng.choice(wanted)
    }

    /// Half of the time one close to `place`, which is more likely to mean something there.
    fn token_for(&mut self, text: &Text, place: usize, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let reach = if self.rng.bool() { 40 } else { usize::MAX };
        self.token(text, |index| index != place && index.abs_diff(place) < reach && is_wanted(index))
    }

    fn item(&mut self, text: &Text) -> Option<usize> {
        self.token(text, |index| text.starts_item(index))
    }

    /// Puts one of `templates` in place of `range`, which stands for its `§`. See [`vocabulary`] for the other marks.
    fn fill(&mut self, text: &Text, range: Range<usize>, templates: &[&str]) -> Option<String> {
        let place = text.tokens.partition_point(|token| token.range.start < range.start);
        let mut filled = String::new();
        for character in pick(self.rng, templates).chars() {
            match character {
                '§' => filled += &text.source[range.clone()],
                '†' => filled += self.word(text, place, Kind::Type).unwrap_or("Int"),
                '‡' => filled += self.word(text, place, Kind::Name).unwrap_or("x"),
                _ => filled.push(character),
            }
        }
        Some(replace(text, range, &filled))
    }

    fn word<'t>(&mut self, text: &Text<'t>, place: usize, kind: Kind) -> Option<&'t str> {
        self.token_for(text, place, |index| text.tokens[index].kind == kind).map(|index| text.spelling(index))
    }

    /// Puts one name in place of another.
    fn confuse(&mut self, text: &Text, kind: Kind) -> Option<String> {
        let place = self.token(text, |index| text.tokens[index].kind == kind)?;
        Some(replace(text, text.tokens[place].range.clone(), self.word(text, place, kind)?))
    }

    /// Drops, repeats, replaces or swaps some of `parts`, which are in order.
    fn shuffle(&mut self, text: &Text, parts: &[Range<usize>]) -> Option<String> {
        let first = self.rng.choice(0..parts.len())?;
        let second = if self.rng.bool() { first + 1 } else { self.rng.usize(first..parts.len()) };
        let (first, second) = (parts[first].clone(), parts.get(second)?.clone());
        let (one, other) = (&text.source[first.clone()], &text.source[second.clone()]);
        let gap = text.source.get(first.end..second.start)?;
        Some(match self.rng.u8(..4) {
            0 => replace(text, first, ""),
            1 => replace(text, first, &format!("{one} {one}")),
            2 => replace(text, first, other),
            _ => replace(text, first.start..second.end, &[other, gap, one].concat()),
        })
    }
}

fn replace(text: &Text, range: Range<usize>, with: &str) -> String {
    [&text.source[..range.start], with, &text.source[range.end..]].concat()
}

fn start_of(text: &Text, index: usize) -> Range<usize> {
    text.tokens[index].range.start..text.tokens[index].range.start
}

fn end_of(text: &Text, index: usize) -> Range<usize> {
    text.tokens[index].range.end..text.tokens[index].range.end
}

fn lines(source: &str) -> Vec<Range<usize>> {
    let advance = |end: &mut usize, line: &str| Some(std::mem::replace(end, *end + line.len())..*end);
    source.split_inclusive('\n').scan(0, advance).collect()
}

fn declares(text: &Text, index: usize, keywords: &str) -> bool {
    keywords.split(' ').any(|keyword| keyword == text.before(index))
}

const TYPE_KEYWORDS: &str = "struct class enum protocol actor extension";

fn is_value(text: &Text, index: usize) -> bool {
    let is_word =
        matches!(text.tokens[index].kind, Kind::Name | Kind::Number) || text.spelling(index) == "self";
    let is_call = text.tokens[index].kind == Kind::Type && text.spelling(index + 1) == "(";
    let follows_keyword = declares(text, index, "func let var case for") || text.before(index).ends_with('.');
    let is_label =
        text.spelling(index + 1) == ":" || text.spelling(index + 2) == ":" && text.before(index) == "(";
    (is_word || is_call) && !follows_keyword && !is_label
}

/// Renames every use of one name to another that exists, which hides declarations and closes cycles.
fn merge_names(editor: &mut Editor, text: &Text) -> Option<String> {
    let place = editor.token(text, |index| matches!(text.tokens[index].kind, Kind::Name | Kind::Type))?;
    let (old, new) = (text.spelling(place), editor.word(text, place, text.tokens[place].kind)?);
    let mut renamed = text.source.to_owned();
    for token in text.tokens.iter().rev().filter(|token| text.source[token.range.clone()] == *old) {
        renamed.replace_range(token.range.clone(), new);
    }
    Some(renamed)
}

/// Puts `var` for `let`, `class` for `struct`, `-` for `+` and so on.
fn exchange_relative(editor: &mut Editor, text: &Text) -> Option<String> {
    let family: Vec<&str> = pick(editor.rng, vocabulary::FAMILIES).split(' ').collect();
    let place = editor.token(text, |index| family.contains(&text.spelling(index)))?;
    Some(replace(text, text.tokens[place].range.clone(), pick(editor.rng, &family)))
}

fn add_modifier(editor: &mut Editor, text: &Text) -> Option<String> {
    let (keywords, modifiers) = pick(editor.rng, vocabulary::MODIFIERS);
    let place = editor.token(text, |index| declares(text, index + 1, keywords))?;
    editor.fill(text, start_of(text, place), &modifiers.split_inclusive(' ').collect::<Vec<_>>())
}

fn drop_modifier(editor: &mut Editor, text: &Text) -> Option<String> {
    let place = editor.token(text, |index| vocabulary::is_optional_word(text.spelling(index)))?;
    Some(replace(text, text.tokens[place].range.clone(), ""))
}

fn add_effect(editor: &mut Editor, text: &Text) -> Option<String> {
    let ends_signature = |index| matches!(text.spelling(index + 1), "->" | "{");
    let place =
        editor.token(text, |index| matches!(text.spelling(index), ")" | "get") && ends_signature(index))?;
    editor.fill(text, end_of(text, place), vocabulary::EFFECTS)
}

fn add_conformance(editor: &mut Editor, text: &Text) -> Option<String> {
    let name = editor.token(text, |index| {
        declares(text, index, TYPE_KEYWORDS) || declares(text, index, "associatedtype")
    })?;
    let has_clause = text.spelling(name + 1) == ":";
    let inherited = if editor.rng.bool() { "†" } else { pick(editor.rng, vocabulary::INHERITED) };
    let template = if has_clause { format!(": {inherited},") } else { format!("§: {inherited}") };
    editor.fill(text, text.tokens[name + usize::from(has_clause)].range.clone(), &[&template])
}

fn make_generic(editor: &mut Editor, text: &Text) -> Option<String> {
    let name = editor
        .token(text, |index| declares(text, index, "struct class enum func typealias extension protocol"))?;
    if editor.rng.bool() && !text.spelling(name + 1).starts_with('<') {
        return editor.fill(text, end_of(text, name), vocabulary::GENERIC_PARAMETERS);
    }
    let body = (name..text.tokens.len()).find(|&index| text.spelling(index) == "{")?;
    editor.fill(text, start_of(text, body), vocabulary::WHERE_CLAUSES)
}

fn wrap_type(editor: &mut Editor, text: &Text) -> Option<String> {
    let is_used =
        |index| !declares(text, index, "struct class enum protocol actor typealias associatedtype import .");
    let place = editor.token(text, |index| text.tokens[index].kind == Kind::Type && is_used(index))?;
    editor.fill(text, text.tokens[place].range.clone(), vocabulary::TYPES)
}

fn wrap_value(editor: &mut Editor, text: &Text) -> Option<String> {
    let place = editor.token(text, |index| is_value(text, index))?;
    let range = if editor.rng.bool() { text.chain(place) } else { text.tokens[place].range.clone() };
    editor.fill(text, range, vocabulary::VALUES)
}

fn transplant_value(editor: &mut Editor, text: &Text) -> Option<String> {
    let place = editor.token(text, |index| is_value(text, index))?;
    let other = editor.token_for(text, place, |index| is_value(text, index))?;
    Some(replace(text, text.chain(place), &text.source[text.chain(other)]))
}

/// Changes the arguments, parameters or elements in a pair of brackets.
fn rearrange_list(editor: &mut Editor, text: &Text) -> Option<String> {
    let opening = editor.token(text, |index| matches!(text.spelling(index), "(" | "["))?;
    let mut elements: Vec<&str> =
        text.elements(opening).into_iter().map(|range| &text.source[range]).collect();
    let chosen = editor.rng.choice(0..elements.len())?;
    match editor.rng.u8(..3) {
        0 => drop(elements.remove(chosen)),
        1 => elements.push(elements[chosen]),
        _ => editor.rng.shuffle(&mut elements),
    }
    let inside = text.tokens[opening].range.end..text.tokens[text.skip(opening)].range.start;
    Some(replace(text, inside, &elements.join(", ")))
}

/// Puts one body or list in place of another, or empties it.
fn transplant_brackets(editor: &mut Editor, text: &Text) -> Option<String> {
    let place = editor.token(text, |index| text.tokens[index].partner.is_some())?;
    let other = editor.token_for(text, place, |index| text.spelling(index) == text.spelling(place))?;
    let empty = [text.spelling(place), text.spelling(text.skip(place))].concat();
    let new =
        if editor.rng.u8(..4) == 0 { &empty } else { &text.source[text.between(other, text.skip(other))] };
    Some(replace(text, text.between(place, text.skip(place)), new))
}

fn drop_item(editor: &mut Editor, text: &Text) -> Option<String> {
    Some(replace(text, text.item(editor.item(text)?), ""))
}

/// Copies or moves a statement or declaration.
fn copy_item(editor: &mut Editor, text: &Text) -> Option<String> {
    let first = editor.item(text)?;
    let (item, place) = (text.item(first), editor.token_for(text, first, |index| text.starts_item(index))?);
    let (line, place) = (format!("{}\n", &text.source[item.clone()]), start_of(text, place));
    let mut changed = replace(text, place.clone(), &line);
    if editor.rng.bool() && !item.contains(&place.start) {
        let shift = if place.start < item.start { line.len() } else { 0 };
        changed.replace_range(item.start + shift..item.end + shift, "");
    }
    Some(changed)
}

fn splice_item(editor: &mut Editor, text: &Text) -> Option<String> {
    let donor = Text::new(editor.donor);
    let line = format!("{}\n", &donor.source[donor.item(editor.item(&donor)?)]);
    Some(replace(text, start_of(text, editor.item(text)?), &line))
}

/// Nests a statement, or it and the rest of its block, in a function, closure, loop or type.
fn wrap_item(editor: &mut Editor, text: &Text) -> Option<String> {
    let first = editor.item(text)?;
    let range = if editor.rng.bool() { text.item(first) } else { text.run_from(first, |_| false) };
    editor.fill(text, range, vocabulary::ENCLOSURES)
}

fn add_statement(editor: &mut Editor, text: &Text) -> Option<String> {
    let place = start_of(text, editor.item(text)?);
    let statement = format!("{}\n", pick(editor.rng, vocabulary::STATEMENTS));
    editor.fill(text, place, &[&statement])
}

fn add_member(editor: &mut Editor, text: &Text) -> Option<String> {
    let name = editor.token(text, |index| declares(text, index, TYPE_KEYWORDS))?;
    let body = (name..text.tokens.len()).find(|&index| text.spelling(index) == "{")?;
    let member = format!("\n{}\n", pick(editor.rng, vocabulary::MEMBERS));
    editor.fill(text, end_of(text, body), &[&member])
}

fn insert_token(editor: &mut Editor, text: &Text) -> Option<String> {
    let place = editor.token(text, |_| true)?;
    let range = if editor.rng.bool() { start_of(text, place) } else { text.tokens[place].range.clone() };
    Some(replace(text, range, &format!("{} ", vocabulary::any_token(editor.rng))))
}
