// The keys and the values of a dictionary, as collections that share its storage and indices.

extension Dictionary {
    public var keys: Keys { Keys(_dictionary: self) }

    public var values: Values {
        get { Values(_dictionary: self) }
        _modify {
            // The view is laid out as the dictionary is, so it can edit it in place.
            let view: UnsafeMutablePointer<Values> = Builtin.convert(Builtin.address(&self))
            yield &view.pointee
        }
    }

    public struct Keys: Collection, Equatable, CustomStringConvertible, CustomDebugStringConvertible {
        public typealias Element = Key
        public typealias Index = _HashIndex
        public typealias SubSequence = Slice<Keys>
        public typealias Indices = DefaultIndices<Keys>

        let _dictionary: Dictionary<Key, Value>

        public struct Iterator: IteratorProtocol {
            public typealias Element = Key

            var _base: _HashIterator<Key, Value>

            @inline(__always)
            public mutating func next() -> Key? {
                let slot = _base.nextSlot()
                if slot < 0 { return nil }
                return _base.table.entry(slot).pointee.key
            }
        }

        public func makeIterator() -> Iterator { Iterator(_base: _HashIterator<Key, Value>(_dictionary._table)) }

        public var count: Int { _dictionary.count }
        public var isEmpty: Bool { _dictionary.isEmpty }
        public var startIndex: _HashIndex { _dictionary.startIndex }
        public var endIndex: _HashIndex { _dictionary.endIndex }
        public func index(after i: _HashIndex) -> _HashIndex { _dictionary.index(after: i) }

        public subscript(position: _HashIndex) -> Key { _dictionary[position].key }

        public func _customContainsEquatableElement(_ element: Key) -> Bool? { _dictionary._table.find(element) >= 0 }

        public func _customIndexOfEquatableElement(_ element: Key) -> _HashIndex?? {
            Optional<_HashIndex?>.some(_dictionary.index(forKey: element))
        }

        public static func == (a: Keys, b: Keys) -> Bool {
            a.count == b.count && a.allSatisfy { (key: Key) -> Bool in b.contains(key) }
        }

        public var description: String { _describeElements() }
        public var debugDescription: String { "Dictionary.Keys(\(description))" }
    }

    public struct Values: MutableCollection, CustomStringConvertible, CustomDebugStringConvertible {
        public typealias Element = Value
        public typealias Index = _HashIndex
        public typealias SubSequence = Slice<Values>
        public typealias Indices = DefaultIndices<Values>

        var _dictionary: Dictionary<Key, Value>

        public struct Iterator: IteratorProtocol {
            public typealias Element = Value

            var _base: _HashIterator<Key, Value>

            @inline(__always)
            public mutating func next() -> Value? {
                let slot = _base.nextSlot()
                if slot < 0 { return nil }
                return _base.table.entry(slot).pointee.value
            }
        }

        public func makeIterator() -> Iterator { Iterator(_base: _HashIterator<Key, Value>(_dictionary._table)) }

        public var count: Int { _dictionary.count }
        public var isEmpty: Bool { _dictionary.isEmpty }
        public var startIndex: _HashIndex { _dictionary.startIndex }
        public var endIndex: _HashIndex { _dictionary.endIndex }
        public func index(after i: _HashIndex) -> _HashIndex { _dictionary.index(after: i) }

        public subscript(position: _HashIndex) -> Value {
            get { _dictionary[position].value }
            _modify {
                let slot = _dictionary._slot(of: position)
                _dictionary._table.makeUnique()
                yield &_dictionary._table.entry(slot).pointee.value
            }
        }

        public var description: String { _describeElements() }
        public var debugDescription: String { "Dictionary.Values(\(description))" }
    }
}

public typealias DictionaryIndex<Key: Hashable, Value> = Dictionary<Key, Value>.Index
public typealias DictionaryIterator<Key: Hashable, Value> = Dictionary<Key, Value>.Iterator
