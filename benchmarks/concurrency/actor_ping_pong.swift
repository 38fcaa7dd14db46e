// args: 2000000
// Two actors call each other in turn, and then two tasks pass a ball through their mailboxes.

actor Player {
    private(set) var hits = 0
    private var ball: Int?
    private var waiter: CheckedContinuation<Int, Never>?

    func hit(_ value: Int) -> Int {
        hits += 1
        return (value &* 31 &+ hits) & 0xFFFF
    }

    func rally(with other: Player, rounds: Int) async -> Int {
        var value = 1
        for _ in 0..<rounds { value = hit(await other.hit(value)) }
        return value
    }

    func send(_ value: Int) {
        if let waiter {
            self.waiter = nil
            waiter.resume(returning: value)
        } else {
            ball = value
        }
    }

    func receive() async -> Int {
        if let value = ball {
            ball = nil
            return value
        }
        return await withCheckedContinuation { waiter = $0 }
    }

    func volley(with other: Player, rounds: Int) async -> Int {
        var last = 0
        for _ in 0..<rounds {
            last = hit(await receive())
            await other.send(last)
        }
        return last
    }
}

let rounds = Int(CommandLine.arguments[1])!
let (ping, pong) = (Player(), Player())
print(await ping.rally(with: pong, rounds: rounds))

await ping.send(1)
async let first = ping.volley(with: pong, rounds: rounds / 10)
async let second = pong.volley(with: ping, rounds: rounds / 10)
print(await first, await second, await ping.hits, await pong.hits)
