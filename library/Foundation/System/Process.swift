// Running another program.

@_silgen_name("waitid")
private func awaitChange(
    _ kind: Int32, _ child: pid_t, _ information: UnsafeMutableRawPointer, _ options: Int32
) -> Int32

open class Process: NSObject, @unchecked Sendable {
    public enum TerminationReason: Int, Sendable {
        case exit = 1
        case uncaughtSignal
    }

    open var executableURL: URL?
    open var arguments: [String]?
    open var environment: [String: String]?
    open var currentDirectoryURL: URL?
    // Each of these three is a `FileHandle` or a `Pipe`.
    open var standardInput: Any? = FileHandle.standardInput
    open var standardOutput: Any? = FileHandle.standardOutput
    open var standardError: Any? = FileHandle.standardError
    open var qualityOfService = QualityOfService.default
    public private(set) var processIdentifier: Int32 = 0
    private var waitStatus: Int32?
    /// Held while the child is reaped and the handler runs.
    private let reaping = NSRecursiveLock()
    /// A closure, so that only a program with a handler links threads.
    private var watch: ((Process) -> Void)?

    open var terminationHandler: ((Process) -> Void)? {
        didSet {
            watch = { process in Thread.detachNewThread { process.waitUntilExit() } }
            if processIdentifier != 0 { watch?(self) }
        }
    }

    public override init() {}

    open var launchPath: String? {
        get { executableURL?.path }
        set { executableURL = newValue.map { URL(fileURLWithPath: $0) } }
    }

    open var currentDirectoryPath: String {
        get { (currentDirectoryURL ?? URL.currentDirectory()).path }
        set { currentDirectoryURL = URL(fileURLWithPath: newValue) }
    }

    @discardableResult
    open class func run(
        _ url: URL, arguments: [String], terminationHandler: ((Process) -> Void)? = nil
    ) throws -> Process {
        let process = Process()
        (process.executableURL, process.arguments, process.terminationHandler) = (url, arguments, terminationHandler)
        try process.run()
        return process
    }

    @discardableResult
    open class func launchedProcess(launchPath: String, arguments: [String]) -> Process {
        try! run(URL(fileURLWithPath: launchPath), arguments: arguments)
    }

    open func launch() { try! run() }

    open func run() throws {
        guard let path = launchPath else { throw CocoaError(.fileNoSuchFile) }
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        var childEnds: [FileHandle] = []
        for (stream, target) in [standardInput, standardOutput, standardError].enumerated() {
            let pipeEnd = (target as? Pipe).map { stream == 0 ? $0.fileHandleForReading : $0.fileHandleForWriting }
            let handle = pipeEnd ?? target as? FileHandle ?? FileHandle.nullDevice
            posix_spawn_file_actions_adddup2(&actions, handle.fileDescriptor, Int32(stream))
            if pipeEnd != nil { childEnds.append(handle) }
        }
        if let folder = currentDirectoryURL { posix_spawn_file_actions_addchdir_np(&actions, folder.path) }
        let variables = (environment ?? ProcessInfo.processInfo.environment).map { $0.key + "=" + $0.value }
        let words: [UnsafeMutablePointer<CChar>?] = ([path] + (arguments ?? [])).map { strdup($0) } + [nil]
        let settings: [UnsafeMutablePointer<CChar>?] = variables.map { strdup($0) } + [nil]
        defer { for text in words + settings { free(text) } }
        var child: pid_t = 0
        let failure = posix_spawn(&child, path, &actions, nil, words, settings)
        if failure != 0 {
            errno = failure
            throw CocoaError(path: path, isReading: true).object
        }
        processIdentifier = child
        // A reader sees the end of a pipe only once no one else has it open.
        for handle in childEnds { handle.closeFile() }
        watch?(self)
    }

    open func waitUntilExit() {
        // Leaves the child for `isRunning` to reap, so that several threads can wait.
        let (byProcess, exitedButKept): (Int32, Int32) = (1, 0x100_0004)
        var information = [UInt8](repeating: 0, count: 128)
        while isRunning { _ = awaitChange(byProcess, processIdentifier, &information, exitedButKept) }
    }

    open var isRunning: Bool {
        reaping.lock()
        defer { reaping.unlock() }
        guard processIdentifier != 0 && waitStatus == nil else { return false }
        var status: Int32 = 0
        if waitpid(processIdentifier, &status, WNOHANG) == 0 { return true }
        waitStatus = status
        terminationHandler?(self)
        return false
    }

    open func terminate() { send(SIGTERM) }
    open func interrupt() { send(SIGINT) }
    @discardableResult open func suspend() -> Bool { send(SIGSTOP) }
    @discardableResult open func resume() -> Bool { send(SIGCONT) }
    @discardableResult private func send(_ signal: Int32) -> Bool { isRunning && kill(processIdentifier, signal) == 0 }

    private var finalStatus: Int32 {
        guard !isRunning, let status = waitStatus else { fatalError("the process has not ended") }
        return status
    }

    open var terminationReason: TerminationReason { finalStatus & 0x7F == 0 ? .exit : .uncaughtSignal }
    open var terminationStatus: Int32 { terminationReason == .exit ? finalStatus >> 8 & 0xFF : finalStatus & 0x7F }
}
