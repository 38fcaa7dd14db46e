// Ranges as a location and a length. In a string, both count UTF-16 code units.

public var NSNotFound: Int { Int.max }
public var NSIntegerMax: Int { Int.max }

public typealias NSRangePointer = UnsafeMutablePointer<NSRange>

public struct NSRange: Hashable, Sendable, CustomStringConvertible, CustomDebugStringConvertible {
    public var location: Int
    public var length: Int

    public init(location: Int, length: Int) {
        self.location = location
        self.length = length
    }

    public init() { self.init(location: 0, length: 0) }

    public init<Bound: BinaryInteger>(_ range: Range<Bound>) {
        self.init(location: Int(range.lowerBound), length: Int(range.upperBound - range.lowerBound))
    }

    public init<Bound: BinaryInteger>(_ range: ClosedRange<Bound>) {
        self.init(location: Int(range.lowerBound), length: Int(range.upperBound - range.lowerBound) + 1)
    }

    public init<R: RangeExpression, S: StringProtocol>(_ region: R, in text: S) where R.Bound == String.Index {
        let bounds = region.relative(to: text)
        self.init(
            location: bounds.lowerBound.utf16Offset(in: text),
            length: text.utf16.distance(from: bounds.lowerBound, to: bounds.upperBound))
    }

    static var notFound: NSRange { NSRange(location: NSNotFound, length: 0) }

    var offsets: Range<Int> { lowerBound..<upperBound }
    public var lowerBound: Int { location }
    public var upperBound: Int { location + length }

    public func contains(_ index: Int) -> Bool { index >= location && index - location < length }

    public func union(_ other: NSRange) -> NSRange {
        NSRange(min(location, other.location)..<max(upperBound, other.upperBound))
    }
    public mutating func formUnion(_ other: NSRange) { self = union(other) }

    public func intersection(_ other: NSRange) -> NSRange? {
        guard contains(other.location) || other.contains(location) else { return nil }
        return NSRange(max(location, other.location)..<min(upperBound, other.upperBound))
    }

    public var description: String { "{\(location), \(length)}" }
    public var debugDescription: String { location == NSNotFound ? "{NSNotFound, \(length)}" : description }
}

extension Range where Bound == Int {
    public init?(_ range: NSRange) {
        if range.location == NSNotFound { return nil }
        self = range.lowerBound..<range.upperBound
    }
}

extension Range where Bound == String.Index {
    public init?<S: StringProtocol>(_ range: NSRange, in text: S) {
        if range.location == NSNotFound { return nil }
        let lower = text._substring.position(ofUnit: range.lowerBound)
        let upper = text._substring.position(ofUnit: range.upperBound)
        guard lower <= upper, upper <= text.endIndex else { return nil }
        self = lower..<upper
    }
}

/// Where the last search of a long text ended. Ranges mostly come in order, so the next one starts from here.
private enum LastPosition {
    static let monitor = _Monitor.make()
    /// Keeping the text keeps its address from being used again.
    nonisolated(unsafe) static var known: (text: Substring, unit: Int, index: String.Index)?
}

extension Substring {
    private var bytesInMemory: Range<UnsafePointer<UInt8>> { _withUTF8 { $0..<$0 + $1 } }

    fileprivate func position(ofUnit unit: Int) -> String.Index {
        if _base._isKnownASCII || unit < 256 || _end - _start < 256 { return String.Index(utf16Offset: unit, in: self) }
        var start = (text: self, unit: 0, index: startIndex)
        if let known = LastPosition.monitor.locked({ LastPosition.known }), known.text.bytesInMemory == bytesInMemory,
            known.unit - unit < unit
        {
            start = known
        }
        guard
            let index = utf16.index(
                start.index, offsetBy: unit - start.unit, limitedBy: unit < start.unit ? startIndex : endIndex)
        else { return String.Index(_offset: _end + 1) }
        LastPosition.monitor.locked { LastPosition.known = (self, unit, index) }
        return index
    }
}

public func NSMakeRange(_ location: Int, _ length: Int) -> NSRange { NSRange(location: location, length: length) }
public func NSMaxRange(_ range: NSRange) -> Int { range.upperBound }
public func NSLocationInRange(_ location: Int, _ range: NSRange) -> Bool { range.contains(location) }
public func NSEqualRanges(_ a: NSRange, _ b: NSRange) -> Bool { a == b }
public func NSUnionRange(_ a: NSRange, _ b: NSRange) -> NSRange { a.union(b) }
public func NSIntersectionRange(_ a: NSRange, _ b: NSRange) -> NSRange { a.intersection(b) ?? NSRange() }
public func NSStringFromRange(_ range: NSRange) -> String { range.description }

extension String {
    func slice(_ range: NSRange) -> Substring {
        guard let bounds = Range<String.Index>(range, in: self) else { fatalError("Range \(range) is out of bounds") }
        return self[bounds]
    }
}

extension NSRange: Codable {
    public func encode(to encoder: any Encoder) throws { try [location, length].encode(to: encoder) }

    public init(from decoder: any Decoder) throws {
        var pair = try decoder.unkeyedContainer()
        try self.init(location: pair.decode(Int.self), length: pair.decode(Int.self))
    }
}
