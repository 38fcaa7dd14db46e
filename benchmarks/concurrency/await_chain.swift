// args: 5000000
// Layers of async calls, none of which has to wait.

protocol Store: Sendable {
    func load(_ key: Int) async throws -> Int
}

struct Missing: Error {}

struct Table: Store {
    let values: [Int]
    func load(_ key: Int) async throws -> Int {
        guard key >= 0 else { throw Missing() }
        return values[key % values.count]
    }
}

struct Throttled: Store {
    let inner: any Store
    func load(_ key: Int) async throws -> Int {
        if key == .max { try await Task.sleep(nanoseconds: 1) }
        return try await inner.load(key) &+ 1
    }
}

func depth(_ level: Int, _ store: any Store, _ key: Int) async throws -> Int {
    level == 0 ? try await store.load(key) : try await depth(level - 1, store, key &+ level) ^ level
}

func run(_ count: Int) async throws -> Int {
    let store = Throttled(inner: Throttled(inner: Table(values: Array(0..<100))))
    var total = 0
    for key in 0..<count { total &+= try await depth(4, store, key) }
    return total
}

print(try await run(Int(CommandLine.arguments[1])!))
