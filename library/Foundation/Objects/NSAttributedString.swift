// Text with attributes on its ranges.

open class NSAttributedString: NSObject, NSCopying, NSMutableCopying {
    public struct Key: RawRepresentable, Hashable, Sendable {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }
        public init(_ rawValue: String) { self.rawValue = rawValue }
    }

    fileprivate final var units: [unichar]
    /// One for each unit.
    fileprivate final var styles: [[Key: NSObject]]

    public init(string: String, attributes: [Key: Any]? = nil) {
        units = [unichar](string.utf16)
        styles = Array(repeating: attributes?.mapValues(bridged) ?? [:], count: units.count)
    }

    public init(attributedString other: NSAttributedString) { (units, styles) = (other.units, other.styles) }
    public override convenience init() { self.init(string: "") }

    open func copy(with zone: NSZone? = nil) -> Any { NSAttributedString(attributedString: self) }
    open func mutableCopy(with zone: NSZone? = nil) -> Any { NSMutableAttributedString(attributedString: self) }

    open var string: String { String(decoding: units, as: UTF16.self) }
    open var length: Int { units.count }

    open func attributedSubstring(from range: NSRange) -> NSAttributedString {
        let part = NSAttributedString()
        (part.units, part.styles) = (Array(units[range.offsets]), Array(styles[range.offsets]))
        return part
    }

    /// The longest range around `index`, within `limits`, in which `property` stays the same.
    private func run<T: Equatable>(at index: Int, in limits: Range<Int>, of property: ([Key: NSObject]) -> T) -> NSRange
    {
        func differs(_ other: Int) -> Bool { property(styles[other]) != property(styles[index]) }
        let start = (limits.lowerBound..<index).last(where: differs).map { $0 + 1 } ?? limits.lowerBound
        return NSRange(start..<((index..<limits.upperBound).first(where: differs) ?? limits.upperBound))
    }

    private func runs<T: Equatable>(in range: NSRange, of property: ([Key: NSObject]) -> T) -> [NSRange] {
        var found: [NSRange] = []
        while case let start = found.last?.upperBound ?? range.location, start < range.upperBound {
            found.append(run(at: start, in: start..<range.upperBound, of: property))
        }
        return found
    }

    open func attributes(at index: Int, effectiveRange: NSRangePointer?) -> [Key: Any] {
        effectiveRange?.pointee = run(at: index, in: units.indices) { $0 }
        return styles[index].mapValues { $0.unbridged }
    }

    open func attribute(_ key: Key, at index: Int, effectiveRange: NSRangePointer?) -> Any? {
        attributes(at: index, effectiveRange: effectiveRange)[key]
    }

    open func enumerateAttributes(
        in range: NSRange, using body: ([Key: Any], NSRange, UnsafeMutablePointer<ObjCBool>) -> Void
    ) {
        runs(in: range) { $0 }.forEachUntilStopped { body(attributes(at: $0.location, effectiveRange: nil), $0, $1) }
    }

    open func enumerateAttribute(
        _ key: Key, in range: NSRange, using body: (Any?, NSRange, UnsafeMutablePointer<ObjCBool>) -> Void
    ) {
        runs(in: range) { $0[key] }.forEachUntilStopped { body(styles[$0.location][key]?.unbridged, $0, $1) }
    }

    open override var hash: Int { length }
    open func isEqual(to other: NSAttributedString) -> Bool { units == other.units && styles == other.styles }
    open override func isEqual(_ object: Any?) -> Bool {
        (object as? NSAttributedString).map { isEqual(to: $0) } ?? false
    }
}

open class NSMutableAttributedString: NSAttributedString {
    open func replaceCharacters(in range: NSRange, with other: NSAttributedString) {
        let (newUnits, newStyles) = (other.units, other.styles)
        units.replaceSubrange(range.offsets, with: newUnits)
        styles.replaceSubrange(range.offsets, with: newStyles)
    }

    /// The text takes the attributes of the first character that it replaces, or else of the one before it.
    open func replaceCharacters(in range: NSRange, with text: String) {
        let model = range.length > 0 ? range.location : max(range.location - 1, 0)
        replaceCharacters(
            in: range, with: NSAttributedString(string: text, attributes: units.isEmpty ? nil : styles[model]))
    }

    open func insert(_ other: NSAttributedString, at index: Int) {
        replaceCharacters(in: NSRange(index..<index), with: other)
    }
    open func append(_ other: NSAttributedString) { insert(other, at: length) }
    open func deleteCharacters(in range: NSRange) { replaceCharacters(in: range, with: "") }
    open func setAttributedString(_ other: NSAttributedString) { (units, styles) = (other.units, other.styles) }
    open func addAttribute(_ key: Key, value: Any, range: NSRange) { addAttributes([key: value], range: range) }
    open func removeAttribute(_ key: Key, range: NSRange) { for index in range.offsets { styles[index][key] = nil } }

    open func addAttributes(_ attributes: [Key: Any], range: NSRange) {
        let added = attributes.mapValues(bridged)
        for index in range.offsets { styles[index].merge(added) { $1 } }
    }

    open func setAttributes(_ attributes: [Key: Any]?, range: NSRange) {
        styles.replaceSubrange(
            range.offsets, with: repeatElement(attributes?.mapValues(bridged) ?? [:], count: range.length))
    }
}
