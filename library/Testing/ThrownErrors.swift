// What `#expect(throws:)` and `#require(throws:)` expand to. Under `await` they are `_expectAsync` and `_requireAsync`.

extension Check {
    fileprivate func match<E>(
        _ thrown: (any Error)?, _ wanted: @autoclosure () -> String, _ comment: () -> Comment?, accept: (any Error) -> E?
    ) throws -> E {
        if let accepted = thrown.flatMap(accept) { return accepted }
        throw fail("expected \(wanted()), but \(thrown.map(describe) ?? "nothing") was thrown", comment())
    }

    fileprivate func match<E: Error>(_ thrown: (any Error)?, type: E.Type, _ comment: () -> Comment?) throws -> E {
        try match(thrown, "an error of type \(type)", comment) { $0 as? E }
    }

    fileprivate func match<E: Error & Equatable>(_ thrown: (any Error)?, error: E, _ comment: () -> Comment?) throws -> E {
        try match(thrown, describe(error), comment) { ($0 as? E).flatMap { $0 == error ? $0 : nil } }
    }

    fileprivate func match(_ thrown: (any Error)?, isAccepted: Bool, _ comment: () -> Comment?) throws -> any Error {
        try match(thrown, "a matching error", comment) { (error: any Error) -> (any Error)? in isAccepted ? error : nil }
    }

    fileprivate func matchNothing(_ thrown: (any Error)?, _ comment: () -> Comment?) throws {
        if let thrown { throw fail("expected no error, but \(describe(thrown)) was thrown", comment()) }
    }
}

private func thrown<R>(by body: () throws -> R) -> (any Error)? {
    do { _ = try body() } catch { return error }
    return nil
}

private func thrown<R>(awaiting body: () async throws -> R, isolation: isolated (any Actor)? = #isolation) async -> (any Error)? {
    do { _ = try await body() } catch { return error }
    return nil
}

// MARK: `#expect`

@discardableResult
public func _expect<E: Error, R>(
    throws type: E.Type, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, performing body: () throws -> R
) -> E? {
    let caught = thrown(by: body)
    return try? Check(isRequired: false, location: sourceLocation).match(caught, type: type, comment)
}

@discardableResult
public func _expect<E: Error & Equatable, R>(
    throws error: E, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, performing body: () throws -> R
) -> E? {
    let caught = thrown(by: body)
    return try? Check(isRequired: false, location: sourceLocation).match(caught, error: error, comment)
}

public func _expect<R>(
    throws _: Never.Type, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, performing body: () throws -> R
) {
    let caught = thrown(by: body)
    try? Check(isRequired: false, location: sourceLocation).matchNothing(caught, comment)
}

@discardableResult
public func _expect<R>(
    _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, performing body: () throws -> R, throws matches: (any Error) throws -> Bool
) -> (any Error)? {
    let caught = thrown(by: body)
    let isAccepted = if let caught { (try? matches(caught)) == true } else { false }
    return try? Check(isRequired: false, location: sourceLocation).match(caught, isAccepted: isAccepted, comment)
}

// MARK: `#require`

@discardableResult
public func _require<E: Error, R>(
    throws type: E.Type, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, performing body: () throws -> R
) throws -> E {
    let caught = thrown(by: body)
    return try Check(isRequired: true, location: sourceLocation).match(caught, type: type, comment)
}

@discardableResult
public func _require<E: Error & Equatable, R>(
    throws error: E, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, performing body: () throws -> R
) throws -> E {
    let caught = thrown(by: body)
    return try Check(isRequired: true, location: sourceLocation).match(caught, error: error, comment)
}

public func _require<R>(
    throws _: Never.Type, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, performing body: () throws -> R
) throws {
    let caught = thrown(by: body)
    try Check(isRequired: true, location: sourceLocation).matchNothing(caught, comment)
}

@discardableResult
public func _require<R>(
    _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, performing body: () throws -> R, throws matches: (any Error) throws -> Bool
) throws -> any Error {
    let caught = thrown(by: body)
    let isAccepted = if let caught { (try? matches(caught)) == true } else { false }
    return try Check(isRequired: true, location: sourceLocation).match(caught, isAccepted: isAccepted, comment)
}

// MARK: `await #expect`

@discardableResult
public func _expectAsync<E: Error, R>(
    throws type: E.Type, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, isolation: isolated (any Actor)? = #isolation,
    performing body: () async throws -> R
) async -> E? {
    let caught = await thrown(awaiting: body)
    return try? Check(isRequired: false, location: sourceLocation).match(caught, type: type, comment)
}

@discardableResult
public func _expectAsync<E: Error & Equatable, R>(
    throws error: E, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, isolation: isolated (any Actor)? = #isolation,
    performing body: () async throws -> R
) async -> E? {
    let caught = await thrown(awaiting: body)
    return try? Check(isRequired: false, location: sourceLocation).match(caught, error: error, comment)
}

public func _expectAsync<R>(
    throws _: Never.Type, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, isolation: isolated (any Actor)? = #isolation,
    performing body: () async throws -> R
) async {
    let caught = await thrown(awaiting: body)
    try? Check(isRequired: false, location: sourceLocation).matchNothing(caught, comment)
}

@discardableResult
public func _expectAsync<R>(
    _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, isolation: isolated (any Actor)? = #isolation,
    performing body: () async throws -> R, throws matches: (any Error) async throws -> Bool
) async -> (any Error)? {
    let caught = await thrown(awaiting: body)
    let isAccepted = if let caught { (try? await matches(caught)) == true } else { false }
    return try? Check(isRequired: false, location: sourceLocation).match(caught, isAccepted: isAccepted, comment)
}

// MARK: `await #require`

@discardableResult
public func _requireAsync<E: Error, R>(
    throws type: E.Type, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, isolation: isolated (any Actor)? = #isolation,
    performing body: () async throws -> R
) async throws -> E {
    let caught = await thrown(awaiting: body)
    return try Check(isRequired: true, location: sourceLocation).match(caught, type: type, comment)
}

@discardableResult
public func _requireAsync<E: Error & Equatable, R>(
    throws error: E, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, isolation: isolated (any Actor)? = #isolation,
    performing body: () async throws -> R
) async throws -> E {
    let caught = await thrown(awaiting: body)
    return try Check(isRequired: true, location: sourceLocation).match(caught, error: error, comment)
}

public func _requireAsync<R>(
    throws _: Never.Type, _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, isolation: isolated (any Actor)? = #isolation,
    performing body: () async throws -> R
) async throws {
    let caught = await thrown(awaiting: body)
    try Check(isRequired: true, location: sourceLocation).matchNothing(caught, comment)
}

@discardableResult
public func _requireAsync<R>(
    _ comment: @autoclosure () -> Comment? = nil,
    sourceLocation: SourceLocation = #_sourceLocation, isolation: isolated (any Actor)? = #isolation,
    performing body: () async throws -> R, throws matches: (any Error) async throws -> Bool
) async throws -> any Error {
    let caught = await thrown(awaiting: body)
    let isAccepted = if let caught { (try? await matches(caught)) == true } else { false }
    return try Check(isRequired: true, location: sourceLocation).match(caught, isAccepted: isAccepted, comment)
}
