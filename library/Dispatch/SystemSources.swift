// Sources for what the system reports: descriptors that are ready, and signals.

import Glibc

public protocol DispatchSourceRead: DispatchSourceProtocol {}
public protocol DispatchSourceWrite: DispatchSourceProtocol {}
public protocol DispatchSourceSignal: DispatchSourceProtocol {}

extension DispatchSource {
    public static func makeReadSource(fileDescriptor: Int32, queue: DispatchQueue? = nil) -> any DispatchSourceRead {
        DescriptorSource(fileDescriptor, events: POLLIN, queue: queue)
    }

    public static func makeWriteSource(fileDescriptor: Int32, queue: DispatchQueue? = nil) -> any DispatchSourceWrite {
        DescriptorSource(fileDescriptor, events: POLLOUT, queue: queue)
    }

    public static func makeSignalSource(signal: Int32, queue: DispatchQueue? = nil) -> any DispatchSourceSignal {
        SignalSource(signal, queue: queue)
    }
}

private func makePipe() -> (reader: Int32, writer: Int32) {
    var ends: [Int32] = [-1, -1]
    Builtin.trapIf(pipe(&ends) != 0, "The system cannot open another pipe")
    for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
    return (ends[0], ends[1])
}

/// Has a thread of its own until it is cancelled.
private final class DescriptorSource: DispatchSource, DispatchSourceRead, DispatchSourceWrite, @unchecked Sendable {
    private static var bytesToRead: UInt { 0x541B }

    /// Closing its writer ends the thread's wait.
    private let interruption = makePipe()

    init(_ descriptor: Int32, events: Int32, queue: DispatchQueue?) {
        super.init(handle: UInt(descriptor), queue: queue)
        _startThread { [self] in
            var watched = [(descriptor, events), (interruption.reader, POLLIN)].map { pollfd(fd: $0, events: Int16($1), revents: 0) }
            while waitUntilHandled() {
                guard poll(&watched, 2, -1) > 0 && watched[0].revents != 0 else { continue }
                var available: Int32 = 1
                if events == POLLIN { _ = ioctl(descriptor, Self.bytesToRead, &available) }
                merge { _ in UInt(max(1, available)) }
            }
            close(interruption.reader)
        }
    }

    override func didCancel() { close(interruption.writer) }
}

/// The handler of a signal writes its number to a pipe, which one thread reads.
private final class SignalSource: DispatchSource, DispatchSourceSignal, @unchecked Sendable {
    private static let monitor = _Monitor.make()
    nonisolated(unsafe) private static var all: [SignalSource] = []
    nonisolated(unsafe) private static var writer: Int32 = -1

    init(_ number: Int32, queue: DispatchQueue?) {
        super.init(handle: UInt(number), queue: queue)
        Self.monitor.locked {
            if Self.writer < 0 { Self.startListening() }
            Self.all.append(self)
        }
    }

    private static func startListening() {
        let ends = makePipe()
        writer = ends.writer
        _startThread {
            var number: UInt8 = 0
            while true {
                guard read(ends.reader, &number, 1) == 1 else { continue }
                for source in monitor.locked({ all }) where source.handle == number { source.merge { $0 + 1 } }
            }
        }
    }

    /// Programs ignore the signal before this, to keep it from ending the process.
    override func didActivate() {
        signal(Int32(handle)) { number in
            let saved = errno
            var number = UInt8(number)
            _ = write(SignalSource.writer, &number, 1)
            errno = saved
        }
    }

    override func didCancel() { Self.monitor.locked { Self.all.removeAll { $0 === self } } }
}
