// What has happened in a test so far, and the observers that hear of it.

import _TestSupport

open class XCTestRun {
    /// A test owns its run.
    public unowned let test: XCTest
    open private(set) var startDate: Date? = nil
    open private(set) var stopDate: Date? = nil
    open private(set) var hasBeenSkipped = false
    private let failures = _Guarded<(expected: Int, unexpected: Int)>((0, 0))

    public required init(test: XCTest) { self.test = test }

    open var testCaseCount: Int { test.testCaseCount }
    open var executionCount: Int { stopDate == nil ? 0 : 1 }
    open var skipCount: Int { hasBeenSkipped ? 1 : 0 }
    open var failureCount: Int { failures.value.expected }
    open var unexpectedExceptionCount: Int { failures.value.unexpected }
    open var totalFailureCount: Int { failureCount + unexpectedExceptionCount }
    open var hasSucceeded: Bool { stopDate != nil && totalFailureCount == 0 }
    open var testDuration: TimeInterval { totalDuration }

    open var totalDuration: TimeInterval {
        guard let startDate, let stopDate else { return 0 }
        return stopDate.timeIntervalSince(startDate)
    }

    open func start() { startDate = Date() }
    open func stop() { stopDate = Date() }

    open func recordFailure(withDescription description: String, inFile filePath: String?, atLine lineNumber: Int, expected: Bool) {
        failures.withLock { if expected { $0.expected += 1 } else { $0.unexpected += 1 } }
    }

    func note(_ error: any Error) {
        if error is XCTSkip {
            hasBeenSkipped = true
        } else if !(error is _Stop) {
            recordFailure(withDescription: "threw \(error)", inFile: nil, atLine: 0, expected: false)
        }
    }
}

open class XCTestCaseRun: XCTestRun {
    open override func start() {
        super.start()
        tellObservers { $0.testCaseWillStart($1) }
    }

    open override func stop() {
        super.stop()
        tellObservers { $0.testCaseDidFinish($1) }
    }

    open override func recordFailure(
        withDescription description: String, inFile filePath: String?, atLine lineNumber: Int, expected: Bool
    ) {
        super.recordFailure(withDescription: description, inFile: filePath, atLine: lineNumber, expected: expected)
        tellObservers { $0.testCase($1, didFailWithDescription: description, inFile: filePath, atLine: lineNumber) }
    }

    private func tellObservers(_ event: (any XCTestObservation, XCTestCase) -> Void) {
        guard let testCase = test as? XCTestCase else { return }
        for observer in XCTestObservationCenter.shared.observers.value { event(observer, testCase) }
    }
}

open class XCTestSuite: XCTest {
    private let title: String
    open private(set) var tests: [XCTest] = []

    public init(name: String) { title = name }

    open override var name: String { title }
    open override var testCaseCount: Int { tests.reduce(0) { $0 + $1.testCaseCount } }

    open func addTest(_ test: XCTest) { tests.append(test) }

    open override func perform(_ run: XCTestRun) {
        observe(run) { for test in tests { test.run() } }
    }

    func observe(_ run: XCTestRun, during body: () throws -> Void) rethrows {
        run.start()
        for observer in XCTestObservationCenter.shared.observers.value { observer.testSuiteWillStart(self) }
        defer {
            run.stop()
            for observer in XCTestObservationCenter.shared.observers.value { observer.testSuiteDidFinish(self) }
        }
        try body()
    }
}

public protocol XCTestObservation: AnyObject {
    func testSuiteWillStart(_ testSuite: XCTestSuite)
    func testCaseWillStart(_ testCase: XCTestCase)
    func testCase(
        _ testCase: XCTestCase, didFailWithDescription description: String, inFile filePath: String?, atLine lineNumber: Int)
    func testCaseDidFinish(_ testCase: XCTestCase)
    func testSuiteDidFinish(_ testSuite: XCTestSuite)
}

extension XCTestObservation {
    public func testSuiteWillStart(_ testSuite: XCTestSuite) {}
    public func testCaseWillStart(_ testCase: XCTestCase) {}
    public func testCase(
        _ testCase: XCTestCase, didFailWithDescription description: String, inFile filePath: String?, atLine lineNumber: Int
    ) {}
    public func testCaseDidFinish(_ testCase: XCTestCase) {}
    public func testSuiteDidFinish(_ testSuite: XCTestSuite) {}
}

public final class XCTestObservationCenter: Sendable {
    public static let shared = XCTestObservationCenter()

    let observers = _Guarded<[any XCTestObservation]>([])

    public func addTestObserver(_ testObserver: any XCTestObservation) {
        removeTestObserver(testObserver)
        observers.withLock { $0.append(testObserver) }
    }

    public func removeTestObserver(_ testObserver: any XCTestObservation) {
        observers.withLock { $0.removeAll { $0 === testObserver } }
    }
}
