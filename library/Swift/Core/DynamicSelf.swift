// Casts to `Self` in a class, whose target is known only at run time.

/// `object`, if its class is `wanted` or a subclass of it.
func _castToDynamicSelf<T: AnyObject>(_ object: T?, _ wanted: T.Type) -> T? {
    guard let object else { return nil }
    var ancestor: Any.Type? = type(of: object)
    while let current = ancestor, current != wanted { ancestor = _superclass(current) }
    return ancestor == nil ? nil : object
}

/// The result of a generic function that was called with the declaring class where `Self` was meant.
func _checkedAsDynamicSelf<T: AnyObject>(_ object: T, _ wanted: T.Type) -> T {
    guard let object = _castToDynamicSelf(object, wanted) else {
        _trap("apus cannot infer a generic argument as 'Self' from a result alone; pass 'Self.self' to the function")
    }
    return object
}
