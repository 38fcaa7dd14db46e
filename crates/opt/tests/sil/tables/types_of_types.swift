func show(_ value: Any) { print(type(of: value)) }

show(1)

// The search ends, although the type of each erased value is erased in turn.
// check: dynamic Int.Type
// check-not: Int.Type.Type.Type
