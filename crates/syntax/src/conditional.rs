//! Conditional compilation, as a filter on tokens, so that `#if` works the same in every position.
//! Also carries out `#error`, `#warning` and `#sourceLocation`.

use apus_source::{Diagnostic, Diagnostics, Name, SourceFile, Span};

use crate::configuration::{Configuration, Version};
use crate::lexer::Lexed;
use crate::parser::is_builtin_attribute;
use crate::token::{Token, TokenKind};

/// Bounds the recursion over a condition; real ones nest two or three deep.
const MAX_CONDITION_DEPTH: usize = 64;

/// Drops the directives and inactive branches, and reports the lexer's errors in what is left.
pub(crate) fn keep_active<'a>(
    Lexed { tokens, errors }: Lexed<'a>,
    file: &'a SourceFile,
    configuration: &Configuration,
    diagnostics: &Diagnostics,
) -> Vec<Token<'a>> {
    let mut filter = Filter { tokens, next: 0, file, configuration, diagnostics, open: Vec::new() };
    let mut errors = errors.into_iter().peekable();
    let (mut kept, mut follows_directive) = (0, false);
    loop {
        let token = filter.peek();
        let is_end = token.kind == TokenKind::End;
        while let Some(error) = errors.next_if(|error| is_end || error.span.start < token.end()) {
            if filter.is_active() {
                diagnostics.report(error);
            }
        }
        if token.kind == TokenKind::Pound && filter.directive() {
            follows_directive = true;
            continue;
        }
        if filter.is_active() || is_end {
            filter.tokens[kept] =
                Token { follows_directive: std::mem::take(&mut follows_directive), ..token };
            kept += 1;
        }
        if is_end {
            break;
        }
        filter.next += 1;
    }
    if let Some(block) = filter.open.last() {
        diagnostics.error(block.start, "this '#if' has no '#endif'");
    }
    filter.tokens.truncate(kept);
    filter.tokens
}

/// An `#if` whose `#endif` is still to come.
struct OpenBlock {
    start: Span,
    is_active: bool,
    /// No later branch can be active: one was, or the whole block lies in an inactive branch.
    is_decided: bool,
    has_else: bool,
}

struct Filter<'a, 'c> {
    tokens: Vec<Token<'a>>,
    next: usize,
    file: &'a SourceFile,
    configuration: &'c Configuration,
    diagnostics: &'c Diagnostics,
    open: Vec<OpenBlock>,
}

impl<'a> Filter<'a, '_> {
    fn is_active(&self) -> bool {
        self.open.last().is_none_or(|block| block.is_active)
    }

    /// Consumes and carries out the directive at the next token, if it is one.
    fn directive(&mut self) -> bool {
        let token = self.peek();
        let span = self.span(token);
        match token.text {
            "#if" => {
                let is_decided = !self.is_active();
                self.open.push(OpenBlock { start: span, is_active: false, is_decided, has_else: false });
                self.branch();
            }
            "#elseif" | "#else" => self.branch(),
            "#endif" => {
                self.bump();
                if self.open.pop().is_none() {
                    self.diagnostics.error(span, "this '#endif' has no '#if'");
                }
            }
            "#error" | "#warning" if self.is_active() => {
                self.bump();
                let text = self.argument().map(|text| text.trim_matches(['"', '#']).trim());
                self.diagnostics.report(match text {
                    Ok(text) if token.text == "#error" => Diagnostic::error(span, text),
                    Ok(text) => Diagnostic::warning(span, text),
                    Err(error) => error,
                });
            }
            "#sourceLocation" if self.is_active() => {
                self.bump();
                match self.argument().map(|text| (text, claimed_location(text))) {
                    Ok((text, None)) if !text.is_empty() => {
                        self.diagnostics
                            .error(span, "expected '#sourceLocation(file: \"path\", line: number)'");
                    }
                    Ok((_, claim)) => self.file.relocate_after(span.start, claim),
                    Err(error) => self.diagnostics.report(error),
                }
            }
            _ => return false,
        }
        true
    }

    fn branch(&mut self) {
        let directive = self.bump();
        let span = self.span(directive);
        let is_else = directive.text == "#else";
        let Some(mut block) = self.open.pop() else {
            self.diagnostics.error(span, format!("this '{}' has no '#if'", directive.text));
            return self.skip_line();
        };
        if block.has_else {
            self.diagnostics.error(span, format!("'{}' cannot come after '#else'", directive.text));
        }
        block.is_active = !block.is_decided && (is_else || self.condition());
        block.is_decided |= block.is_active;
        block.has_else |= is_else;
        self.open.push(block);
    }

    fn condition(&mut self) -> bool {
        let value = self.disjunction(0, true).and_then(|value| match self.peek() {
            next if next.starts_line || next.kind == TokenKind::End => Ok(value),
            next => Err(Diagnostic::error(self.span(next), "expected '&&', '||' or the end of the line")),
        });
        value.unwrap_or_else(|error| {
            self.diagnostics.report(error);
            self.skip_line();
            false
        })
    }

    /// An operand that cannot change the answer is not `needed`, and may be one that only later compilers know.
    fn disjunction(&mut self, depth: usize, is_needed: bool) -> Result<bool, Diagnostic> {
        let mut any = false;
        loop {
            let mut all = self.operand(depth, is_needed && !any)?;
            while self.eat("&&") {
                all &= self.operand(depth, is_needed && !any && all)?;
            }
            any |= all;
            if !self.eat("||") {
                return Ok(any);
            }
        }
    }

    fn operand(&mut self, depth: usize, is_needed: bool) -> Result<bool, Diagnostic> {
        let token = self.bump();
        let span = self.span(token);
        if depth > MAX_CONDITION_DEPTH {
            return Err(Diagnostic::error(span, "this condition is nested too deeply"));
        }
        match token.text {
            "true" => Ok(true),
            "false" => Ok(false),
            "!" => Ok(!self.operand(depth + 1, is_needed)?),
            "(" => {
                let value = self.disjunction(depth + 1, is_needed)?;
                if self.eat(")") { Ok(value) } else { Err(Diagnostic::error(span, "this '(' has no ')'")) }
            }
            _ if token.kind != TokenKind::Identifier => Err(Diagnostic::error(span, "expected a condition")),
            test if self.peek().text == "(" && !self.peek().starts_line => {
                let argument = self.argument()?;
                answer(self.configuration, test, argument)
                    .or((!is_needed).then_some(false))
                    .ok_or_else(|| Diagnostic::error(span, format!("unknown condition '{test}({argument})'")))
            }
            name => Ok(is_language_feature(name) || self.configuration.defines.iter().any(|set| set == name)),
        }
    }

    /// Consumes `(...)` and gives the source text inside.
    fn argument(&mut self) -> Result<&'a str, Diagnostic> {
        let open = self.peek();
        let span = self.span(open);
        if !self.eat("(") {
            return Err(Diagnostic::error(span, "expected '('"));
        }
        loop {
            let token = self.bump();
            match token.kind {
                TokenKind::RightParen => {
                    return Ok(self.file.text[open.end() as usize..token.start as usize].trim());
                }
                TokenKind::End => return Err(Diagnostic::error(span, "this '(' has no ')'")),
                _ => {}
            }
        }
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    fn bump(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != TokenKind::End);
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.next += usize::from(is_next);
        is_next
    }

    fn skip_line(&mut self) {
        while !self.peek().starts_line && self.bump().kind != TokenKind::End {}
    }

    fn span(&self, token: Token) -> Span {
        self.file.span(token.start, token.end())
    }
}

