// An initializer may open an existential for the one that it delegates to, and a buffer may serve any element type.

struct Tag {
    let name: String
    init(erased value: any Hashable) { self.init(value) }
    init(_ value: some Hashable) { name = "\(type(of: value))" }
}

final class Label {
    let name: String
    convenience init(erased value: any Hashable) { self.init(value) }
    init(_ value: some Hashable) { name = "\(type(of: value))" }
}

let value: any Hashable = 2.5
print(Tag(erased: 1).name, Tag(value).name, Label(erased: "a").name, Label(value).name)

final class Storage<Element>: ManagedBuffer<Int, Element> {}
let empty = Storage<Void>.create(minimumCapacity: 0) { _ in 7 }
print(ManagedBufferPointer<Int, String>(unsafeBufferObject: empty).header)
