// A view of the parts of any value.

public struct Mirror: CustomStringConvertible {
    public typealias Child = (label: String?, value: Any)
    public typealias Children = AnyCollection<Child>

    public enum DisplayStyle: Sendable {
        case `struct`, `class`, `enum`, tuple, optional, collection, dictionary, set, foreignReference
    }

    public enum AncestorRepresentation {
        case generated
        case customized(() -> Mirror)
        case suppressed
    }

    public let subjectType: Any.Type
    public let displayStyle: DisplayStyle?
    let _children: [Child]
    let _makeSuperclassMirror: () -> Mirror?

    public var children: Children { AnyCollection<Child>(_children) }
    public var superclassMirror: Mirror? { _makeSuperclassMirror() }
    public var customMirror: Mirror { Mirror(Mirror.self, [], nil) }
    public var description: String { "Mirror for " + _typeName(subjectType, qualified: false) }

    init(_ type: Any.Type, _ children: [Child], _ style: DisplayStyle?, superclass: @escaping () -> Mirror? = { nil }) {
        subjectType = type
        _children = children
        displayStyle = style
        _makeSuperclassMirror = superclass
    }

    public init(reflecting subject: Any) {
        let type = Builtin.dynamicType(subject)
        if _typeKind(type) == _TypeKind.optional {
            self.init(type, Builtin.childCount(subject) == 0 ? [] : [("some", Builtin.child(subject, 0))], .optional)
        } else if let library = subject as? any _LibraryReflectable {
            self = library.customMirror
        } else if let custom = subject as? any CustomReflectable {
            self = custom.customMirror
        } else {
            self.init(_structureOf: subject, type)
        }
    }

    public init<Subject, C: Collection>(
        _ subject: Subject, children: C, displayStyle: DisplayStyle? = nil,
        ancestorRepresentation: AncestorRepresentation = .generated
    ) where C.Element == Child {
        self.init(Subject.self, [Child](children), displayStyle) { () -> Mirror? in
            switch ancestorRepresentation {
            case .generated: return Mirror._ofSuperclass(of: Subject.self, in: subject)
            case .customized(let makeMirror): return makeMirror()
            case .suppressed: return nil
            }
        }
    }

    public init<Subject>(
        _ subject: Subject, children: KeyValuePairs<String, Any>, displayStyle: DisplayStyle? = nil,
        ancestorRepresentation: AncestorRepresentation = .generated
    ) {
        var labelled: [Child] = []
        for pair in children { labelled.append((pair.key, pair.value)) }
        self.init(
            subject, children: labelled, displayStyle: displayStyle, ancestorRepresentation: ancestorRepresentation)
    }

    public init<Subject, C: Collection>(
        _ subject: Subject, unlabeledChildren: C, displayStyle: DisplayStyle? = nil,
        ancestorRepresentation: AncestorRepresentation = .generated
    ) {
        self.init(
            subject, children: _unlabelled(unlabeledChildren), displayStyle: displayStyle,
            ancestorRepresentation: ancestorRepresentation)
    }

    /// `type` is the subject's type or, for an object, one of its superclasses.
    init(_structureOf subject: Any, _ type: Any.Type) {
        let kind = _typeKind(type)
        var children: [Child] = []
        if kind == _TypeKind.object {
            for index in 0..<_memberCount(type) {
                children.append((_label(type, index), _field(index, of: type, in: subject)))
            }
            self.init(type, children, .class) { () -> Mirror? in Mirror._ofSuperclass(of: type, in: subject) }
        } else if kind == _TypeKind.enumeration {
            if Builtin.childCount(subject) > 0 {
                children.append((_label(type, _caseNumber(inAny: subject)), Builtin.child(subject, 0)))
            }
            self.init(type, children, .enum)
        } else if kind == _TypeKind.structure || kind == _TypeKind.tuple {
            for index in 0..<Builtin.childCount(subject) {
                children.append((_label(type, index), Builtin.child(subject, index)))
            }
            self.init(type, children, kind == _TypeKind.tuple ? .tuple : .struct)
        } else {
            self.init(type, children, nil)
        }
    }

    static func _ofSuperclass(of type: Any.Type, in subject: Any) -> Mirror? {
        guard _typeKind(type) == _TypeKind.object, let superclass = _superclass(type) else { return nil }
        return Mirror(_structureOf: subject, superclass)
    }

    /// Follows labels and positions down from the subject.
    public func descendant(_ first: any MirrorPath, _ rest: any MirrorPath...) -> Any? {
        var found: Any? = _child(at: first)
        for step in rest {
            guard let parent = found else { return nil }
            found = Mirror(reflecting: parent)._child(at: step)
        }
        return found
    }

    func _child(at step: any MirrorPath) -> Any? {
        if let position = step as? Int {
            return _children.indices.contains(position) ? .some(_children[position].value) : nil
        }
        let label = step as? String
        for child in _children where child.label == label { return .some(child.value) }
        return nil
    }
}

public protocol MirrorPath {}
extension Int: MirrorPath {}
extension String: MirrorPath {}

private func _label(_ type: Any.Type, _ index: Int) -> String {
    guard let name = _memberName(type, index) else { return "." + index.description }
    return String(cString: name)
}

private func _field(_ index: Int, of declaringClass: Any.Type, in subject: Any) -> Any {
    let object = subject as! AnyObject
    let result = UnsafeMutablePointer<Any>.allocate(capacity: 1)
    defer { result.deallocate() }
    _copyField(Builtin.bitCast(object), declaringClass, index, result)
    Builtin.keepAlive(object)
    return result.move()
}

func _unlabelled<S: Sequence>(_ values: S) -> [Mirror.Child] {
    var children: [Mirror.Child] = []
    for value in values { children.append((nil, value)) }
    return children
}

// MARK: Custom mirrors

public protocol CustomReflectable {
    var customMirror: Mirror { get }

    /// A requirement, so that only a program with a conforming type compiles it.
    func _describeThroughMirror(qualified: Bool, into text: inout String)
}

public protocol CustomLeafReflectable: CustomReflectable {}

extension CustomReflectable {
    public func _describeThroughMirror(qualified: Bool, into text: inout String) {
        let mirror = customMirror
        let hasFields = mirror.displayStyle == .struct || mirror.displayStyle == .tuple
        if mirror.displayStyle != .tuple { text += _typeName(mirror.subjectType, qualified: qualified || !hasFields) }
        guard hasFields else { return }
        let fields = mirror._children.map { (child: Mirror.Child) -> String in
            guard let label = child.label, !label.hasPrefix(".") else { return String(reflecting: child.value) }
            return label + ": " + String(reflecting: child.value)
        }
        text += "(" + fields.joined(separator: ", ") + ")"
    }
}
