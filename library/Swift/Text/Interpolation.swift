// String interpolation.

public protocol StringInterpolationProtocol {
    associatedtype StringLiteralType: _ExpressibleByBuiltinStringLiteral

    init(literalCapacity: Int, interpolationCount: Int)
    mutating func appendLiteral(_ literal: StringLiteralType)
}

public protocol ExpressibleByStringInterpolation: ExpressibleByStringLiteral {
    associatedtype StringInterpolation: StringInterpolationProtocol = DefaultStringInterpolation
    where StringInterpolation.StringLiteralType == StringLiteralType

    init(stringInterpolation: StringInterpolation)
}

extension ExpressibleByStringInterpolation where StringInterpolation == DefaultStringInterpolation {
    public init(stringInterpolation: DefaultStringInterpolation) { self.init(stringLiteral: stringInterpolation._text) }
}

public struct DefaultStringInterpolation: StringInterpolationProtocol, TextOutputStream, CustomStringConvertible,
    Sendable
{
    public typealias StringLiteralType = String

    var _text: String

    @inline(__always)
    public init(literalCapacity: Int, interpolationCount: Int) {
        _text = String()
        // A result that may turn out small is left to grow by itself.
        if literalCapacity + interpolationCount > 15 {
            _text._reallocate(capacity: literalCapacity + interpolationCount * 12)
        }
    }

    public mutating func appendLiteral(_ literal: String) { _text.append(literal) }

    public mutating func appendInterpolation<T>(_ value: T) { _text.append(String(describing: value)) }

    public mutating func appendInterpolation<T: CustomStringConvertible>(_ value: T) { _text.append(value.description) }

    public mutating func appendInterpolation<T: CustomStringConvertible & TextOutputStreamable>(_ value: T) {
        value.write(to: &_text)
    }

    public mutating func appendInterpolation<T>(_ value: T?, default fallback: @autoclosure () -> String) {
        if let present = value { appendInterpolation(present) } else { _text.append(fallback()) }
    }

    public mutating func write(_ string: String) { _text.append(string) }

    public var description: String { _text }
}
