// flags: --no-specialize
// Shared code destroys a noncopyable value whose type has a generic parameter.
struct Ticket<Prize>: ~Copyable {
    let prize: Prize
    consuming func redeem() -> Prize { prize }
    deinit { print("torn up") }
}
func draw<Prize>(_ prize: Prize, wins: Bool) -> Prize? {
    let ticket = Ticket(prize: prize)
    if wins { return ticket.redeem() }
    print("no luck")
    return nil
}
print(draw("cake", wins: true) ?? "nothing", draw([1], wins: false) ?? [])
