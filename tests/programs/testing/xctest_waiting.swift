// XCTest's asynchronous steps, waiters, inherited tests and observers.
import XCTest
import _TestSupport

final class Observer: XCTestObservation {
    func testCaseDidFinish(_ testCase: XCTestCase) { print(testCase.name, testCase.testRun!.failureCount) }
}

class Base: XCTestCase {
    var label: String { "base" }
    func testInherited() { print(label) }
}

final class Derived: Base {
    override var label: String { "derived" }
    override func setUp() async throws { try await super.setUp(); print("async up") }
    override func setUp() { super.setUp(); print("up") }
    override func tearDown() { print("down") }
    override func tearDown() async throws { print("async down") }

    func testAsynchronous() async throws {
        addTeardownBlock { await Task.yield(); print("block") }
        let done = expectation(description: "done")
        done.expectedFulfillmentCount = 3
        for _ in 0..<3 { Task { done.fulfill() } }
        await fulfillment(of: [done], timeout: 60)
        throw XCTSkip("enough")
    }
}

final class Waiting: XCTestCase {
    static let observer = Observer()
    override class func setUp() { XCTestObservationCenter.shared.addTestObserver(observer) }
    override class func tearDown() { print("class down") }

    @MainActor func testQueues() {
        let (first, second) = (expectation(description: "first"), expectation(description: "second"))
        DispatchQueue.global().async { first.fulfill(); DispatchQueue.main.async { second.fulfill() } }
        wait(for: [first, second], timeout: 60, enforceOrder: true)
        let task = expectation(description: "task")
        Task { task.fulfill() }
        waitForExpectations(timeout: 60) { XCTAssertNil($0) }
    }

    func testResults() {
        let (a, b, inverted) = (XCTestExpectation(), XCTestExpectation(), XCTestExpectation())
        inverted.isInverted = true
        XCTAssertEqual(XCTWaiter.wait(for: [XCTestExpectation()], timeout: 0.001), .timedOut)
        XCTAssertEqual(XCTWaiter().wait(for: [inverted], timeout: 0.001), .completed)
        b.fulfill()
        a.fulfill()
        XCTAssertEqual(XCTWaiter().wait(for: [a, b], timeout: 1, enforceOrder: true), .incorrectOrder)
    }

    func testTimingOut() { wait(for: [expectation(description: "never", file: "here")], timeout: 0.001) }
}
_runSelectedTests()
