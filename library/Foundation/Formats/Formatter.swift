// What all formatters and format styles share.

open class Formatter: NSObject, NSCopying, NSCoding {
    /// The settings that have been chosen, by name. The others follow from the style and the locale.
    final var chosen: [String: Any] = [:]

    public override init() {}
    public required init?(coder: NSCoder) {}

    open func encode(with coder: NSCoder) {}
    open func copy(with zone: NSZone? = nil) -> Any { self }
    open func string(for value: Any?) -> String? { nil }

    final func setting<T>(_ name: String = #function) -> T? { chosen[name].flatMap { $0 as? T } }
    final func choose<T>(_ value: T?, _ name: String = #function) { chosen[name] = withoutOptionals(value as Any) }
}

public protocol FormatStyle<FormatInput, FormatOutput> {
    associatedtype FormatInput
    associatedtype FormatOutput

    func format(_ value: FormatInput) -> FormatOutput
    func locale(_ locale: Locale) -> Self
}

extension FormatStyle {
    public func locale(_ locale: Locale) -> Self { self }

    func with(_ change: (inout Self) -> Void) -> Self {
        var copy = self
        change(&copy)
        return copy
    }
}

public protocol ParseStrategy {
    associatedtype ParseInput
    associatedtype ParseOutput

    func parse(_ value: ParseInput) throws -> ParseOutput
}
