// The main queue, whose work runs holding the main actor.

import Glibc

private final class MainQueue: DispatchQueue, @unchecked Sendable {
    static let shared: MainQueue = {
        let queue = MainQueue(label: "com.apple.main-thread")
        mainQueueIfUsed = queue
        return queue
    }()

    override func submit(isBarrier: Bool, _ work: @escaping () -> Void) {
        _enqueueOnMain {
            self.whileCurrent(work)
            _afterMainQueueWork?()
        }
    }

    override func perform(isBarrier: Bool, _ work: () -> Void) {
        trapIfCurrent()
        let done = DispatchSemaphore(value: 0)
        withoutActuallyEscaping(work) { work in
            withUnsafePointer(to: work) { work in
                submit(isBarrier: true) {
                    work.pointee()
                    done.signal()
                }
                done.wait()
            }
        }
    }

    override func suspend() {}
    override func resume() {}
    override func setTarget(queue: DispatchQueue?) {}
}

/// For the main run loop. Only the holder of the main actor uses it.
nonisolated(unsafe) package var _afterMainQueueWork: (() -> Void)? = nil

extension DispatchQueue {
    public class var main: DispatchQueue { MainQueue.shared }
}

/// Whether `dispatchMain` has left the main queue to other threads.
nonisolated(unsafe) package private(set) var _isMainThreadParked = false

public func dispatchMain() -> Never {
    _isMainThreadParked = true
    while true { _drainMain { while true { sleep(UInt32.max) } } }
}
