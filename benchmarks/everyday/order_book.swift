// args: 2500000
// Matches limit orders kept in sorted price levels.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

enum Side { case buy, sell }
final class Order {
    let id: Int, side: Side, price: Int, trader: String
    var quantity: Int
    init(id: Int, side: Side, price: Int, quantity: Int, trader: String) {
        self.id = id; self.side = side; self.price = price; self.quantity = quantity; self.trader = trader
    }
}
struct Level { let price: Int; var orders: [Order] }
protocol Listener: AnyObject { func traded(_ maker: Order, _ taker: Order, quantity: Int) }
final class Positions: Listener {
    var held: [String: Int] = [:]
    func traded(_ maker: Order, _ taker: Order, quantity: Int) {
        let signed = taker.side == .buy ? quantity : -quantity
        held[taker.trader, default: 0] += signed
        held[maker.trader, default: 0] -= signed
    }
}
final class Volume: Listener {
    var total = 0; func traded(_ maker: Order, _ taker: Order, quantity: Int) { total += quantity * maker.price }
}
final class Book {
    var levels: [Side: [Level]] = [.buy: [], .sell: []]
    var live: [Int: Order] = [:]
    var listeners: [Listener] = []
    func submit(_ order: Order) {
        let other: Side = order.side == .buy ? .sell : .buy
        while order.quantity > 0, let maker = levels[other]!.last?.orders.first,
            order.side == .buy ? maker.price <= order.price : maker.price >= order.price
        {
            let quantity = min(maker.quantity, order.quantity)
            maker.quantity -= quantity; order.quantity -= quantity
            for listener in listeners { listener.traded(maker, order, quantity: quantity) }
            if maker.quantity == 0 { cancel(maker.id) }
        }
        guard order.quantity > 0 else { return }
        live[order.id] = order
        let at = levels[order.side]!.lastIndex {
            order.side == .buy ? $0.price <= order.price : $0.price >= order.price
        }
        if let at, levels[order.side]![at].price == order.price {
            levels[order.side]![at].orders.append(order)
        } else {
            levels[order.side]!.insert(Level(price: order.price, orders: [order]), at: (at ?? -1) + 1)
        }
    }
    func cancel(_ id: Int) {
        guard let order = live.removeValue(forKey: id),
            let at = levels[order.side]!.lastIndex(where: { $0.price == order.price })
        else { return }
        levels[order.side]![at].orders.removeAll { $0 === order }
        if levels[order.side]![at].orders.isEmpty { levels[order.side]!.remove(at: at) }
    }
}
func run(_ orders: Int) {
    var random = Random(state: 11)
    let book = Book(), positions = Positions(), volume = Volume(), traders = (0..<40).map { "trader-\($0)" }
    book.listeners = [positions, volume]
    for id in 0..<orders / 3 {
        book.submit(
            Order(
                id: id, side: random.next(below: 2) == 0 ? .buy : .sell, price: 980 + random.next(below: 40),
                quantity: 1 + random.next(below: 50), trader: traders[random.next(below: 40)]))
        book.cancel(id - 300)
    }
    print(volume.total, book.live.count, positions.held.values.max()!)
}
run(Int(CommandLine.arguments[1])!)
