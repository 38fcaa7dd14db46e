// When streams end: by breaking, dropping, cancelling and failing.
final class Token: Sendable { let name: String; init(_ name: String) { self.name = name }; deinit { print("freed", name) } }
func ticks(_ label: String) -> AsyncStream<Int> {
    AsyncStream { c in c.onTermination = { print(label, $0) }; for i in 1...3 { c.yield(i) } }
}
func breaking() async { for await n in ticks("break") { if n == 2 { break } } }
func resuming() async {
    let stream = ticks("resume")
    for await n in stream { print("first", n); break }
    print(await stream.prefix(2).reduce(0, +))
}
func buffered() { let (stream, c) = AsyncStream<Token>.makeStream(bufferingPolicy: .bufferingNewest(1)); c.yield(Token("old")); c.yield(Token("new")); withExtendedLifetime(stream) { print("dropping") } }
struct Broken: Error {}
await breaking()
await resuming()
buffered()
await Task { withUnsafeCurrentTask { $0?.cancel() }; for await n in ticks("cancelled") { print(n) } }.value
let (stream, continuation) = AsyncThrowingStream.makeStream(of: Void.self)
continuation.onTermination = { if case .finished(let error?) = $0 { print("with", error) } }
continuation.yield()
print(continuation.yield(with: .failure(Broken())))
var iterator = stream.makeAsyncIterator()
for _ in 0..<3 { do { print(try await iterator.next() as Any) } catch { print(error) } }
nonisolated(unsafe) var n = 0
let unfolded = AsyncThrowingStream<Int, Error> { n += 1; if n > 2 { throw Broken() }; return n }
do { for try await v in unfolded { print(v) } } catch { print("unfolding", error) }
let endless = AsyncStream { 1 } onCancel: { print("on cancel") }
await Task { [endless] in withUnsafeCurrentTask { $0?.cancel() }; print(await endless.first { _ in true } as Any) }.value
