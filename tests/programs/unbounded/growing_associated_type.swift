// A member of an existential gives a larger type each time, which is erased in its turn.

protocol Layer {
    associatedtype Next: Layer
    var next: Next { get }
    var depth: Int { get }
    func describe() -> String
}

struct Left<T>: Layer {
    var depth: Int
    var next: Right<[T]> { Right(depth: depth + 1) }
    func describe() -> String { "left \(T.self)" }
}

struct Right<T>: Layer {
    var depth: Int
    var next: Left<T?> { Left(depth: depth + 1) }
    func describe() -> String { "right \(T.self)" }
}

var layer: any Layer = Left<Int>(depth: 0)
for _ in 0..<12 {
    layer = layer.next
    print(layer.depth, layer.describe())
}
