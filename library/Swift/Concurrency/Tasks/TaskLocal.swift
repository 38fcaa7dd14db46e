// Values that are bound for the length of a call, and that child tasks inherit.

/// One in a list that never changes, innermost first, so a child shares its parent's.
package class _LocalBinding {
    final let key: Int
    final let outer: _LocalBinding?

    init(key: Int, outer: _LocalBinding?) { (self.key, self.outer) = (key, outer) }

    /// Whoever sets it outside a task keeps the binding alive.
    package static var innermost: _LocalBinding? {
        get {
            if let job = _Job.current { return job.state.pointee.locals }
            return _ThreadWord.locals.map { Unmanaged<_LocalBinding>.fromOpaque($0).takeUnretainedValue() }
        }
        set {
            if let job = _Job.current {
                job.state.pointee.locals = newValue
            } else {
                _ThreadWord.locals = newValue.map { Unmanaged.passUnretained($0).toOpaque() }
            }
        }
    }
}

private final class _BoundValue<Value>: _LocalBinding {
    let value: Value

    init(_ value: Value, key: Int, outer: _LocalBinding?) {
        self.value = value
        super.init(key: key, outer: outer)
    }
}

@propertyWrapper public final class TaskLocal<Value: Sendable>: Sendable, CustomStringConvertible {
    private let defaultValue: Value

    public init(wrappedValue defaultValue: Value) { self.defaultValue = defaultValue }

    private var key: Int { Int(bitPattern: ObjectIdentifier(self)) }

    public var wrappedValue: Value { self.get() }
    public var projectedValue: TaskLocal<Value> { self }
    public var description: String { "\(Self.self)(defaultValue: \(defaultValue))" }

    public func get() -> Value {
        var next = _LocalBinding.innermost
        while let binding = next {
            if binding.key == key { return unsafeDowncast(binding, to: _BoundValue<Value>.self).value }
            next = binding.outer
        }
        return defaultValue
    }

    private func bind(_ value: Value) -> _LocalBinding {
        let binding = _BoundValue(value, key: key, outer: _LocalBinding.innermost)
        _LocalBinding.innermost = binding
        return binding
    }

    @discardableResult public func withValue<R>(
        _ valueDuringOperation: Value, operation: () throws -> R, file: String = #fileID, line: UInt = #line
    ) rethrows -> R {
        let binding = bind(valueDuringOperation)
        defer { _LocalBinding.innermost = binding.outer }
        return try operation()
    }

    @discardableResult @_unsafeInheritExecutor public func withValue<R>(
        _ valueDuringOperation: Value, operation: () async throws -> R, isolation: (any Actor)? = nil, file: String = #fileID, line: UInt = #line
    ) async rethrows -> R {
        let binding = bind(valueDuringOperation)
        defer { _LocalBinding.innermost = binding.outer }
        return try await operation()
    }
}

extension TaskLocal where Value: ExpressibleByNilLiteral {
    public convenience init() { self.init(wrappedValue: nil) }
}
