// Random choices. Each makes the same draws from a generator as swiftc's library.

extension Collection {
    public func randomElement<Generator: RandomNumberGenerator>(using generator: inout Generator) -> Element? {
        if isEmpty { return nil }
        let offsets: Range<Int> = 0..<count
        return self[index(startIndex, offsetBy: Int.random(in: offsets, using: &generator))]
    }

    public func randomElement() -> Element? {
        var generator = SystemRandomNumberGenerator()
        return randomElement(using: &generator)
    }
}

extension MutableCollection where Self: RandomAccessCollection {
    public mutating func shuffle<Generator: RandomNumberGenerator>(using generator: inout Generator) {
        var remaining = count
        var position = startIndex
        while remaining > 1 {
            let offsets: Range<Int> = 0..<remaining
            swapAt(position, index(position, offsetBy: Int.random(in: offsets, using: &generator)))
            formIndex(after: &position)
            remaining &-= 1
        }
    }

    public mutating func shuffle() {
        var generator = SystemRandomNumberGenerator()
        shuffle(using: &generator)
    }
}

extension Sequence {
    public func shuffled<Generator: RandomNumberGenerator>(using generator: inout Generator) -> [Element] {
        var result = _copyToArray()
        result.shuffle(using: &generator)
        return result
    }

    public func shuffled() -> [Element] {
        var generator = SystemRandomNumberGenerator()
        return shuffled(using: &generator)
    }
}
