// flags: -swift-version 6
class Buffer {
    var size = 0
    let id = 0
    func flush() async {}
    func later() { Task { self.size += 1 } } // error: the caller still has self
}
actor Pool {
    var spare = Buffer()
    init() {
        Task { await self.flushNew() }
        spare = Buffer() // error: the task may be using it
    }
    func keep(_ buffer: Buffer) {}
    func lend() -> Buffer { spare }
    func make() -> sending Buffer { Buffer() }
    func give(to other: Pool) async { await other.keep(spare) } // error: this actor still has it
    func flush() async { await spare.flush() } // error: leaves for nonisolated code
    func flushNew() async { let buffer = Buffer(); await buffer.flush(); buffer.size = 1 }
}
func consume(_ buffer: sending Buffer) {}

func given(_ pool: Pool) async { let buffer = Buffer(); await pool.keep(buffer); print(buffer.id) }
func usedAgain(_ pool: Pool) async {
    let buffer = Buffer()
    await pool.keep(buffer) // error: used afterwards
    buffer.size += 1
}
func replaced(_ pool: Pool) async { var buffer = Buffer(); await pool.keep(buffer); buffer = Buffer(); buffer.size = 1 }
func branches(_ pool: Pool, _ flag: Bool) async {
    let buffer = Buffer()
    if flag { await pool.keep(buffer) } else { buffer.size = 1 }
}
func repeated(_ pool: Pool) async {
    let buffer = Buffer()
    for _ in 0..<2 { await pool.keep(buffer) } // error: the second round uses it
}
func parameter(_ pool: Pool, _ buffer: Buffer) async { await pool.keep(buffer) } // error: the caller has it
func sentParameter(_ pool: Pool, _ buffer: sending Buffer) async { await pool.keep(buffer) }
func result(_ pool: Pool) async { _ = await pool.lend() } // error: the actor keeps it
func sentResult(_ pool: Pool) async { _ = await pool.make() }
func returned(_ buffer: Buffer) -> sending Buffer { buffer } // error: the caller has it
func each(_ pool: Pool, _ buffers: [Buffer]) async {
    for buffer in buffers { await pool.keep(buffer) } // error: the array has it
}
func aliased(_ pool: Pool) async {
    let buffer = Buffer(), same = buffer
    await pool.keep(buffer) // error: used under another name
    same.size = 1
}
func consumed() {
    let buffer = Buffer()
    consume(buffer) // error: used afterwards
    buffer.size = 1
}
func counted() {
    var count = 0
    Task { count += 1 } // error: read afterwards
    print(count)
}
func grouped() async {
    var count = 0
    await withTaskGroup(of: Void.self) { group in
        group.addTask { count += 1 } // error: the enclosing function has it
    }
}
@MainActor func sameActor() { var count = 0; Task { count += 1 }; print(count) }
