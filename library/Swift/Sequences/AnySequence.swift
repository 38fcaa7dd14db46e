// Sequences and iterators that hide their type.

/// Copies of one share its position.
public struct AnyIterator<Element>: IteratorProtocol, Sequence {
    public typealias Iterator = AnyIterator<Element>

    let _next: () -> Element?

    public init(_ body: @escaping () -> Element?) { _next = body }

    public init<I: IteratorProtocol>(_ base: I) where I.Element == Element {
        var iterator = base
        _next = { () -> Element? in iterator.next() }
    }

    public func next() -> Element? { _next() }
}

public struct AnySequence<Element>: Sequence {
    public typealias Iterator = AnyIterator<Element>

    let _makeIterator: () -> AnyIterator<Element>

    public init<I: IteratorProtocol>(_ makeUnderlyingIterator: @escaping () -> I) where I.Element == Element {
        _makeIterator = { () -> AnyIterator<Element> in AnyIterator<Element>(makeUnderlyingIterator()) }
    }

    public init<S: Sequence>(_ base: S) where S.Element == Element {
        _makeIterator = { () -> AnyIterator<Element> in AnyIterator<Element>(base.makeIterator()) }
    }

    public func makeIterator() -> AnyIterator<Element> { _makeIterator() }

    public func dropFirst(_ k: Int = 1) -> AnySequence<Element> {
        AnySequence<Element>(DropFirstSequence<AnySequence<Element>>(self, dropping: k))
    }

    public func prefix(_ maxLength: Int = 1) -> AnySequence<Element> {
        AnySequence<Element>(PrefixSequence<AnySequence<Element>>(self, maxLength: maxLength))
    }

    public func drop(while predicate: (Element) throws -> Bool) rethrows -> AnySequence<Element> {
        AnySequence<Element>(try makeIterator().drop(while: predicate))
    }
}
