// Things that a test expects to happen, on any thread.

import _TestSupport

/// Orders the fulfilments of all expectations.
private let fulfillmentClock = _Guarded<Int>(0)

open class XCTestExpectation: @unchecked Sendable, Hashable {
    private struct State {
        var count = 0
        var fulfilledAt: Int? = nil
        var hasBeenAwaited = false
    }

    open var expectationDescription: String
    open var expectedFulfillmentCount = 1
    open var isInverted = false
    open var assertForOverFulfill = false

    private let state = _Guarded<State>(State())
    private let file: StaticString
    private let line: Int

    public init(description: String = "no description provided", file: StaticString = #filePath, line: Int = #line) {
        expectationDescription = description
        self.file = file
        self.line = line
    }

    open func fulfill(_ file: StaticString = #filePath, line: Int = #line) {
        let (needed, isStrict) = (expectedFulfillmentCount, assertForOverFulfill)
        let count = state.withLock { (state: inout State) -> Int in
            state.count += 1
            if state.count == needed { state.fulfilledAt = fulfillmentClock.withLock { exchange(&$0, with: $0 + 1) } }
            return state.count
        }
        if count > needed && isStrict { fail("was fulfilled too many times") }
    }

    var fulfilledAt: Int? { state.value.fulfilledAt }
    var hasBeenAwaited: Bool { state.value.hasBeenAwaited }

    func markAwaited() { state.withLock { $0.hasBeenAwaited = true } }

    func fail(_ problem: String) {
        recordFailure("the expectation \"\(expectationDescription)\" \(problem)", "", file, UInt(line))
    }

    public static func == (lhs: XCTestExpectation, rhs: XCTestExpectation) -> Bool { lhs === rhs }
    public func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

public struct XCTestError: Error, Equatable {
    public enum Code: Int, Sendable {
        case timeoutWhileWaiting, failureWhileWaiting
    }

    public let code: Code

    public init(_ code: Code) { self.code = code }

    public static var timeoutWhileWaiting: Code { .timeoutWhileWaiting }
    public static var failureWhileWaiting: Code { .failureWhileWaiting }
}

public typealias XCWaitCompletionHandler = ((any Error)?) -> Void

extension XCTestCase {
    @discardableResult
    public func expectation(description: String, file: StaticString = #filePath, line: Int = #line) -> XCTestExpectation {
        let expectation = XCTestExpectation(description: description, file: file, line: line)
        expectation.assertForOverFulfill = true
        expectations.withLock { $0.append(expectation) }
        return expectation
    }

    public func wait(
        for expectations: [XCTestExpectation], timeout: TimeInterval = .infinity, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) {
        XCTWaiter(delegate: self).wait(for: expectations, timeout: timeout, enforceOrder: enforceOrder)
    }

    public func fulfillment(
        of expectations: [XCTestExpectation], timeout: TimeInterval = .infinity, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) async {
        await XCTWaiter(delegate: self).fulfillment(of: expectations, timeout: timeout, enforceOrder: enforceOrder)
    }

    @preconcurrency @MainActor
    public func waitForExpectations(
        timeout: TimeInterval, file: StaticString = #filePath, line: Int = #line, handler: XCWaitCompletionHandler? = nil
    ) {
        let awaited = expectations.replace(with: []).filter { !$0.hasBeenAwaited }
        if awaited.isEmpty { return XCTFail("there is no expectation to wait for", file: file, line: UInt(line)) }
        let result = XCTWaiter(delegate: self).wait(for: awaited, timeout: timeout)
        handler?(result == .completed ? nil : XCTestError(result == .timedOut ? .timeoutWhileWaiting : .failureWhileWaiting))
    }
}

extension XCTestCase: XCTWaiterDelegate {
    public func waiter(_ waiter: XCTWaiter, didTimeoutWithUnfulfilledExpectations unfulfilled: [XCTestExpectation]) {
        for expectation in unfulfilled { expectation.fail("was not fulfilled in time") }
    }

    public func waiter(
        _ waiter: XCTWaiter, fulfillmentDidViolateOrderingConstraintsFor expectation: XCTestExpectation,
        requiredExpectation: XCTestExpectation
    ) {
        expectation.fail("was fulfilled before \"\(requiredExpectation.expectationDescription)\"")
    }

    public func waiter(_ waiter: XCTWaiter, didFulfillInvertedExpectation expectation: XCTestExpectation) {
        expectation.fail("is inverted, and was fulfilled")
    }
}
