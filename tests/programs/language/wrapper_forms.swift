// Checks composed wrappers, wrappers in classes, projected values and enclosing-instance subscripts.
@propertyWrapper struct Trimmed { var v = ""; var wrappedValue: String { get { v } set { v = newValue.filter { $0 != " " } } }; init(wrappedValue: String) { self.wrappedValue = wrappedValue } }
@propertyWrapper struct Logged<T> { var history: [T] = []; var wrappedValue: T { didSet { history.append(oldValue) } }; var projectedValue: [T] { history } }
@propertyWrapper final class Shared<T> { var wrappedValue: T; init(wrappedValue: T) { self.wrappedValue = wrappedValue }; var projectedValue: Shared { self } }
@propertyWrapper struct Fallback<T> { let key: String; let value: T; var stored: T?; init(_ key: String, default value: T) { self.key = key; self.value = value }
    var wrappedValue: T { get { stored ?? value } set { stored = newValue } } }
@propertyWrapper struct Lazily<T> { var make: () -> T; var v: T?; init(wrappedValue: @autoclosure @escaping () -> T) { make = wrappedValue }
    var wrappedValue: T { mutating get { if v == nil { v = make() }; return v! } } }
protocol Observed: AnyObject { func changed() }
@propertyWrapper struct Published<T> { var v: T; init(wrappedValue: T) { v = wrappedValue }
    @available(*, unavailable) var wrappedValue: T { get { fatalError() } set { fatalError() } }
    static subscript<O: Observed>(_enclosingInstance o: O, wrapped w: ReferenceWritableKeyPath<O, T>, storage s: ReferenceWritableKeyPath<O, Self>) -> T {
        get { o[keyPath: s].v } set { o.changed(); o[keyPath: s].v = newValue } } }
struct Form { @Logged @Trimmed var name = " a b"; @Shared var count = 0; @Fallback("k", default: 3) var level: Int; @Lazily var big = { print("made"); return 7 }()
    @Logged static var total = 0; @Logged var note: String? }
final class Model: Observed { @Published var x = 1; @Logged var y: Int { didSet { print("y", oldValue) } }; init(y: Int) { self.y = y }; func changed() { print("changed") } }
var f = Form(); let g = f
f.name = "c d"; f.count += 1; f.level += 1; Form.total = 4; f.note = "n"
print(f.name, f.$name.map(\.v), g.count, f.level, f.big, f.big, Form.$total, f.$note)
let m = Model(y: 2); m.x += 1; m.y = 3; print(m.x, m.$y)
print(f[keyPath: \.$count].wrappedValue, Mirror(reflecting: m).children.map { $0.label! })
