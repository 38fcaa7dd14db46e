// Test classes, and the steps of running one of their methods.

@_exported import Foundation
import _TestSupport

open class XCTest {
    public init() {}

    open var name: String { "\(type(of: self))" }
    open var testCaseCount: Int { 1 }

    open func setUpWithError() throws {}
    open func setUp() {}
    open func tearDown() {}
    open func tearDownWithError() throws {}
}

public typealias XCTestCaseClosure = (XCTestCase) throws -> Void
public typealias XCTestCaseEntry = (testCaseClass: XCTestCase.Type, allTests: [(String, XCTestCaseClosure)])

open class XCTestCase: XCTest {
    static var running: XCTestCase? = nil

    private let methodName: String
    private let body: XCTestCaseClosure
    private var teardownBlocks: [() throws -> Void] = []
    /// Those that have not been waited for.
    var expectations: [XCTestExpectation] = []

    open var continueAfterFailure = true

    public required init(name: String, testClosure: @escaping XCTestCaseClosure) {
        methodName = name
        body = testClosure
    }

    open override var name: String { "\(type(of: self)).\(methodName)" }

    open class func setUp() {}
    open class func tearDown() {}

    open func addTeardownBlock(_ block: @escaping () throws -> Void) { teardownBlocks.append(block) }

    open func recordFailure(withDescription description: String, inFile file: String, atLine line: Int, expected: Bool)
    {
        _recordFailure(description, file: file, line: line)
    }

    /// Tears down whatever happened, and then throws the first error.
    func run() throws {
        var errors = Array<any Error>()
        func attempt(_ step: () throws -> Void) {
            do { try step() } catch { errors.append(error) }
        }
        XCTestCase.running = self
        attempt {
            try setUpWithError()
            setUp()
            try body(self)
            for expectation in expectations { expectation.fail("was never waited for") }
        }
        while let block = teardownBlocks.popLast() { attempt(block) }
        tearDown()
        attempt(tearDownWithError)
        XCTestCase.running = nil
        guard let error = errors.first else { return }
        if let skip = error as? XCTSkip { throw _Skip(reason: skip.message ?? "") }
        throw error
    }
}

/// The class that is set up, and how many of its tests have yet to run.
private var openClass: (type: XCTestCase.Type, remaining: Int)? = nil
private var testCounts: [ObjectIdentifier: Int] = [:]

private func closeClass() {
    openClass?.type.tearDown()
    openClass = nil
}

private func register(_ type: XCTestCase.Type, suite: String, name: String, _ body: @escaping XCTestCaseClosure) {
    testCounts[ObjectIdentifier(type), default: 0] += 1
    _register(
        _Test(suite: suite, name: name) {
            if openClass?.type != type {
                closeClass()
                openClass = (type, testCounts[ObjectIdentifier(type), default: 0])
                type.setUp()
            }
            defer {
                openClass?.remaining -= 1
                if openClass?.remaining == 0 { closeClass() }
            }
            try type.init(name: name, testClosure: body).run()
        })
}

/// The compiler calls this for each test method that it finds.
public func _registerXCTest<T: XCTestCase>(
    _ type: T.Type, suite: String, name: String, _ body: @escaping (T) throws -> Void
) {
    register(type, suite: suite, name: name) { (instance: XCTestCase) throws -> Void in try body(instance as! T) }
}

// MARK: Tests that are listed by hand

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

public func XCTMain(_ testCases: [XCTestCaseEntry]) -> Never {
    for entry in testCases {
        for (name, body) in entry.allTests {
            register(entry.testCaseClass, suite: _typeName(entry.testCaseClass), name: name, body)
        }
    }
    _runTests()
    exit(0)
}
