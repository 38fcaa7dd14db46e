// `#expect(processExitsWith:)`, whose body runs in a copy of the process.

import _TestSupport

public enum ExitStatus: Sendable, Equatable, CustomStringConvertible {
    case exitCode(_ exitCode: CInt)
    case signal(_ signal: CInt)

    public var description: String {
        switch self {
        case .exitCode(let code): ".exitCode(\(code))"
        case .signal(let number): ".signal(\(number))"
        }
    }
}

public enum ExitTest {
    public struct Condition: Sendable, CustomStringConvertible {
        /// Without one, any failure will do.
        private let status: ExitStatus?

        public init(_ exitStatus: ExitStatus) { status = exitStatus }
        private init() { status = nil }

        public static var success: Condition { exitCode(0) }
        public static var failure: Condition { Condition() }
        public static func exitCode(_ exitCode: CInt) -> Condition { Condition(.exitCode(exitCode)) }
        public static func signal(_ signal: CInt) -> Condition { Condition(.signal(signal)) }

        public var description: String { status?.description ?? ".failure" }

        func isMet(by actual: ExitStatus) -> Bool { status.map { $0 == actual } ?? (actual != .exitCode(0)) }
    }

    public struct Result: Sendable {
        public var exitStatus: ExitStatus
        public var standardOutputContent: [UInt8]
        public var standardErrorContent: [UInt8]
    }
}

extension Check {
    fileprivate func exit(
        _ body: () async throws -> Void, with condition: ExitTest.Condition, observing: [PartialKeyPath<ExitTest.Result>],
        _ comment: () -> Comment?
    ) async throws -> ExitTest.Result {
        let (ending, output, errors) = await _runToExit(body)
        let status: ExitStatus =
            switch ending {
            case .exitCode(let code): .exitCode(code)
            case .signal(let number): .signal(number)
            }
        if !condition.isMet(by: status) { throw fail("expected \(condition), but the process ended with \(status)", comment()) }
        return ExitTest.Result(
            exitStatus: status, standardOutputContent: observing.contains(\ExitTest.Result.standardOutputContent) ? output : [],
            standardErrorContent: observing.contains(\ExitTest.Result.standardErrorContent) ? errors : [])
    }
}

@discardableResult
public func _expectAsync(
    processExitsWith condition: ExitTest.Condition, observing: [PartialKeyPath<ExitTest.Result>] = [],
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () async throws -> Void
) async -> ExitTest.Result? {
    try? await Check(isRequired: false, location: sourceLocation).exit(body, with: condition, observing: observing, comment)
}

@discardableResult
public func _requireAsync(
    processExitsWith condition: ExitTest.Condition, observing: [PartialKeyPath<ExitTest.Result>] = [],
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () async throws -> Void
) async throws -> ExitTest.Result {
    try await Check(isRequired: true, location: sourceLocation).exit(body, with: condition, observing: observing, comment)
}
