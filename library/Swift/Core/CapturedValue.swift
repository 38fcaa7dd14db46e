/// The box of a noncopyable variable that an escaping closure captures. The compiler allocates and fills it.
/// It is a class so that destroying it runs the value's `deinit`.
final class _CapturedValue<Value> {
    var value: Value

    init(_ value: consuming Value) { self.value = value }
}
