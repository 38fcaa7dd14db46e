// The types that an `Atomic` can hold, and the bits that stand for their values.

public protocol AtomicRepresentable {
    associatedtype AtomicRepresentation: _AtomicBits

    static func encodeAtomicRepresentation(_ value: consuming Self) -> AtomicRepresentation
    static func decodeAtomicRepresentation(_ storage: consuming AtomicRepresentation) -> Self
}

public protocol AtomicOptionalRepresentable: AtomicRepresentable {
    associatedtype AtomicOptionalRepresentation: _AtomicBits

    static func encodeAtomicOptionalRepresentation(_ value: consuming Self?) -> AtomicOptionalRepresentation
    static func decodeAtomicOptionalRepresentation(_ representation: consuming AtomicOptionalRepresentation) -> Self?
}

/// The operations on the words of an `Atomic`. Those that change them return what was there.
public protocol _AtomicBits: Equatable {
    static var _wordCount: Int { get }
    static func _load(from words: UnsafeMutablePointer<UInt64>) -> Self
    /// With release ordering.
    func _store(in words: UnsafeMutablePointer<UInt64>)
    func _exchange(in words: UnsafeMutablePointer<UInt64>) -> Self
    func _replace(_ expected: Self, in words: UnsafeMutablePointer<UInt64>) -> Self
}

/// Stands for every type of up to 64 bits. An integer is in its top bits, so that adding wraps as it should.
public struct _AtomicWord: _AtomicBits {
    let bits: UInt64

    @_transparent public static var _wordCount: Int { 1 }
    @_transparent public static func _load(from words: UnsafeMutablePointer<UInt64>) -> Self { Self(bits: Builtin.atomicLoad(words)) }
    @_transparent public func _store(in words: UnsafeMutablePointer<UInt64>) { Builtin.atomicStore(words, bits) }

    @_transparent public func _exchange(in words: UnsafeMutablePointer<UInt64>) -> Self {
        Self(bits: Builtin.atomicExchange(words, bits))
    }

    @_transparent public func _replace(_ expected: Self, in words: UnsafeMutablePointer<UInt64>) -> Self {
        Self(bits: Builtin.atomicCompareExchange(words, expected.bits, bits))
    }
}

public protocol _AtomicInteger: FixedWidthInteger, AtomicRepresentable where AtomicRepresentation == _AtomicWord {}

extension _AtomicInteger {
    public static func encodeAtomicRepresentation(_ value: consuming Self) -> _AtomicWord {
        _AtomicWord(bits: UInt64(truncatingIfNeeded: value) &<< (64 &- bitWidth))
    }

    public static func decodeAtomicRepresentation(_ storage: consuming _AtomicWord) -> Self {
        Self(truncatingIfNeeded: storage.bits &>> (64 &- bitWidth))
    }
}

extension Int: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension Int8: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension Int16: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension Int32: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension Int64: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension UInt: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension UInt8: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension UInt16: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension UInt32: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }
extension UInt64: _AtomicInteger { public typealias AtomicRepresentation = _AtomicWord }

extension Bool: AtomicRepresentable {
    public static func encodeAtomicRepresentation(_ value: consuming Bool) -> _AtomicWord { _AtomicWord(bits: value ? 1 : 0) }
    public static func decodeAtomicRepresentation(_ storage: consuming _AtomicWord) -> Bool { storage.bits != 0 }
}

extension Double: AtomicRepresentable {
    public static func encodeAtomicRepresentation(_ value: consuming Double) -> _AtomicWord { _AtomicWord(bits: value.bitPattern) }
    public static func decodeAtomicRepresentation(_ storage: consuming _AtomicWord) -> Double { Double(bitPattern: storage.bits) }
}

extension Float: AtomicRepresentable {
    public static func encodeAtomicRepresentation(_ value: consuming Float) -> _AtomicWord {
        UInt32.encodeAtomicRepresentation(value.bitPattern)
    }

    public static func decodeAtomicRepresentation(_ storage: consuming _AtomicWord) -> Float {
        Float(bitPattern: UInt32.decodeAtomicRepresentation(storage))
    }
}

/// A type that is one address, with zero for `nil`.
public protocol _AtomicAddress: AtomicOptionalRepresentable
where AtomicRepresentation == _AtomicWord, AtomicOptionalRepresentation == _AtomicWord {}

extension _AtomicAddress {
    public static func encodeAtomicRepresentation(_ value: consuming Self) -> _AtomicWord { unsafeBitCast(value, to: _AtomicWord.self) }
    public static func decodeAtomicRepresentation(_ storage: consuming _AtomicWord) -> Self { unsafeBitCast(storage, to: Self.self) }

    public static func encodeAtomicOptionalRepresentation(_ value: consuming Self?) -> _AtomicWord {
        unsafeBitCast(value, to: _AtomicWord.self)
    }

    public static func decodeAtomicOptionalRepresentation(_ representation: consuming _AtomicWord) -> Self? {
        unsafeBitCast(representation, to: Self?.self)
    }
}

extension UnsafePointer: _AtomicAddress {}
extension UnsafeMutablePointer: _AtomicAddress {}
extension UnsafeRawPointer: _AtomicAddress {}
extension UnsafeMutableRawPointer: _AtomicAddress {}
extension OpaquePointer: _AtomicAddress {}
extension ObjectIdentifier: _AtomicAddress {}
extension Unmanaged: _AtomicAddress {}

extension Optional: AtomicRepresentable where Wrapped: AtomicOptionalRepresentable {
    public typealias AtomicRepresentation = Wrapped.AtomicOptionalRepresentation

    public static func encodeAtomicRepresentation(_ value: consuming Wrapped?) -> Wrapped.AtomicOptionalRepresentation {
        Wrapped.encodeAtomicOptionalRepresentation(value)
    }

    public static func decodeAtomicRepresentation(_ storage: consuming Wrapped.AtomicOptionalRepresentation) -> Wrapped? {
        Wrapped.decodeAtomicOptionalRepresentation(storage)
    }
}

extension RawRepresentable where Self: AtomicRepresentable, RawValue: AtomicRepresentable {
    public static func encodeAtomicRepresentation(_ value: consuming Self) -> RawValue.AtomicRepresentation {
        RawValue.encodeAtomicRepresentation(value.rawValue)
    }

    public static func decodeAtomicRepresentation(_ storage: consuming RawValue.AtomicRepresentation) -> Self {
        Self(rawValue: RawValue.decodeAtomicRepresentation(storage))!
    }
}

extension RawRepresentable where Self: AtomicOptionalRepresentable, RawValue: AtomicOptionalRepresentable {
    public static func encodeAtomicOptionalRepresentation(_ value: consuming Self?) -> RawValue.AtomicOptionalRepresentation {
        RawValue.encodeAtomicOptionalRepresentation(value?.rawValue)
    }

    public static func decodeAtomicOptionalRepresentation(
        _ representation: consuming RawValue.AtomicOptionalRepresentation
    ) -> Self? {
        RawValue.decodeAtomicOptionalRepresentation(representation).map { Self(rawValue: $0)! }
    }
}
