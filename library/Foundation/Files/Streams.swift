// Streams of bytes from and to memory and files. They block, and so need no run loop.

public protocol StreamDelegate: AnyObject {}

open class Stream: NSObject {
    public enum Status: UInt, Sendable {
        case notOpen, opening, open, reading, writing, atEnd, closed, error
    }

    public struct PropertyKey: RawRepresentable, Hashable, Sendable {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static var dataWrittenToMemoryStreamKey: Self { Self(rawValue: "kCFStreamPropertyDataWritten") }
        public static var fileCurrentOffsetKey: Self { Self(rawValue: "kCFStreamPropertyFileCurrentOffset") }
    }

    fileprivate final var status = Status.notOpen
    private var failure: (any Error)?
    /// What `open` opens, unless the stream is in memory.
    fileprivate final var source: (path: String, flags: Int32)?
    fileprivate final var file: FileHandle?

    open weak var delegate: (any StreamDelegate)?
    open var streamStatus: Status { status }
    open var streamError: (any Error)? { failure }

    public override init() {}

    open func open() {
        guard status == .notOpen else { return }
        status = .open
        if let source { file = attempt { try FileHandle(path: source.path, flags: source.flags) } }
    }

    open func close() {
        file = nil
        if status != .notOpen && status != .error { status = .closed }
    }

    open func property(forKey key: PropertyKey) -> AnyObject? {
        key == .fileCurrentOffsetKey ? (try? file?.offset()).map { NSNumber(value: $0) } : nil
    }

    fileprivate func attempt<T>(_ body: () throws -> T) -> T? {
        do { return try body() } catch {
            (status, failure) = (.error, (error as? CocoaError)?.underlying ?? error)
            return nil
        }
    }
}

open class InputStream: Stream {
    private var unread: Data

    public init(data: Data) { unread = data }

    public init?(url: URL) {
        guard url.isFileURL else { return nil }
        unread = Data()
        super.init()
        source = (url.path, O_RDONLY)
    }

    public convenience init?(fileAtPath path: String) { self.init(url: URL(fileURLWithPath: path)) }

    open var hasBytesAvailable: Bool { status == .open && (file != nil || !unread.isEmpty) }
    open func getBuffer(
        _ buffer: UnsafeMutablePointer<UnsafeMutablePointer<UInt8>?>, length: UnsafeMutablePointer<Int>
    ) -> Bool { false }

    open func read(_ buffer: UnsafeMutablePointer<UInt8>, maxLength: Int) -> Int {
        guard status == .open else { return status == .atEnd ? 0 : -1 }
        guard let piece = attempt({ try file?.read(upToCount: maxLength) ?? unread.prefix(maxLength) }) else {
            return -1
        }
        piece.copyBytes(to: buffer, count: piece.count)
        unread = unread.dropFirst(piece.count)
        if file == nil ? unread.isEmpty : piece.isEmpty && maxLength > 0 { status = .atEnd }
        return piece.count
    }

    package func readToEnd() throws -> Data {
        var (all, buffer) = (Data(), [UInt8](repeating: 0, count: 4096))
        while true {
            let count = read(&buffer, maxLength: 4096)
            if count < 0 { throw streamError ?? CocoaError(.fileReadUnknown) }
            if count == 0 { return all }
            all.append(contentsOf: buffer[..<count])
        }
    }
}

open class OutputStream: Stream {
    private var written = Data()
    private var target: UnsafeMutableBufferPointer<UInt8>?

    public required init(toMemory: ()) {}
    public init(toBuffer buffer: UnsafeMutablePointer<UInt8>, capacity: Int) {
        target = UnsafeMutableBufferPointer(start: buffer, count: capacity)
    }

    public init?(url: URL, append: Bool) {
        guard url.isFileURL else { return nil }
        super.init()
        source = (url.path, O_WRONLY | O_CREAT | (append ? O_APPEND : O_TRUNC))
    }

    public convenience init?(toFileAtPath path: String, append: Bool) {
        self.init(url: URL(fileURLWithPath: path), append: append)
    }
    open class func toMemory() -> Self { self.init(toMemory: ()) }

    open var hasSpaceAvailable: Bool { status == .open }

    @discardableResult
    open func write(_ buffer: UnsafePointer<UInt8>, maxLength count: Int) -> Int {
        guard status == .open else { return status == .atEnd ? 0 : -1 }
        let bytes = UnsafeBufferPointer(start: buffer, count: count)
        if let file { return attempt { try file.write(contentsOf: bytes) } == nil ? -1 : count }
        guard let room = target else {
            written.append(bytes)
            return count
        }
        guard attempt({ () -> Void in if count > room.count { throw POSIXError(.ENOMEM) } }) != nil else { return -1 }
        target = UnsafeMutableBufferPointer(rebasing: room.dropFirst(bytes.copyBytes(to: room)))
        if count == room.count { status = .atEnd }
        return count
    }

    open override func property(forKey key: PropertyKey) -> AnyObject? {
        key == .dataWrittenToMemoryStreamKey && source == nil && target == nil
            ? NSData(data: written) : super.property(forKey: key)
    }
}
