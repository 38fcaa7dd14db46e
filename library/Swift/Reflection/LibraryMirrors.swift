// What mirrors show of the library's own types.
//
// Those that describe themselves do not conform to `CustomReflectable`: `print` asks for that, and so
// every program that prints an array would compile its mirror.

public protocol _LibraryReflectable {
    var _mirrorChildren: [Mirror.Child] { get }
    var _mirrorStyle: Mirror.DisplayStyle? { get }
}

extension _LibraryReflectable {
    public var _mirrorStyle: Mirror.DisplayStyle? { nil }
    public var customMirror: Mirror { Mirror(Self.self, _mirrorChildren, _mirrorStyle) }
}

/// A value that shows no parts.
public protocol _ReflectedAsLeaf: _LibraryReflectable {}

extension _ReflectedAsLeaf {
    public var _mirrorChildren: [Mirror.Child] { [] }
}

public protocol _ReflectedAsElements: _LibraryReflectable, Sequence {}

extension _ReflectedAsElements {
    public var _mirrorChildren: [Mirror.Child] { _unlabelled(self) }
    public var _mirrorStyle: Mirror.DisplayStyle? { .collection }
}

extension Bool: _ReflectedAsLeaf {}
extension Int: _ReflectedAsLeaf {}
extension Int8: _ReflectedAsLeaf {}
extension Int16: _ReflectedAsLeaf {}
extension Int32: _ReflectedAsLeaf {}
extension Int64: _ReflectedAsLeaf {}
extension Int128: _ReflectedAsLeaf {}
extension UInt: _ReflectedAsLeaf {}
extension UInt8: _ReflectedAsLeaf {}
extension UInt16: _ReflectedAsLeaf {}
extension UInt32: _ReflectedAsLeaf {}
extension UInt64: _ReflectedAsLeaf {}
extension UInt128: _ReflectedAsLeaf {}
extension Float16: _ReflectedAsLeaf {}
extension Float80: _ReflectedAsLeaf {}
extension Float: _ReflectedAsLeaf {}
extension Double: _ReflectedAsLeaf {}
extension String: _ReflectedAsLeaf {}
extension Substring: _ReflectedAsLeaf {}
extension Character: _ReflectedAsLeaf {}
extension Unicode.Scalar: _ReflectedAsLeaf {}
extension StaticString: _ReflectedAsLeaf {}

extension Array: _ReflectedAsElements {}
extension ArraySlice: _ReflectedAsElements {}
extension ContiguousArray: _ReflectedAsElements {}

extension Set: _ReflectedAsElements {
    public var _mirrorStyle: Mirror.DisplayStyle? { .set }
}

extension Dictionary: _ReflectedAsElements {
    public var _mirrorStyle: Mirror.DisplayStyle? { .dictionary }
}

extension Range: _LibraryReflectable {
    public var _mirrorChildren: [Mirror.Child] { [("lowerBound", lowerBound), ("upperBound", upperBound)] }
}

extension ClosedRange: _LibraryReflectable {
    public var _mirrorChildren: [Mirror.Child] { [("lowerBound", lowerBound), ("upperBound", upperBound)] }
}

extension StrideTo: _LibraryReflectable, CustomReflectable {
    public var _mirrorChildren: [Mirror.Child] {
        [("from", _strider.start), ("to", _strider.end), ("by", _strider.stride)]
    }
}

extension StrideThrough: _LibraryReflectable, CustomReflectable {
    public var _mirrorChildren: [Mirror.Child] {
        [("from", _strider.start), ("through", _strider.end), ("by", _strider.stride)]
    }
}

extension CollectionOfOne: _LibraryReflectable {
    public var _mirrorChildren: [Mirror.Child] { [("element", self[0])] }
}

extension AnyHashable: _LibraryReflectable {
    public var _mirrorChildren: [Mirror.Child] { [("value", base)] }
}

extension Optional {
    public var customMirror: Mirror { Mirror(reflecting: self as Any) }
}
