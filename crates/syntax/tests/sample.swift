// Well-formed syntax of every kind. It is only parsed, so the names need not exist.
@_exported import struct Geometry.Point
/* outer /* inner */ outer */
infix operator ∪ : Sum
@attached(member, names: named(init(a:)))
macro Traced<T>(_ a: T = #line) -> T = #externalMacro(module: "M", type: "T") where T: Error

public protocol Store<Key>: class, Sendable where Key: Hashable {
    associatedtype Key: Equatable = Int where Key.Magnitude == Key
    var count: Int { get async throws }
    subscript(key: Key) -> Int? { mutating get nonmutating set }
    static func ∪<T>(a: Self, b: T) -> Self
}

indirect enum Tree<Value>: ~Copyable {
    case leaf, `default`(Value, depth: Int = 0), pair(_ left: Tree, (Int) -> Void)
}

@MainActor open class Counter<each T, let size: Int>: Base, @unchecked Sendable {
    @Clamped(0, to: 9,) public private(set) lazy var level: Int! = { 1 }()
    unowned(unsafe) let owner: (any Owner & AnyObject)?
    nonisolated(unsafe) static var grid: [3 of [String: InlineArray<2, Int>]], (a, b) = (0x1.8p-2, 1_0e3)
    class final var name: String { "n\(1, radix: 2)" }
    var first: Int {
        @storageRestrictions(initializes: items) init(value) { items = [value] }
        _read { yield items[0] }
        _modify { yield &items[0] }
    }
    required convenience init?<S>(_ items: borrowing S..., in place: inout sending Int) throws(Failure) {
        self.init(values: repeat each items); super.init()
    }
    isolated deinit { discard self }
    #declareMembers(3)
}

extension [Int].Iterator: @retroactive Equatable {}
typealias Handler<T> = @Sendable @isolated(any) (_ value: T, Int...) async -> some Sequence<T>.Type

actor Worker {
    func run(@Builder _ body: @escaping @autoclosure () throws -> (x: Int, y: Int)) async rethrows {
        async let value = await load(consume item, copy other, unsafe pointer[0])
        outer: for try await case let (x?, .some(y)) in pairs where x > y {
            switch x {
            case 0, 1 + 1 where flag: fallthrough
            case is Int, Tree<Int>.leaf: continue outer
            @unknown default: break outer
            }
        }
        repeat { defer { count += 1 } } while #isolation < 3
        guard #available(macOS 13, *), let self, var item: Item = next() else { throw .empty }
        do throws(Failure) { try work() } catch .empty, .full where retry { return } catch { _ = error }
        let size = if small { 1 } else if large { 3 } else { switch kind { default: 2 } }
        let paths = [\Point.x, \.?.y!, \[Int].[0], \(Int, Int).1, \Point.Type.origin, \.self]
        let table: [_: _] = ["+": (+), #"\d"#: #/a/b/#, "none": [:]]
        Task { @MainActor [unowned self] _, second async throws in print(#function, $state) }
    }
}
