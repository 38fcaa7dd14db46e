// Sizes in bytes, lists and durations, in English.

open class ByteCountFormatter: Formatter {
    /// One bit for each unit, from the smallest.
    public struct Units: OptionSet, Hashable, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var useBytes: Self { Self(rawValue: 1) }
        public static var useKB: Self { Self(rawValue: 2) }
        public static var useMB: Self { Self(rawValue: 4) }
        public static var useGB: Self { Self(rawValue: 8) }
        public static var useTB: Self { Self(rawValue: 16) }
        public static var useAll: Self { Self(rawValue: 0xFFFF) }
    }

    public enum CountStyle: Int, Sendable { case file, memory, decimal, binary }

    open var allowedUnits: Units = []
    open var countStyle = CountStyle.file
    open var allowsNonnumericFormatting = true
    open var includesUnit = true
    open var includesCount = true
    open var zeroPadsFractionDigits = false

    open class func string(fromByteCount count: Int64, countStyle: CountStyle) -> String {
        let formatter = ByteCountFormatter()
        formatter.countStyle = countStyle
        return formatter.string(fromByteCount: count)
    }

    open override func string(for value: Any?) -> String? {
        (value as? NSNumber).map { string(fromByteCount: $0.int64Value) }
    }

    open func string(fromByteCount count: Int64) -> String {
        if count == 0 && allowsNonnumericFormatting { return "Zero KB" }
        let step: Decimal = countStyle == .memory || countStyle == .binary ? 1024 : 1000
        let powers = (0...6).filter { allowedUnits.isEmpty || allowedUnits.rawValue >> $0 & 1 == 1 }
        let power = powers.last { pow(step, $0) <= Decimal(count).magnitude } ?? powers.first ?? 0
        let places = min(max(power - 1, 0), 2)
        let number = NumberLayout(fractionDigits: (zeroPadsFractionDigits ? places : 0)...places, groupSizes: [3]).text(
            of: Decimal(count) / pow(step, power))
        let unit = [count.magnitude == 1 ? "byte" : "bytes", "KB", "MB", "GB", "TB", "PB", "EB"][power]
        return ((includesCount ? [(count < 0 ? "-" : "") + number] : []) + (includesUnit ? [unit] : [])).joined(
            separator: " ")
    }
}

public struct ByteCountFormatStyle: FormatStyle, Hashable, Sendable {
    public var style: ByteCountFormatter.CountStyle

    public init(style: ByteCountFormatter.CountStyle = .file) { self.style = style }
    public static func byteCount(style: ByteCountFormatter.CountStyle) -> Self { Self(style: style) }

    public func format(_ count: Int64) -> String {
        ByteCountFormatter.string(fromByteCount: count, countStyle: style).replacingOccurrences(of: "KB", with: "kB")
    }
}

public struct _ListStyle: FormatStyle, Hashable, Sendable {
    public enum ListType: Sendable { case and, or }
    public enum Width: Sendable { case standard, short, narrow }

    let type: ListType
    let width: Width

    public static func list(type: ListType, width: Width = .standard) -> Self { Self(type: type, width: width) }

    public func format(_ items: [String]) -> String {
        guard items.count > 1, type == .or || width != .narrow else { return items.joined(separator: ", ") }
        let word = type == .or ? "or" : width == .short ? "&" : "and"
        return items.dropLast().joined(separator: ", ") + (items.count > 2 ? ", " : " ") + word + " "
            + items[items.count - 1]
    }
}

extension Sequence where Element == String {
    public func formatted(_ style: _ListStyle = .list(type: .and)) -> String { style.format([String](self)) }
}

extension Duration {
    public struct TimeFormatStyle: FormatStyle, Hashable, Sendable {
        public enum Pattern: Sendable { case hourMinute, hourMinuteSecond, minuteSecond }

        public var pattern: Pattern

        public init(pattern: Pattern) { self.pattern = pattern }

        public func format(_ duration: Duration) -> String {
            let total = Int((duration / .seconds(pattern == .hourMinute ? 60 : 1)).magnitude.rounded(.toNearestOrEven))
            let first = pattern == .hourMinuteSecond ? "\(total / 3600):" + padded(total / 60 % 60, 2) : "\(total / 60)"
            return (duration < .zero ? "-" : "") + first + ":" + padded(total % 60, 2)
        }
    }

    public struct UnitsFormatStyle: FormatStyle, Hashable, Sendable {
        public enum Unit: Int, CaseIterable, Sendable { case weeks, days, hours, minutes, seconds, milliseconds }
        public enum UnitWidth: Sendable { case wide, abbreviated, narrow }

        let allowed: Set<Unit>
        let width: UnitWidth
        let maximumUnitCount: Int?

        public func format(_ duration: Duration) -> String {
            func length(_ unit: Unit) -> Int { [604_800_000, 86_400_000, 3_600_000, 60_000, 1000, 1][unit.rawValue] }
            let exact = (duration / .milliseconds(1)).magnitude
            let units = Unit.allCases.filter(allowed.contains)
            let shown = units.drop { Double(length($0)) > exact && $0 != units.last }.prefix(maximumUnitCount ?? .max)
            guard let smallest = shown.last else { return "" }
            var rest = Int((exact / Double(length(smallest))).rounded(.toNearestOrEven)) * length(smallest)
            var parts: [String] = []
            for unit in shown where rest >= length(unit) || (parts.isEmpty && unit == smallest) {
                parts.append(text(rest / length(unit), unit))
                rest %= length(unit)
            }
            return (duration < .zero ? "-" : "") + parts.joined(separator: width == .narrow ? " " : ", ")
        }

        private func text(_ count: Int, _ unit: Unit) -> String {
            switch width {
            case .wide: "\(count.formatted()) \("\(unit)".dropLast(count == 1 ? 1 : 0))"
            case .abbreviated:
                "\(count.formatted()) "
                    + [count == 1 ? "wk" : "wks", count == 1 ? "day" : "days", "hr", "min", "sec", "ms"][unit.rawValue]
            case .narrow: count.formatted() + ["w", "d", "h", "m", "s", "ms"][unit.rawValue]
            }
        }
    }

    public func formatted() -> String { formatted(.time(pattern: .hourMinuteSecond)) }
    public func formatted<Style: FormatStyle>(_ style: Style) -> Style.FormatOutput
    where Style.FormatInput == Duration { style.format(self) }
}

extension FormatStyle where Self == Duration.TimeFormatStyle {
    public static func time(pattern: Self.Pattern) -> Self { Self(pattern: pattern) }
}

extension FormatStyle where Self == Duration.UnitsFormatStyle {
    public static func units(
        allowed: Set<Self.Unit> = [.hours, .minutes, .seconds], width: Self.UnitWidth = .abbreviated,
        maximumUnitCount: Int? = nil
    ) -> Self {
        Self(allowed: allowed, width: width, maximumUnitCount: maximumUnitCount)
    }
}
