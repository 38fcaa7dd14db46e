// What the lazy operators read from. The throwing and the plain form of an operator share one iterator.

/// The iterator below an operator, which ends for good once the operator's closure has thrown.
///
/// `Failure` is `any Error`, or else the only type that the base throws, with a closure that throws nothing.
struct _AsyncSource<Base: AsyncIteratorProtocol, Failure: Error> {
    private var base: Base
    var isFinished = false

    init(_ base: Base) { self.base = base }

    @inline(__always)
    mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Base.Element? {
        if isFinished { return nil }
        do { return try await base.next(isolation: actor) } catch { throw widen(error) }
    }

    @inline(__always)
    mutating func apply<Result>(
        _ closure: (Base.Element) async throws -> Result, to element: Base.Element,
        isolation actor: isolated (any Actor)?
    ) async throws(Failure) -> Result {
        do { return try await closure(element) } catch { throw finish(with: error) }
    }

    private func widen(_ error: Base.Failure) -> Failure {
        Builtin.isSameType(Base.Failure.self, Failure.self) ? Builtin.bitCast(error) : _knownError(error)
    }

    mutating func finish(with error: any Error) -> Failure {
        isFinished = true
        return error as! Failure
    }
}
