// A reference whose count the program keeps by hand.

public struct Unmanaged<Instance: AnyObject> {
    let _address: UnsafeRawPointer

    public static func fromOpaque(_ value: UnsafeRawPointer) -> Unmanaged<Instance> {
        Unmanaged<Instance>(_address: value)
    }
    public func toOpaque() -> UnsafeMutableRawPointer { UnsafeMutableRawPointer(mutating: _address) }

    public static func passUnretained(_ value: Instance) -> Unmanaged<Instance> {
        // A cast, unlike `objectAddress`, tells the optimizer that the object escapes.
        Unmanaged<Instance>(_address: Builtin.bitCast(value))
    }

    public static func passRetained(_ value: Instance) -> Unmanaged<Instance> { passUnretained(value).retain() }

    public func takeUnretainedValue() -> Instance { Builtin.bitCast(_address) }

    public func takeRetainedValue() -> Instance {
        let value = takeUnretainedValue()
        Builtin.release(value)
        return value
    }

    public func retain() -> Unmanaged<Instance> {
        Builtin.retain(takeUnretainedValue())
        return self
    }

    public func release() { Builtin.release(takeUnretainedValue()) }

    public func _withUnsafeGuaranteedRef<Result>(_ body: (Instance) throws -> Result) rethrows -> Result {
        try body(takeUnretainedValue())
    }
}
