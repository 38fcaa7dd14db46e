// Checks borrowing, consuming, noncopyable generics and enums, and switching over them.
struct File: ~Copyable { let fd: Int; init(_ fd: Int) { self.fd = fd }; borrowing func read() -> Int { fd }; consuming func close() { print("close", fd) }; deinit { print("drop", fd) } }
enum Slot: ~Copyable { case empty, full(File) }
func peek(_ s: borrowing Slot) -> Int { switch s { case .empty: 0; case .full(let f): f.read() } }
func take(_ s: consuming Slot) -> File? { switch consume s { case .empty: return nil; case .full(let f): return f } }
struct Box<T: ~Copyable>: ~Copyable { var v: T; init(_ v: consuming T) { self.v = v }; consuming func unbox() -> T { v } }
extension Box: Copyable where T: Copyable {}
protocol Readable: ~Copyable { borrowing func read() -> Int }
extension File: Readable {}
func twice(_ r: borrowing some Readable & ~Copyable) -> Int { r.read() * 2 }
final class Owner { var file = File(9) }
func run() {
    let s = Slot.full(File(1)); print(peek(s))
    if let f = take(s) { f.close() }
    var a = File(2), b = File(3); swap(&a, &b); a = File(4); print(twice(a), b.read())
    let boxed = Box(File(5)); _ = boxed.unbox()
    let ints = Box(1); let again = ints; print(ints.v, again.v)
    var maybe: File? = File(6); print(maybe?.read() as Any); let moved = maybe.take(); print(maybe == nil, moved != nil)
    let o = Owner(); o.file = File(10); print(o.file.read())
    let text = "t"; let other = consume text; print(copy other)
}
run()
