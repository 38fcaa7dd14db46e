// Thrown errors, and `Result`, which holds one as a value.

public protocol Error: Sendable {}

extension Error {
    // Foundation has better ones, which know its protocols.
    @_disfavoredOverload public var _domain: String { _typeName(Builtin.dynamicType(self)) }
    @_disfavoredOverload public var _code: Int { _defaultCode(of: self) }

    fileprivate var _payloadMarks: String { Builtin.payloadMarks(Self.self) }
}

extension RawRepresentable {
    fileprivate var _integerValue: Int? {
        guard let integer = rawValue as? any FixedWidthInteger else { return nil }
        return Int(truncatingIfNeeded: integer)
    }
}

/// An integer raw value, or the position of an enum's case where those with payloads come first, or else 1.
package func _defaultCode(of error: any Error) -> Int {
    if let raw = (error as? any RawRepresentable)?._integerValue { return raw }
    guard _typeKind(Builtin.dynamicType(error)) == _TypeKind.enumeration else { return 1 }
    let index = _caseNumber(inAny: error)
    return error._payloadMarks._withUTF8 { (marks: UnsafePointer<UInt8>, count: Int) -> Int in
        var code = index
        for other in 0..<count {
            if other > index && marks[other] > marks[index] { code += 1 }
            if other < index && marks[other] < marks[index] { code -= 1 }
        }
        return code
    }
}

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
