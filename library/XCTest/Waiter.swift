// Waiting for expectations.

import _TestSupport

public protocol XCTWaiterDelegate: AnyObject {
    func waiter(_ waiter: XCTWaiter, didTimeoutWithUnfulfilledExpectations unfulfilled: [XCTestExpectation])
    func waiter(
        _ waiter: XCTWaiter, fulfillmentDidViolateOrderingConstraintsFor expectation: XCTestExpectation,
        requiredExpectation: XCTestExpectation)
    func waiter(_ waiter: XCTWaiter, didFulfillInvertedExpectation expectation: XCTestExpectation)
}

extension XCTWaiterDelegate {
    public func waiter(_ waiter: XCTWaiter, didTimeoutWithUnfulfilledExpectations unfulfilled: [XCTestExpectation]) {}
    public func waiter(
        _ waiter: XCTWaiter, fulfillmentDidViolateOrderingConstraintsFor expectation: XCTestExpectation,
        requiredExpectation: XCTestExpectation
    ) {}
    public func waiter(_ waiter: XCTWaiter, didFulfillInvertedExpectation expectation: XCTestExpectation) {}
}

open class XCTWaiter {
    public enum Result: Int, Sendable {
        case completed = 1
        case timedOut, incorrectOrder, invertedFulfillment, interrupted
    }

    /// How long passes between two looks at the expectations, in seconds.
    private static var interval: TimeInterval { 0.0005 }

    open weak var delegate: (any XCTWaiterDelegate)?
    /// In the order in which they were fulfilled.
    open private(set) var fulfilledExpectations: [XCTestExpectation] = []

    public init(delegate: (any XCTWaiterDelegate)? = nil) { self.delegate = delegate }

    /// The thread's run loop runs meanwhile, and with it the main queue on the main thread.
    @discardableResult
    open func wait(
        for expectations: [XCTestExpectation], timeout: TimeInterval = .infinity, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) -> Result {
        let deadline = _secondsNow() + timeout
        while true {
            if let result = review(expectations, deadline: deadline, enforceOrder: enforceOrder) { return result }
            if !RunLoop.current.run(mode: .default, before: Date(timeIntervalSinceNow: XCTWaiter.interval)) {
                Thread.sleep(forTimeInterval: XCTWaiter.interval)
            }
        }
    }

    @discardableResult
    open func fulfillment(
        of expectations: [XCTestExpectation], timeout: TimeInterval = .infinity, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) async -> Result {
        let deadline = _secondsNow() + timeout
        while true {
            if let result = review(expectations, deadline: deadline, enforceOrder: enforceOrder) { return result }
            // A task of its own, so that cancellation does not make this loop spin.
            await Task { try? await Task.sleep(for: .seconds(XCTWaiter.interval)) }.value
        }
    }

    open class func wait(
        for expectations: [XCTestExpectation], timeout: TimeInterval = .infinity, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) -> Result {
        XCTWaiter().wait(for: expectations, timeout: timeout, enforceOrder: enforceOrder)
    }

    open class func fulfillment(
        of expectations: [XCTestExpectation], timeout: TimeInterval = .infinity, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) async -> Result {
        await XCTWaiter().fulfillment(of: expectations, timeout: timeout, enforceOrder: enforceOrder)
    }

    /// How the wait has ended, if it has. The delegate hears of a bad end.
    private func review(_ expectations: [XCTestExpectation], deadline: Double, enforceOrder: Bool) -> Result? {
        let isLate = _secondsNow() >= deadline
        for expectation in expectations { expectation.markAwaited() }
        let times = expectations.compactMap { (expectation: XCTestExpectation) -> (Int, XCTestExpectation)? in
            expectation.fulfilledAt.map { ($0, expectation) }
        }
        let fulfilled = times.sorted { $0.0 < $1.0 }.map { $0.1 }
        fulfilledExpectations = fulfilled
        if let inverted = fulfilled.first(where: { $0.isInverted }) {
            delegate?.waiter(self, didFulfillInvertedExpectation: inverted)
            return .invertedFulfillment
        }
        let wanted = expectations.filter { !$0.isInverted }
        // One that was fulfilled while the times were being read would look late.
        let isSettled = fulfilled.count == expectations.count { $0.fulfilledAt != nil }
        if enforceOrder, isSettled, let (early, required) = zip(fulfilled, wanted).first(where: { $0.0 !== $0.1 }) {
            delegate?.waiter(self, fulfillmentDidViolateOrderingConstraintsFor: early, requiredExpectation: required)
            return .incorrectOrder
        }
        // An inverted expectation has to stay unfulfilled for the whole time.
        if fulfilled.count == (isLate ? wanted.count : expectations.count) { return .completed }
        if !isLate { return nil }
        delegate?.waiter(self, didTimeoutWithUnfulfilledExpectations: wanted.filter { !fulfilled.contains($0) })
        return .timedOut
    }
}
