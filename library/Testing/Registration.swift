// What `@Test` and `@Suite` expand to. Traits and arguments are evaluated only when their test is about to run.

import _TestSupport

/// What the compiler knows of a test or a suite.
public struct _Declaration {
    let suite: String
    let name: String?
    let title: String?
    let location: SourceLocation

    public init(suite: String, name: String?, title: String?, fileID: String, path: String, line: Int, column: Int) {
        self.suite = suite
        self.name = name
        self.title = title
        location = SourceLocation(fileID: fileID, filePath: path, line: line, column: column)
    }

    fileprivate func test(traits: [any Trait], isParameterized: Bool) -> Test {
        let path = suite.split(separator: ".").map { String($0) } + (name.map { [$0] } ?? [])
        let id = Test.ID(
            moduleName: path[0], nameComponents: Array(path.dropFirst()), sourceLocation: name == nil ? nil : location)
        return Test(
            id: id, displayName: title, sourceLocation: location, traits: inheritedTraits + traits, isSuite: name == nil,
            isParameterized: isParameterized)
    }
}

/// The recursive traits of the suites that are running.
private var inheritedTraits: [any Trait] = []

/// Runs `body` within the scopes of the traits, and records what is thrown.
private func run(_ test: Test, _ testCase: Test.Case?, _ body: () throws -> Void) throws {
    let outer = running.replace(with: (test, testCase))
    defer { running.replace(with: outer) }
    func enter(_ index: Int) throws {
        if index == test.traits.count { return try body() }
        try test.traits[index]._scope(test, testCase) { try enter(index + 1) }
    }
    do {
        if testCase == nil {
            for trait in test.traits { try trait._prepare(test) }
        }
        try enter(0)
    } catch let error where !(error is _Skip || test.isSuite) {
        Issue.recordCaught(error, at: test.sourceLocation)
    }
}

public func _registerSuite(_ suite: _Declaration, traits: @autoclosure @escaping () throws -> [any SuiteTrait]) {
    _register(suite: suite.suite) { (tests: () throws -> Void) throws -> Void in
        let (own, outer) = (try traits(), inheritedTraits)
        let test = suite.test(traits: own.map { $0 as any Trait }, isParameterized: false)
        for trait in own where trait.isRecursive { inheritedTraits.append(trait) }
        defer { inheritedTraits = outer }
        try run(test, nil, tests)
    }
}

private func register(
    _ declaration: _Declaration, _ traits: @escaping () throws -> [any TestTrait], isParameterized: Bool,
    cases: @escaping (Test) throws -> Void
) {
    _register(
        _Test(suite: declaration.suite, name: declaration.name ?? "", title: declaration.title) {
            let test = declaration.test(traits: try traits().map { $0 as any Trait }, isParameterized: isParameterized)
            try run(test, nil) { try cases(test) }
        })
}

public func _registerTest(
    _ declaration: _Declaration, traits: @autoclosure @escaping () throws -> [any TestTrait],
    _ body: @escaping () throws -> Void
) {
    register(declaration, traits, isParameterized: false) { try run($0, Test.Case(arguments: nil), body) }
}

/// One test, which goes on to the next argument when one of them stops it.
public func _registerTest<S: Sequence>(
    _ declaration: _Declaration, traits: @autoclosure @escaping () throws -> [any TestTrait],
    arguments: @autoclosure @escaping () throws -> S, _ body: @escaping (S.Element) throws -> Void
) {
    register(declaration, traits, isParameterized: true) { (test: Test) throws -> Void in
        for argument in try arguments() {
            try run(test, Test.Case(arguments: { String(describingForTest: argument) })) { try body(argument) }
        }
    }
}

/// Runs `body` on every pair.
public func _registerTest<A: Collection, B: Collection>(
    _ declaration: _Declaration, traits: @autoclosure @escaping () throws -> [any TestTrait],
    arguments first: @autoclosure @escaping () throws -> A, _ second: @autoclosure @escaping () throws -> B,
    _ body: @escaping (A.Element, B.Element) throws -> Void
) {
    func pairs() throws -> [(A.Element, B.Element)] {
        let inner = try second()
        return try first().flatMap { a in inner.map { b in (a, b) } }
    }
    _registerTest(declaration, traits: try traits(), arguments: try pairs()) { try body($0.0, $0.1) }
}

/// Runs the asynchronous part of a test to its end.
public func _awaitInTest<Value>(_ body: @escaping () async throws -> Value) throws -> Value { try _blockOn(body) }
