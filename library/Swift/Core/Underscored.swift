// Underscored entry points that are no part of Swift's documented interface, and that well-known packages use.

@_transparent public func _onFastPath() {}
@_transparent public func _fixLifetime<T>(_ value: T) { Builtin.keepAlive(value) }
@_transparent public func _assumeNonNegative(_ value: Int) -> Int { Builtin.assumeNonNegative(value) }
@_transparent public func _isPOD<T>(_ type: T.Type) -> Bool { Builtin.isTrivial(type) }
@_transparent public func _isDebugAssertConfiguration() -> Bool { Builtin.isDebugBuild() }

/// Every value can be moved by copying its bytes.
@_transparent public func _isBitwiseTakable<T>(_ type: T.Type) -> Bool { true }

private protocol _AnyOptional {}
extension Optional: _AnyOptional {}

public func _isOptional<T>(_ type: T.Type) -> Bool { type is any _AnyOptional.Type }

@inline(__always) public func _identityCast<T, U>(_ value: T, to type: U.Type) -> U {
    Builtin.trapIf(!Builtin.isSameType(T.self, type), "_identityCast to wrong type")
    return unsafeBitCast(value, to: type)
}

// Lifetimes are not checked, so there is nothing to override.
@_transparent public func _overrideLifetime<T, U>(_ dependent: consuming T, borrowing source: borrowing U) -> T { dependent }
@_transparent public func _overrideLifetime<T, U>(_ dependent: consuming T, copying source: borrowing U) -> T { dependent }
@_transparent public func _overrideLifetime<T, U>(_ dependent: consuming T, mutating source: inout U) -> T { dependent }

private final class _BareObject {}

public func _getUnsafePointerToStoredProperties(_ object: AnyObject) -> UnsafeMutableRawPointer {
    UnsafeMutableRawPointer(Builtin.tail(Builtin.castReference(object) as _BareObject, UInt8.self))
}

extension UnsafeBufferPointer {
    @_transparent public init(_empty: ()) { self.init(start: nil, count: 0) }
}

extension UnsafeMutableBufferPointer {
    @_transparent public init(_empty: ()) { self.init(start: nil, count: 0) }
}

extension Span {
    @_transparent public init(_unsafeElements buffer: UnsafeBufferPointer<Element>) { self = buffer.span }
    @_transparent public init(_unsafeElements buffer: UnsafeMutableBufferPointer<Element>) { self = buffer.span }

    public init(_unsafeElements slice: Slice<UnsafeBufferPointer<Element>>) {
        self = UnsafeBufferPointer<Element>(rebasing: slice).span
    }

    public init(_unsafeElements slice: Slice<UnsafeMutableBufferPointer<Element>>) {
        self = UnsafeBufferPointer<Element>(rebasing: slice).span
    }

    @_transparent public init(_unsafeStart start: UnsafePointer<Element>, count: Int) {
        self = UnsafeBufferPointer<Element>(start: start, count: count).span
    }
}

extension MutableSpan {
    @_transparent public init(_unsafeElements buffer: UnsafeMutableBufferPointer<Element>) { self = buffer.mutableSpan }

    public init(_unsafeElements slice: Slice<UnsafeMutableBufferPointer<Element>>) {
        self = UnsafeMutableBufferPointer<Element>(rebasing: slice).mutableSpan
    }

    @_transparent public init(_unsafeStart start: UnsafeMutablePointer<Element>, count: Int) {
        self = UnsafeMutableBufferPointer<Element>(start: start, count: count).mutableSpan
    }
}

extension RawSpan {
    public init(_unsafeBytes buffer: UnsafeRawBufferPointer) { self = buffer.bytes }
    public init(_unsafeBytes buffer: UnsafeMutableRawBufferPointer) { self = buffer.bytes }
    public init<T>(_elements span: Span<T>) { self = span.bytes }

    public init(_unsafeStart start: UnsafeRawPointer, byteCount: Int) {
        self = UnsafeRawBufferPointer(start: start, count: byteCount).bytes
    }
}

extension MutableRawSpan {
    public init(_unsafeBytes buffer: UnsafeMutableRawBufferPointer) { self = buffer.mutableBytes }
}

extension StringProtocol {
    public func _withNFCCodeUnits(_ body: (UInt8) throws -> Void) rethrows {
        for unit in _substring._transformed(_TextForm.nfc).utf8 { try body(unit) }
    }

    public func _index(roundingDown index: String.Index) -> String.Index {
        String.Index(_character: _base._characterStart(containing: _boundaryOffset(index), _start, _end))
    }
}

extension _UnicodeScalarViewProtocol {
    public func _index(roundingDown index: String.Index) -> String.Index {
        String.Index(_offset: _base._scalarStart(at: _boundaryOffset(index)))
    }
}

extension Unicode {
    /// Finds the boundaries of characters in scalars that arrive one at a time.
    public struct _CharacterRecognizer: Equatable, Sendable {
        /// The bytes since the last boundary, which are all that the next one depends on.
        var _cluster: [UInt8] = []

        public init() {}

        /// Whether a boundary lies between the two, or `nil` if that depends on what came before.
        public static func quickBreak(between first: Unicode.Scalar, and second: Unicode.Scalar) -> Bool? {
            if first == "\r" && second == "\n" { return false }
            return _isPlainScalar(first.value) && _isPlainScalar(second.value) ? true : nil
        }

        public mutating func hasBreak(before scalar: Unicode.Scalar) -> Bool {
            let count = _cluster.count
            _cluster.append(contentsOf: scalar.utf8)
            guard String(decoding: _cluster, as: UTF8.self)._characterEnd(from: 0, _cluster.count) == count || count == 0
            else { return false }
            _cluster.removeFirst(count)
            return true
        }

        /// The bytes of the first scalar that starts a character.
        public mutating func _firstBreak(inUncheckedUnsafeUTF8Buffer buffer: UnsafeBufferPointer<UInt8>) -> Range<Int>? {
            var start = 0
            while start < buffer.count {
                let bytes = start..<start + _scalarLength(buffer[start])
                let scalar = String(decoding: buffer[bytes], as: UTF8.self)._scalar(at: 0)
                if hasBreak(before: Unicode.Scalar(_unchecked: scalar)) { return bytes }
                start = bytes.upperBound
            }
            return nil
        }
    }
}
