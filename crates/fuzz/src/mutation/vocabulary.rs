//! The words and templates that edits put into a program.
//!
//! In a template `§` is the text that it replaces, `†` some type name of the program, and `‡` some other name.

use fastrand::Rng;

use super::pick;

const KEYWORDS: &str = "actor any as associatedtype break case catch class continue default defer deinit didSet \
    do each else enum extension fallthrough false for func get guard if import in init is let nil operator \
    precedencegroup protocol repeat return self set some struct subscript super switch throw true typealias var \
    where while willSet yield _";
const OPTIONAL_WORDS: &str = "any async await borrowing consuming convenience fileprivate final indirect inout \
    isolated lazy mutating nonisolated nonmutating override private public required rethrows sending some static \
    throws try unowned weak ? !";
const SYMBOLS: &str = "( ) [ ] { } < > , : ; . ... ..< -> = == & ? ! ?? + - * \\ @ ~ 0 1.5 \"a\" x T";

/// Words that can stand in for each other.
pub const FAMILIES: &[&str] = &[
    "let var",
    "struct class enum protocol actor extension",
    "struct class",
    "struct enum",
    "typealias associatedtype",
    "if while guard switch",
    "do defer repeat",
    "break continue fallthrough return throw yield",
    "get set willSet didSet _read _modify init",
    "any some each",
    "throws rethrows async",
    "try await try? try! consume copy",
    "as is as? as!",
    "inout borrowing consuming sending isolated",
    "weak unowned lazy static",
    "static class final override mutating nonmutating",
    "required convenience override",
    "private fileprivate public open",
    "self super Self nil _ true $0 $1 newValue oldValue error",
    "init self Type init? init!",
    "Int Double String Bool Character UInt8 Int128 Float Any AnyObject Void Never Self Error Array Optional",
    "Equatable Hashable Comparable Codable CaseIterable Error Sendable Sequence Collection RawRepresentable AnyObject",
    "@escaping @autoclosure @Sendable @MainActor",
    "+ - * / % << &+ ?? ... ..<",
    "= += == != < === ~= && ||",
    "? ! ?? ...",
    ". ?. !.",
    "0 1 2 -1 0.5 9223372036854775807 99999999999999999999 \"\" [] [:] ()",
];

/// The keywords of declarations, and what may or may not go before them.
#[rustfmt::skip]
pub const MODIFIERS: &[(&str, &str)] = &[
    ("func init subscript deinit", "static class final override mutating nonmutating consuming borrowing private \
      required convenience nonisolated isolated dynamic optional prefix postfix @MainActor @Sendable @concurrent \
      @discardableResult @inline(__always) @inline(never) @† "),
    ("var let", "static class final override lazy weak unowned unowned(unsafe) private private(set) nonisolated \
      nonisolated(unsafe) async @MainActor @TaskLocal @† @†(‡) "),
    ("var let", "static lazy weak @† "),
    ("struct class enum protocol actor extension typealias case", "final indirect private static nonisolated @main \
      @MainActor @globalActor @propertyWrapper @resultBuilder @dynamicMemberLookup @dynamicCallable @frozen @† "),
    ("get set willSet didSet _read _modify", "mutating nonmutating consuming borrowing "),
];

pub const EFFECTS: &[&str] =
    &[" throws", " async", " async throws", " rethrows", " throws(†)", " throws(Never)", " -> †"];

#[rustfmt::skip]
pub const INHERITED: &[&str] = &[
    "Equatable", "Hashable", "Comparable", "Codable", "CaseIterable", "Error", "Sendable", "Sequence", "Collection",
    "IteratorProtocol", "RawRepresentable", "OptionSet", "CodingKey", "Actor", "AnyObject", "~Copyable", "Int",
    "String", "Double", "Character", "† & †", "†<†>", "†.†", "Self", "ExpressibleByIntegerLiteral",
];

#[rustfmt::skip]
pub const GENERIC_PARAMETERS: &[&str] =
    &["<†>", "<†: †>", "<†, †>", "<Z>", "<each †>", "<†: ~Copyable>", "<†: AnyObject>", "<†: Collection>", "<let ‡: Int>"];

