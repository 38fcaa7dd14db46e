func nest<T>(_ value: T, _ depth: Int) -> Int { depth == 0 ? 0 : nest((value, value), depth - 1) }

_ = nest(1, CommandLine.arguments.count)

// The first few instances are specialized, and shared code takes over from there.
// check: func @"specialized nest<(Int, Int)>(_:_:)"
// check: func @"bridge to shared nest<
// function: shared nest(_:_:)
// check: call @"shared nest(_:_:)"
