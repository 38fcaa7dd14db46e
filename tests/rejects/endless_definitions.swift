// Types and lookups that lead back to themselves.
protocol Looped { associatedtype Part = [Part] }
struct ByDefault: Looped {} // error: its Part would contain itself
protocol Nested { associatedtype Part: Nested where Part == [Part] } // error: Part would contain itself

func itself() -> some Any { itself() } // error: no other type comes out
func thrown() throws -> some Any { throw CancellationError() } // error: nothing is returned
func stopped() -> some Sequence { fatalError() } // error: Never is no sequence
struct Unset { var value: some Any } // error: it has no initial value
func hidden() -> some Any { BehindOpaque() }
struct BehindOpaque { var inner = hidden() } // error: contains itself behind 'some'

protocol Whole { associatedtype Part }
struct Holder<Owner: Whole> { var part: Owner.Part? }
struct Circular: Whole { typealias Part = Holder<Circular> } // error: its Part stores its Part
struct Growing<T>: Whole { typealias Part = Holder<Growing<[T]>> } // error: each Part stores a larger one
extension Int: Whole { typealias Part = (Int, Holder<Int>) } // error: its Part stores its Part
struct Sieve: Sequence { // error: the iterator stores an iterator of its base
    typealias Element = Int
    func makeIterator() -> LazyFilterSequence<Sieve>.Iterator { fatalError() }
}

@dynamicMemberLookup struct Mirrored {
    subscript<Value>(dynamicMember path: KeyPath<Mirrored, Value>) -> Value { self[keyPath: path] }
}
@dynamicMemberLookup struct Deepening<T> {
    subscript<Value>(dynamicMember path: KeyPath<Deepening<[T]>, Value>) -> Value { fatalError() }
}
struct Caller { var callAsFunction: Caller { self } }

func uses() {
    _ = Mirrored().missing // error: no type in the chain has it
    _ = Deepening<Int>().missing // error: no type in the chain has it
    Caller()() // error: only a method makes a value callable
    func own(_ value: Int = own()) -> Int { value } // error: the default needs itself
    _ = own()
}
