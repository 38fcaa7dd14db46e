// The dynamic casts that only the library can do: between collections, and to and from `AnyHashable`.

/// Called by the runtime when the source or the target is an array, a set, a dictionary or `AnyHashable`,
/// and the two types differ. If the cast succeeds, it initializes `result` with a `target`.
func _castInLibrary(_ source: UnsafePointer<Any>, _ target: Any.Type, _ result: UnsafeMutableRawPointer) -> Bool {
    if let hashable = source.pointee as? any _HashableCastSource {
        var base = hashable._castBase
        return _castAny(UnsafeRawPointer(Builtin.address(&base)), target, result)
    }
    if let bridged = source.pointee as? any _BridgedCastSource, var value = bridged._castValue(for: target) {
        return _castAny(UnsafeRawPointer(Builtin.address(&value)), target, result)
    }
    guard let target = target as? any _CastTarget.Type else { return false }
    return target._cast(source.pointee, into: result)
}

/// What `type(of:)` gives for an `AnyObject` that holds a value of another kind. The runtime makes its objects.
final class __SwiftValue {}

/// A Foundation object that stands for values of other types.
package protocol _BridgedCastSource {
    func _castValue(for target: Any.Type) -> Any?
}

package protocol _CastTarget {
    static func _cast(_ source: Any, into result: UnsafeMutableRawPointer) -> Bool
}

protocol _ArrayCastSource {
    var _castElements: [Any] { get }
}

protocol _SetCastSource {
    var _castMembers: [Any] { get }
}

protocol _DictionaryCastSource {
    /// Each key, followed by its value.
    var _castEntries: [Any] { get }
}

protocol _HashableCastSource {
    var _castBase: Any { get }
}

extension Array: _CastTarget, _ArrayCastSource {
    var _castElements: [Any] {
        var elements: [Any] = []
        for element in self { elements.append(element) }
        return elements
    }

    package static func _cast(_ source: Any, into result: UnsafeMutableRawPointer) -> Bool {
        guard let source = source as? any _ArrayCastSource else { return false }
        var array: [Element] = []
        for element in source._castElements {
            guard let element = element as? Element else { return false }
            array.append(element)
        }
        Builtin.initialize(result, array)
        return true
    }
}

extension Set: _CastTarget, _SetCastSource {
    var _castMembers: [Any] {
        var members: [Any] = []
        for member in self { members.append(member) }
        return members
    }

    package static func _cast(_ source: Any, into result: UnsafeMutableRawPointer) -> Bool {
        guard let source = source as? any _SetCastSource else { return false }
        var set = Set<Element>()
        for member in source._castMembers {
            guard let member = member as? Element else { return false }
            set.insert(member)
        }
        Builtin.initialize(result, set)
        return true
    }
}

extension Dictionary: _CastTarget, _DictionaryCastSource {
    var _castEntries: [Any] {
        var entries: [Any] = []
        for (key, value) in self {
            entries.append(key)
            entries.append(value)
        }
        return entries
    }

    package static func _cast(_ source: Any, into result: UnsafeMutableRawPointer) -> Bool {
        guard let source = source as? any _DictionaryCastSource else { return false }
        let entries = source._castEntries
        var dictionary: [Key: Value] = [:]
        for index in 0..<entries.count / 2 {
            guard let key = entries[2 * index] as? Key, let value = entries[2 * index + 1] as? Value else {
                return false
            }
            _ = dictionary.updateValue(value, forKey: key)
        }
        Builtin.initialize(result, dictionary)
        return true
    }
}

extension AnyHashable: _CastTarget, _HashableCastSource {
    var _castBase: Any { base }

    package static func _cast(_ source: Any, into result: UnsafeMutableRawPointer) -> Bool {
        guard let source = source as? any Hashable else { return false }
        Builtin.initialize(result, _makeAnyHashable(source))
        return true
    }
}
