// This process: its arguments, its environment and its machine.

func environmentValue(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }

@_silgen_name("get_nprocs") private func onlineProcessorCount() -> Int32
@_silgen_name("get_phys_pages") private func physicalPageCount() -> Int
@_silgen_name("getpagesize") private func pageSize() -> Int32
@_silgen_name("gethostname") private func readHostName(_ buffer: UnsafeMutablePointer<CChar>, _ size: Int) -> Int32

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

open class ProcessInfo: NSObject {
    public static let processInfo = ProcessInfo()

    public var processName = Path.lastComponent(of: CommandLine.arguments.first ?? "")

    public var arguments: [String] { CommandLine.arguments }
    public var processIdentifier: Int32 { getpid() }
    public var processorCount: Int { Int(onlineProcessorCount()) }
    public var activeProcessorCount: Int { processorCount }
    public var physicalMemory: UInt64 { UInt64(physicalPageCount()) * UInt64(pageSize()) }
    public var systemUptime: TimeInterval { readClock(CLOCK_MONOTONIC) }
    public var globallyUniqueString: String { "\(UUID())-\(getpid())" }

    /// That of the kernel.
    public var operatingSystemVersion: OperatingSystemVersion {
        let release = (try? String(contentsOfFile: "/proc/sys/kernel/osrelease")) ?? ""
        let numbers = release.split { !$0.isNumber }.compactMap { Int($0) } + [0, 0, 0]
        return OperatingSystemVersion(majorVersion: numbers[0], minorVersion: numbers[1], patchVersion: numbers[2])
    }

    public func isOperatingSystemAtLeast(_ version: OperatingSystemVersion) -> Bool {
        operatingSystemVersion.parts >= version.parts
    }

    public var hostName: String {
        var buffer = [CChar](repeating: 0, count: 257)
        _ = readHostName(&buffer, 256)
        return buffer.withUnsafeBufferPointer { String(cString: $0.baseAddress!) }
    }

    public var environment: [String: String] {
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
