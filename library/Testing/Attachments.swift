// Values that a test attaches to its result.

public protocol Attachable {
    var estimatedAttachmentByteCount: Int? { get }

    func withUnsafeBytes<R>(for attachment: borrowing Attachment<Self>, _ body: (UnsafeRawBufferPointer) throws -> R) throws -> R
    func preferredName(for attachment: borrowing Attachment<Self>, basedOn suggestedName: String) -> String
}

extension Attachable {
    public var estimatedAttachmentByteCount: Int? { nil }

    public func preferredName(for attachment: borrowing Attachment<Self>, basedOn suggestedName: String) -> String {
        suggestedName
    }
}

extension Attachable where Self: Collection, Element == UInt8 {
    public var estimatedAttachmentByteCount: Int? { count }

    public func withUnsafeBytes<R>(for attachment: borrowing Attachment<Self>, _ body: (UnsafeRawBufferPointer) throws -> R) throws -> R {
        try Array<UInt8>(self).withUnsafeBytes(body)
    }
}

extension Attachable where Self: StringProtocol {
    public var estimatedAttachmentByteCount: Int? { utf8.count }

    public func withUnsafeBytes<R>(for attachment: borrowing Attachment<Self>, _ body: (UnsafeRawBufferPointer) throws -> R) throws -> R {
        try Array<UInt8>(utf8).withUnsafeBytes(body)
    }
}

extension Array: Attachable where Element == UInt8 {}
extension ContiguousArray: Attachable where Element == UInt8 {}
extension ArraySlice: Attachable where Element == UInt8 {}
extension String: Attachable {}
extension Substring: Attachable {}

public struct Attachment<AttachableValue: Attachable> {
    public let attachableValue: AttachableValue
    private let suggestedName: String

    public init(
        _ attachableValue: AttachableValue, named preferredName: String? = nil, sourceLocation: SourceLocation = #_sourceLocation
    ) {
        self.attachableValue = attachableValue
        suggestedName = preferredName ?? "untitled"
    }

    public var preferredName: String { attachableValue.preferredName(for: self, basedOn: suggestedName) }

    public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) throws -> R {
        try attachableValue.withUnsafeBytes(for: self, body)
    }

    /// Names the attachment in the output, and keeps no file of it.
    public static func record(_ attachment: Attachment, sourceLocation: SourceLocation = #_sourceLocation) {
        print("\(Test.current?.name ?? "a test") attached \(attachment.preferredName)")
    }

    public static func record(
        _ attachableValue: AttachableValue, named preferredName: String? = nil, sourceLocation: SourceLocation = #_sourceLocation
    ) {
        record(Attachment(attachableValue, named: preferredName))
    }
}
