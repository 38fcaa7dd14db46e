// flags: --no-specialize
// traps: Simultaneous accesses
final class Cell<Held> {
    var value: Held
    init(_ value: Held) { self.value = value }
}

func exchange<Held>(_ first: Cell<Held>, _ second: Cell<Held>) {
    swap(&first.value, &second.value)
}

let cell = Cell("only")
exchange(cell, cell)
