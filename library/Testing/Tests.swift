// What `@Test` and `@Suite` expand to.

import _TestSupport

public struct Trait {
    /// Why the test is not to run, if that is so.
    let reasonToSkip: () throws -> String?

    private static var informative: Trait { Trait { nil } }

    public static func enabled(if condition: @autoclosure @escaping () throws -> Bool, _ comment: Comment? = nil) -> Trait {
        Trait { try condition() ? nil : comment?.rawValue ?? "disabled" }
    }

    public static func disabled(if condition: @autoclosure @escaping () throws -> Bool, _ comment: Comment? = nil) -> Trait {
        enabled(if: try !condition(), comment)
    }

    public static func disabled(_ comment: Comment? = nil) -> Trait { enabled(if: false, comment) }

    /// Tests always run one at a time.
    public static var serialized: Trait { informative }

    public static func bug(_ url: String, _ title: Comment? = nil) -> Trait { informative }
    public static func bug(_ url: String? = nil, id: some Numeric, _ title: Comment? = nil) -> Trait { informative }
    public static func bug(_ url: String? = nil, id: String, _ title: Comment? = nil) -> Trait { informative }
    public static func comment(_ comment: Comment) -> Trait { informative }
}

public func _registerTest(suite: String, name: String, traits: [Trait], _ body: @escaping () throws -> Void) {
    let test = _Test(suite: suite, name: name) {
        for trait in traits {
            if let reason = try trait.reasonToSkip() { throw _Skip(reason: reason) }
        }
        try body()
    }
    _register(test)
}

/// One test, which goes on to the next argument when one of them stops it.
public func _registerTest<S: Sequence>(
    suite: String, name: String, traits: [Trait], arguments: @autoclosure @escaping () throws -> S,
    _ body: @escaping (S.Element) throws -> Void
) {
    _registerTest(suite: suite, name: name, traits: traits) {
        var firstError: (any Error)? = nil
        for argument in try arguments() {
            if let error = _thrownError({ try body(argument) }), firstError == nil, !(error is _Stop) {
                firstError = error
            }
        }
        if let firstError { throw firstError }
    }
}

/// Runs `body` on every pair.
public func _registerTest<A: Collection, B: Collection>(
    suite: String, name: String, traits: [Trait], arguments first: @autoclosure @escaping () throws -> A,
    _ second: @autoclosure @escaping () throws -> B, _ body: @escaping (A.Element, B.Element) throws -> Void
) {
    func pairs() throws -> [(A.Element, B.Element)] {
        let inner = try second()
        return try first().flatMap { a in inner.map { b in (a, b) } }
    }
    _registerTest(suite: suite, name: name, traits: traits, arguments: try pairs()) { try body($0.0, $0.1) }
}
