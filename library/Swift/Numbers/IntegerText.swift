// Integers to and from text, in any radix from 2 to 36.

extension BinaryInteger {
    public var description: String { _text(radix: 10, uppercase: false) }

    func _text(radix: Int, uppercase: Bool) -> String {
        if bitWidth <= 64 {
            return _digits(of: UInt64(truncatingIfNeeded: magnitude), _isNegative, radix: radix, uppercase: uppercase)
        }
        // One wide division gives a word's worth of digits.
        let base = UInt64(radix)
        var chunkSize = base
        var digitsInChunk = 1
        while chunkSize <= UInt64.max / base {
            chunkSize *= base
            digitsInChunk += 1
        }
        var chunks: [UInt64] = []
        var rest = magnitude
        while rest >= chunkSize {
            let parts = rest.quotientAndRemainder(dividingBy: Magnitude(chunkSize))
            chunks.append(UInt64(truncatingIfNeeded: parts.remainder))
            rest = parts.quotient
        }
        var text = _digits(of: UInt64(truncatingIfNeeded: rest), _isNegative, radix: radix, uppercase: uppercase)
        while let chunk = chunks.popLast() {
            text += _digits(of: chunk, false, radix: radix, uppercase: uppercase, atLeast: digitsInChunk)
        }
        return text
    }
}

extension _PrimitiveInteger {
    @inline(__always) public var description: String {
        if Builtin.isSameType(Magnitude.self, UInt128.self) { return _text(radix: 10, uppercase: false) }
        return _decimalDigits(of: Builtin.convert(magnitude), self < Self.zero)
    }
}

extension String {
    public init<T: BinaryInteger>(_ value: T, radix: Int = 10, uppercase: Bool = false) {
        Builtin.trapIf(radix < 2 || radix > 36, "Radix must be between 2 and 36")
        self = value._text(radix: radix, uppercase: uppercase)
    }
}

/// Up to 14 digits and a sign are shifted straight into the two words of a small string.
@inline(never) func _decimalDigits(of magnitude: UInt64, _ isNegative: Bool) -> String {
    if magnitude >= 100_000_000_000_000 { return _digits(of: magnitude, isNegative, radix: 10, uppercase: false) }
    var low: UInt64 = 0
    var high: UInt64 = 0
    var count = 0
    var rest = magnitude
    repeat {
        let quotient: UInt64 = Builtin.divide(rest, 10)
        let digit: UInt64 = rest &- quotient &* 10
        high = Builtin.shiftLeft(high, 8) | Builtin.shiftRight(low, 56)
        low = Builtin.shiftLeft(low, 8) | digit | 0x30
        count &+= 1
        rest = quotient
    } while rest != 0
    if isNegative {
        high = Builtin.shiftLeft(high, 8) | Builtin.shiftRight(low, 56)
        low = Builtin.shiftLeft(low, 8) | 0x2D
        count &+= 1
    }
    return String(_smallASCII: low, high, count: count)
}

@inline(never)
func _digits(of magnitude: UInt64, _ isNegative: Bool, radix: Int, uppercase: Bool, atLeast width: Int = 1) -> String {
    var scratch = _ScratchBytes()
    return _asciiText(in: &scratch) { (start: UnsafeMutablePointer<UInt8>) -> (start: Int, end: Int) in
        let base = UInt64(truncatingIfNeeded: radix)
        let letterOffset: UInt8 = uppercase ? 0x37 : 0x57
        let end = _ScratchBytes.capacity
        var position = end
        var rest = magnitude
        while rest != 0 || end &- position < width {
            // The division by a constant becomes a multiplication.
            let quotient: UInt64 = base == 10 ? Builtin.divide(rest, 10) : Builtin.divide(rest, base)
            let digit = UInt8(truncatingIfNeeded: rest &- quotient &* base)
            position &-= 1
            Builtin.storeUnaligned(start + position, digit &+ (digit < 10 ? 0x30 : letterOffset))
            rest = quotient
        }
        if isNegative {
            position &-= 1
            Builtin.storeUnaligned(start + position, 0x2D as UInt8)
        }
        return (position, end)
    }
}

/// Room on the stack for the text of any machine number.
struct _ScratchBytes {
    @_transparent static var capacity: Int { 80 }

    var storage: (UInt128, UInt128, UInt128, UInt128, UInt128) = (0, 0, 0, 0, 0)
}

/// The ASCII that `write` leaves between the two offsets that it returns.
@inline(__always)
func _asciiText(
    in scratch: inout _ScratchBytes, _ write: (UnsafeMutablePointer<UInt8>) -> (start: Int, end: Int)
) -> String {
    let bytes: UnsafeMutablePointer<UInt8> = Builtin.convert(Builtin.address(&scratch))
    let written = write(bytes)
    return String(_ascii: UnsafePointer<UInt8>(bytes + written.start), count: written.end &- written.start)
}

extension FixedWidthInteger {
    public init?(_ description: String) { self.init(description, radix: 10) }

    @inline(__always) public init?<S: StringProtocol>(_ text: S, radix: Int = 10) {
        Builtin.trapIf(radix < 2 || radix > 36, "Radix not in range 2...36")
        let parsed = text._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> Self? in
            Self._parse(bytes, count, radix: radix)
        }
        guard let value = parsed else { return nil }
        self = value
    }

    package static func _parse(_ bytes: UnsafePointer<UInt8>, _ count: Int, radix: Int) -> Self? {
        if count == 0 { return nil }
        let isNegative = bytes[0] == 0x2D
        var position = isNegative || bytes[0] == 0x2B ? 1 : 0
        if position == count { return nil }
        let base = Self(truncatingIfNeeded: radix)
        var value = Self.zero
        while position < count {
            let digitValue = _digitValue(bytes[position])
            if digitValue >= radix { return nil }
            let digit = Self(truncatingIfNeeded: digitValue)
            let scaled = value.multipliedReportingOverflow(by: base)
            if scaled.overflow { return nil }
            let shifted = scaled.partialValue
            let sum = isNegative ? shifted.subtractingReportingOverflow(digit) : shifted.addingReportingOverflow(digit)
            if sum.overflow { return nil }
            value = sum.partialValue
            position &+= 1
        }
        return value
    }
}

extension UInt8 {
    @inline(__always) public init(ascii scalar: Unicode.Scalar) {
        Builtin.trapIf(scalar.value >= 0x80, "Code point value does not fit into ASCII")
        self = Builtin.convert(scalar.value)
    }
}

extension UInt32 {
    @_transparent public init(_ scalar: Unicode.Scalar) { self = scalar.value }
}

extension UInt64 {
    @_transparent public init(_ scalar: Unicode.Scalar) { self = Builtin.convert(scalar.value) }
}

/// At least 36 for a byte that is no digit in any radix.
@inline(__always) func _digitValue(_ byte: UInt8) -> Int {
    let decimal: UInt8 = byte &- 0x30
    if decimal < 10 { return Int(decimal) }
    let letter: UInt8 = (byte | 0x20) &- 0x61
    return Int(letter) &+ 10
}
