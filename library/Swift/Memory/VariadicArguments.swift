// C's `va_list`, as x86-64 lays it out.

@_primitive(pointer)
public struct CVaListPointer: _Address {
    public static func == (lhs: CVaListPointer, rhs: CVaListPointer) -> Bool { Builtin.equal(lhs, rhs) }
}

/// The list says that the argument registers are used up, so C reads every argument from one array of words.
public func withVaList<R>(_ args: [any CVarArg], _ body: (CVaListPointer) -> R) -> R {
    let headerWords = 3
    let list = UnsafeMutablePointer<UInt64>.allocate(capacity: headerWords + args.count)
    defer { list.deallocate() }
    let integerRegisterBytes: UInt64 = 48
    let allRegisterBytes: UInt64 = 176
    list[0] = integerRegisterBytes | allRegisterBytes << 32
    list[1] = Builtin.convert(list + headerWords)
    list[2] = 0
    for index in args.indices { list[headerWords + index] = args[index]._variadicWord }
    return body(Builtin.convert(list))
}

/// A value that a variadic C function can take.
public protocol CVarArg {
    /// The value after C's argument promotions.
    var _variadicWord: UInt64 { get }
}

extension _PrimitiveInteger {
    public var _variadicWord: UInt64 { Builtin.convert(self) }
}

extension _PrimitiveFloat {
    public var _variadicWord: UInt64 { Double(self).bitPattern }
}

extension _Address {
    public var _variadicWord: UInt64 { Builtin.convert(self) }
}

extension Bool: CVarArg {
    public var _variadicWord: UInt64 { self ? 1 : 0 }
}
