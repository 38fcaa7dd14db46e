func fetch() async -> Int { 1 }
struct Remote {
    var size: Int { get async { 1 } }
    var both: Int { get async { 1 } set {} } // error: an async getter stands alone
}
protocol Source { func read() -> Int }
struct Slow: Source { func read() async -> Int { 1 } } // error: an async witness of a synchronous requirement
class Base { func run() {} }
class Derived: Base { override func run() async {} } // error: nothing async to override

func unmarked() async { _ = fetch() } // error: no await
func unmarkedGetter(_ remote: Remote) async { _ = remote.size } // error: no await
func unmarkedChild() async {
    async let value = fetch()
    _ = value // error: no await
}
func childOfSynchronous() { async let value = fetch() } // error: not async
func deferred() async {
    defer { _ = await fetch() } // error: a defer cannot suspend
    print(1)
}
func shortCircuit() async { _ = await true && fetch() > 0 } // error: the autoclosure is synchronous
func mapped() async { _ = [1].map { _ in await fetch() } } // error: map takes a synchronous closure
func narrowed(_ work: @escaping () async -> Void) { let _: () -> Void = work } // error: loses async
func loop(_ stream: AsyncStream<Int>) { for await _ in stream {} } // error: not async
func loopWithoutTry(_ stream: AsyncThrowingStream<Int, any Error>) async throws {
    for await _ in stream {} // error: no try
}
func loopWithoutAwait(_ stream: AsyncStream<Int>) async { for _ in stream {} } // error: not a Sequence
func loopOverArray() async { for await _ in [1] {} } // error: not an AsyncSequence
