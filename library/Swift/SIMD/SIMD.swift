// What all SIMD vectors share. A vector is a struct of scalars, and an operation goes lane by lane
// a constant number of times, which the back end unrolls and turns into vector instructions.

public protocol SIMDStorage {
    associatedtype Scalar: Codable, Hashable

    init()
    var scalarCount: Int { get }
    subscript(index: Int) -> Scalar { get set }
}

extension SIMDStorage {
    @_transparent public static var scalarCount: Int { Self().scalarCount }
}

public protocol SIMDScalar: Codable, Hashable {
    associatedtype SIMDMaskScalar: SIMDScalar, FixedWidthInteger, SignedInteger

    init()
}

extension SIMDScalar {
    public typealias SIMD2Storage = SIMD2<Self>
    public typealias SIMD4Storage = SIMD4<Self>
    public typealias SIMD8Storage = SIMD8<Self>
    public typealias SIMD16Storage = SIMD16<Self>
    public typealias SIMD32Storage = SIMD32<Self>
    public typealias SIMD64Storage = SIMD64<Self>
}

extension Int: SIMDScalar { public typealias SIMDMaskScalar = Int }
extension UInt: SIMDScalar { public typealias SIMDMaskScalar = Int }
extension Int8: SIMDScalar { public typealias SIMDMaskScalar = Int8 }
extension UInt8: SIMDScalar { public typealias SIMDMaskScalar = Int8 }
extension Int16: SIMDScalar { public typealias SIMDMaskScalar = Int16 }
extension UInt16: SIMDScalar { public typealias SIMDMaskScalar = Int16 }
extension Int32: SIMDScalar { public typealias SIMDMaskScalar = Int32 }
extension UInt32: SIMDScalar { public typealias SIMDMaskScalar = Int32 }
extension Int64: SIMDScalar { public typealias SIMDMaskScalar = Int64 }
extension UInt64: SIMDScalar { public typealias SIMDMaskScalar = Int64 }
extension Float16: SIMDScalar { public typealias SIMDMaskScalar = Int16 }
extension Float: SIMDScalar { public typealias SIMDMaskScalar = Int32 }
extension Double: SIMDScalar { public typealias SIMDMaskScalar = Int64 }

public protocol SIMD<Scalar>: SIMDStorage, Codable, Hashable, CustomStringConvertible, ExpressibleByArrayLiteral {
    associatedtype MaskStorage: SIMD where MaskStorage.Scalar: FixedWidthInteger & SignedInteger

    /// Asks for the lanes in order.
    init(_lanes lane: (Int) -> Scalar)
    /// Combines the lanes from first to last.
    func _reduced(_ combine: (Scalar, Scalar) -> Scalar) -> Scalar
}

extension SIMD {
    public typealias _Mask = SIMDMask<MaskStorage>

    @inline(__always) public init(_lanes lane: (Int) -> Scalar) {
        self.init()
        for index in indices { self[index] = lane(index) }
    }

    @inline(__always) public func _reduced(_ combine: (Scalar, Scalar) -> Scalar) -> Scalar {
        var result = self[0]
        for index in 1..<scalarCount { result = combine(result, self[index]) }
        return result
    }

    @inline(__always) public init(repeating value: Scalar) { self.init(_lanes: { _ in value }) }
    @inline(__always) public init(arrayLiteral scalars: Scalar...) { self.init(_all: scalars) }
    public init<S: Sequence>(_ scalars: S) where S.Element == Scalar { self.init(_all: [Scalar](scalars)) }

    @inline(__always) init(_all scalars: [Scalar]) {
        Builtin.trapIf(scalars.count > Self.scalarCount, "Too many elements in sequence.")
        Builtin.trapIf(scalars.count < Self.scalarCount, "Not enough elements in sequence.")
        self.init(_lanes: { scalars[$0] })
    }

    @_transparent public var indices: Range<Int> { 0..<scalarCount }
    var _scalars: [Scalar] { indices.map { self[$0] } }

    @inline(__always) public static func == (a: Self, b: Self) -> Bool { all(a .== b) }

    public func hash(into hasher: inout Hasher) {
        for index in indices { hasher.combine(self[index]) }
    }

    public var description: String {
        _typeName(Self.self, qualified: false) + "(" + _scalars.map { "\($0)" }.joined(separator: ", ") + ")"
    }

    public func encode(to encoder: any Encoder) throws { try _scalars.encode(to: encoder) }

    public init(from decoder: any Decoder) throws {
        let scalars = try [Scalar](from: decoder)
        guard scalars.count == Self.scalarCount else {
            throw DecodingError._corrupted(
                at: decoder.codingPath, "Expected vector with exactly \(Self.scalarCount) elements.")
        }
        self.init(_all: scalars)
    }

    @inline(__always) public func replacing(with other: Self, where mask: _Mask) -> Self {
        Self(_lanes: { mask[$0] ? other[$0] : self[$0] })
    }

    @_transparent public func replacing(with other: Scalar, where mask: _Mask) -> Self {
        replacing(with: Self(repeating: other), where: mask)
    }

    public mutating func replace(with other: Self, where mask: _Mask) { self = replacing(with: other, where: mask) }
    public mutating func replace(with other: Scalar, where mask: _Mask) { self = replacing(with: other, where: mask) }
}

// MARK: Conversions and rearrangements

