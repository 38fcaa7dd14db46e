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

public protocol CustomNSError: Error {
    static var errorDomain: String { get }
    var errorCode: Int { get }
    var errorUserInfo: [String: Any] { get }
}

extension CustomNSError {
    public static var errorDomain: String { _typeName(Self.self) }
    public var errorCode: Int { defaultCode(of: self) }
    public var errorUserInfo: [String: Any] { [:] }
}

/// An enum's integer raw value or the position of its case; 1 for any other error.
private func defaultCode(of error: any Error) -> Int {
    if let raw = (error as? any RawRepresentable)?.rawValue as? Int { return raw }
    return _typeKind(Builtin.dynamicType(error)) == _TypeKind.enumeration ? _caseNumber(inAny: error) : 1
}

extension Error {
    public var localizedDescription: String { NSError(_bridging: self).localizedDescription }
}

public var NSCocoaErrorDomain: String { "NSCocoaErrorDomain" }
public var NSPOSIXErrorDomain: String { "NSPOSIXErrorDomain" }
public var NSLocalizedDescriptionKey: String { "NSLocalizedDescription" }
public var NSLocalizedFailureReasonErrorKey: String { "NSLocalizedFailureReason" }
public var NSLocalizedRecoverySuggestionErrorKey: String { "NSLocalizedRecoverySuggestion" }
public var NSDebugDescriptionErrorKey: String { "NSDebugDescription" }
public var NSUnderlyingErrorKey: String { "NSUnderlyingError" }
public var NSFilePathErrorKey: String { "NSFilePath" }

open class NSError: NSObject, Error {
    public let domain: String
    public let code: Int
    public let userInfo: [String: Any]

    public init(domain: String, code: Int, userInfo: [String: Any]? = nil) {
        self.domain = domain
        self.code = code
        self.userInfo = userInfo ?? [:]
    }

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
        self.init(domain: domain, code: custom?.errorCode ?? defaultCode(of: error), userInfo: details)
    }

    open var localizedFailureReason: String? { userInfo[NSLocalizedFailureReasonErrorKey] as? String }
    open var localizedRecoverySuggestion: String? { userInfo[NSLocalizedRecoverySuggestionErrorKey] as? String }

    open var localizedDescription: String {
        if let text = userInfo[NSLocalizedDescriptionKey] as? String { return text }
        if domain == NSCocoaErrorDomain, let text = CocoaError.Code(rawValue: code).explanation { return text }
        return "The operation could not be completed. " + (localizedFailureReason ?? "(\(domain) error \(code).)")
    }

    open override var description: String { describeError(domain: domain, code: code, userInfo: userInfo) }
    open override var hash: Int { code }

    open override func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? NSError else { return false }
        return domain == other.domain && code == other.code
    }
}

@inline(never) private func describeError(domain: String, code: Int, userInfo: [String: Any]) -> String {
    let details = userInfo.map { "\($0.key)=\($0.value)" }.sorted().joined(separator: ", ")
    return "Error Domain=\(domain) Code=\(code) \"(null)\"" + (details.isEmpty ? "" : "UserInfo={" + details + "}")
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

public struct CocoaError: CustomNSError, CustomStringConvertible {
    public struct Code: RawRepresentable, Hashable, Sendable {
        public let rawValue: Int

        public init(rawValue: Int) { self.rawValue = rawValue }

        public static var fileNoSuchFile: Code { Code(rawValue: 4) }
        public static var fileReadUnknown: Code { Code(rawValue: 256) }
        public static var fileReadNoPermission: Code { Code(rawValue: 257) }
        public static var fileReadCorruptFile: Code { Code(rawValue: 259) }
        public static var fileReadNoSuchFile: Code { Code(rawValue: 260) }
        public static var fileReadInapplicableStringEncoding: Code { Code(rawValue: 261) }
        public static var fileReadUnsupportedScheme: Code { Code(rawValue: 262) }
        public static var fileWriteUnknown: Code { Code(rawValue: 512) }
        public static var fileWriteNoPermission: Code { Code(rawValue: 513) }
        public static var fileWriteFileExists: Code { Code(rawValue: 516) }
        public static var fileWriteInapplicableStringEncoding: Code { Code(rawValue: 517) }
        public static var fileWriteUnsupportedScheme: Code { Code(rawValue: 518) }
        public static var formatting: Code { Code(rawValue: 2048) }
        public static var propertyListReadCorrupt: Code { Code(rawValue: 3840) }
        public static var propertyListWriteInvalid: Code { Code(rawValue: 3851) }
        public static var coderReadCorrupt: Code { Code(rawValue: 4864) }
        public static var coderValueNotFound: Code { Code(rawValue: 4865) }
        public static var coderInvalidValue: Code { Code(rawValue: 4866) }

        public static func ~= (code: Code, error: any Error) -> Bool { (error as? CocoaError)?.code == code }

        var explanation: String? {
            let reason: String
            if self == .fileNoSuchFile || self == .fileReadNoSuchFile {
                reason = "The file doesn’t exist."
            } else if self == .fileReadNoPermission || self == .fileWriteNoPermission {
                reason = "You don’t have permission."
            } else if self == .fileWriteFileExists {
                reason = "A file with the same name already exists."
            } else if self == .coderValueNotFound {
                reason = "The data is missing."
            } else if self == .propertyListReadCorrupt || self == .coderReadCorrupt || self == .coderInvalidValue {
                reason = "The data isn’t in the correct format."
            } else {
                return nil
            }
            return "The operation could not be completed. " + reason
        }
    }

    public let code: Code
    public let userInfo: [String: Any]

    public init(_ code: Code, userInfo: [String: Any] = [:]) {
        self.code = code
        self.userInfo = userInfo
    }

    /// The error for the C call on `path` that has just failed.
    init(path: String, isReading: Bool) {
        let code: Code
        switch errno {
        case ENOENT: code = isReading ? .fileReadNoSuchFile : .fileNoSuchFile
        case EACCES, EPERM: code = isReading ? .fileReadNoPermission : .fileWriteNoPermission
        case EEXIST: code = .fileWriteFileExists
        default: code = isReading ? .fileReadUnknown : .fileWriteUnknown
        }
        self.init(code, userInfo: [NSFilePathErrorKey: path])
    }

    public static var fileNoSuchFile: Code { .fileNoSuchFile }
    public static var fileReadNoSuchFile: Code { .fileReadNoSuchFile }
    public static var fileReadNoPermission: Code { .fileReadNoPermission }
    public static var fileWriteNoPermission: Code { .fileWriteNoPermission }
    public static var fileWriteFileExists: Code { .fileWriteFileExists }

    public static var errorDomain: String { NSCocoaErrorDomain }
    public var errorCode: Int { code.rawValue }
    public var errorUserInfo: [String: Any] { userInfo }
    public var filePath: String? { userInfo[NSFilePathErrorKey] as? String }
    public var description: String { describeError(domain: NSCocoaErrorDomain, code: errorCode, userInfo: userInfo) }
}
