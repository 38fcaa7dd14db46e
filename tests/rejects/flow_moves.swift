struct Ticket: ~Copyable {
    var seat = 0
    consuming func redeem() {}
    borrowing func copy() -> Ticket { self } // error: self is borrowed
    mutating func lose() { redeem() } // error: self has no value on return
}
func loop(_ ticket: consuming Ticket) {
    for _ in 0..<2 { ticket.redeem() } // error: the second round has nothing to consume
}
func branch(_ flag: Bool) {
    let ticket = Ticket()
    if flag { ticket.redeem() }
    print(ticket.seat) // error: it may be gone
}
final class Drawer { var ticket = Ticket() }
func steal(_ drawer: Drawer) {
    drawer.ticket.redeem() // error: a property of an object cannot be consumed
}
func ordinary() {
    let text = String(1)
    _ = consume text
    print(text) // error: used after consume
}
enum Slot: ~Copyable {
    case empty, full(Ticket)
    mutating func clear() -> Int {
        switch self {
        case .empty: return 0
        case .full(let ticket):
            self = .empty
            return ticket.seat // error: the payload is gone
        }
    }
}
func compare(_ a: borrowing Ticket, _ b: consuming Ticket) {}
func duplicate<T>(_ value: T) -> (T, T) { (value, value) }
func operands(_ ticket: consuming Ticket) {
    compare(ticket, ticket) // error: borrowed and consumed at once
    _ = duplicate(Ticket()) // error: T must be copyable
}
struct Receipt: ~Copyable {
    var lines = [1]
    deinit {
        let whole = self // error: a deinit cannot consume all of self
        print(whole.lines)
    }
}