#[rustfmt::skip]
pub const WHERE_CLAUSES: &[&str] = &[
    "where †: † ", "where † == † ", "where †.† == † ", "where † == [†] ", "where †.†: † ", "where Self: † ",
    "where Self == † ", "where †: AnyObject ", "where †: ~Copyable ", "where repeat each †: † ",
];

#[rustfmt::skip]
pub const TYPES: &[&str] = &[
    "§?", "§?", "§!", "§??", "[§]", "[§]", "[§: †]", "(§, †)", "(a: §, b: §)", "(§)", "()", "_", "Self", "Never", "Any",
    "any §", "some §", "any § & †", "§ & †", "[any §]", "(some §)?", "§.Type", "any §.Type", "§.Protocol", "§.†",
    "†.§", "§.Element", "§<†>", "§<§>", "§<†, †>", "§<_>", "†<§>", "Set<§>", "() -> §", "(§) -> §",
    "(inout §) async throws -> †", "@escaping () -> §", "@autoclosure () -> §", "@convention(c) (§) -> §",
    "inout §", "consuming §", "borrowing §", "isolated §", "sending §", "§...", "each §", "repeat each §",
    "(repeat §)", "~§", "§ = ‡", "KeyPath<§, †>", "any Collection<§>", "some Sequence<§>", "UnsafePointer<§>",
];

#[rustfmt::skip]
pub const VALUES: &[&str] = &[
    "§!", "§?", "&§", "(§)", "(§, §)", "(a: §, b: ‡).a", "(§, 0).0", "[§]", "[§][0]", "[§: ‡]", "§.0", "§.self", "§.‡",
    "§?.‡", "§()", "§(‡)", "§(_:)", "§[‡]", "§[]", "§ { $0 }", "§.init", ".§", ".init(§)", "†(§)", "†.§", "†.self", "†",
    "†.init", "†()", "self.§", "super.§", "Self.§", "_§", "$§", "self", "super", "nil", "_", "()", "[]", "$0", "#line",
    "#function", "#isolation", "try §", "(try? §)", "(try! §)", "await §", "consume §", "copy §", "each §", "repeat §",
    "(repeat each §)", "{ § }", "{ § }()", "{ $0 }(§)", "{ [§] in § }()", "{ [weak self] in § }()", "{ _ in § }",
    "{ () -> _ in let v = §; return v }()", "(§ as Any)", "(§ as †)", "(§ as! †)", "(§ as? †)", "(§ is †)",
    "(§ as AnyObject)", "(§ as _)", "(§ ?? ‡)", "(§ = ‡)", "(true ? § : ‡)", "(true ? § : fatalError())", "fatalError()",
    "if true { § } else { § }", "switch § { case let v: v }", "type(of: §)", "type(of: §).init()", "Optional(§)!",
    "\\.§", "\\†.§", "§[keyPath: \\.self]", "‡[keyPath: \\.§]", "\"\\(§)\"", "-§", "§...", "let §", "(+)",
];

#[rustfmt::skip]
pub const ENCLOSURES: &[&str] = &[
    "do {\n§\n}", "do {\n§\n} catch {}", "do throws(†) {\n§\n} catch {}", "defer {\n§\n}", "if false {\n§\n}",
    "if Bool.random() {\n§\n}", "while true {\n§\n}", "for _ in 0..<2 {\n§\n}", "repeat {\n§\n} while false",
    "guard Bool.random() else {\n§\n}", "switch 0 {\ndefault:\n§\n}", "_ = {\n§\n}", "({\n§\n})()",
    "[0].forEach { _ in\n§\n}", "Task {\n§\n}", "let _ = if true {\n§\n} else { fatalError() }",
    "func inner() {\n§\n}\ninner()", "inner()\nfunc inner() {\n§\n}", "func inner<Z>(_: Z) {\n§\n}\ninner(0)",
    "func inner() {\n§\n}\nlet escaped = inner", "func inner(_: Void = {\n§\n}()) {}\ninner()",
    "func inner<each Z>(_: repeat each Z) {\n§\n}\ninner(0, \"\")", "var computed: Void {\n§\n}\ncomputed",
    "lazy var later: Void = {\n§\n}()\nlater", "var observed = 0 { didSet {\n§\n} }\nobserved = 1",
    "struct Inner {\n§\n}", "class Inner<Z> {\n§\n}", "enum Inner { static func run() {\n§\n} }\nInner.run()",
    "extension † {\n§\n}", "protocol Inner {\n§\n}", "#if true\n§\n#endif", "§\n§",
];

