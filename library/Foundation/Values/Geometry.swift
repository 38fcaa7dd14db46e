// Points, sizes and rectangles.

public typealias NSPoint = CGPoint
public typealias NSSize = CGSize
public typealias NSRect = CGRect

public struct CGPoint: Hashable, Sendable {
    public var x: CGFloat
    public var y: CGFloat

    public init(x: CGFloat, y: CGFloat) {
        self.x = x
        self.y = y
    }

    public init() { self.init(x: 0.0, y: 0.0) }
    public init(x: Int, y: Int) { self.init(x: CGFloat(x), y: CGFloat(y)) }

    public static var zero: CGPoint { CGPoint() }
}

public struct CGSize: Hashable, Sendable {
    public var width: CGFloat
    public var height: CGFloat

    public init(width: CGFloat, height: CGFloat) {
        self.width = width
        self.height = height
    }

    public init() { self.init(width: 0.0, height: 0.0) }
    public init(width: Int, height: Int) { self.init(width: CGFloat(width), height: CGFloat(height)) }

    public static var zero: CGSize { CGSize() }
}

public enum CGRectEdge: UInt32, Sendable {
    case minXEdge, minYEdge, maxXEdge, maxYEdge
}

/// The size may be negative, and the other properties allow for that.
public struct CGRect: Hashable, Sendable {
    public var origin: CGPoint
    public var size: CGSize

    public init(origin: CGPoint, size: CGSize) {
        self.origin = origin
        self.size = size
    }

    public init() { self.init(origin: .zero, size: .zero) }

    public init(x: CGFloat, y: CGFloat, width: CGFloat, height: CGFloat) {
        self.init(origin: CGPoint(x: x, y: y), size: CGSize(width: width, height: height))
    }

    public init(x: Int, y: Int, width: Int, height: Int) {
        self.init(origin: CGPoint(x: x, y: y), size: CGSize(width: width, height: height))
    }

    /// The null rectangle if the edges have crossed.
    init(minX: CGFloat, minY: CGFloat, maxX: CGFloat, maxY: CGFloat) {
        self = minX <= maxX && minY <= maxY ? CGRect(x: minX, y: minY, width: maxX - minX, height: maxY - minY) : .null
    }

    public static var zero: CGRect { CGRect() }
    public static var null: CGRect { CGRect(x: CGFloat.infinity, y: CGFloat.infinity, width: 0, height: 0) }

    public static var infinite: CGRect {
        let side = CGFloat.greatestFiniteMagnitude
        return CGRect(x: -side / 2, y: -side / 2, width: side, height: side)
    }

    public var width: CGFloat { abs(size.width) }
    public var height: CGFloat { abs(size.height) }
    public var minX: CGFloat { origin.x + min(size.width, 0) }
    public var minY: CGFloat { origin.y + min(size.height, 0) }
    public var maxX: CGFloat { origin.x + max(size.width, 0) }
    public var maxY: CGFloat { origin.y + max(size.height, 0) }
    public var midX: CGFloat { origin.x + size.width / 2 }
    public var midY: CGFloat { origin.y + size.height / 2 }
    public var isNull: Bool { origin.x == .infinity || origin.y == .infinity }
    public var isEmpty: Bool { isNull || width == 0 || height == 0 }
    public var isInfinite: Bool { self == .infinite }
    public var standardized: CGRect { isNull ? .null : CGRect(x: minX, y: minY, width: width, height: height) }

    public var integral: CGRect {
        isNull ? self : CGRect(minX: floor(minX), minY: floor(minY), maxX: ceil(maxX), maxY: ceil(maxY))
    }

