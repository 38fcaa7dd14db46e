// Noncopyable values in generic code, optionals, classes and loops; `consume` on ordinary values.
struct Ticket: ~Copyable {
    let id: Int
    init(_ id: Int) { self.id = id }
    consuming func redeem() -> Int { id }
    deinit { print("done", id) }
}
enum Maybe<Value: ~Copyable>: ~Copyable { case nothing, just(Value) }
extension Maybe: Copyable where Value: Copyable {}
extension Maybe where Value: ~Copyable {
    var isEmpty: Bool { switch self { case .nothing: true; case .just: false } }
    consuming func unwrap() -> Value? {
        switch consume self {
        case .nothing: return nil
        case .just(let value): return value
        }
    }
}
extension Maybe { func twice() -> [Maybe] { [self, self] } }
func identity<T: ~Copyable>(_ value: consuming T) -> T { value }
protocol Resource: ~Copyable { borrowing func describe() -> String; consuming func close() }
extension Ticket: Resource {
    borrowing func describe() -> String { "ticket \(id)" }
    consuming func close() { print("closing", id) }
}
func finish<R: Resource & ~Copyable>(_ resource: consuming R) { print(resource.describe()); resource.close() }
final class Wallet {
    var ticket: Ticket?
    let spare = Ticket(20)
    deinit { print("wallet") }
}
struct Folder: ~Copyable {
    var ticket: Ticket
    var label: String
    deinit { print("folder", label, ticket.id) }
}
func run(_ flag: Bool) {
    let maybe = Maybe.just(identity(Ticket(1)))
    print(maybe.isEmpty, Maybe.just(3).twice().count)
    if let ticket = maybe.unwrap() { print("got", ticket.id) }
    finish(Ticket(2))
    var current = Ticket(3)
    for id in 4...5 {
        print(current.redeem())
        current = Ticket(id)
    }
    var other = Ticket(6)
    swap(&current, &other)
    if flag { print(other.redeem()) }
    do {
        let wallet = Wallet()
        wallet.ticket = Ticket(21)
        wallet.ticket = Ticket(22)
        print(wallet.spare.describe())
        let taken = wallet.ticket.take()
        print(taken == nil)
    }
    let folder = Folder(ticket: Ticket(30), label: "f")
    [1].forEach { print($0 + folder.ticket.id) }
    print("end", current.id)
}
run(true)
run(false)
final class Token { deinit { print("token") } }
func early() {
    let token = Token()
    _ = consume token
    var list = [1]
    var moved = consume list
    moved.append(2)
    list = moved
    print(list)
}
early()
func captured() -> () -> Int {
    let fixed = Ticket(40)
    var changing = Ticket(41)
    let read = { fixed.id }
    print(read())
    return { changing = Ticket(changing.id + 1); return changing.id }
}
do { let next = captured(); print(next(), next()) }
