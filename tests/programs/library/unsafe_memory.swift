// Typed and raw pointers, buffers and unmanaged references.
final class Noisy {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}
func typed() {
    let start = UnsafeMutablePointer<Noisy>.allocate(capacity: 3)
    defer { start.deallocate() }
    for (offset, name) in ["a", "b", "c"].enumerated() { (start + offset).initialize(to: Noisy(name)) }
    start.update(from: start + 1, count: 2)
    print(start[0].name, start.successor().pointee.name, (start + 3) - start, start < start + 1)
    start.deinitialize(count: 3)
}
typed()

let buffer = UnsafeMutableBufferPointer<Int32>.allocate(capacity: 6)
print(buffer.initialize(fromContentsOf: [5, 3, 9, 1, 7, 2]))
var sorted = buffer
sorted.sort()
buffer.swapAt(0, 5)
print(Array(buffer), UnsafeBufferPointer(rebasing: buffer[2..<4]).reduce(0, +), Array(UnsafeRawBufferPointer(buffer).prefix(5)))
buffer.deallocate()

let raw = UnsafeMutableRawBufferPointer.allocate(byteCount: 16, alignment: 8)
raw.initializeMemory(as: UInt8.self, repeating: 0)
raw.storeBytes(of: 0x0102_0304, toByteOffset: 1, as: UInt32.self)
raw.storeBytes(of: 1.5, toByteOffset: 8, as: Double.self)
print(Array(raw), raw.loadUnaligned(fromByteOffset: 2, as: UInt16.self), raw.load(fromByteOffset: 8, as: Double.self), raw.bindMemory(to: UInt32.self).count)
raw.deallocate()

func increment(_ pointer: UnsafeMutablePointer<Int>) { pointer.pointee += 1 }
func sum(_ values: UnsafePointer<Int>, _ count: Int) -> Int { UnsafeBufferPointer(start: values, count: count).reduce(0, +) }
var counter = 1
increment(&counter)
withUnsafeMutablePointer(to: &counter) { $0.pointee *= 10 }
print(counter, sum([1, 2, 3], 3), withUnsafeBytes(of: Float(1)) { Array($0) }, unsafeBitCast(1.0, to: UInt64.self))
print(UnsafeRawPointer(bitPattern: 0x1230)!, UnsafePointer<Int>(bitPattern: 0) == nil, UnsafeBufferPointer<Int>(start: nil, count: 0))

let opaque = Unmanaged.passRetained(Noisy("held")).toOpaque()
print(Unmanaged<Noisy>.fromOpaque(opaque).takeUnretainedValue().name)
Unmanaged<Noisy>.fromOpaque(opaque).release()
print("end")
