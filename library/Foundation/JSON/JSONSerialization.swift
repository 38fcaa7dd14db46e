// JSON to and from untyped arrays, dictionaries, strings and numbers.

open class JSONSerialization: NSObject {
    public struct ReadingOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var mutableContainers: Self { Self(rawValue: 1) }
        public static var mutableLeaves: Self { Self(rawValue: 2) }
        public static var fragmentsAllowed: Self { Self(rawValue: 4) }
        public static var allowFragments: Self { fragmentsAllowed }
    }

    /// The bits are those of `JSONEncoder.OutputFormatting`, and one more.
    public struct WritingOptions: OptionSet, Sendable {
        public let rawValue: UInt

        public init(rawValue: UInt) { self.rawValue = rawValue }

        public static var prettyPrinted: Self { Self(rawValue: 1) }
        public static var sortedKeys: Self { Self(rawValue: 2) }
        public static var fragmentsAllowed: Self { Self(rawValue: 4) }
        public static var withoutEscapingSlashes: Self { Self(rawValue: 8) }
    }

    open class func jsonObject(with data: Data, options: ReadingOptions = []) throws -> Any {
        do {
            let document = try JSONDocument(data)
            guard
                options.contains(.fragmentsAllowed) || document.nodes[0].kind == .array
                    || document.nodes[0].kind == .object
            else {
                throw JSONSyntaxError(
                    problem: "JSON text did not start with array or object and option to allow fragments not set.")
            }
            return try document.untypedValue(at: 0)
        } catch let error as JSONSyntaxError {
            throw error.cocoaError
        }
    }

    open class func data(withJSONObject value: Any, options: WritingOptions = []) throws -> Data {
        var tree = JSONTree(formatting: JSONEncoder.OutputFormatting(rawValue: options.rawValue))
        tree.precedes = { $0.localizedStandardCompare($1) == .orderedAscending }
        guard tree.set(0, untyped: value), options.contains(.fragmentsAllowed) || tree.nodes[0].kind != .scalar else {
            throw CocoaError(
                .propertyListWriteInvalid, userInfo: [NSDebugDescriptionErrorKey: "Invalid object cannot be serialized"]
            )
        }
        return tree.text
    }

    open class func jsonObject(with stream: InputStream, options: ReadingOptions = []) throws -> Any {
        try jsonObject(with: stream.readToEnd(), options: options)
    }

    open class func writeJSONObject(_ value: Any, toStream stream: OutputStream, options: WritingOptions) throws -> Int
    {
        let text = [UInt8](try data(withJSONObject: value, options: options))
        return stream.write(text, maxLength: text.count)
    }

    open class func isValidJSONObject(_ value: Any) -> Bool { (try? data(withJSONObject: value)) != nil }
}

extension JSONDocument {
    fileprivate func untypedValue(at index: Int) throws -> Any {
        switch nodes[index].kind {
        case .null: return NSNull()
        case .true, .false: return NSNumber(value: nodes[index].kind == .true)
        case .number:
            let digits = text(of: index)
            if let integer = Int(digits) { return NSNumber(value: integer) }
            if let integer = UInt(digits) { return NSNumber(value: integer) }
            // A Double keeps 17 digits.
            let isLong = digits.utf8.prefix { $0 | 0x20 != UInt8(ascii: "e") }.count(where: _isDigit) > 17
            return isLong ? NSDecimalNumber(string: digits) : NSNumber(value: double(at: index))
        case .string, .escapedString: return try string(at: index)
        case .array: return try children(of: index).map { try untypedValue(at: $0) }
        case .object:
            var members: [String: Any] = [:]
            for key in children(of: index) { members[try string(at: key)] = try untypedValue(at: key + 1) }
            return members
        }
    }
}

extension JSONTree {
    /// False if JSON cannot hold the value.
    fileprivate mutating func set(_ index: Int, untyped wrapped: Any) -> Bool {
        let value = withoutOptionals(wrapped) ?? NSNull()
        if let string = value as? String {
            set(index, string: string)
        } else if value is NSNull {
            set(index, literal: "null")
        } else if let number = value as? NSNumber {
            switch number.value {
            case .truth(let truth): set(index, literal: truth.description)
            case .integer: set(index, literal: number.stringValue)
            case .single, .real: set(index, finite: number.stringValue)
            }
            return number.doubleValue.isFinite
        } else if let elements = value as? [Any] {
            make(index, .array)
            return elements.allSatisfy { set(addChild(to: index), untyped: $0) }
        } else if let members = value as? [String: Any] {
            make(index, .object)
            return members.allSatisfy { set(addChild(to: index, key: $0.key), untyped: $0.value) }
        } else {
            return false
        }
        return true
    }
}
