// The errors of Foundation's own domains.

/// An error that is a code and details. The type also has its codes' names, as in `catch CocoaError.fileNoSuchFile`.
public protocol _DomainError: CustomNSError, Hashable, CustomStringConvertible {
    associatedtype Code: RawRepresentable, Hashable where Code.RawValue: BinaryInteger

    var code: Code { get }
    var userInfo: [String: Any] { get }
}

extension _DomainError {
    public var errorCode: Int { Int(code.rawValue) }
    /// The older classes throw their errors in this form.
    var object: NSError { NSError(domain: Self.errorDomain, code: errorCode, userInfo: userInfo) }
    public var errorUserInfo: [String: Any] { userInfo }
    public var description: String { object.description }
    public static func == (lhs: Self, rhs: Self) -> Bool { lhs.code == rhs.code }
    public func hash(into hasher: inout Hasher) { hasher.combine(code) }
}

public struct CocoaError: _DomainError, @unchecked Sendable {
    public struct Code: RawRepresentable, Hashable, Sendable {
        public let rawValue: Int

        public init(rawValue: Int) { self.rawValue = rawValue }

        public static var fileNoSuchFile: Code { Code(rawValue: 4) }
        public static var fileLocking: Code { Code(rawValue: 255) }
        public static var fileReadUnknown: Code { Code(rawValue: 256) }
        public static var fileReadNoPermission: Code { Code(rawValue: 257) }
        public static var fileReadInvalidFileName: Code { Code(rawValue: 258) }
        public static var fileReadCorruptFile: Code { Code(rawValue: 259) }
        public static var fileReadNoSuchFile: Code { Code(rawValue: 260) }
        public static var fileReadInapplicableStringEncoding: Code { Code(rawValue: 261) }
        public static var fileReadUnsupportedScheme: Code { Code(rawValue: 262) }
        public static var fileReadTooLarge: Code { Code(rawValue: 263) }
        public static var fileReadUnknownStringEncoding: Code { Code(rawValue: 264) }
        public static var fileWriteUnknown: Code { Code(rawValue: 512) }
        public static var fileWriteNoPermission: Code { Code(rawValue: 513) }
        public static var fileWriteInvalidFileName: Code { Code(rawValue: 514) }
        public static var fileWriteFileExists: Code { Code(rawValue: 516) }
        public static var fileWriteInapplicableStringEncoding: Code { Code(rawValue: 517) }
        public static var fileWriteUnsupportedScheme: Code { Code(rawValue: 518) }
        public static var fileWriteOutOfSpace: Code { Code(rawValue: 640) }
        public static var fileWriteVolumeReadOnly: Code { Code(rawValue: 642) }
        public static var keyValueValidation: Code { Code(rawValue: 1024) }
        public static var formatting: Code { Code(rawValue: 2048) }
        public static var userCancelled: Code { Code(rawValue: 3072) }
        public static var featureUnsupported: Code { Code(rawValue: 3328) }
        public static var executableNotLoadable: Code { Code(rawValue: 3584) }
        public static var propertyListReadCorrupt: Code { Code(rawValue: 3840) }
        public static var propertyListWriteInvalid: Code { Code(rawValue: 3851) }
        public static var coderReadCorrupt: Code { Code(rawValue: 4864) }
        public static var coderValueNotFound: Code { Code(rawValue: 4865) }
        public static var coderInvalidValue: Code { Code(rawValue: 4866) }

        public static func ~= (code: Code, error: any Error) -> Bool { (error as? CocoaError)?.code == code }

        var reason: String? {
            switch rawValue {
            case 4, 260: "The file doesn’t exist."
            case 257, 513: "You don’t have permission."
            case 258, 514: "The file name is invalid."
            case 259: "The file isn’t in the correct format."
            case 261, 517: "The specified text encoding isn’t applicable."
            case 262, 518: "The specified URL type isn’t supported."
            case 516: "A file with the same name already exists."
            case 640: "There isn’t enough space."
            case 642: "The volume is read only."
            case 1024, 2048: "The value is invalid."
            case 3072: "The operation was cancelled."
            case 3328: "The requested operation is not supported."
            case 3840: "The data is not in the correct format."
            case 3851: "An error occurred in the destination for the data."
            case 4864, 4866: "The data isn’t in the correct format."
            case 4865: "The data is missing."
            default: nil
            }
        }
    }

    public let code: Code
    public let userInfo: [String: Any]

    public init(_ code: Code, userInfo: [String: Any] = [:]) { (self.code, self.userInfo) = (code, userInfo) }
    init(_ code: Code, because problem: String) { self.init(code, userInfo: [NSDebugDescriptionErrorKey: problem]) }

