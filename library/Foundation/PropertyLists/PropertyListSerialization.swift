// Property lists to and from untyped values.

enum PropertyList {
    case truth(Bool)
    case integer(Int128)
    case real(Double)
    case string(String)
    case data(Data)
    case date(Date)
    case array([PropertyList])
    case dictionary([String: PropertyList])
    /// The position of an object in a keyed archive.
    case reference(Int)

    /// Keeps the recursion of the readers within the stack.
    static var deepestNesting: Int { 512 }

    static func corrupt(_ problem: String) -> NSError { CocoaError(.propertyListReadCorrupt, because: problem).object }

    init(_ data: Data, format: inout PropertyListSerialization.PropertyListFormat) throws {
        if data.starts(with: "bplist0".utf8) {
            format = .binary
            self = try BinaryPropertyListReader.read([UInt8](data))
        } else {
            guard let text = String(unicodeData: data) else { throw PropertyList.corrupt("The text is not Unicode.") }
            let start = text.drop { $0.isWhitespace }
            format = ["<?", "<!", "<plist", "<dict", "<array"].contains { start.hasPrefix($0) } ? .xml : .openStep
            self = try format == .xml ? PropertyList(xml: start) : PropertyList(openStep: start)
        }
    }

    func data(in format: PropertyListSerialization.PropertyListFormat) throws -> Data {
        if format == .openStep {
            throw CocoaError(.propertyListWriteInvalid, because: "OpenStep format is only for reading.")
        }
        return format == .xml ? Data(xml.utf8) : BinaryPropertyListWriter.write(self)
    }

    static func holdsDirectly(_ type: Any.Type) -> Bool {
        type is any BinaryInteger.Type || type is any BinaryFloatingPoint.Type || type == Bool.self
            || type == String.self || type == Data.self || type == Date.self
    }

    /// `nil` for a value that is not a string, bytes, a number or a date.
    init?(scalar value: Any) {
        if let string = value as? String {
            self = .string(string)
        } else if let data = value as? Data {
            self = .data(data)
        } else if let date = value as? Date {
            self = .date(date)
        } else {
            switch (value as? NSNumber)?.value {
            case nil: return nil
            case .truth(let truth): self = .truth(truth)
            case .integer(let integer, _): self = .integer(integer)
            case .single(let real): self = .real(Double(real))
            case .real(let real): self = .real(real)
            }
        }
    }

    init(untyped value: Any) throws {
        if let scalar = PropertyList(scalar: value) {
            self = scalar
        } else if let elements = value as? [Any] {
            self = .array(try elements.map(PropertyList.init(untyped:)))
        } else if let members = value as? [String: Any] {
            self = .dictionary(try members.mapValues(PropertyList.init(untyped:)))
        } else {
            throw CocoaError(.propertyListWriteInvalid, because: "A property list cannot hold a \(type(of: value)).")
        }
    }

    var untyped: Any {
        switch self {
        case .truth(let truth): return truth
        case .integer(let integer): return Int(exactly: integer).map { NSNumber(value: $0) } ?? NSNumber(value: integer)
        case .real(let real): return NSNumber(value: real)
        case .string(let string): return string
        case .data(let data): return data
        case .date(let date): return date
        case .array(let elements): return elements.map { $0.untyped }
        case .dictionary(let members): return members.mapValues { $0.untyped }
        case .reference(let position): return ["CF$UID": NSNumber(value: position)] as [String: Any]
        }
    }
}

open class PropertyListSerialization: NSObject {
    public enum PropertyListFormat: UInt, Sendable {
        case openStep = 1
        case xml = 100
        case binary = 200
    }

    public struct MutabilityOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var mutableContainers: Self { Self(rawValue: 1) }
        public static var mutableContainersAndLeaves: Self { Self(rawValue: 2) }
    }

    public typealias ReadOptions = MutabilityOptions
    public typealias WriteOptions = Int

    open class func propertyList(_ value: Any, isValidFor format: PropertyListFormat) -> Bool {
        (try? PropertyList(untyped: value)) != nil
    }
    open class func data(fromPropertyList value: Any, format: PropertyListFormat, options: WriteOptions) throws -> Data
    { try PropertyList(untyped: value).data(in: format) }

    open class func propertyList(
        from data: Data, options: ReadOptions = [], format: UnsafeMutablePointer<PropertyListFormat>?
    ) throws -> Any {
        var found = PropertyListFormat.xml
        defer { format?.pointee = found }
        return try PropertyList(data, format: &found).untyped
    }

    static func contents(ofFile path: String) -> Any? { try? propertyList(from: Data(path: path), format: nil) }

    static func write(_ value: Any, toFile path: String) -> Bool {
        (try? data(fromPropertyList: value, format: .xml, options: 0).write(path: path, options: .atomic)) != nil
    }
}
