// What XCTest and Testing share: the list of tests, and the record of failures.
//
// Top-level code that imports this module starts by registering every test of the program.

public struct _Test {
    /// `Module.Type`, or just the module for a test outside any type.
    public let suite: String
    public let name: String
    public let run: () throws -> Void

    public init(suite: String, name: String, run: @escaping () throws -> Void) {
        self.suite = suite
        self.name = name
        self.run = run
    }
}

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

public func _register(_ test: _Test) {
    registeredTests.append(test)
}

public func _recordFailure(_ message: String, file: String, line: Int) {
    send(.failure, "\(file):\(line): \(message)")
}