/// Reads `file: "path", line: 12`.
fn claimed_location(arguments: &str) -> Option<(Name, u32)> {
    let (file, line) = arguments.rsplit_once(',')?;
    let path = file.strip_prefix("file:")?.trim().strip_prefix('"')?.strip_suffix('"')?;
    Some((Name::from(path), line.trim().strip_prefix("line:")?.trim().parse().ok()?))
}

/// The value of a platform condition such as `os(Linux)`; none if it is not one.
fn answer(configuration: &Configuration, test: &str, argument: &str) -> Option<bool> {
    Some(match test {
        "os" => argument == configuration.os,
        "arch" => argument == configuration.arch,
        "swift" => compare(configuration.language_version(), argument)?,
        "compiler" => compare(Configuration::COMPILER_VERSION, argument)?,
        "canImport" => {
            let module = argument.split([',', '.']).next()?.trim();
            STANDARD_PARTS.contains(&module)
                || configuration.importable.iter().any(|importable| importable == module)
        }
        "hasFeature" => configuration.has_feature(argument) || FEATURES.contains(&argument),
        "hasAttribute" => is_builtin_attribute(argument),
        "targetEnvironment" => false,
        "_endian" => argument == "little",
        "_pointerBitWidth" => argument == "_64",
        "_hasAtomicBitWidth" => matches!(argument, "_8" | "_16" | "_32" | "_64"),
        "_runtime" => matches!(argument, "_Native" | "_multithreaded"),
        "_ptrauth" => argument == "_none",
        _ => return None,
    })
}

fn compare(actual: Version, comparison: &str) -> Option<bool> {
    match comparison.strip_prefix(">=") {
        Some(bound) => Some(actual >= bound.trim().parse().ok()?),
        None => Some(actual < comparison.strip_prefix('<')?.trim().parse().ok()?),
    }
}

/// Modules of their own under swiftc, whose names here mean module Swift.
pub const STANDARD_PARTS: [&str; 2] = ["_Concurrency", "_StringProcessing"];

/// The features of every language mode, which `hasFeature(Name)` and `$Name` test for.
const FEATURES: &[&str] = &[
    "Actors",
    "AsyncAwait",
    "GlobalActors",
    "IsolatedAny",
    "Macros",
    "MoveOnly",
    "NoncopyableGenerics",
    "NonescapableTypes",
    "OptionalIsolatedParameters",
    "ParameterPacks",
    "PrimaryAssociatedTypes2",
    "RetroactiveAttribute",
    "Sendable",
    "SendingArgsAndResults",
    "TypedThrows",
    "ValueGenerics",
];

fn is_language_feature(name: &str) -> bool {
    name.strip_prefix('$').is_some_and(|feature| FEATURES.contains(&feature))
}
