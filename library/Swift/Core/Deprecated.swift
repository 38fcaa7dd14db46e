// Older names that Swift still accepts, in some language mode.

public typealias DictionaryLiteral = KeyValuePairs
public typealias EnumeratedIterator<Base: Sequence> = EnumeratedSequence<Base>.Iterator

extension Collection {
    public typealias IndexDistance = Int
}

extension UnsafeMutablePointer {
    public func assign(repeating value: Pointee, count: Int) { update(repeating: value, count: count) }
    public func assign(from source: UnsafePointer<Pointee>, count: Int) { update(from: source, count: count) }
    public func moveAssign(from source: UnsafeMutablePointer<Pointee>, count: Int) { moveUpdate(from: source, count: count) }
}

extension UnsafeMutableBufferPointer {
    public func assign(repeating value: Element) { update(repeating: value) }
}

// The offset counts UTF-8 code units, as it does in a native string.
extension String.Index {
    public init(encodedOffset offset: Int) { self.init(_offset: offset) }
    public var encodedOffset: Int { _offset }
}

// What only the Swift 4 language mode has.

public typealias BidirectionalSlice<Base: BidirectionalCollection> = Slice<Base>
public typealias RandomAccessSlice<Base: RandomAccessCollection> = Slice<Base>
public typealias MutableSlice<Base: MutableCollection> = Slice<Base>
public typealias MutableRandomAccessSlice<Base: MutableCollection & RandomAccessCollection> = Slice<Base>
public typealias RangeReplaceableSlice<Base: RangeReplaceableCollection> = Slice<Base>
public typealias RangeReplaceableRandomAccessSlice<Base: RangeReplaceableCollection & RandomAccessCollection> = Slice<Base>

extension StringProtocol {
    public typealias CharacterView = Self

    @_disfavoredOverload public var characters: Self {
        get { self }
        set { self = newValue }
    }
}
