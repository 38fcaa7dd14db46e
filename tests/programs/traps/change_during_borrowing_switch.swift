// traps: access
struct Ticket: ~Copyable { let holder: String }
enum Slot: ~Copyable { case empty, taken(Ticket) }
final class Desk {
    var slot = Slot.taken(Ticket(holder: String(repeating: "name", count: 8)))
    @inline(never) func clear() { slot = .empty }
    func inspect() {
        switch slot {
        case .taken(let ticket):
            clear()
            print(ticket.holder)
        case .empty: break
        }
    }
}
Desk().inspect()
