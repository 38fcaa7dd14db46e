// Waiting for things to happen.

import _TestSupport

open class XCTestExpectation {
    open var expectationDescription: String
    open var expectedFulfillmentCount = 1
    open var isInverted = false
    open var assertForOverFulfill = false

    private var fulfillmentCount = 0
    private let file: StaticString
    private let line: UInt

    public init(description: String = "no description provided", file: StaticString = #filePath, line: UInt = #line) {
        expectationDescription = description
        self.file = file
        self.line = line
    }

    open func fulfill() {
        if isFulfilled && assertForOverFulfill { fail("was fulfilled too many times") }
        fulfillmentCount += 1
    }

    var isFulfilled: Bool { fulfillmentCount >= expectedFulfillmentCount }

    func fail(_ problem: String) {
        recordFailure("the expectation \"\(expectationDescription)\" \(problem)", "", file, line)
    }
}

extension XCTestCase {
    @discardableResult
    public func expectation(
        description: String, file: StaticString = #filePath, line: UInt = #line
    ) -> XCTestExpectation {
        let expectation = XCTestExpectation(description: description, file: file, line: line)
        expectation.assertForOverFulfill = true
        expectations.append(expectation)
        return expectation
    }

    public func wait(for awaited: [XCTestExpectation], timeout: TimeInterval) {
        let deadline = _secondsNow() + timeout
        // An inverted expectation has to stay unfulfilled for the whole time.
        while awaited.contains(where: { !$0.isFulfilled }) && _secondsNow() < deadline { usleep(1000) }
        for expectation in awaited where expectation.isFulfilled == expectation.isInverted {
            expectation.fail(
                expectation.isInverted ? "is inverted, and was fulfilled" : "was not fulfilled in \(timeout) seconds")
        }
        expectations.removeAll { (expectation: XCTestExpectation) -> Bool in awaited.contains { $0 === expectation } }
    }

    public func waitForExpectations(timeout: TimeInterval, handler: (((any Error)?) -> Void)? = nil) {
        let awaited = expectations
        wait(for: awaited, timeout: timeout)
        handler?(awaited.allSatisfy { $0.isFulfilled != $0.isInverted } ? nil : WaitFailure())
    }
}

private struct WaitFailure: Error {}
