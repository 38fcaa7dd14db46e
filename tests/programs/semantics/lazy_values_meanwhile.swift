// While an object's lazy property is changed, the user's conformances, closures and observers see its old value.
struct Key: Hashable {
    var number: Int
    unowned let owner: Owner
    static func == (a: Key, b: Key) -> Bool { a.number == b.number }
    func hash(into hasher: inout Hasher) {
        hasher.combine(number)
        guard owner.isWatching else { return }
        owner.isWatching = false
        print("hashing sees", owner.keys.count, owner.names.count)
    }
}
struct Settings {
    var report: () -> Void
    var level = 0 { didSet { report() } }
    var doubled: Int {
        get { level * 2 }
        set { report(); level = newValue / 2 }
    }
}
final class Owner {
    var isWatching = false
    lazy var keys: Set<Key> = []
    lazy var names: [Key: String] = [:]
    lazy var numbers = [1]
    lazy var settings: Settings = Settings { [unowned self] in print("observer sees", self.settings.level) }
}
func run(_ owner: Owner) {
    for number in 1...2 {
        owner.isWatching = true
        owner.keys.insert(Key(number: number, owner: owner))
        owner.isWatching = true
        owner.names[Key(number: number, owner: owner)] = "name"
    }
    owner.numbers.append(contentsOf: (1...2).lazy.map { $0 + owner.numbers.count })
    owner.numbers.append(9)
    owner.settings.level = 3
    owner.settings.level += 1
    owner.settings.doubled += 2
    print(owner.keys.count, owner.names.count, owner.numbers, owner.settings.level)
}
run(Owner())
