// Statics are initialized once, on first use; top-level variables in order.
func note(_ name: String) -> Int { print("init", name); return name.count }
enum Settings {
    static let width = note("width")
    static var height = note("height") + width { didSet { print("height", oldValue, height) } }
    static var names: [String] = []
    static var missing: String?
    static weak var delegate: Registry?
    static let shared = { () -> [Int] in print("closure"); return [1, 2] }()
}
final class Registry {
    static let main = Registry()
    var entries = [note("entry")]
}
print("start")
Settings.height += 1
Settings.height = note("assigned")
print(Settings.width, Settings.shared, Settings.shared, Settings.missing as Any)
Settings.names.append("a")
Settings.delegate = Registry.main
Settings.delegate?.entries.append(2)
print(Settings.names, Registry.main.entries)

let mode: String
if Settings.width > 3 { mode = "wide" } else { mode = "narrow" }
func currentMode() -> String { mode + "!" }
print(mode, currentMode())
var observed = 0 { willSet { print("will", newValue) } didSet { print("did", oldValue) } }
observed += 2
var doubled: Int { get { observed * 2 } set { observed = newValue / 2 } }
doubled += 4
final class World {
    var log: [String] = []
    func record() { world.log.append("via global") }
}
let world = World()
world.record()
print(world.log)
guard let parsed = Int("12") else { fatalError() }
func showParsed() { print(parsed) }
showParsed()
defer { print("top-level defer") }
print("last")
