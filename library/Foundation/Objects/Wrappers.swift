// Dates, URLs and UUIDs as objects.

open class NSDate: NSObject, NSCopying, NSSecureCoding, @unchecked Sendable {
    let date: Date

    @_disfavoredOverload public init(_bridging date: Date) { self.date = date }
    public override convenience init() { self.init(_bridging: Date()) }
    public convenience init(timeIntervalSince1970 seconds: TimeInterval) {
        self.init(_bridging: Date(timeIntervalSince1970: seconds))
    }
    public convenience init(timeIntervalSinceNow seconds: TimeInterval) { self.init(_bridging: Date() + seconds) }
    public convenience init(timeInterval seconds: TimeInterval, since date: Date) {
        self.init(_bridging: date + seconds)
    }
    public convenience init(timeIntervalSinceReferenceDate seconds: TimeInterval) {
        self.init(_bridging: Date(timeIntervalSinceReferenceDate: seconds))
    }
    public required convenience init?(coder: NSCoder) {
        self.init(timeIntervalSinceReferenceDate: coder.decodeDouble(forKey: "NS.time"))
    }

    open func encode(with coder: NSCoder) { coder.encode(timeIntervalSinceReferenceDate, forKey: "NS.time") }
    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { self }
    package override var unbridged: Any { date }

    open class var distantPast: Date { .distantPast }
    open class var distantFuture: Date { .distantFuture }
    open class var timeIntervalSinceReferenceDate: TimeInterval { Date.timeIntervalSinceReferenceDate }
    open var timeIntervalSince1970: TimeInterval { date.timeIntervalSince1970 }
    open var timeIntervalSinceReferenceDate: TimeInterval { date.timeIntervalSinceReferenceDate }
    open var timeIntervalSinceNow: TimeInterval { date.timeIntervalSinceNow }
    open func timeIntervalSince(_ other: Date) -> TimeInterval { date.timeIntervalSince(other) }
    open func addingTimeInterval(_ seconds: TimeInterval) -> Date { date + seconds }
    open func compare(_ other: Date) -> ComparisonResult { date.compare(other) }
    open func earlierDate(_ other: Date) -> Date { min(date, other) }
    open func laterDate(_ other: Date) -> Date { max(date, other) }

    open override var description: String { date.description }
    open override var hash: Int { date.hashValue }
    open func isEqual(to other: Date) -> Bool { date == other }
    open override func isEqual(_ object: Any?) -> Bool { object as? Date == date }
}

public var NSTimeIntervalSince1970: Double { Date.timeIntervalBetween1970AndReferenceDate }

open class NSURL: NSObject, NSCopying, NSSecureCoding, @unchecked Sendable {
    let url: URL

    @_disfavoredOverload public init(_bridging url: URL) { self.url = url }
    public convenience init(fileURLWithPath path: String) { self.init(_bridging: URL(fileURLWithPath: path)) }
    public convenience init(fileURLWithPath path: String, isDirectory: Bool) {
        self.init(_bridging: URL(fileURLWithPath: path, isDirectory: isDirectory))
    }

    public convenience init?(string: String, relativeTo base: URL? = nil) {
        guard let url = URL(string: string, relativeTo: base) else { return nil }
        self.init(_bridging: url)
    }

    public required convenience init?(coder: NSCoder) {
        self.init(
            string: coder.decodeObject(forKey: "NS.relative") as? String ?? "",
            relativeTo: coder.decodeObject(forKey: "NS.base") as? URL)
    }

    open func encode(with coder: NSCoder) {
        coder.encode(baseURL, forKey: "NS.base")
        coder.encode(relativeString, forKey: "NS.relative")
    }

    open class var supportsSecureCoding: Bool { true }
    open func copy(with zone: NSZone? = nil) -> Any { self }
    package override var unbridged: Any { url }

    open class func fileURL(withPathComponents components: [String]) -> URL? {
        URL(fileURLWithPath: NSString.path(withComponents: components))
    }

    open var absoluteString: String { url.absoluteString }
    open var relativeString: String { url.relativeString }
    open var absoluteURL: URL? { url.absoluteURL }
    open var baseURL: URL? { url.baseURL }
    open var filePathURL: URL? { isFileURL ? url : nil }
    open var isFileURL: Bool { url.isFileURL }
    open var scheme: String? { url.scheme }
    open var host: String? { url.host }
    open var port: NSNumber? { url.port.map { NSNumber(value: $0) } }
    open var path: String? { url.path }
    open var query: String? { url.query }
    open var fragment: String? { url.fragment }
    open var pathComponents: [String]? { url.pathComponents }
    open var lastPathComponent: String? { url.lastPathComponent }
    open var pathExtension: String? { url.pathExtension }
    open var deletingLastPathComponent: URL? { url.deletingLastPathComponent() }
    open var deletingPathExtension: URL? { url.deletingPathExtension() }
    open var standardizingPath: URL? { url.standardizedFileURL }
    open var resolvingSymlinksInPath: URL? { url.resolvingSymlinksInPath() }
    open func appendingPathComponent(_ component: String) -> URL? { url.appendingPathComponent(component) }
    open func appendingPathExtension(_ suffix: String) -> URL? { url.appendingPathExtension(suffix) }

