// Open files and pipes, and reading and writing whole files.

/// Throws if the C call on `path` that gave `result` failed.
@discardableResult
func check<T: SignedInteger>(_ result: T, _ path: String, isReading: Bool) throws -> T {
    if result < 0 { throw CocoaError(path: path, isReading: isReading) }
    return result
}

open class FileHandle: NSObject, @unchecked Sendable {
    public private(set) var fileDescriptor: Int32
    private let closesOnDeinit: Bool
    private var path = ""

    public init(fileDescriptor: Int32, closeOnDealloc: Bool = false) {
        self.fileDescriptor = fileDescriptor
        closesOnDeinit = closeOnDealloc
    }

    convenience init(path: String, flags: Int32) throws {
        self.init(
            fileDescriptor: try check(open(path, flags | O_CLOEXEC, 0o666), path, isReading: flags == O_RDONLY),
            closeOnDealloc: true)
        self.path = path
    }

    public convenience init(forReadingFrom url: URL) throws { try self.init(path: url.path, flags: O_RDONLY) }
    public convenience init(forWritingTo url: URL) throws { try self.init(path: url.path, flags: O_WRONLY) }
    public convenience init(forUpdating url: URL) throws { try self.init(path: url.path, flags: O_RDWR) }
    public convenience init?(forReadingAtPath path: String) { self.init(existing: path, flags: O_RDONLY) }
    public convenience init?(forWritingAtPath path: String) { self.init(existing: path, flags: O_WRONLY) }
    public convenience init?(forUpdatingAtPath path: String) { self.init(existing: path, flags: O_RDWR) }

    private convenience init?(existing path: String, flags: Int32) {
        let descriptor = open(path, flags | O_CLOEXEC)
        if descriptor < 0 { return nil }
        self.init(fileDescriptor: descriptor, closeOnDealloc: true)
    }

    deinit {
        if closesOnDeinit { closeFile() }
    }

    public static let standardInput = FileHandle(fileDescriptor: STDIN_FILENO)
    public static let standardOutput = FileHandle(fileDescriptor: STDOUT_FILENO)
    public static let standardError = FileHandle(fileDescriptor: STDERR_FILENO)
    public static let nullDevice = FileHandle(forUpdatingAtPath: "/dev/null")!

    /// What one read gives: nothing only at the end.
    private func readOnce(atMost limit: Int) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: min(limit, 65_536)) { buffer, count in
            var result: Int
            repeat {
                result = Glibc.read(fileDescriptor, buffer.baseAddress, min(limit, buffer.count))
            } while result < 0 && errno == EINTR
            count = try check(result, path, isReading: true)
        }
    }

    open func read(upToCount limit: Int) throws -> Data? {
        var data = Data()
        while data.count < limit {
            let piece = try readOnce(atMost: limit - data.count)
            if piece.isEmpty { break }
            data.append(contentsOf: piece)
        }
        return data.isEmpty ? nil : data
    }

    open func readToEnd() throws -> Data? { try read(upToCount: Int.max) }

    open func write<T: DataProtocol>(contentsOf data: T) throws {
        var rest = [UInt8](data)[...]
        while !rest.isEmpty {
            let written = rest.withUnsafeBytes { Glibc.write(fileDescriptor, $0.baseAddress, $0.count) }
            if written >= 0 || errno != EINTR { rest.removeFirst(try check(written, path, isReading: false)) }
        }
    }

    open func offset() throws -> UInt64 { try seek(0, SEEK_CUR) }
    @discardableResult open func seekToEnd() throws -> UInt64 { try seek(0, SEEK_END) }
    open func seek(toOffset offset: UInt64) throws { _ = try seek(Int(offset), SEEK_SET) }
    open func synchronize() throws { try check(fsync(fileDescriptor), path, isReading: false) }

    private func seek(_ offset: Int, _ origin: Int32) throws -> UInt64 {
        UInt64(try check(lseek(fileDescriptor, offset, origin), path, isReading: true))
    }

    open func truncate(atOffset offset: UInt64) throws {
        try check(ftruncate(fileDescriptor, Int(offset)), path, isReading: false)
        try seek(toOffset: offset)
    }

    open func close() throws {
        if fileDescriptor < 0 { return }
        defer { fileDescriptor = -1 }
        try check(Glibc.close(fileDescriptor), path, isReading: false)
    }

    private let handlerLock = NSLock()
    private var handler: (@Sendable (FileHandle) -> Void)?
    private var isWatched = false

    /// Called on another thread whenever there is something to read, and once more at the end.
    open var readabilityHandler: (@Sendable (FileHandle) -> Void)? {
        get { handlerLock.withLock { handler } }
        set {
            handlerLock.withLock {
                handler = newValue
                if newValue != nil && !isWatched { Thread.detachNewThread(watch) }
                isWatched = isWatched || newValue != nil
            }
        }
    }

    @Sendable private func watch() {
        var isOpen = true
        func goesOn() -> Bool {
            isWatched = isOpen && handler != nil && fileDescriptor >= 0
            return isWatched
        }
        while handlerLock.withLock(goesOn) {
            var request = pollfd(fd: fileDescriptor, events: Int16(POLLIN))
            guard poll(&request, 1, 50) > 0 else { continue }
            readabilityHandler?(self)
            isOpen = request.revents & request.events != 0
        }
    }

    // The older forms trap where the others throw.
    open var availableData: Data { Data(try! readOnce(atMost: Int.max)) }
    open var offsetInFile: UInt64 { try! offset() }
    open func readData(ofLength length: Int) -> Data { try! read(upToCount: length) ?? Data() }
    open func readDataToEndOfFile() -> Data { readData(ofLength: Int.max) }
    open func write(_ data: Data) { try! write(contentsOf: data) }
    @discardableResult open func seekToEndOfFile() -> UInt64 { try! seekToEnd() }
    open func seek(toFileOffset offset: UInt64) { try! seek(toOffset: offset) }
    open func truncateFile(atOffset offset: UInt64) { try! truncate(atOffset: offset) }
    open func synchronizeFile() { try? synchronize() }
    open func closeFile() { try? close() }
}

