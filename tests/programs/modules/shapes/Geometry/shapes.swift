infix operator **: MultiplicationPrecedence
public func ** (base: Int, power: Int) -> Int { (0..<power).reduce(1) { product, _ in product * base } }

public protocol Shape { var area: Int { get } }
extension Shape { public var summary: String { "\(Self.self) of \(area)" } }

public struct Square: Shape, Equatable {
    public private(set) var side: Int
    public init(side: Int = 2) { self.side = side }
    public var area: Int { side ** 2 }
    package mutating func grow() { side += 1 }
}

open class Figure {
    public init() {}
    open func name() -> String { "figure" }
    public func describe() -> String { "a " + name() }
}

@usableFromInline func doubled(_ value: Int) -> Int { value * 2 }
@inlinable public func total<S: Sequence>(_ shapes: S) -> Int where S.Element: Shape {
    doubled(shapes.reduce(0) { $0 + $1.area })
}

public struct Point { public init() {} }
func secret() -> String { "internal to Geometry" }
