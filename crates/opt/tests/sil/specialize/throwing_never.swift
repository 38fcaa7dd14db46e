func attempt<Failure: Error>(_ body: () throws(Failure) -> Int) throws(Failure) -> Int { try body() }
func safe() -> Int { 1 }

_ = attempt(safe)

// function: specialized attempt<Never>(_:)
// check: call value
// check-not: throw
// check-not: try_call
