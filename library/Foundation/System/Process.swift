// Running another program.

private typealias CStrings = UnsafePointer<UnsafeMutablePointer<CChar>?>

@_silgen_name("posix_spawn_file_actions_init") private func beginActions(_ actions: UnsafeMutableRawPointer) -> Int32
@_silgen_name("posix_spawn_file_actions_destroy") private func endActions(_ actions: UnsafeMutableRawPointer) -> Int32

@_silgen_name("posix_spawn_file_actions_adddup2")
private func addRedirection(_ actions: UnsafeMutableRawPointer, _ descriptor: Int32, _ stream: Int32) -> Int32

@_silgen_name("posix_spawn_file_actions_addchdir_np")
private func addDirectory(_ actions: UnsafeMutableRawPointer, _ path: UnsafePointer<CChar>) -> Int32

@_silgen_name("posix_spawn")
private func spawn(
    _ child: UnsafeMutablePointer<pid_t>, _ path: UnsafePointer<CChar>, _ actions: UnsafeMutableRawPointer,
    _ attributes: UnsafeRawPointer?, _ arguments: CStrings, _ environment: CStrings
) -> Int32

open class Process: NSObject {
    public enum TerminationReason: Int, Sendable {
        case exit = 1
        case uncaughtSignal
    }

    public var executableURL: URL?
    public var arguments: [String]?
    public var environment: [String: String]?
    public var currentDirectoryURL: URL?
    // Each of these three is a `FileHandle` or a `Pipe`.
    public var standardInput: Any? = FileHandle.standardInput
    public var standardOutput: Any? = FileHandle.standardOutput
    public var standardError: Any? = FileHandle.standardError
    /// Called when the end of the program is noticed, by `waitUntilExit` or `isRunning`.
    public var terminationHandler: ((Process) -> Void)?
    public private(set) var processIdentifier: Int32 = 0
    private var waitStatus: Int32?

    public override init() {}

    public var launchPath: String? {
        get { executableURL?.path }
        set { executableURL = newValue.map { URL(fileURLWithPath: $0) } }
    }

    public var currentDirectoryPath: String {
        get { (currentDirectoryURL ?? URL.currentDirectory()).path }
        set { currentDirectoryURL = URL(fileURLWithPath: newValue) }
    }

    @discardableResult
    public class func run(
        _ url: URL, arguments: [String], terminationHandler: ((Process) -> Void)? = nil
    ) throws -> Process {
        let process = Process()
        (process.executableURL, process.arguments, process.terminationHandler) = (url, arguments, terminationHandler)
        try process.run()
        return process
    }

    public func launch() { try! run() }

    public func run() throws {
        guard let path = launchPath else { throw CocoaError(.fileNoSuchFile) }
        // Room for C's `posix_spawn_file_actions_t`.
        let actions = UnsafeMutableRawPointer.allocate(byteCount: 80, alignment: 8)
        _ = beginActions(actions)
        defer {
            _ = endActions(actions)
            actions.deallocate()
        }
        var childEnds: [FileHandle] = []
        for (stream, target) in [standardInput, standardOutput, standardError].enumerated() {
            let pipeEnd = (target as? Pipe).map { stream == 0 ? $0.fileHandleForReading : $0.fileHandleForWriting }
            let handle = pipeEnd ?? target as? FileHandle ?? FileHandle.nullDevice
            _ = addRedirection(actions, handle.fileDescriptor, Int32(stream))
            if pipeEnd != nil { childEnds.append(handle) }
        }
        if let folder = currentDirectoryURL { _ = addDirectory(actions, folder.path) }
        let variables = (environment ?? ProcessInfo.processInfo.environment).map { $0.key + "=" + $0.value }
        let words: [UnsafeMutablePointer<CChar>?] = ([path] + (arguments ?? [])).map { strdup($0) } + [nil]
        let settings: [UnsafeMutablePointer<CChar>?] = variables.map { strdup($0) } + [nil]
        defer { for text in words + settings { free(text) } }
        var child: pid_t = 0
        let failure = spawn(&child, path, actions, nil, words, settings)
        if failure != 0 {
            errno = failure
            throw CocoaError(path: path, isReading: false)
        }
        processIdentifier = child
        // A reader sees the end of a pipe only once no one else has it open.
        for handle in childEnds { handle.closeFile() }
    }

    private func wait(options: Int32) {
        guard processIdentifier != 0 && waitStatus == nil else { return }
        var status: Int32 = 0
        var result: pid_t
        repeat { result = waitpid(processIdentifier, &status, options) } while result < 0 && errno == EINTR
        if result == 0 { return }
        waitStatus = status
        terminationHandler?(self)
    }

    public func waitUntilExit() { wait(options: 0) }

    public var isRunning: Bool {
        wait(options: WNOHANG)
        return processIdentifier != 0 && waitStatus == nil
    }

    public func terminate() { send(SIGTERM) }
    public func interrupt() { send(SIGINT) }

    private func send(_ signal: Int32) {
        if isRunning { kill(processIdentifier, signal) }
    }

    private var finalStatus: Int32 {
        guard !isRunning, let status = waitStatus else { fatalError("the process has not ended") }
        return status
    }

    public var terminationReason: TerminationReason { finalStatus & 0x7F == 0 ? .exit : .uncaughtSignal }
    public var terminationStatus: Int32 { terminationReason == .exit ? finalStatus >> 8 & 0xFF : finalStatus & 0x7F }
}