    /// The error for the C call on `path` that has just failed.
    init(path: String, isReading: Bool) {
        let code: Code
        switch errno {
        case ENOENT: code = isReading ? .fileReadNoSuchFile : .fileNoSuchFile
        case EACCES, EPERM: code = isReading ? .fileReadNoPermission : .fileWriteNoPermission
        case ENAMETOOLONG: code = isReading ? .fileReadInvalidFileName : .fileWriteInvalidFileName
        case EEXIST: code = .fileWriteFileExists
        case ENOSPC: code = .fileWriteOutOfSpace
        case EROFS: code = .fileWriteVolumeReadOnly
        default: code = isReading ? .fileReadUnknown : .fileWriteUnknown
        }
        self.init(
            code,
            userInfo: [
                NSFilePathErrorKey: path, NSUnderlyingErrorKey: NSError(domain: NSPOSIXErrorDomain, code: Int(errno)),
            ])
    }

    public static func error(_ code: Code, userInfo: [AnyHashable: Any]? = nil, url: URL? = nil) -> any Error {
        var details = userInfo as? [String: Any] ?? [:]
        if let url { details[NSURLErrorKey] = url }
        return CocoaError(code, userInfo: details)
    }

    public static var fileNoSuchFile: Code { .fileNoSuchFile }
    public static var fileReadUnknown: Code { .fileReadUnknown }
    public static var fileReadNoPermission: Code { .fileReadNoPermission }
    public static var fileReadInvalidFileName: Code { .fileReadInvalidFileName }
    public static var fileReadCorruptFile: Code { .fileReadCorruptFile }
    public static var fileReadNoSuchFile: Code { .fileReadNoSuchFile }
    public static var fileReadInapplicableStringEncoding: Code { .fileReadInapplicableStringEncoding }
    public static var fileReadUnsupportedScheme: Code { .fileReadUnsupportedScheme }
    public static var fileReadUnknownStringEncoding: Code { .fileReadUnknownStringEncoding }
    public static var fileWriteUnknown: Code { .fileWriteUnknown }
    public static var fileWriteNoPermission: Code { .fileWriteNoPermission }
    public static var fileWriteInvalidFileName: Code { .fileWriteInvalidFileName }
    public static var fileWriteFileExists: Code { .fileWriteFileExists }
    public static var fileWriteInapplicableStringEncoding: Code { .fileWriteInapplicableStringEncoding }
    public static var fileWriteUnsupportedScheme: Code { .fileWriteUnsupportedScheme }
    public static var fileWriteOutOfSpace: Code { .fileWriteOutOfSpace }
    public static var fileWriteVolumeReadOnly: Code { .fileWriteVolumeReadOnly }
    public static var formatting: Code { .formatting }
    public static var userCancelled: Code { .userCancelled }
    public static var featureUnsupported: Code { .featureUnsupported }
    public static var propertyListReadCorrupt: Code { .propertyListReadCorrupt }
    public static var propertyListWriteInvalid: Code { .propertyListWriteInvalid }
    public static var coderReadCorrupt: Code { .coderReadCorrupt }
    public static var coderValueNotFound: Code { .coderValueNotFound }
    public static var coderInvalidValue: Code { .coderInvalidValue }

    public static var errorDomain: String { NSCocoaErrorDomain }
    public var filePath: String? { userInfo[NSFilePathErrorKey] as? String }
    public var url: URL? { userInfo[NSURLErrorKey] as? URL ?? filePath.map { URL(fileURLWithPath: $0) } }
    public var underlying: (any Error)? { userInfo[NSUnderlyingErrorKey] as? any Error }
    public var isFileError: Bool { (0...1023).contains(errorCode) }
}

public var NSFileNoSuchFileError: Int { 4 }
public var NSFileReadUnknownError: Int { 256 }
public var NSFileReadNoPermissionError: Int { 257 }
public var NSFileReadCorruptFileError: Int { 259 }
public var NSFileReadNoSuchFileError: Int { 260 }
public var NSFileWriteUnknownError: Int { 512 }
public var NSFileWriteNoPermissionError: Int { 513 }
public var NSFileWriteFileExistsError: Int { 516 }
public var NSUserCancelledError: Int { 3072 }
public var NSPropertyListReadCorruptError: Int { 3840 }

public struct POSIXError: _DomainError, @unchecked Sendable {
    public typealias Code = POSIXErrorCode

    public let code: Code
    public let userInfo: [String: Any]

    public init(_ code: Code, userInfo: [String: Any] = [:]) { (self.code, self.userInfo) = (code, userInfo) }

    public static var errorDomain: String { NSPOSIXErrorDomain }
    public static var EPERM: Code { .EPERM }
    public static var ENOENT: Code { .ENOENT }
    public static var EINTR: Code { .EINTR }
    public static var EIO: Code { .EIO }
    public static var EBADF: Code { .EBADF }
    public static var EAGAIN: Code { .EAGAIN }
    public static var EACCES: Code { .EACCES }
    public static var EEXIST: Code { .EEXIST }
    public static var ENOTDIR: Code { .ENOTDIR }
    public static var EISDIR: Code { .EISDIR }
    public static var EINVAL: Code { .EINVAL }
    public static var EPIPE: Code { .EPIPE }
    public static var ENOTEMPTY: Code { .ENOTEMPTY }
    public static var ETIMEDOUT: Code { .ETIMEDOUT }
}

