// What `#expect` and `#require` of a condition expand to.

import Glibc

public struct Expectation: Sendable {
    let complaint: String
    public var isPassing: Bool { false }
    public var isRequired: Bool
    public var sourceLocation: SourceLocation
}

/// Thrown by `#require`, after it has recorded the failure.
public struct ExpectationFailedError: Error {
    public var expectation: Expectation
}

/// How one use of a macro reports.
struct Check {
    let isRequired: Bool
    let location: SourceLocation

    @discardableResult
    func fail(_ complaint: String, _ comment: Comment?) -> ExpectationFailedError {
        let expectation = Expectation(complaint: complaint, isRequired: isRequired, sourceLocation: location)
        Issue.record(kind: .expectationFailed(expectation), comment, at: location)
        return ExpectationFailedError(expectation: expectation)
    }
}

/// The values that a thread has met in the condition that it is evaluating, each with its source text.
private final class ShownValues {
    var all: [(source: String, value: Any)] = []

    private static let key: pthread_key_t = {
        var key: pthread_key_t = 0
        pthread_key_create(&key, nil)
        return key
    }()

    static var current: ShownValues {
        if let known = pthread_getspecific(key) { return Unmanaged<ShownValues>.fromOpaque(known).takeUnretainedValue() }
        let values = ShownValues()
        pthread_setspecific(key, Unmanaged<ShownValues>.passRetained(values).toOpaque())
        return values
    }

    static func take() -> [(source: String, value: Any)] { exchange(&current.all, with: []) }
}

/// Made just before a condition is evaluated.
public struct _Condition {
    let source: String

    public init(_ source: String) {
        self.source = source
        _ = ShownValues.take()
    }

    public func showing<T>(_ value: T, _ source: String) -> _Condition {
        _ = _show(value, source)
        return self
    }

    /// Lets go of the values, so that an expectation keeps no object alive.
    func complaint(unless holds: Bool, _ verdict: String) -> String? {
        let shown = ShownValues.take()
        if holds { return nil }
        let values = shown.map { "\($0.source) is \(describe($0.value))" }.joined(separator: ", ")
        return "\(source) \(verdict)" + (values.isEmpty ? "" : " (\(values))")
    }
}

public func _show<T>(_ value: T, _ source: String) -> T {
    ShownValues.current.all.append((source, value))
    return value
}

public func _expect(
    _ condition: _Condition, _ holds: Bool, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation
) {
    guard let complaint = condition.complaint(unless: holds, "is false") else { return }
    Check(isRequired: false, location: sourceLocation).fail(complaint, comment())
}

public func _require(
    _ condition: _Condition, _ holds: Bool, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation
) throws {
    guard let complaint = condition.complaint(unless: holds, "is false") else { return }
    throw Check(isRequired: true, location: sourceLocation).fail(complaint, comment())
}

@discardableResult
public func _require<T>(
    _ condition: _Condition, _ optional: T?, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation
) throws -> T {
    let complaint = condition.complaint(unless: optional != nil, "is nil")
    if let value = optional { return value }
    throw Check(isRequired: true, location: sourceLocation).fail(complaint ?? "", comment())
}
