// Thrown errors, and `Result`, which holds one as a value.

public protocol Error: Sendable {}

/// Called when the operand of `try!` throws.
@_transparent func _unexpectedError(_ error: any Error) -> Never {
    _trap(_message("'try!' expression unexpectedly raised an error: ", about: error))
}

/// Called when an error leaves the top-level code.
@_transparent func _topLevelError(_ error: any Error) -> Never {
    _trap(_message("Error raised at top level: ", about: error))
}

@inline(never) func _message(_ opening: String, about error: any Error) -> String {
    var message = opening
    _debugDescribe(error, into: &message)
    return message
}

public enum Result<Success, Failure: Error> {
    case success(Success)
    case failure(Failure)

    public init(catching body: () throws(Failure) -> Success) {
        do throws(Failure) {
            self = .success(try body())
        } catch {
            self = .failure(error)
        }
    }

    public func get() throws(Failure) -> Success {
        switch self {
        case .success(let value): return value
        case .failure(let error): throw error
        }
    }

    public func map<NewSuccess>(_ transform: (Success) -> NewSuccess) -> Result<NewSuccess, Failure> {
        switch self {
        case .success(let value): return .success(transform(value))
        case .failure(let error): return .failure(error)
        }
    }

    public func mapError<NewFailure: Error>(_ transform: (Failure) -> NewFailure) -> Result<Success, NewFailure> {
        switch self {
        case .success(let value): return .success(value)
        case .failure(let error): return .failure(transform(error))
        }
    }

    public func flatMap<NewSuccess>(
        _ transform: (Success) -> Result<NewSuccess, Failure>
    ) -> Result<NewSuccess, Failure> {
        switch self {
        case .success(let value): return transform(value)
        case .failure(let error): return .failure(error)
        }
    }

    public func flatMapError<NewFailure: Error>(
        _ transform: (Failure) -> Result<Success, NewFailure>
    ) -> Result<Success, NewFailure> {
        switch self {
        case .success(let value): return .success(value)
        case .failure(let error): return transform(error)
        }
    }
}

extension Result: Sendable where Success: Sendable {}
extension Result: Equatable where Success: Equatable, Failure: Equatable {}
extension Result: Hashable where Success: Hashable, Failure: Hashable {}
