// Strings as C sees them: UTF-8 that ends in a NUL.

extension String {
    public init(cString: UnsafePointer<UInt8>) { self.init(_repairing: cString, count: _countBytesBeforeNUL(cString)) }

    public init(cString: UnsafePointer<CChar>) {
        let bytes: UnsafePointer<UInt8> = Builtin.convert(cString)
        self.init(cString: bytes)
    }

    public init?(validatingCString cString: UnsafePointer<CChar>) {
        let bytes: UnsafePointer<UInt8> = Builtin.convert(cString)
        let count = _countBytesBeforeNUL(bytes)
        guard _validUTF8Length(bytes, count) == count else { return nil }
        self.init(_validUTF8: bytes, count: count)
    }

    /// The older name of `init(validatingCString:)`.
    public init?(validatingUTF8 cString: UnsafePointer<CChar>) { self.init(validatingCString: cString) }

    public var utf8CString: ContiguousArray<CChar> {
        var bytes = utf8.map { (byte: UInt8) -> CChar in CChar(truncatingIfNeeded: byte) }
        bytes.append(0)
        return ContiguousArray<CChar>(_wrapping: bytes)
    }

    func _withCString<R>(_ body: (UnsafePointer<CChar>) throws -> R) rethrows -> R {
        // Every string that shares the storage ends here, so none of them sees this byte.
        if !_isSmall && _storage.capacity != 0 { _largeBytes[_largeCount] = 0 }
        return try _withUTF8 { (bytes: UnsafePointer<UInt8>, _: Int) throws -> R in try body(Builtin.convert(bytes)) }
    }
}

extension StringProtocol {
    public func withCString<R>(_ body: (UnsafePointer<CChar>) throws -> R) rethrows -> R {
        try _string._withCString(body)
    }

    public mutating func withUTF8<R>(_ body: (UnsafeBufferPointer<UInt8>) throws -> R) rethrows -> R {
        try _withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) throws -> R in
            try body(UnsafeBufferPointer<UInt8>(start: bytes, count: count))
        }
    }

    public var isContiguousUTF8: Bool { true }

    /// Every string already is.
    public mutating func makeContiguousUTF8() {}
}

extension StringProtocol {
    public init(cString: UnsafePointer<CChar>) { self.init(stringLiteral: String(cString: cString)) }

    public init<Encoding: UnicodeCodec>(
        decodingCString units: UnsafePointer<Encoding.CodeUnit>, as encoding: Encoding.Type
    ) {
        self.init(decoding: _unitsBeforeZero(units), as: encoding)
    }

    public func withCString<R, Encoding: UnicodeCodec>(
        encodedAs encoding: Encoding.Type, _ body: (UnsafePointer<Encoding.CodeUnit>) throws -> R
    ) rethrows -> R {
        var units = _string.unicodeScalars.flatMap { (scalar: Unicode.Scalar) -> [Encoding.CodeUnit] in
            Encoding._units(of: scalar)._units
        }
        units.append(0)
        return try units.withUnsafeBufferPointer { (buffer: UnsafeBufferPointer<Encoding.CodeUnit>) throws -> R in
            try body(buffer.baseAddress!)
        }
    }
}

extension String {
    public static func decodeCString<Encoding: UnicodeCodec>(
        _ cString: UnsafePointer<Encoding.CodeUnit>?, as encoding: Encoding.Type,
        repairingInvalidCodeUnits isRepairing: Bool = true
    ) -> (result: String, repairsMade: Bool)? {
        guard let units = cString else { return nil }
        var text = String()
        let isValid = text._append(decoding: _unitsBeforeZero(units), as: encoding)
        guard isValid || isRepairing else { return nil }
        return (result: text, repairsMade: !isValid)
    }
}

private func _unitsBeforeZero<Unit: BinaryInteger>(_ start: UnsafePointer<Unit>) -> UnsafeBufferPointer<Unit> {
    var count = 0
    while start[count] != 0 { count += 1 }
    return UnsafeBufferPointer<Unit>(start: start, count: count)
}
