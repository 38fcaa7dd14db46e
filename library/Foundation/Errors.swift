// Errors that describe themselves to people.

public protocol LocalizedError: Error {
    var errorDescription: String? { get }
    var failureReason: String? { get }
    var recoverySuggestion: String? { get }
    var helpAnchor: String? { get }
}

extension LocalizedError {
    public var errorDescription: String? { nil }
    public var failureReason: String? { nil }
    public var recoverySuggestion: String? { nil }
    public var helpAnchor: String? { nil }
}

extension Error {
    public var localizedDescription: String {
        let opening = "The operation could not be completed. "
        if let error = self as? any LocalizedError {
            if let text = error.errorDescription { return text }
            if let reason = error.failureReason { return opening + reason }
        }
        return "\(opening)(\(_typeName(Builtin.dynamicType(self))) error \(_code).)"
    }

    /// An enum's integer raw value or the position of its case; 1 for any other error.
    var _code: Int {
        if let raw = (self as? any RawRepresentable)?.rawValue as? Int { return raw }
        return _typeKind(Builtin.dynamicType(self)) == _TypeKind.enumeration ? _caseNumber(inAny: self) : 1
    }
}
