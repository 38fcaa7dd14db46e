// The implicit conversions of an argument to a pointer. `P` and `Q` are pointer types, and the
// compiler keeps the argument alive, and its access open, until the call returns.

@_transparent func _pointerTo<T, P>(_ value: inout T) -> P { Builtin.convert(Builtin.address(&value)) }
@_transparent func _pointerToConstant<T, P>(_ value: inout T) -> P { _pointerTo(&value) }
@_transparent func _convertPointer<P, Q>(_ pointer: P) -> Q { Builtin.convert(pointer) }
@_transparent func _pointerToElements<T, P>(_ array: [T]) -> P { Builtin.convert(array._elements) }
@_transparent func _pointerToConstantElements<T, P>(_ array: inout [T]) -> P { _pointerToElements(array) }

@_transparent func _pointerToMutableElements<T, P>(_ array: inout [T]) -> P {
    array._makeUnique()
    return Builtin.convert(array._elements)
}

func _nulTerminated(_ text: String) -> [CChar] {
    text._withUTF8 { (bytes: UnsafePointer<UInt8>, count: Int) -> [CChar] in
        let result: ([CChar], UnsafeMutablePointer<CChar>) = _allocateArray(count &+ 1)
        Builtin.moveBytes(result.1, bytes, count)
        result.1[count] = 0
        return result.0
    }
}
