// A dictionary that forgets entries to stay within its limits.

/// The cheapest entry goes first, and of equally cheap ones the oldest.
open class NSCache<KeyType: AnyObject, ObjectType: AnyObject>: NSObject, @unchecked Sendable {
    private struct Entry {
        /// Kept alive, since its address may be its identity.
        let key: KeyType
        let object: ObjectType
        let cost: Int
        let age: Int
    }

    private let lock = NSLock()
    private var entries: [AnyHashable: Entry] = [:]
    private var totalCost = 0
    private var insertions = 0

    open var name = ""
    open var countLimit = 0
    open var totalCostLimit = 0
    open var evictsObjectsWithDiscardedContent = false

    public override init() {}

    private func identity(of key: KeyType) -> AnyHashable {
        (key as? NSObject).map { AnyHashable($0) } ?? AnyHashable(ObjectIdentifier(key))
    }
    private func forget(_ identity: AnyHashable) { totalCost -= entries.removeValue(forKey: identity)?.cost ?? 0 }

    open func object(forKey key: KeyType) -> ObjectType? { lock.withLock { entries[identity(of: key)]?.object } }
    open func removeObject(forKey key: KeyType) { lock.withLock { forget(identity(of: key)) } }
    open func removeAllObjects() { lock.withLock { (entries, totalCost) = ([:], 0) } }

    open func setObject(_ object: ObjectType, forKey key: KeyType, cost: Int = 0) {
        lock.lock()
        defer { lock.unlock() }
        forget(identity(of: key))
        insertions += 1
        totalCost += cost
        entries[identity(of: key)] = Entry(key: key, object: object, cost: cost, age: insertions)
        while (countLimit > 0 && entries.count > countLimit) || (totalCostLimit > 0 && totalCost > totalCostLimit),
            let cheapest = entries.min(by: { ($0.value.cost, $0.value.age) < ($1.value.cost, $1.value.age) })
        {
            forget(cheapest.key)
        }
    }
}
