// Describing and printing values that have no description of their own.
enum Kind { case plain, sized(Int) }
struct Item { let id: Int; let name: String; let kind: Kind; let weight: Double? }
var length = 0
for id in 0..<60_000 {
    let item = Item(id: id, name: "item", kind: id % 2 == 0 ? .plain : .sized(id), weight: id % 3 == 0 ? nil : 1.5)
    length += "\(item)".utf8.count + "\(item.kind)".utf8.count + Mirror(reflecting: item).children.count
    if id % 3000 == 0 { print(id, item.kind, item.name) }
}
print(length)
