// The text of any value: from its conformances if it has them, and otherwise from its structure.

public protocol CustomStringConvertible {
    var description: String { get }
}

public protocol LosslessStringConvertible: CustomStringConvertible {
    init?(_ description: String)
}

public protocol CustomDebugStringConvertible {
    var debugDescription: String { get }
}

public protocol CustomPlaygroundDisplayConvertible {
    var playgroundDescription: Any { get }
}

public protocol TextOutputStream {
    mutating func write(_ string: String)
}

public protocol TextOutputStreamable {
    func write<Target: TextOutputStream>(to target: inout Target)
}

extension String {
    @inline(__always) public init<Subject>(describing instance: Subject) {
        if Builtin.isSameType(Subject.self, String.self) {
            self = Builtin.bitCast(instance)
        } else if Builtin.isSameType(Subject.self, Int.self) {
            let number: Int = Builtin.bitCast(instance)
            self = number.description
        } else {
            self = _description(of: instance)
        }
    }

    @inline(__always) public init<Subject: CustomStringConvertible>(describing instance: Subject) {
        self = instance.description
    }

    public init<Subject>(reflecting subject: Subject) {
        self = ""
        _debugDescribe(subject, into: &self)
    }
}

public func _typeName(_ type: Any.Type, qualified: Bool = true) -> String {
    _string(fromName: _typeNameBytes(type, qualified))
}

/// The compiler's names are valid UTF-8, so they need no repair.
@inline(never) func _string(fromName name: UnsafePointer<UInt8>) -> String {
    var count = 0
    while name[count] != 0 { count &+= 1 }
    return String(_validUTF8: name, count: count)
}

/// The numbers that `_typeKind` returns.
package enum _TypeKind {
    @_transparent package static var structure: Int { 0 }
    @_transparent package static var object: Int { 1 }
    @_transparent package static var enumeration: Int { 2 }
    @_transparent package static var optional: Int { 3 }
    @_transparent package static var tuple: Int { 4 }
    @_transparent package static var function: Int { 5 }
    @_transparent package static var metatype: Int { 6 }
    @_transparent package static var existentialMetatype: Int { 8 }
}

/// The text that `print` gives. Where `T` is concrete, the optimizer settles every cast.
@inline(never) func _description<T>(of value: T) -> String {
    let type = Builtin.dynamicType(value)
    if Builtin.isSameType(T.self, Any.self) {
        if type == String.self { return value as! String }
        if type == Int.self { return (value as! Int).description }
    }
    var text = ""
    // A cast would look through an optional at the value inside.
    if _typeKind(type) != _TypeKind.optional {
        if let streamable = value as? any TextOutputStreamable {
            streamable.write(to: &text)
            return text
        }
        if let printable = value as? any CustomStringConvertible { return printable.description }
        if let printable = value as? any CustomDebugStringConvertible { return printable.debugDescription }
        if let custom = value as? any CustomReflectable {
            custom._describeThroughMirror(qualified: false, into: &text)
            return text
        }
    }
    _describeStructure(value, qualified: false, into: &text)
    return text
}

/// Appends the text that `debugPrint` gives.
@inline(never) func _debugDescribe(_ value: Any, into text: inout String) {
    if _typeKind(Builtin.dynamicType(value)) != _TypeKind.optional {
        if let printable = value as? any CustomDebugStringConvertible {
            return _appendOutOfLine(printable.debugDescription, &text)
        }
        if let printable = value as? any CustomStringConvertible {
            return _appendOutOfLine(printable.description, &text)
        }
        if let streamable = value as? any TextOutputStreamable { return streamable.write(to: &text) }
        if let custom = value as? any CustomReflectable {
            return custom._describeThroughMirror(qualified: true, into: &text)
        }
    }
    _describeStructure(value, qualified: true, into: &text)
}

/// One copy of the code that appends serves every path that need not be fast.
@inline(never) func _appendOutOfLine(_ piece: String, _ text: inout String) { text += piece }

@inline(never) private func _appendName(_ name: UnsafePointer<UInt8>, _ text: inout String) {
    _appendOutOfLine(_string(fromName: name), &text)
}

private func _describeStructure(_ value: Any, qualified: Bool, into text: inout String) {
    let type = Builtin.dynamicType(value)
    let kind = _typeKind(type)
    if kind == _TypeKind.optional {
        if Builtin.childCount(value) == 0 { return _appendOutOfLine("nil", &text) }
        _appendOutOfLine("Optional(", &text)
        _debugDescribe(Builtin.child(value, 0), into: &text)
        _appendOutOfLine(")", &text)
    } else if kind == _TypeKind.tuple || kind == _TypeKind.structure {
        if kind == _TypeKind.structure { _appendName(_typeNameBytes(type, qualified), &text) }
        _describeChildren(value, into: &text)
    } else if kind == _TypeKind.enumeration {
        if qualified {
            _appendName(_typeNameBytes(type, true), &text)
            _appendOutOfLine(".", &text)
        }
        _describeCase(value, into: &text)
    } else if kind == _TypeKind.function {
        _appendOutOfLine("(Function)", &text)
    } else if kind == _TypeKind.metatype || kind == _TypeKind.existentialMetatype {
        _appendName(_typeNameBytes(value as! Any.Type, qualified), &text)
    } else {
        _appendName(_typeNameBytes(type, true), &text)
    }
}

/// The stored properties of a struct or the elements of a tuple, in parentheses.
@inline(never) private func _describeChildren(_ value: Any, into text: inout String) {
    let type = Builtin.dynamicType(value)
    let count = Builtin.childCount(value)
    _appendOutOfLine("(", &text)
    var index = 0
    while index < count {
        if index > 0 { _appendOutOfLine(", ", &text) }
        if let name = _memberName(type, index) {
            _appendName(name, &text)
            _appendOutOfLine(": ", &text)
        }
        _debugDescribe(Builtin.child(value, index), into: &text)
        index &+= 1
    }
    _appendOutOfLine(")", &text)
}

private func _describeCase(_ value: Any, into text: inout String) {
    let type = Builtin.dynamicType(value)
    let index = _caseNumber(inAny: value)
    if let name = _memberName(type, index) { _appendName(name, &text) }
    if Builtin.childCount(value) == 0 { return }
    let payload = Builtin.child(value, 0)
    if _typeKind(Builtin.dynamicType(payload)) == _TypeKind.tuple { return _describeChildren(payload, into: &text) }
    _appendOutOfLine("(", &text)
    _debugDescribe(payload, into: &text)
    _appendOutOfLine(")", &text)
}

package func _caseNumber(inAny value: Any) -> Int {
    withUnsafePointer(to: value) { (address: UnsafePointer<Any>) -> Int in _dynamicCaseIndex(UnsafeRawPointer(address))
    }
}