    public static func == (lhs: CGRect, rhs: CGRect) -> Bool {
        lhs.standardized.origin == rhs.standardized.origin && lhs.standardized.size == rhs.standardized.size
    }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(standardized.origin)
        hasher.combine(standardized.size)
    }

    public func contains(_ point: CGPoint) -> Bool {
        minX <= point.x && point.x < maxX && minY <= point.y && point.y < maxY
    }
    public func contains(_ other: CGRect) -> Bool { union(other) == self }
    public func intersects(_ other: CGRect) -> Bool { !intersection(other).isNull }

    public func intersection(_ other: CGRect) -> CGRect {
        CGRect(
            minX: max(minX, other.minX), minY: max(minY, other.minY), maxX: min(maxX, other.maxX),
            maxY: min(maxY, other.maxY))
    }

    public func union(_ other: CGRect) -> CGRect {
        if isNull || other.isNull { return isNull ? other : self }
        return CGRect(
            minX: min(minX, other.minX), minY: min(minY, other.minY), maxX: max(maxX, other.maxX),
            maxY: max(maxY, other.maxY))
    }

    public func insetBy(dx: CGFloat, dy: CGFloat) -> CGRect {
        isNull ? self : CGRect(minX: minX + dx, minY: minY + dy, maxX: maxX - dx, maxY: maxY - dy)
    }

    public func offsetBy(dx: CGFloat, dy: CGFloat) -> CGRect {
        CGRect(x: minX + dx, y: minY + dy, width: width, height: height)
    }

    public func divided(atDistance distance: CGFloat, from edge: CGRectEdge) -> (slice: CGRect, remainder: CGRect) {
        if isNull { return (self, self) }
        let cutsWidth = edge == .minXEdge || edge == .maxXEdge
        let isFromStart = edge == .minXEdge || edge == .minYEdge
        let length = cutsWidth ? width : height
        let cut = min(max(isFromStart ? distance : length - distance, 0), length)
        let first = CGRect(x: minX, y: minY, width: cutsWidth ? cut : width, height: cutsWidth ? height : cut)
        let second = CGRect(
            minX: cutsWidth ? first.maxX : minX, minY: cutsWidth ? minY : first.maxY, maxX: maxX, maxY: maxY)
        return isFromStart ? (first, second) : (second, first)
    }
}

// MARK: The older names

public var NSZeroPoint: NSPoint { .zero }
public var NSZeroSize: NSSize { .zero }
public var NSZeroRect: NSRect { .zero }
public func NSMakePoint(_ x: CGFloat, _ y: CGFloat) -> NSPoint { NSPoint(x: x, y: y) }
public func NSMakeSize(_ width: CGFloat, _ height: CGFloat) -> NSSize { NSSize(width: width, height: height) }
public func NSMakeRect(_ x: CGFloat, _ y: CGFloat, _ width: CGFloat, _ height: CGFloat) -> NSRect {
    NSRect(x: x, y: y, width: width, height: height)
}
public func NSPointInRect(_ point: NSPoint, _ rect: NSRect) -> Bool { rect.contains(point) }

public struct NSEdgeInsets: Equatable, Sendable {
    public var top, left, bottom, right: CGFloat

    public init() { self.init(top: 0, left: 0, bottom: 0, right: 0) }
    public init(top: CGFloat, left: CGFloat, bottom: CGFloat, right: CGFloat) {
        (self.top, self.left, self.bottom, self.right) = (top, left, bottom, right)
    }
}

// MARK: Each is coded as a pair

extension CGPoint: Codable {
    public func encode(to encoder: any Encoder) throws { try [x, y].encode(to: encoder) }

    public init(from decoder: any Decoder) throws {
        var pair = try decoder.unkeyedContainer()
        try self.init(x: pair.decode(CGFloat.self), y: pair.decode(CGFloat.self))
    }
}

extension CGSize: Codable {
    public func encode(to encoder: any Encoder) throws { try [width, height].encode(to: encoder) }

    public init(from decoder: any Decoder) throws {
        let pair = try CGPoint(from: decoder)
        self.init(width: pair.x, height: pair.y)
    }
}

extension CGRect: Codable {
    public func encode(to encoder: any Encoder) throws {
        var pair = encoder.unkeyedContainer()
        try pair.encode(origin)
        try pair.encode(size)
    }

    public init(from decoder: any Decoder) throws {
        var pair = try decoder.unkeyedContainer()
        try self.init(origin: pair.decode(CGPoint.self), size: pair.decode(CGSize.self))
    }
}
