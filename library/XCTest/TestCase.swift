// Test classes, and the steps of running one of their methods.

@_exported import Foundation
import _TestSupport

open class XCTest {
    open private(set) var testRun: XCTestRun? = nil

    public init() {}

    open var name: String { "\(type(of: self))" }
    open var testCaseCount: Int { 1 }
    open var testRunClass: AnyClass? { XCTestRun.self }

    open func run() {
        let run = ((testRunClass as? XCTestRun.Type) ?? XCTestRun.self).init(test: self)
        testRun = run
        perform(run)
    }

    open func perform(_ run: XCTestRun) {}

    open func setUp() async throws {}
    open func setUpWithError() throws {}
    open func setUp() {}
    open func tearDown() {}
    open func tearDownWithError() throws {}
    open func tearDown() async throws {}
}

public typealias XCTestCaseClosure = (XCTestCase) throws -> Void

open class XCTestCase: XCTest {
    static let running = _Guarded<XCTestCase?>(nil)

    private let methodName: String
    private let body: XCTestCaseClosure
    private let teardownBlocks = _Guarded<[() throws -> Void]>([])
    /// Those that have not been waited for.
    let expectations = _Guarded<[XCTestExpectation]>([])
    var asynchronousSteps: _AsynchronousSteps? = nil
    /// The first that a step threw.
    private(set) var error: (any Error)? = nil

    open var continueAfterFailure = true

    public required init(name: String, testClosure: @escaping XCTestCaseClosure) {
        methodName = name
        body = testClosure
    }

    open override var name: String { "\(type(of: self)).\(methodName)" }
    open override var testRunClass: AnyClass? { XCTestCaseRun.self }

    open class func setUp() {}
    open class func tearDown() {}

    open func addTeardownBlock(_ block: @escaping () throws -> Void) { teardownBlocks.withLock { $0.append(block) } }

    public func addTeardownBlock(_ block: @escaping () async throws -> Void) {
        teardownBlocks.withLock { $0.append { try _blockOn(block) } }
    }

    open func recordFailure(withDescription description: String, inFile file: String, atLine line: Int, expected: Bool) {
        testRun?.recordFailure(withDescription: description, inFile: file, atLine: line, expected: expected)
        _recordFailure(description, file: file, line: line)
        if !continueAfterFailure { fatalError("the test stops at its first failure: \(description)") }
    }

    open override func perform(_ run: XCTestRun) {
        let outer = XCTestCase.running.replace(with: self)
        run.start()
        invokeTest()
        run.stop()
        XCTestCase.running.replace(with: outer)
    }

    /// Tears down whatever happened.
    open func invokeTest() {
        attempt {
            try asynchronousSteps?.setUp(self)
            try setUpWithError()
            setUp()
            try body(self)
            for expectation in expectations.value where !expectation.hasBeenAwaited {
                expectation.fail("was never waited for")
            }
        }
        while let block = teardownBlocks.withLock({ $0.popLast() }) { attempt(block) }
        tearDown()
        attempt(tearDownWithError)
        attempt { try asynchronousSteps?.tearDown(self) }
    }

    private func attempt(_ step: () throws -> Void) {
        do { try step() } catch {
            testRun?.note(error)
            if self.error == nil || (self.error is XCTSkip && !(error is XCTSkip)) { self.error = error }
        }
    }
}

/// Only the classes that override `setUp() async` or `tearDown() async` are given these, which start tasks.
public struct _AsynchronousSteps {
    let setUp = { (test: XCTestCase) throws -> Void in try _blockOn { () async throws -> Void in try await test.setUp() } }
    let tearDown = { (test: XCTestCase) throws -> Void in
        try _blockOn { () async throws -> Void in try await test.tearDown() }
    }

    public init() {}
}
