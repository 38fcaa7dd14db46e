// The tests that the compiler finds, and those that a program lists by hand.

import _TestSupport

/// What the compiler calls.
extension XCTestCase {
    public static func _register(suite: String, steps: _AsynchronousSteps?, _ tests: [(String, XCTestCaseClosure)]) {
        registerTests(of: self, suite: suite, steps: steps, tests)
    }

    /// Runs an asynchronous test method to its end.
    public static func _await(_ body: @escaping () async throws -> Void) throws { try _blockOn(body) }
}

private func registerTests(
    of type: XCTestCase.Type, suite: String, steps: _AsynchronousSteps?, _ tests: [(String, XCTestCaseClosure)]
) {
    _register(suite: suite) { (runTests: () throws -> Void) throws -> Void in
        let observed = XCTestSuite(name: "\(type)")
        try observed.observe(XCTestRun(test: observed)) {
            type.setUp()
            defer { type.tearDown() }
            try runTests()
        }
    }
    for (name, body) in tests {
        _register(
            _Test(suite: suite, name: name) {
                let test = type.init(name: name, testClosure: body)
                test.asynchronousSteps = steps
                test.run()
                guard let error = test.error else { return }
                if let skip = error as? XCTSkip { throw _Skip(reason: skip.message ?? "") }
                throw error
            })
    }
}

public typealias XCTestCaseEntry = (testCaseClass: XCTestCase.Type, allTests: [(String, XCTestCaseClosure)])

public func testCase<T: XCTestCase>(_ allTests: [(String, (T) -> () throws -> Void)]) -> XCTestCaseEntry {
    let tests = allTests.map { (test: (String, (T) -> () throws -> Void)) -> (String, XCTestCaseClosure) in
        (test.0, { (instance: XCTestCase) throws -> Void in try test.1(instance as! T)() })
    }
    return (T.self, tests)
}

public func testCase<T: XCTestCase>(_ allTests: [(String, (T) -> () -> Void)]) -> XCTestCaseEntry {
    testCase(
        allTests.map { (test: (String, (T) -> () -> Void)) -> (String, (T) -> () throws -> Void) in (test.0, test.1) })
}

public func asyncTest<T: XCTestCase>(
    _ method: @escaping (T) -> () async throws -> Void
) -> (T) -> () throws -> Void {
    { (test: T) -> () throws -> Void in { try _blockOn(method(test)) } }
}

public func XCTMain(_ testCases: [XCTestCaseEntry]) -> Never {
    for (type, tests) in testCases {
        registerTests(of: type, suite: _typeName(type), steps: _AsynchronousSteps(), tests)
    }
    _runTests()
    exit(0)
}
