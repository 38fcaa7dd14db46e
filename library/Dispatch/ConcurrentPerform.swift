// A loop whose iterations the calling thread shares with the pool.

private final class SharedLoop {
    private let monitor = _Monitor.make()
    /// Borrowed from the caller, so it is touched only by a thread that has claimed iterations.
    private let body: UnsafePointer<(Range<Int>) -> Void>
    private var unclaimed: Range<Int>
    private var unfinishedCount: Int
    /// A claim takes this fraction of what is left: few claims, and short ones at the end.
    private let shares: Int

    init(_ iterations: Int, threads: Int, _ body: UnsafePointer<(Range<Int>) -> Void>) {
        (unclaimed, unfinishedCount, shares, self.body) = (0..<iterations, iterations, 8 * threads, body)
    }

    func help() {
        monitor.lock()
        while !unclaimed.isEmpty {
            let claimed = unclaimed.prefix(max(1, unclaimed.count / shares))
            unclaimed = claimed.upperBound..<unclaimed.upperBound
            monitor.unlock()
            body.pointee(claimed)
            monitor.lock()
            unfinishedCount -= claimed.count
        }
        let isOver = unfinishedCount == 0
        monitor.unlock()
        if isOver { monitor.signal() }
    }

    @inline(never) static func run(_ iterations: Int, _ body: (Range<Int>) -> Void) {
        guard iterations > 0 else { return }
        let threads = min(iterations, Pool.shared.processorCount)
        if threads == 1 { return body(0..<iterations) }
        withoutActuallyEscaping(body) { body in
            withUnsafePointer(to: body) { body in
                let loop = SharedLoop(iterations, threads: threads, body)
                for _ in 1..<threads { Pool.shared.submit { loop.help() } }
                loop.help()
                loop.monitor.locked { _ = loop.monitor.wait { loop.unfinishedCount == 0 } }
            }
        }
    }
}

extension DispatchQueue {
    @preconcurrency @inline(__always)
    public static func concurrentPerform(iterations: Int, execute work: @Sendable (Int) -> Void) {
        SharedLoop.run(iterations) { claimed in
            for index in claimed { work(index) }
        }
    }
}
