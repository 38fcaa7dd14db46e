// The assertions. Each evaluates its operands once, and records a failure if one of them throws.

import _TestSupport

/// `complaint` gives what is wrong, or `nil` if nothing is.
private func check(
    _ name: String, _ message: () -> String, _ file: StaticString, _ line: UInt, complaint: () throws -> String?
) {
    do {
        if let text = try complaint() {
            recordFailure("\(name) failed" + (text.isEmpty ? "" : ": \(text)"), message(), file, line)
        }
    } catch {
        recordFailure("\(name) threw error \"\(error)\"", message(), file, line)
    }
}

private func complaint<T>(
    _ left: T, _ right: T, unless holds: (T, T) -> Bool, _ relation: String, _ detail: String = ""
) -> String? {
    holds(left, right) ? nil : "(\"\(left)\") \(relation) (\"\(right)\")\(detail)"
}

func recordFailure(_ text: String, _ message: String, _ file: StaticString, _ line: UInt) {
    let description = message.isEmpty ? text : "\(text) - \(message)"
    guard let test = XCTestCase.running.value else { return _recordFailure(description, file: "\(file)", line: Int(line)) }
    test.recordFailure(withDescription: description, inFile: "\(file)", atLine: Int(line), expected: true)
}

public func XCTFail(_ message: String = "", file: StaticString = #filePath, line: UInt = #line) {
    recordFailure("failed", message, file, line)
}

public func XCTAssert(
    _ expression: @autoclosure () throws -> Bool,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssert", message, file, line) { try expression() ? nil : "" }
}

public func XCTAssertTrue(
    _ expression: @autoclosure () throws -> Bool,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertTrue", message, file, line) { try expression() ? nil : "" }
}

public func XCTAssertFalse(
    _ expression: @autoclosure () throws -> Bool,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertFalse", message, file, line) { try expression() ? "" : nil }
}

public func XCTAssertNil(
    _ expression: @autoclosure () throws -> Any?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertNil", message, file, line) { try expression().map { (value: Any) -> String in "\"\(value)\"" } }
}

public func XCTAssertNotNil(
    _ expression: @autoclosure () throws -> Any?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertNotNil", message, file, line) { try expression() == nil ? "" : nil }
}

public func XCTAssertEqual<T: Equatable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertEqual", message, file, line) { try complaint(left(), right(), unless: ==, "is not equal to") }
}

public func XCTAssertNotEqual<T: Equatable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertNotEqual", message, file, line) { try complaint(left(), right(), unless: !=, "is equal to") }
}

public func XCTAssertGreaterThan<T: Comparable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertGreaterThan", message, file, line) {
        try complaint(left(), right(), unless: >, "is not greater than")
    }
}

public func XCTAssertGreaterThanOrEqual<T: Comparable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertGreaterThanOrEqual", message, file, line) {
        try complaint(left(), right(), unless: >=, "is less than")
    }
}

public func XCTAssertLessThan<T: Comparable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertLessThan", message, file, line) { try complaint(left(), right(), unless: <, "is not less than") }
}

public func XCTAssertLessThanOrEqual<T: Comparable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertLessThanOrEqual", message, file, line) {
        try complaint(left(), right(), unless: <=, "is greater than")
    }
}

public func XCTAssertIdentical(
    _ left: @autoclosure () throws -> AnyObject?, _ right: @autoclosure () throws -> AnyObject?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertIdentical", message, file, line) {
        try complaint(left(), right(), unless: { $0 === $1 }, "is not identical to")
    }
}

public func XCTAssertNotIdentical(
    _ left: @autoclosure () throws -> AnyObject?, _ right: @autoclosure () throws -> AnyObject?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertNotIdentical", message, file, line) {
        try complaint(left(), right(), unless: { $0 !== $1 }, "is identical to")
    }
}

private func areClose<T: Numeric>(_ a: T, _ b: T, _ accuracy: T) -> Bool {
    // Subtracts the smaller from the larger, so that unsigned values cannot overflow.
    a == b || (a.magnitude > b.magnitude ? a - b : b - a).magnitude <= accuracy.magnitude
}

public func XCTAssertEqual<T: Numeric>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T, accuracy: T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertEqual", message, file, line) {
        try complaint(
            left(), right(), unless: { areClose($0, $1, accuracy) }, "is not equal to", " +/- (\"\(accuracy)\")")
    }
}

public func XCTAssertNotEqual<T: Numeric>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T, accuracy: T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertNotEqual", message, file, line) {
        try complaint(left(), right(), unless: { !areClose($0, $1, accuracy) }, "is equal to", " +/- (\"\(accuracy)\")")
    }
}

public func XCTAssertNoThrow<T>(
    _ expression: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    check("XCTAssertNoThrow", message, file, line) {
        _ = try expression()
        return nil
    }
}

public func XCTAssertThrowsError<T>(
    _ expression: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line,
    _ errorHandler: (_ error: any Error) -> Void = { _ in }
) {
    do {
        _ = try expression()
        recordFailure("XCTAssertThrowsError failed: did not throw error", message(), file, line)
    } catch {
        errorHandler(error)
    }
}

public func XCTUnwrap<T>(
    _ expression: @autoclosure () throws -> T?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) throws -> T {
    var unwrapped: T? = nil
    check("XCTUnwrap", message, file, line) {
        unwrapped = try expression()
        return unwrapped == nil ? "expected non-nil value of type \"\(T.self)\"" : nil
    }
    guard let value = unwrapped else { throw _Stop() }
    return value
}

/// Thrown to end a test that neither passes nor fails.
public struct XCTSkip: Error {
    public let message: String?

    public init(_ message: @autoclosure () -> String? = nil, file: StaticString = #filePath, line: UInt = #line) {
        self.message = message()
    }
}

public func XCTSkipIf(
    _ expression: @autoclosure () throws -> Bool,
    _ message: @autoclosure () -> String? = nil, file: StaticString = #filePath, line: UInt = #line
) throws {
    if try expression() { throw XCTSkip(message()) }
}

public func XCTSkipUnless(
    _ expression: @autoclosure () throws -> Bool,
    _ message: @autoclosure () -> String? = nil, file: StaticString = #filePath, line: UInt = #line
) throws {
    try XCTSkipIf(!expression(), message())
}