@_silgen_name("pipe2") private func makePipe(_ descriptors: UnsafeMutablePointer<Int32>, _ flags: Int32) -> Int32

open class Pipe: NSObject, @unchecked Sendable {
    public let fileHandleForReading: FileHandle
    public let fileHandleForWriting: FileHandle

    public override init() {
        var descriptors: [Int32] = [-1, -1]
        _ = makePipe(&descriptors, O_CLOEXEC)
        fileHandleForReading = FileHandle(fileDescriptor: descriptors[0], closeOnDealloc: true)
        fileHandleForWriting = FileHandle(fileDescriptor: descriptors[1], closeOnDealloc: true)
    }
}

// MARK: Whole files

extension Data {
    public struct ReadingOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var mappedIfSafe: Self { Self(rawValue: 1) }
        public static var uncached: Self { Self(rawValue: 2) }
        public static var alwaysMapped: Self { Self(rawValue: 8) }
    }

    public struct WritingOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var atomic: Self { Self(rawValue: 1) }
        public static var atomicWrite: Self { atomic }
        public static var withoutOverwriting: Self { Self(rawValue: 2) }
    }

    public init(contentsOf url: URL, options: ReadingOptions = []) throws {
        guard url.isFileURL else { throw CocoaError(.fileReadUnsupportedScheme) }
        try self.init(path: url.path)
    }

    init(path: String) throws { self = try FileHandle(path: path, flags: O_RDONLY).readToEnd() ?? Data() }

    public func write(to url: URL, options: WritingOptions = []) throws {
        guard url.isFileURL else { throw CocoaError(.fileWriteUnsupportedScheme) }
        try write(path: url.path, options: options)
    }

    func write(path: String, options: WritingOptions) throws {
        guard options.contains(.atomic) else {
            let file = try FileHandle(
                path: path, flags: O_WRONLY | O_CREAT | (options.contains(.withoutOverwriting) ? O_EXCL : O_TRUNC))
            try file.write(contentsOf: self)
            return try file.close()
        }
        let draft = Path.appending(".draft-\(UUID())", to: Path.deletingLastComponent(of: path))
        defer { unlink(draft) }
        try write(path: draft, options: .withoutOverwriting)
        if let old = FileStatus(path) { chmod(draft, old.permissions) }
        try check(rename(draft, path), path, isReading: false)
    }
}

extension String {
    public init(contentsOf url: URL, encoding: Encoding) throws { try self.init(file: Data(contentsOf: url), encoding) }
    public init(contentsOfFile path: String, encoding: Encoding) throws {
        try self.init(file: Data(path: path), encoding)
    }
    public init(contentsOfFile path: String) throws { try self.init(contentsOf: URL(fileURLWithPath: path)) }
    public init(contentsOfFile path: String, usedEncoding: inout Encoding) throws {
        try self.init(contentsOf: URL(fileURLWithPath: path), usedEncoding: &usedEncoding)
    }

    public init(contentsOf url: URL) throws {
        var encoding = Encoding.utf8
        try self.init(contentsOf: url, usedEncoding: &encoding)
    }

    public init(contentsOf url: URL, usedEncoding: inout Encoding) throws {
        let data = try Data(contentsOf: url)
        usedEncoding = Encoding(markAtStartOf: data)
        try self.init(file: data, usedEncoding)
    }

    private init(file: Data, _ encoding: Encoding) throws {
        guard let text = String(data: file, encoding: encoding) else { throw CocoaError(.fileReadCorruptFile) }
        self = text
    }
}

extension StringProtocol {
    public func write(to url: URL, atomically: Bool, encoding: String.Encoding) throws {
        try fileContents(encoding).write(to: url, options: atomically ? .atomic : [])
    }

    public func write<T: StringProtocol>(toFile path: T, atomically: Bool, encoding: String.Encoding) throws {
        try fileContents(encoding).write(path: String(path), options: atomically ? .atomic : [])
    }

    private func fileContents(_ encoding: String.Encoding) throws -> Data {
        guard let data = data(using: encoding) else { throw CocoaError(.fileWriteInapplicableStringEncoding) }
        return data
    }
}
