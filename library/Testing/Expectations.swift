// What `#expect` and `#require` expand to.

import _TestSupport

/// The values met so far in the condition being evaluated, each with its source text.
private var shownValues: [(source: String, value: Any)] = []

/// Made just before a condition is evaluated.
public struct _Expectation {
    let source: String

    public init(_ source: String) {
        self.source = source
        shownValues = []
    }

    /// Lets go of the values, so that an expectation keeps no object alive.
    func finish(_ holds: Bool, _ verdict: String, _ comment: () -> Comment?, at location: SourceLocation) {
        if !holds {
            let values = shownValues.map { "\($0.source) is \(_describe($0.value))" }.joined(separator: ", ")
            _fail("\(source) \(verdict)" + (values.isEmpty ? "" : " (\(values))"), comment(), at: location)
        }
        shownValues = []
    }
}

public func _show<T>(_ value: T, _ source: String) -> T {
    shownValues.append((source, value))
    return value
}

// MARK: Conditions

public func _expect(
    _ expectation: _Expectation, _ condition: Bool, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation
) {
    expectation.finish(condition, "is false", comment, at: sourceLocation)
}

public func _require(
    _ expectation: _Expectation, _ condition: Bool, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation
) throws {
    expectation.finish(condition, "is false", comment, at: sourceLocation)
    if !condition { throw _Stop() }
}

@discardableResult
public func _require<T>(
    _ expectation: _Expectation, _ optional: T?, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation
) throws -> T {
    expectation.finish(optional != nil, "is nil", comment, at: sourceLocation)
    guard let value = optional else { throw _Stop() }
    return value
}

// MARK: Errors

private func thrown<E, R>(
    by body: () throws -> R, expecting wanted: @autoclosure () -> String, _ comment: () -> Comment?,
    at location: SourceLocation, accept: (any Error) -> E?
) -> E? {
    let error = _thrownError(body)
    if let accepted = error.flatMap(accept) { return accepted }
    _fail("expected \(wanted()), but \(error.map(_describe) ?? "nothing") was thrown", comment(), at: location)
    return nil
}

@discardableResult
public func _expect<E: Error, R>(
    throws type: E.Type, _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation,
    performing body: () throws -> R
) -> E? {
    thrown(by: body, expecting: "an error of type \(type)", comment, at: sourceLocation) { $0 as? E }
}

@discardableResult
public func _expect<E: Error & Equatable, R>(
    throws error: E, _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation,
    performing body: () throws -> R
) -> E? {
    thrown(by: body, expecting: _describe(error), comment, at: sourceLocation) { $0 as? E == error ? error : nil }
}

public func _expect<R>(
    throws _: Never.Type, _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation,
    performing body: () throws -> R
) {
    if let error = _thrownError(body) {
        _fail("expected no error, but \(_describe(error)) was thrown", comment(), at: sourceLocation)
    }
}

@discardableResult
public func _expect<R>(
    sourceLocation: SourceLocation, performing body: () throws -> R, throws matches: (any Error) throws -> Bool
) -> (any Error)? {
    thrown(by: body, expecting: "a matching error", { nil }, at: sourceLocation) { (error: any Error) -> (any Error)? in
        (try? matches(error)) == true ? error : nil
    }
}

@discardableResult
public func _require<E: Error, R>(
    throws type: E.Type, _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation,
    performing body: () throws -> R
) throws -> E {
    guard let error = _expect(throws: type, comment(), sourceLocation: sourceLocation, performing: body) else { throw _Stop() }
    return error
}

@discardableResult
public func _require<E: Error & Equatable, R>(
    throws error: E, _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation,
    performing body: () throws -> R
) throws -> E {
    guard let error = _expect(throws: error, comment(), sourceLocation: sourceLocation, performing: body) else { throw _Stop() }
    return error
}
