// Operators on async sequences, written with `next(isolation:)` and typed failures.
struct Source<Base: Sequence>: AsyncSequence {
    typealias Element = Base.Element
    let base: Base
    struct Iterator: AsyncIteratorProtocol {
        var base: Base.Iterator
        mutating func next() async -> Element? { base.next() }
    }
    func makeAsyncIterator() -> Iterator { Iterator(base: base.makeIterator()) }
}
extension Sequence { var async: Source<Self> { Source(base: self) } }
struct Scan<Base: AsyncSequence, Total>: AsyncSequence {
    let base: Base, start: Total, step: (Total, Base.Element) -> Total
    struct AsyncIterator: AsyncIteratorProtocol {
        var base: Base.AsyncIterator, total: Total
        let step: (Total, Base.Element) -> Total
        mutating func next(isolation actor: isolated (any Actor)?) async throws(Base.Failure) -> Total? {
            guard let element = try await base.next(isolation: actor) else { return nil }
            total = step(total, element)
            return total
        }
    }
    func makeAsyncIterator() -> AsyncIterator { .init(base: base.makeAsyncIterator(), total: start, step: step) }
}
struct Zip<A: AsyncSequence, B: AsyncSequence>: AsyncSequence {
    typealias Element = (A.Element, B.Element)
    let a: A, b: B
    struct AsyncIterator: AsyncIteratorProtocol {
        var a: A.AsyncIterator, b: B.AsyncIterator
        mutating func next() async rethrows -> Element? {
            guard let x = try await a.next(), let y = try await b.next() else { return nil }
            return (x, y)
        }
    }
    func makeAsyncIterator() -> AsyncIterator { AsyncIterator(a: a.makeAsyncIterator(), b: b.makeAsyncIterator()) }
}
extension Array {
    init<S: AsyncSequence>(_ source: S) async rethrows where S.Element == Element {
        self.init()
        for try await element in source { append(element) }
    }
}
enum Bad: Error { case at(Int) }
struct Faulty: AsyncSequence, AsyncIteratorProtocol {
    var n = 0
    mutating func next() async throws(Bad) -> Int? { n += 1; if n == 4 { throw .at(n) }; return n }
    func makeAsyncIterator() -> Faulty { self }
}
print(await Array(Scan(base: (1...5).async, start: 0, step: +)))
print(await Array(Zip(a: "abc".async, b: (10...).async)))
do { for try await n in Scan(base: Faulty().map { $0 * 2 }, start: "", step: { $0 + "\($1)" }) { print(n) } } catch { print(error) }
print(Faulty.Failure.self, Source<[Int]>.Failure.self, type(of: [1].async.map { $0 }.filter { $0 > 0 }.dropFirst().dropFirst()))
print(try await Array(Faulty().prefix(3)), try await Faulty().contains(2))
print(await Array([1, nil, 3].async.map { $0 }), await Array([[1, 2], [], [3]].async.flatMap { $0.async }))
print((try? await Array([1].async.flatMap { _ in Faulty() })) as Any)
print(await ["bb", "a", "cc"].async.max { $0.count < $1.count } as Any, await ["bb", "a", "c"].async.min { $0.count < $1.count } as Any)
