// Timing a block of code.

import _TestSupport

public struct XCTPerformanceMetric: RawRepresentable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }
    public init(_ rawValue: String) { self.rawValue = rawValue }

    public static let wallClockTime = XCTPerformanceMetric("wallClockTime")
}

/// The ends of the part of the present round that counts.
private var measured: (start: Double, stop: Double?) = (0, nil)

extension XCTestCase {
    public class var defaultPerformanceMetrics: [XCTPerformanceMetric] { [.wallClockTime] }

    public func measure(file: StaticString = #filePath, line: Int = #line, block: () -> Void) {
        measureMetrics(
            Self.defaultPerformanceMetrics, automaticallyStartMeasuring: true, file: file, line: line, for: block)
    }

    /// Runs the block ten times and prints the average.
    public func measureMetrics(
        _ metrics: [XCTPerformanceMetric], automaticallyStartMeasuring: Bool, file: StaticString = #filePath,
        line: Int = #line,
        for block: () -> Void
    ) {
        let rounds = 10
        var total = 0.0
        for _ in 0..<rounds {
            startMeasuring()
            block()
            total += (measured.stop ?? _secondsNow()) - measured.start
        }
        print("\(name) measured an average of \(String(format: "%.6f", total / Double(rounds))) seconds")
    }

    public func startMeasuring() { measured = (_secondsNow(), nil) }
    public func stopMeasuring() { measured.stop = _secondsNow() }
}
