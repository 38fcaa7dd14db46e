// What the compiler makes of a local variable that has accessors or observers.

public struct _LocalAccessors<T> {
    let get: () -> T
    let set: (T) -> Void

    @_transparent public var value: T {
        get { self.get() }
        nonmutating set { self.set(newValue) }
    }
}

@_transparent func _makeLocalAccessors<T>(_ get: @escaping () -> T, _ set: @escaping (T) -> Void) -> _LocalAccessors<T>
{
    _LocalAccessors<T>(get: get, set: set)
}

/// For a variable whose type is written `T!`.
public struct _UnwrappingLocalAccessors<T> {
    let accessors: _LocalAccessors<T?>

    @_transparent public var value: T! {
        get { accessors.value }
        nonmutating set { accessors.value = newValue }
    }
}

@_transparent func _makeUnwrappingLocalAccessors<T>(
    _ get: @escaping () -> T?, _ set: @escaping (T?) -> Void
) -> _UnwrappingLocalAccessors<T> {
    _UnwrappingLocalAccessors<T>(accessors: _makeLocalAccessors(get, set))
}
