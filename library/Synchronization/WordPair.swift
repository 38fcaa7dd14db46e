// Atomic values of two words. Baseline x86-64 has no instruction for them, so a third word holds a lock.

public struct WordPair: Hashable, Comparable, Sendable, CustomStringConvertible, CustomDebugStringConvertible {
    public var first: UInt
    public var second: UInt

    public init(first: UInt, second: UInt) { (self.first, self.second) = (first, second) }

    public static func < (lhs: WordPair, rhs: WordPair) -> Bool { (lhs.first, lhs.second) < (rhs.first, rhs.second) }

    public var description: String { "WordPair(first: \(first), second: \(second))" }
    public var debugDescription: String { description }
}

extension WordPair: _AtomicBits {
    public static var _wordCount: Int { 3 }

    /// Stores what `change` makes of the pair that is there, and returns that.
    private static func update(_ words: UnsafeMutablePointer<UInt64>, _ change: (WordPair) -> WordPair) -> WordPair {
        let futex = _Futex(UnsafeMutableRawPointer(words + 2).assumingMemoryBound(to: UInt32.self))
        futex.lock()
        defer { futex.unlock() }
        let old = WordPair(first: UInt(words[0]), second: UInt(words[1]))
        let new = change(old)
        (words[0], words[1]) = (UInt64(new.first), UInt64(new.second))
        return old
    }

    public static func _load(from words: UnsafeMutablePointer<UInt64>) -> WordPair { update(words) { $0 } }
    public func _store(in words: UnsafeMutablePointer<UInt64>) { _ = _exchange(in: words) }
    public func _exchange(in words: UnsafeMutablePointer<UInt64>) -> WordPair { Self.update(words) { _ in self } }

    public func _replace(_ expected: WordPair, in words: UnsafeMutablePointer<UInt64>) -> WordPair {
        Self.update(words) { $0 == expected ? self : $0 }
    }
}

/// A type whose bytes are two words, none of them padding.
public protocol _AtomicPair: AtomicRepresentable where AtomicRepresentation == WordPair {}

extension _AtomicPair {
    public static func encodeAtomicRepresentation(_ value: consuming Self) -> WordPair { unsafeBitCast(value, to: WordPair.self) }
    public static func decodeAtomicRepresentation(_ storage: consuming WordPair) -> Self { unsafeBitCast(storage, to: Self.self) }
}

extension WordPair: _AtomicPair {}
extension Int128: _AtomicPair {}
extension UInt128: _AtomicPair {}
extension Duration: _AtomicPair {}
