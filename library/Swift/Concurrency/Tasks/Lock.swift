// A lock that is its own storage.

/// Lives in a stored property of a class, or in other memory that stays where it is. Any thread may unlock it.
///
/// The methods are transparent because a real `inout` parameter would promise that no other thread touches the word.
package struct _Lock {
    private var word: UInt32 = 0

    @_transparent package init() {}
    @_transparent package mutating func lock() { _Futex(Builtin.address(&word)).lock() }
    @_transparent package mutating func unlock() { _Futex(Builtin.address(&word)).unlock() }
}
