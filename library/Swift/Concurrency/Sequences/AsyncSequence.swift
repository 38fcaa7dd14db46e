// Sequences whose elements arrive over time.

/// A conforming type writes either `next`, and gets the other. What that one throws is its `Failure`.
@rethrows
public protocol AsyncIteratorProtocol<Element, Failure> {
    associatedtype Element
    associatedtype Failure: Error = any Error

    // Where a type writes both, the first decides its `Failure`.
    mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element?
    mutating func next() async throws(Failure) -> Element?
}

extension AsyncIteratorProtocol {
    @inline(__always)
    public mutating func next() async throws(Failure) -> Element? { try await next(isolation: nil) }

    @inline(__always)
    public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> Element? {
        try await next()
    }
}

@rethrows
public protocol AsyncSequence<Element, Failure> {
    associatedtype AsyncIterator: AsyncIteratorProtocol
    associatedtype Element where AsyncIterator.Element == Element
    associatedtype Failure: Error = AsyncIterator.Failure where AsyncIterator.Failure == Failure

    func makeAsyncIterator() -> AsyncIterator
}
