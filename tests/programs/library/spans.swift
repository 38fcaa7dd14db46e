// Reading and writing through spans.
func total(_ span: Span<Int>) -> Int {
    var sum = 0
    for i in span.indices { sum += span[i] }
    return sum
}
func run() {
    let numbers = Array(1...8)
    let span = numbers.span
    print(total(span), total(span.extracting(2..<5)), total(span.extracting(last: 2)), span.indices(of: span.extracting(droppingFirst: 3)) as Any)
    print(span.bytes.byteCount, span.bytes.unsafeLoad(fromByteOffset: 8, as: Int.self))
    var copy = numbers[4...]
    do {
        var editable = copy.mutableSpan
        editable[1] *= 10
        editable.swapAt(0, 3)
    }
    print(copy, numbers)
    let text = "a span over héllo"
    print(text.utf8.span.count, text.utf8Span.isKnownASCII)

    let buffer = UnsafeMutableBufferPointer<String>.allocate(capacity: 4)
    buffer[..<1].initialize(repeating: "a")
    print(buffer[1...].initialize(fromContentsOf: ["b", "c", "d"]), Array(buffer))
    buffer.deinitialize().deallocate()
}
run()