/// A vector of the library, which converts from others with the same number of lanes.
public protocol _Vector: SIMD, CustomDebugStringConvertible where Scalar: SIMDScalar {
    /// One type for each number of lanes.
    associatedtype _Shape
}

extension _Vector {
    public var debugDescription: String { description }

    /// The lanes at the given positions, which wrap around.
    @inline(__always) func _gathered<Positions: SIMD, Result: SIMD>(at positions: Positions) -> Result
    where Positions.Scalar: FixedWidthInteger, Result.Scalar == Scalar {
        Result(_lanes: { self[Int(UInt(truncatingIfNeeded: positions[$0]) % UInt(scalarCount))] })
    }

    public subscript<Index: FixedWidthInteger>(index: SIMD2<Index>) -> SIMD2<Scalar> { _gathered(at: index) }
    public subscript<Index: FixedWidthInteger>(index: SIMD3<Index>) -> SIMD3<Scalar> { _gathered(at: index) }
    public subscript<Index: FixedWidthInteger>(index: SIMD4<Index>) -> SIMD4<Scalar> { _gathered(at: index) }
    public subscript<Index: FixedWidthInteger>(index: SIMD8<Index>) -> SIMD8<Scalar> { _gathered(at: index) }
    public subscript<Index: FixedWidthInteger>(index: SIMD16<Index>) -> SIMD16<Scalar> { _gathered(at: index) }
    public subscript<Index: FixedWidthInteger>(index: SIMD32<Index>) -> SIMD32<Scalar> { _gathered(at: index) }
    public subscript<Index: FixedWidthInteger>(index: SIMD64<Index>) -> SIMD64<Scalar> { _gathered(at: index) }
}

extension _Vector where Scalar: FixedWidthInteger {
    @inline(__always) public init<Other: _Vector>(truncatingIfNeeded other: Other)
    where Other._Shape == _Shape, Other.Scalar: FixedWidthInteger {
        self.init(_lanes: { Scalar(truncatingIfNeeded: other[$0]) })
    }

    @inline(__always) public init<Other: _Vector>(clamping other: Other)
    where Other._Shape == _Shape, Other.Scalar: FixedWidthInteger {
        self.init(_lanes: { Scalar(clamping: other[$0]) })
    }

    @inline(__always) public init<Other: _Vector>(
        _ other: Other, rounding rule: FloatingPointRoundingRule = .towardZero
    )
    where Other._Shape == _Shape, Other.Scalar: BinaryFloatingPoint {
        self.init(_lanes: { Scalar(other[$0].rounded(rule)) })
    }
}

extension _Vector where Scalar: BinaryFloatingPoint {
    @inline(__always) public init<Other: _Vector>(_ other: Other)
    where Other._Shape == _Shape, Other.Scalar: FixedWidthInteger {
        self.init(_lanes: { Scalar(other[$0]) })
    }

    @inline(__always)
    public init<Other: _Vector>(_ other: Other) where Other._Shape == _Shape, Other.Scalar: BinaryFloatingPoint {
        self.init(_lanes: { Scalar(other[$0]) })
    }
}

/// A vector stored as two of half its length.
public protocol _HalvedVector: _Vector {
    associatedtype _Half: SIMD where _Half.Scalar == Scalar

    init(lowHalf: _Half, highHalf: _Half)
    var lowHalf: _Half { get set }
    var highHalf: _Half { get set }
}

extension _HalvedVector {
    @_transparent public init() { self.init(lowHalf: _Half(), highHalf: _Half()) }

    @_transparent public var scalarCount: Int { 2 &* lowHalf.scalarCount }

    @inline(__always) public subscript(index: Int) -> Scalar {
        get {
            var copy = self
            return Builtin.loadUnaligned(Self._address(of: index, in: &copy))
        }
        set { Builtin.storeUnaligned(Self._address(of: index, in: &self), newValue) }
    }

    @_transparent static func _address(of index: Int, in vector: inout Self) -> UnsafeMutablePointer<Self> {
        _checkIndex(index, below: Self.scalarCount)
        return Builtin.index(Builtin.address(&vector), index, Scalar.self)
    }

    public var evenHalf: _Half {
        get { _Half(_lanes: { self[2 * $0] }) }
        set { for index in newValue.indices { self[2 * index] = newValue[index] } }
    }

    public var oddHalf: _Half {
        get { _Half(_lanes: { self[2 * $0 + 1] }) }
        set { for index in newValue.indices { self[2 * index + 1] = newValue[index] } }
    }
}

/// A truth value for each lane, stored as all ones or all zeros.
public struct SIMDMask<Storage: SIMD>: SIMD where Storage.Scalar: FixedWidthInteger & SignedInteger {
    public typealias Scalar = Bool
    public typealias MaskStorage = Storage
    public typealias ArrayLiteralElement = Bool

    var _storage: Storage

    @_transparent init(_storage storage: Storage) { _storage = storage }
    @_transparent public init() { _storage = Storage() }
    @inline(__always) public init(_lanes lane: (Int) -> Bool) { _storage = Storage(_lanes: { lane($0) ? -1 : 0 }) }

    @_transparent public var scalarCount: Int { _storage.scalarCount }

    @inline(__always) public subscript(index: Int) -> Bool {
        get { _storage[index] < 0 }
        set { _storage[index] = newValue ? -1 : 0 }
    }
}
