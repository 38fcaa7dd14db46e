// Hashing: one multiplication for every eight bytes, from a seed that is random in each process.

public protocol Hashable: Equatable {
    var hashValue: Int { get }
    func hash(into hasher: inout Hasher)

    /// Some packages hash through this, and give types their own.
    func _rawHashValue(seed: Int) -> Int
    /// The value of a built-in number apart from its type, by which `AnyHashable` compares it.
    var _numericIdentity: _NumericIdentity? { get }
    /// What `AnyHashable` holds in place of this value, if anything.
    func _toCustomAnyHashable() -> AnyHashable?
}

extension Hashable {
    public var hashValue: Int { _rawHashValue(seed: 0) }

    public func _rawHashValue(seed: Int) -> Int {
        var hasher = Hasher(_seed: _hashSeed() ^ Builtin.convert(seed))
        hash(into: &hasher)
        return hasher.finalize()
    }

    public var _numericIdentity: _NumericIdentity? { nil }
    public func _toCustomAnyHashable() -> AnyHashable? { nil }
}

/// Digests a stream of bytes. Where the sizes of the pieces are constants, all but the multiplications fold away.
public struct Hasher {
    var _state: UInt64
    /// Bytes that do not yet fill a word, and how many bits they take.
    var _pending: UInt64
    var _pendingBits: UInt64

    public init() { self.init(_seed: _hashSeed()) }

    @_transparent
    init(_seed seed: UInt64) {
        _state = seed
        _pending = 0
        _pendingBits = 0
    }

    @inline(__always)
    public mutating func combine<H: Hashable>(_ value: H) { value.hash(into: &self) }

    public mutating func combine(bytes: UnsafeRawBufferPointer) {
        guard let start = bytes.baseAddress else { return }
        var offset = 0
        while offset &+ 8 <= bytes.count {
            _combine(Builtin.loadUnaligned(start + offset), byteCount: 8)
            offset &+= 8
        }
        while offset < bytes.count {
            _combine(UInt64(bytes[offset]), byteCount: 1)
            offset &+= 1
        }
    }

    /// Feeds the low `byteCount` bytes of `bits`, whose other bytes are zero.
    @inline(__always)
    package mutating func _combine(_ bits: UInt64, byteCount: Int) {
        let used = _pendingBits
        let total: UInt64 = used &+ Builtin.convert(byteCount &* 8)
        _pending |= Builtin.shiftLeft(bits, used)
        _pendingBits = total & 63
        if total >= 64 {
            _state = _scramble(_state ^ _pending)
            _pending = Builtin.shiftRight(Builtin.shiftRight(bits, 1), 63 &- used)
        }
    }

    @inline(__always)
    public func finalize() -> Int {
        if _pendingBits == 0 { return Builtin.convert(_state) }
        return Builtin.convert(_scramble(_state ^ _pending ^ Builtin.shiftLeft(_pendingBits, 56)))
    }

    /// A hasher for one member of an unordered collection. Summing the results makes their order irrelevant.
    func _forMember() -> Hasher { Hasher(_seed: _state) }
}

/// The two halves of the full product, combined, so that every input bit affects both ends of the result.
@inline(__always)
func _foldedProduct(_ a: UInt64, _ b: UInt64) -> UInt64 {
    let left: UInt128 = Builtin.convert(a)
    let right: UInt128 = Builtin.convert(b)
    let product = Builtin.multiply(left, right)
    let low: UInt64 = Builtin.convert(product)
    let high: UInt64 = Builtin.convert(Builtin.shiftRight(product, 64))
    return low ^ high
}

/// The multiplier is 2^64 divided by the golden ratio, which spreads consecutive values evenly.
@inline(__always)
func _scramble(_ value: UInt64) -> UInt64 { _foldedProduct(value, 0x9E37_79B9_7F4A_7C15) }