#[rustfmt::skip]
pub const STATEMENTS: &[&str] = &[
    "return", "return ‡", "return nil", "break", "continue", "fallthrough", "throw ‡", "yield ‡", "yield &‡",
    "fatalError()", "discard self", "self.init()", "super.init()", "self = ‡", "self = †()", "_ = self", "_ = { self }",
    "_ = ‡", "_ = †.self", "_ = †.‡", "_ = †()", "_ = \\†.‡", "_ = consume ‡", "_ = { ‡ }", "print(‡)", "print(†.init)",
    "‡ = ‡", "‡.‡ = ‡", "(‡, ‡) = (‡, ‡)", "swap(&‡, &‡)", "let ‡: †", "var ‡: †", "var ‡ = ‡", "let (‡, ‡) = ‡",
    "var (‡, ‡): (†, †)", "async let ‡ = ‡", "weak var ‡ = ‡", "typealias † = †", "guard let ‡ else { fatalError() }",
    "if case .‡(let v) = ‡ {}", "if case let (a, b)? = ‡ {}", "if case is † = ‡ {}", "for ‡ in ‡ {}",
    "for await v in ‡ {}", "switch ‡ {}", "repeat print(each ‡)", "func ‡() {}", "struct † {}",
];

#[rustfmt::skip]
pub const MEMBERS: &[&str] = &[
    "init() {}", "init?() { return nil }", "init(‡: †) { self.‡ = ‡ }", "convenience init() { self.init() }",
    "required init() { fatalError() }", "init()", "deinit {}", "deinit { _ = ‡ }", "case ‡", "case ‡(†)", "case ‡ = 1",
    "case ‡(‡: † = ‡)", "indirect case ‡(Self)", "var ‡: †", "var extra: †?", "let extra = ‡", "var extra = †()",
    "let extra: Never", "var extra: Self?", "var extra: some Any = 0", "var (first, second) = (‡, 0)", "let _ = 0",
    "lazy var extra = ‡", "static let extra = ‡", "static var ‡: †", "weak var extra: †?", "var ‡: † { ‡ }",
    "var ‡: † { get set }", "var extra = 0 { didSet { _ = ‡ } }", "func ‡()", "func ‡() -> Self { self }",
    "func ‡() -> some † { self }", "static func ‡<Z>(_: Z) {}", "func callAsFunction() {}",
    "static func == (a: Self, b: †) -> Bool { true }", "subscript(‡: †) -> † { ‡ }", "typealias † = †",
    "typealias † = †.†", "typealias Element = †", "typealias RawValue = †", "associatedtype †", "associatedtype †: †",
    "associatedtype † = †", "struct † {}", "class †: † {}", "protocol † {}", "enum CodingKeys: CodingKey { case ‡ }",
];

pub fn is_keyword(word: &str) -> bool {
    word.starts_with('#') || is_optional_word(word) || KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// Whether a program still parses without it.
pub fn is_optional_word(word: &str) -> bool {
    word.starts_with('@') || OPTIONAL_WORDS.split(' ').any(|optional| optional == word)
}

pub fn any_token(rng: &mut Rng) -> &'static str {
    let words: Vec<&str> = pick(rng, &[KEYWORDS, OPTIONAL_WORDS, SYMBOLS, SYMBOLS]).split(' ').collect();
    pick(rng, &words)
}
