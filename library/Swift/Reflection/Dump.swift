// `dump`: a value's mirror as an indented tree.

@discardableResult
public func dump<T>(
    _ value: T, name: String? = nil, indent: Int = 0, maxDepth: Int = Int.max, maxItems: Int = Int.max
) -> T {
    var output = _StandardOutput()
    return dump(value, to: &output, name: name, indent: indent, maxDepth: maxDepth, maxItems: maxItems)
}

@discardableResult
public func dump<T, TargetStream: TextOutputStream>(
    _ value: T, to target: inout TargetStream, name: String? = nil, indent: Int = 0, maxDepth: Int = Int.max,
    maxItems: Int = Int.max
) -> T {
    var tree = _DumpTree(itemsLeft: maxItems)
    tree.add(value, name: name, indent: indent, depthLeft: maxDepth)
    target.write(tree.text)
    return value
}

private struct _DumpTree {
    var itemsLeft: Int
    var text = ""
    /// An object is opened once, and known afterwards by its number.
    var objectNumbers: [ObjectIdentifier: Int] = [:]

    mutating func add(_ value: Any, name: String?, indent: Int, depthLeft: Int) {
        let mirror = Mirror(reflecting: value)
        guard startLine(for: mirror, indent: indent, depthLeft: depthLeft) else { return }
        if let label = name { text += label + ": " }
        text += summary(of: value, mirror)
        if _typeKind(Builtin.dynamicType(value)) == _TypeKind.object {
            let identity = ObjectIdentifier(value as! AnyObject)
            let known = objectNumbers[identity]
            let number = known ?? objectNumbers.count
            objectNumbers[identity] = number
            text += " #\(number)"
            if known != nil { return text += "\n" }
        }
        addChildren(of: mirror, indent: indent, depthLeft: depthLeft)
    }

    /// False when the limit on items has been reached.
    mutating func startLine(for mirror: Mirror, indent: Int, depthLeft: Int) -> Bool {
        if itemsLeft <= 0 { return false }
        itemsLeft -= 1
        text += String(repeating: " ", count: indent)
        text += mirror._children.isEmpty ? "- " : (depthLeft > 0 ? "▿ " : "▹ ")
        return true
    }

    mutating func addChildren(of mirror: Mirror, indent: Int, depthLeft: Int) {
        text += "\n"
        if depthLeft <= 0 { return }
        if let parent = mirror.superclassMirror, startLine(for: parent, indent: indent + 2, depthLeft: depthLeft - 1) {
            text += "super: " + _typeName(parent.subjectType)
            addChildren(of: parent, indent: indent + 2, depthLeft: depthLeft - 1)
        }
        for index in mirror._children.indices {
            if itemsLeft <= 0 {
                let hidden = mirror._children.count - index
                let noun: String = hidden == 1 ? "child" : "children"
                text += String(repeating: " ", count: indent + 4)
                return text += index > 0 ? "(\(hidden) more \(noun))\n" : "(\(hidden) \(noun))\n"
            }
            let child = mirror._children[index]
            add(child.value, name: child.label, indent: indent + 2, depthLeft: depthLeft - 1)
        }
    }

    func summary(of value: Any, _ mirror: Mirror) -> String {
        let count = mirror._children.count
        let plural: String = count == 1 ? "" : "s"
        let style = mirror.displayStyle
        if style == .tuple { return "(\(count) element\(plural))" }
        if style == .collection { return "\(count) element\(plural)" }
        if style == .dictionary { return "\(count) key/value pair\(plural)" }
        if style == .set { return "\(count) member\(plural)" }
        let describesItself =
            value is any CustomDebugStringConvertible || value is any CustomStringConvertible
            || value is any TextOutputStreamable
        if describesItself || style == .optional || style == nil { return String(reflecting: value) }
        let name = _typeName(mirror.subjectType)
        let type = Builtin.dynamicType(value)
        guard _typeKind(type) == _TypeKind.enumeration, let caseName = _memberName(type, _caseNumber(inAny: value))
        else {
            return name
        }
        return name + "." + String(cString: caseName)
    }
}
