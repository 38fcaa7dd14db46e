// Checks the order of XCTest's steps, and what its assertions report.
import XCTest
import _TestSupport

struct Oops: Error {}
func fails() throws -> Int { throw Oops() }

final class Steps: XCTestCase {
    override class func setUp() { print("class up") }
    override class func tearDown() { print("class down") }
    override func setUpWithError() throws { print("up", name) }
    override func tearDown() { print("down") }

    func testPassing() throws {
        addTeardownBlock { print("block") }
        XCTAssertEqual([1].first, 1)
        XCTAssertEqual(0.1 + 0.2, 0.3, accuracy: 1e-9)
        XCTAssertNil(Int("x"))
        XCTAssertIdentical(self, self)
        XCTAssertThrowsError(try fails()) { XCTAssertTrue($0 is Oops) }
        XCTAssertLessThan(try XCTUnwrap(Int("1")), 2)
        expectation(description: "done").fulfill()
        waitForExpectations(timeout: 1)
    }

    func testFailing() throws {
        XCTAssertEqual("a", "b", "letters", file: "here")
        XCTAssertNotEqual(3 as UInt, 4, accuracy: 1, file: "here")
        XCTAssertNotNil(Int("x"), file: "here")
        XCTAssertGreaterThan(try fails(), 1, file: "here")
        _ = try XCTUnwrap(Int("x"), file: "here")
        print("not reached")
    }

    func testSkipping() throws { try XCTSkipUnless(false, "no reason") }

    func testTrapping() {
        XCTFail("first", file: "here")
        _ = [Int]()[0]
    }
}

final class Survivor: XCTestCase {
    func testAfterTheTrap() { print("still running") }
}
_runSelectedTests()
