// Types that stand for values of another type, and types that can list their values.

public protocol RawRepresentable<RawValue> {
    associatedtype RawValue
    init?(rawValue: RawValue)
    var rawValue: RawValue { get }
}

extension RawRepresentable where RawValue: Equatable {
    @_disfavoredOverload
    public static func == (lhs: Self, rhs: Self) -> Bool { lhs.rawValue == rhs.rawValue }

    @_disfavoredOverload
    public static func != (lhs: Self, rhs: Self) -> Bool { lhs.rawValue != rhs.rawValue }
}

extension RawRepresentable where RawValue: Hashable, Self: Hashable {
    public func hash(into hasher: inout Hasher) { rawValue.hash(into: &hasher) }
}

public protocol CaseIterable {
    associatedtype AllCases: Collection = [Self] where AllCases.Element == Self
    static var allCases: AllCases { get }
}
