// Errors that have a domain, a code and a description for people.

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

public protocol RecoverableError: Error {
    var recoveryOptions: [String] { get }
    func attemptRecovery(optionIndex: Int) -> Bool
}

public protocol CustomNSError: Error {
    static var errorDomain: String { get }
    var errorCode: Int { get }
    var errorUserInfo: [String: Any] { get }
}

extension CustomNSError {
    public static var errorDomain: String { _typeName(Self.self) }
    public var errorCode: Int { _defaultCode(of: self) }
    public var errorUserInfo: [String: Any] { [:] }
}

extension Error {
    public var _domain: String { NSError(_bridging: self).domain }
    public var _code: Int { NSError(_bridging: self).code }
    public var localizedDescription: String { (self as? NSError ?? NSError(_bridging: self)).localizedDescription }
}

public var NSCocoaErrorDomain: String { "NSCocoaErrorDomain" }
public var NSPOSIXErrorDomain: String { "NSPOSIXErrorDomain" }
public var NSLocalizedDescriptionKey: String { "NSLocalizedDescription" }
public var NSLocalizedFailureReasonErrorKey: String { "NSLocalizedFailureReason" }
public var NSLocalizedRecoverySuggestionErrorKey: String { "NSLocalizedRecoverySuggestion" }
public var NSDebugDescriptionErrorKey: String { "NSDebugDescription" }
public var NSUnderlyingErrorKey: String { "NSUnderlyingError" }
public var NSHelpAnchorErrorKey: String { "NSHelpAnchor" }
public var NSURLErrorKey: String { "NSURL" }
public var NSURLErrorDomain: String { "NSURLErrorDomain" }
public var NSOSStatusErrorDomain: String { "NSOSStatusErrorDomain" }
public var NSFilePathErrorKey: String { "NSFilePath" }

open class NSError: NSObject, Error, NSCopying, NSSecureCoding, @unchecked Sendable {
    public typealias UserInfoKey = String

    public let domain: String
    public let code: Int
    public let userInfo: [String: Any]

    public init(domain: String, code: Int, userInfo: [String: Any]? = nil) {
        self.domain = domain
        self.code = code
        self.userInfo = userInfo ?? [:]
    }

    public required init?(coder: NSCoder) {
        domain = coder.decodeObject(forKey: "NSDomain") as? String ?? ""
        code = coder.decodeInteger(forKey: "NSCode")
        userInfo = coder.decodeObject(forKey: "NSUserInfo") as? [String: Any] ?? [:]
    }

    open func encode(with coder: NSCoder) {
        coder.encode(domain, forKey: "NSDomain")
        coder.encode(code, forKey: "NSCode")
        coder.encode(userInfo, forKey: "NSUserInfo")
    }

    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { self }

    /// The compiler makes `error as NSError` into this.
    public convenience init(_bridging error: any Error) {
        if let object = error as? NSError {
            self.init(domain: object.domain, code: object.code, userInfo: object.userInfo)
            return
        }
        let custom = error as? any CustomNSError
        var details: [String: Any] = custom?.errorUserInfo ?? [:]
        if let localized = error as? any LocalizedError {
            if let text = localized.errorDescription { details[NSLocalizedDescriptionKey] = text }
            if let text = localized.failureReason { details[NSLocalizedFailureReasonErrorKey] = text }
            if let text = localized.recoverySuggestion { details[NSLocalizedRecoverySuggestionErrorKey] = text }
        }
        let domain = custom.map { type(of: $0).errorDomain } ?? _typeName(Builtin.dynamicType(error))
        self.init(domain: domain, code: custom?.errorCode ?? _defaultCode(of: error), userInfo: details)
    }

    open var localizedFailureReason: String? {
        if let reason = userInfo[NSLocalizedFailureReasonErrorKey] as? String { return reason }
        if domain == NSPOSIXErrorDomain { return String(cString: strerror(Int32(truncatingIfNeeded: code))) }
        return domain == NSCocoaErrorDomain ? CocoaError.Code(rawValue: code).reason : nil
    }

    open var localizedRecoverySuggestion: String? { userInfo[NSLocalizedRecoverySuggestionErrorKey] as? String }

    open var helpAnchor: String? { userInfo[NSHelpAnchorErrorKey] as? String }

    open var localizedDescription: String {
        userInfo[NSLocalizedDescriptionKey] as? String ?? "The operation could not be completed. "
            + (localizedFailureReason ?? "(\(domain) error \(code).)")
    }

    open override var description: String {
        let details = userInfo.map { "\($0.key)=\($0.value)" }.sorted().joined(separator: ", ")
        return "Error Domain=\(domain) Code=\(code) \"\(localizedFailureReason ?? "(null)")\""
            + (details.isEmpty ? "" : "UserInfo={" + details + "}")
    }

    open override var hash: Int { code }

    open override func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? NSError else { return false }
        return domain == other.domain && code == other.code
    }
}

/// An error of a domain that has a type of its own casts to that type. Of Swift's errors, only `CocoaError` casts back.
extension NSError: _BridgedCastSource, _CastTarget {
    package static func _cast(_ source: Any, into result: UnsafeMutableRawPointer) -> Bool {
        guard self == NSError.self, !(type(of: source) is AnyClass), let error = source as? CocoaError else {
            return false
        }
        Builtin.initialize(result, error.object)
        return true
    }

    package func _castValue(for target: Any.Type) -> Any? {
        if domain == NSCocoaErrorDomain && target == CocoaError.self {
            return CocoaError(.init(rawValue: code), userInfo: userInfo)
        }
        guard domain == NSPOSIXErrorDomain, target == POSIXError.self,
            let code = POSIXErrorCode(rawValue: Int32(truncatingIfNeeded: code))
        else { return nil }
        return POSIXError(code, userInfo: userInfo)
    }
}

extension DecodingError: CustomNSError {
    public static var errorDomain: String { NSCocoaErrorDomain }

    public var errorCode: Int {
        switch self {
        case .keyNotFound, .valueNotFound: return CocoaError.Code.coderValueNotFound.rawValue
        case .typeMismatch, .dataCorrupted: return CocoaError.Code.coderReadCorrupt.rawValue
        }
    }
}

extension EncodingError: CustomNSError {
    public static var errorDomain: String { NSCocoaErrorDomain }
    public var errorCode: Int { CocoaError.Code.coderInvalidValue.rawValue }
}