extension POSIXErrorCode {
    public static func ~= (code: POSIXErrorCode, error: any Error) -> Bool { (error as? POSIXError)?.code == code }
}

public struct URLError: _DomainError, @unchecked Sendable {
    public struct Code: RawRepresentable, Hashable, Sendable {
        public let rawValue: Int

        public init(rawValue: Int) { self.rawValue = rawValue }

        public static var unknown: Code { Code(rawValue: -1) }
        public static var backgroundSessionRequiresSharedContainer: Code { Code(rawValue: -995) }
        public static var backgroundSessionInUseByAnotherProcess: Code { Code(rawValue: -996) }
        public static var backgroundSessionWasDisconnected: Code { Code(rawValue: -997) }
        public static var cancelled: Code { Code(rawValue: -999) }
        public static var badURL: Code { Code(rawValue: -1000) }
        public static var timedOut: Code { Code(rawValue: -1001) }
        public static var unsupportedURL: Code { Code(rawValue: -1002) }
        public static var cannotFindHost: Code { Code(rawValue: -1003) }
        public static var cannotConnectToHost: Code { Code(rawValue: -1004) }
        public static var networkConnectionLost: Code { Code(rawValue: -1005) }
        public static var dnsLookupFailed: Code { Code(rawValue: -1006) }
        public static var httpTooManyRedirects: Code { Code(rawValue: -1007) }
        public static var resourceUnavailable: Code { Code(rawValue: -1008) }
        public static var notConnectedToInternet: Code { Code(rawValue: -1009) }
        public static var redirectToNonExistentLocation: Code { Code(rawValue: -1010) }
        public static var badServerResponse: Code { Code(rawValue: -1011) }
        public static var userCancelledAuthentication: Code { Code(rawValue: -1012) }
        public static var userAuthenticationRequired: Code { Code(rawValue: -1013) }
        public static var zeroByteResource: Code { Code(rawValue: -1014) }
        public static var cannotDecodeRawData: Code { Code(rawValue: -1015) }
        public static var cannotDecodeContentData: Code { Code(rawValue: -1016) }
        public static var cannotParseResponse: Code { Code(rawValue: -1017) }
        public static var internationalRoamingOff: Code { Code(rawValue: -1018) }
        public static var callIsActive: Code { Code(rawValue: -1019) }
        public static var dataNotAllowed: Code { Code(rawValue: -1020) }
        public static var requestBodyStreamExhausted: Code { Code(rawValue: -1021) }
        public static var appTransportSecurityRequiresSecureConnection: Code { Code(rawValue: -1022) }
        public static var fileDoesNotExist: Code { Code(rawValue: -1100) }
        public static var fileIsDirectory: Code { Code(rawValue: -1101) }
        public static var noPermissionsToReadFile: Code { Code(rawValue: -1102) }
        public static var dataLengthExceedsMaximum: Code { Code(rawValue: -1103) }
        public static var secureConnectionFailed: Code { Code(rawValue: -1200) }
        public static var serverCertificateHasBadDate: Code { Code(rawValue: -1201) }
        public static var serverCertificateUntrusted: Code { Code(rawValue: -1202) }
        public static var serverCertificateHasUnknownRoot: Code { Code(rawValue: -1203) }
        public static var serverCertificateNotYetValid: Code { Code(rawValue: -1204) }
        public static var clientCertificateRejected: Code { Code(rawValue: -1205) }
        public static var clientCertificateRequired: Code { Code(rawValue: -1206) }
        public static var cannotLoadFromNetwork: Code { Code(rawValue: -2000) }
        public static var cannotCreateFile: Code { Code(rawValue: -3000) }
        public static var cannotOpenFile: Code { Code(rawValue: -3001) }
        public static var cannotCloseFile: Code { Code(rawValue: -3002) }
        public static var cannotWriteToFile: Code { Code(rawValue: -3003) }
        public static var cannotRemoveFile: Code { Code(rawValue: -3004) }
        public static var cannotMoveFile: Code { Code(rawValue: -3005) }
        public static var downloadDecodingFailedMidStream: Code { Code(rawValue: -3006) }
        public static var downloadDecodingFailedToComplete: Code { Code(rawValue: -3007) }

        public static func ~= (code: Code, error: any Error) -> Bool { (error as? URLError)?.code == code }
    }

    public let code: Code
    public let userInfo: [String: Any]

    public init(_ code: Code, userInfo: [String: Any] = [:]) { (self.code, self.userInfo) = (code, userInfo) }

    public static var errorDomain: String { NSURLErrorDomain }
    public static var cancelled: Code { .cancelled }
    public static var badURL: Code { .badURL }
    public static var timedOut: Code { .timedOut }
    public static var notConnectedToInternet: Code { .notConnectedToInternet }
    public static var badServerResponse: Code { .badServerResponse }
}
