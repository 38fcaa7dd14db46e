// This process: its arguments, its environment and its machine.

func environmentValue(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }

@_silgen_name("get_nprocs") private func onlineProcessorCount() -> Int32
@_silgen_name("get_phys_pages") private func physicalPageCount() -> Int

public struct OperatingSystemVersion: Hashable, Sendable {
    public var majorVersion: Int
    public var minorVersion: Int
    public var patchVersion: Int

    public init(majorVersion: Int = 0, minorVersion: Int = 0, patchVersion: Int = 0) {
        self.majorVersion = majorVersion
        self.minorVersion = minorVersion
        self.patchVersion = patchVersion
    }

    var parts: (Int, Int, Int) { (majorVersion, minorVersion, patchVersion) }
}

open class ProcessInfo: NSObject, @unchecked Sendable {
    public static let processInfo = ProcessInfo()

    open var processName = Path.lastComponent(of: CommandLine.arguments.first ?? "")

    open var arguments: [String] { CommandLine.arguments }
    open var processIdentifier: Int32 { getpid() }
    open var processorCount: Int { Int(onlineProcessorCount()) }
    open var activeProcessorCount: Int { processorCount }
    open var physicalMemory: UInt64 { UInt64(physicalPageCount()) * UInt64(getpagesize()) }
    open var systemUptime: TimeInterval { readClock(CLOCK_MONOTONIC) }
    open var userName: String { NSUserName() }
    open var fullUserName: String { NSFullUserName() }
    open var globallyUniqueString: String { "\(UUID())-\(getpid())" }

    /// That of the kernel.
    open var operatingSystemVersion: OperatingSystemVersion {
        let release = (try? String(contentsOfFile: "/proc/sys/kernel/osrelease")) ?? ""
        let numbers = release.split { !$0.isNumber }.compactMap { Int($0) } + [0, 0, 0]
        return OperatingSystemVersion(majorVersion: numbers[0], minorVersion: numbers[1], patchVersion: numbers[2])
    }

    open var operatingSystemVersionString: String {
        let lines = ((try? String(contentsOfFile: "/etc/os-release", encoding: .utf8)) ?? "").split(separator: "\n")
        return lines.first { $0.hasPrefix("PRETTY_NAME=") }.map { $0.dropFirst(12).filter { $0 != "\"" } } ?? "Linux"
    }

    open func isOperatingSystemAtLeast(_ version: OperatingSystemVersion) -> Bool {
        operatingSystemVersion.parts >= version.parts
    }

    open var hostName: String {
        var buffer = [CChar](repeating: 0, count: 257)
        gethostname(&buffer, 256)
        return buffer.withUnsafeBufferPointer { String(cString: $0.baseAddress!) }
    }

    open var environment: [String: String] {
        var variables: [String: String] = [:]
        var slot = environ
        while let entry = slot.pointee {
            let halves = String(cString: entry).split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            if halves.count == 2 { variables[String(halves[0])] = String(halves[1]) }
            slot += 1
        }
        return variables
    }
}

public func NSLog(_ format: String, _ arguments: any CVarArg...) {
    let process = ProcessInfo.processInfo
    fputs("\(Date()) \(process.processName)[\(getpid())] \(String(format: format, arguments: arguments))\n", stderr)
}
