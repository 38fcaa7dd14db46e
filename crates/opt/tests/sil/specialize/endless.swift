func nest<T>(_ value: T, _ depth: Int) -> Int { depth == 0 ? 0 : nest((value, value), depth - 1) }

_ = nest(1, CommandLine.arguments.count)

// error: generic arguments that grow without end
