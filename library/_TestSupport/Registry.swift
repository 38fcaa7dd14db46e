// What XCTest and Testing share: the list of tests, and the record of failures.
//
// Top-level code that imports this module starts by registering every test of the program.

public struct _Test {
    /// `Module.Type`, or just the module for a test outside any type.
    public let suite: String
    public let name: String
    public let title: String?
    public let run: () throws -> Void

    public init(suite: String, name: String, title: String? = nil, run: @escaping () throws -> Void) {
        self.suite = suite
        self.name = name
        self.title = title
        self.run = run
    }

    var fullName: String { "\(suite)/\(name)" }

    /// `Module.Outer/Inner/name`, as `swift test` has it.
    var swiftPMName: String {
        let parts = suite.split(separator: ".")
        return "\(parts.first ?? "")." + (parts.dropFirst() + [name[...]]).joined(separator: "/")
    }

    /// The names of the suites around the test, outermost first.
    public var enclosingSuites: [String] {
        suite.indices.filter { suite[$0] == "." }.map { String(suite[..<$0]) } + [suite]
    }
}

/// Runs its argument once, with something before and after it.
public typealias _Wrapper = (() throws -> Void) throws -> Void

/// Thrown to end a test that neither passes nor fails.
public struct _Skip: Error {
    public let reason: String

    public init(reason: String) { self.reason = reason }
}

/// Thrown to end a test whose failure is already recorded.
public struct _Stop: Error {
    public init() {}
}

private(set) var registeredTests: [_Test] = []
private(set) var suiteWrappers: [String: _Wrapper] = [:]

public func _register(_ test: _Test) {
    registeredTests.append(test)
}

/// The tests of the suite, and of those inside it, run together within `wrapper`.
public func _register(suite: String, wrapper: @escaping _Wrapper) {
    suiteWrappers[suite] = wrapper
}

/// May be called on any thread.
public func _recordFailure(_ message: String, file: String, line: Int) {
    send(.failure, "\(file):\(line): \(message)")
}
