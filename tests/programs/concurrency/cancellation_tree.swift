// Cancellation reaches children and handlers, but not unstructured tasks.
import Synchronization
final class Log: Sendable { let lines = Mutex<[String]>([]); func add(_ s: String) { lines.withLock { $0.append(s) } } }
func park(_ name: String, _ log: Log, _ ready: AsyncStream<Void>.Continuation) async {
    await withTaskCancellationHandler { ready.yield(); try? await Task.sleep(for: .seconds(100)); log.add("\(name) woke \(Task.isCancelled)") } onCancel: { log.add("\(name) handler") }
}
func main() async {
    let log = Log(), (readiness, ready) = AsyncStream<Void>.makeStream()
    let parent = Task {
        let free = Task { await Task.yield(); return Task.isCancelled }
        async let a: Void = park("let", log, ready)
        await withTaskGroup(of: Void.self) { group in
            group.addTask { await park("child", log, ready) }
            group.addTask { async let g: Void = park("grandchild", log, ready); await g }
        }
        await a
        async let late = Task.isCancelled
        return await (free.value, late)
    }
    for await _ in readiness.prefix(3) {}
    parent.cancel(); parent.cancel()
    print(await parent.value, parent.isCancelled)
    log.lines.withLock { $0.sorted() }.forEach { print($0) }
    await Task {
        await withTaskCancellationHandler {
            await withTaskCancellationHandler { withUnsafeCurrentTask { $0?.cancel() }; print("body") } onCancel: { print("inner") }
        } onCancel: { print("outer") }
        await withTaskCancellationHandler { print("second body") } onCancel: { print("at once") }
    }.value
}
await main()
