// Printing and parsing `Float80`, by the C library's exact conversions of `long double`.

@_silgen_name("vsnprintf")
private func _formatList(
    _ buffer: UnsafeMutablePointer<UInt8>, _ size: Int, _ format: UnsafePointer<CChar>, _ list: UnsafeMutableRawPointer
) -> Int32

@_silgen_name("vsscanf")
private func _scanList(_ text: UnsafePointer<CChar>, _ format: UnsafePointer<CChar>, _ list: UnsafeMutableRawPointer) -> Int32

/// Calls `body` with a `va_list` whose registers are used up, and the 64 bytes from which it takes its arguments.
private func _withStackArguments<R>(_ body: (_ list: UnsafeMutableRawPointer, _ stack: UnsafeMutableRawPointer) -> R) -> R {
    let list = UnsafeMutableRawPointer.allocate(byteCount: 96, alignment: 16)
    defer { list.deallocate() }
    list.storeBytes(of: (48, 176), as: (UInt32, UInt32).self)
    list.storeBytes(of: list + 32, toByteOffset: 8, as: UnsafeMutableRawPointer.self)
    return body(list, list + 32)
}

extension Float80: LosslessStringConvertible, CustomDebugStringConvertible, TextOutputStreamable {
    public init?(_ description: String) { self.init(description[...]) }

    public init?<S: StringProtocol>(_ text: S) {
        // The two types accept the same texts.
        guard let narrow = Double(text) else { return nil }
        self = narrow.isSignalingNaN ? Float80.signalingNaN : Float80(narrow)
        if narrow.isNaN { return }
        _bits = _withStackArguments { list, stack in
            stack.storeBytes(of: stack + 16, as: UnsafeMutableRawPointer.self)
            stack.storeBytes(of: 0, toByteOffset: 16, as: UInt128.self)
            _ = _scanList(String(text), "%Lf", list)
            return stack.load(fromByteOffset: 16, as: UInt128.self)
        }
    }

    private func _formatted(_ conversion: String, places: Int) -> String {
        String(unsafeUninitializedCapacity: 64) { buffer in
            _withStackArguments { list, stack in
                stack.storeBytes(of: _bits, as: UInt128.self)
                return Int(_formatList(buffer.baseAddress!, buffer.count, "%.\(places)L\(conversion)", list))
            }
        }
    }

    /// The fewest digits that read back as this value.
    public var description: String {
        if !isFinite || isZero { return Double(self).description }
        let places = (0..<20).first { Float80(_formatted("e", places: $0)) == self } ?? 20
        let scientific = _formatted("e", places: places)
        let power = Int(scientific.drop { $0 != "e" }.dropFirst()) ?? 0
        if power < -4 || magnitude > 0x1p64 { return scientific }
        return _formatted("f", places: Swift.max(places - power, 1))
    }

    public var debugDescription: String { isNaN ? Double(self).debugDescription : description }
    public func write<Target: TextOutputStream>(to target: inout Target) { target.write(debugDescription) }
}
