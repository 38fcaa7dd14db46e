// The protocols of traits.

import _TestSupport

public protocol Trait: Sendable {
    associatedtype TestScopeProvider: TestScoping = Never

    var comments: [Comment] { get }

    func prepare(for test: Test) async throws
    func scopeProvider(for test: Test, testCase: Test.Case?) -> TestScopeProvider?

    // What the runner calls. The library's traits do these without a task.
    func _prepare(_ test: Test) throws
    func _scope(_ test: Test, _ testCase: Test.Case?, around body: () throws -> Void) throws
}

public protocol TestTrait: Trait {}

public protocol SuiteTrait: Trait {
    /// Whether the tests and suites inside the suite have the trait too.
    var isRecursive: Bool { get }
}

public protocol TestScoping: Sendable {
    func provideScope(
        for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void) async throws
}

extension Never: TestScoping {
    public func provideScope(
        for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
    ) async throws {}
}

extension Trait {
    public var comments: [Comment] { [] }

    public func prepare(for test: Test) async throws {}

    public func _prepare(_ test: Test) throws { try _blockOn { try await self.prepare(for: test) } }

    public func _scope(_ test: Test, _ testCase: Test.Case?, around body: () throws -> Void) throws {
        guard let provider = scopeProvider(for: test, testCase: testCase) else { return try body() }
        try _blockOn(
            scope: { try await provider.provideScope(for: test, testCase: testCase, performing: $0) }, around: body)
    }
}

extension Trait where TestScopeProvider == Never {
    public func scopeProvider(for test: Test, testCase: Test.Case?) -> Never? { nil }
}

extension Trait where Self: TestScoping {
    /// Once for each case of a test.
    public func scopeProvider(for test: Test, testCase: Test.Case?) -> Self? { testCase == nil ? nil : self }
}

extension SuiteTrait {
    public var isRecursive: Bool { false }
}

extension SuiteTrait where Self: TestScoping {
    /// Once for the whole suite, unless the tests inherit the trait.
    public func scopeProvider(for test: Test, testCase: Test.Case?) -> Self? {
        (test.isSuite ? !isRecursive : testCase != nil) ? self : nil
    }
}

public protocol _LibraryTrait: TestTrait, SuiteTrait where TestScopeProvider == Never {}

extension _LibraryTrait {
    public func _prepare(_ test: Test) throws {}
    public func _scope(_ test: Test, _ testCase: Test.Case?, around body: () throws -> Void) throws { try body() }
}