    open override var description: String { url.description }
    open override var hash: Int { url.hashValue }
    open override func isEqual(_ object: Any?) -> Bool { object as? URL == url }
}

open class NSUUID: NSObject, NSCopying, @unchecked Sendable {
    let uuid: UUID

    @_disfavoredOverload public init(_bridging uuid: UUID) { self.uuid = uuid }
    public override convenience init() { self.init(_bridging: UUID()) }
    public convenience init(uuidBytes bytes: UnsafePointer<UInt8>) {
        self.init(_bridging: UUID(uuid: UnsafeRawPointer(bytes).load(as: uuid_t.self)))
    }

    public convenience init?(uuidString: String) {
        guard let uuid = UUID(uuidString: uuidString) else { return nil }
        self.init(_bridging: uuid)
    }

    open func copy(with zone: NSZone? = nil) -> Any { self }
    package override var unbridged: Any { uuid }

    open var uuidString: String { uuid.uuidString }
    open func getBytes(_ bytes: UnsafeMutablePointer<UInt8>) {
        UnsafeMutableRawPointer(bytes).storeBytes(of: uuid.uuid, as: uuid_t.self)
    }

    open override var description: String { uuidString }
    open override var hash: Int { uuid.hashValue }
    open override func isEqual(_ object: Any?) -> Bool { object as? UUID == uuid }
}

extension NSDate: Bridge, _BridgedObject {
    package static func wrapping(_ value: Any) -> NSObject? { (value as? Date).map { NSDate(_bridging: $0) } }
}

extension NSURL: Bridge, _BridgedObject {
    package static func wrapping(_ value: Any) -> NSObject? { (value as? URL).map { NSURL(_bridging: $0) } }
}

extension NSUUID: Bridge, _BridgedObject {
    package static func wrapping(_ value: Any) -> NSObject? { (value as? UUID).map { NSUUID(_bridging: $0) } }
}

extension Date {
    public init(_bridging object: NSDate) { self = object.date }
}

extension URL {
    public init(_bridging object: NSURL) { self = object.url }
}

extension UUID {
    public init(_bridging object: NSUUID) { self = object.uuid }
}

open class NSLocale: NSObject, @unchecked Sendable {
    public enum Key: Sendable {
        case identifier, languageCode, countryCode, scriptCode, currencyCode, currencySymbol, decimalSeparator,
            groupingSeparator
    }

    let locale: Locale

    public init(_bridging locale: Locale) { self.locale = locale }
    public convenience init(localeIdentifier: String) { self.init(_bridging: Locale(identifier: localeIdentifier)) }

    open class var current: Locale { .current }
    open class var system: Locale { Locale(identifier: "") }
    open var localeIdentifier: String { locale.identifier }

    open func object(forKey key: Key) -> Any? {
        let values: [Key: String?] = [
            .identifier: locale.identifier, .languageCode: locale.languageCode, .countryCode: locale.regionCode,
            .scriptCode: locale.scriptCode, .currencyCode: locale.currencyCode,
            .currencySymbol: locale.currencySymbol, .decimalSeparator: locale.decimalSeparator,
            .groupingSeparator: locale.groupingSeparator,
        ]
        return (values[key] ?? nil).map { $0 as Any }
    }
}

extension Locale {
    public init(_bridging object: NSLocale) { self = object.locale }
}

// These classes only name values.

open class NSTimeZone: NSObject {
    open class var local: TimeZone { .current }
    open class var system: TimeZone { .current }

    open class var `default`: TimeZone {
        get { TimeZone.preferred }
        set { TimeZone.preferred = newValue }
    }
}

open class NSCalendar: NSObject {
    open class var current: Calendar { .current }
}

open class NSCharacterSet: NSObject {
    open class var whitespaces: CharacterSet { .whitespaces }
    open class var whitespacesAndNewlines: CharacterSet { .whitespacesAndNewlines }
    open class var newlines: CharacterSet { .newlines }
    open class var decimalDigits: CharacterSet { .decimalDigits }
    open class var letters: CharacterSet { .letters }
    open class var alphanumerics: CharacterSet { .alphanumerics }
    open class var punctuationCharacters: CharacterSet { .punctuationCharacters }
    open class var urlQueryAllowed: CharacterSet { .urlQueryAllowed }
}
