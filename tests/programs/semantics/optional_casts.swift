// Casts between optionals of several depths, written out and through generic code.
protocol Numbered {}
extension Optional: Numbered where Wrapped == Int {}
func show<T>(_ result: T?) -> String { result.map { "gives \(String(reflecting: $0))" } ?? "fails" }
func cast<T, U>(_ value: T, to _: U.Type) -> String { show(value as? U) }

let table: [String: Any?] = ["none": nil, "hidden": Int?.none as Any, "one": 1, "text": "a"]
for key in ["absent", "none", "hidden", "one", "text"] {
    let entry = table[key]
    print(key, show(entry as? Int?), entry is Int?, show(entry as? Int??), cast(entry, to: Int?.self))
}
print(cast(Int?.some(1), to: (any Numbered)?.self), cast(AnyHashable(1), to: Any?.self))
