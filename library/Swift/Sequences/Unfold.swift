// Sequences made by calling a closure again and again.

public struct UnfoldSequence<Element, State>: Sequence, IteratorProtocol {
    public typealias Iterator = UnfoldSequence<Element, State>

    var _state: State
    let _next: (inout State) -> Element?
    var _isDone: Bool

    public mutating func next() -> Element? {
        if !_isDone, let element = _next(&_state) { return element }
        _isDone = true
        return nil
    }
}

/// The state is the latest element, and whether it has yet to be given out.
public typealias UnfoldFirstSequence<T> = UnfoldSequence<T, (T?, Bool)>

public func sequence<T, State>(state: State, next: @escaping (inout State) -> T?) -> UnfoldSequence<T, State> {
    UnfoldSequence<T, State>(_state: state, _next: next, _isDone: false)
}

public func sequence<T>(first: T, next: @escaping (T) -> T?) -> UnfoldFirstSequence<T> {
    let start: (T?, Bool) = (first, true)
    return sequence(state: start) { (state: inout (T?, Bool)) -> T? in
        if !state.1, let latest = state.0 { state.0 = next(latest) }
        state.1 = false
        return state.0
    }
}
