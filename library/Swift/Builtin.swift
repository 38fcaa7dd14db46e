// The operations that the compiler implements itself. A call of `Builtin.name` becomes the SIL
// instruction `builtin name`.
//
// A struct marked `@_primitive(KIND)` has no stored properties and is one machine value. The kinds are
// `i8`...`i128`, `u8`...`u128`, `f16`, `f32`, `f64`, `bool`, `pointer` (never null, so `nil` is zero) and
// `taggedObject`. Below, `T` stands for a primitive of the kind that the section names; whether an
// operation is signed, unsigned or floating follows from that kind.

/// One word: a counted reference, or an immediate whose top bit is set.
@_primitive(taggedObject)
package struct _TaggedObject {}

package enum Builtin {
    // MARK: Integers and floats. Integer arithmetic wraps.

    @_builtin package static func add<T>(_ a: T, _ b: T) -> T
    @_builtin package static func subtract<T>(_ a: T, _ b: T) -> T
    @_builtin package static func multiply<T>(_ a: T, _ b: T) -> T
    /// For integers the caller has ruled out a zero divisor and `min / -1`.
    @_builtin package static func divide<T>(_ a: T, _ b: T) -> T
    /// The remainder of truncating division, with the requirements of `divide`.
    @_builtin package static func remainder<T>(_ a: T, _ b: T) -> T
    @_builtin package static func negate<T>(_ a: T) -> T

    // MARK: Integers, floats, pointers and Bool. Every comparison with a NaN is false.

    @_builtin package static func equal<T>(_ a: T, _ b: T) -> Bool
    @_builtin package static func less<T>(_ a: T, _ b: T) -> Bool
    @_builtin package static func lessOrEqual<T>(_ a: T, _ b: T) -> Bool
    /// Between any two of these kinds. Integers truncate, or extend by the source's sign; floats round to
    /// nearest; a float becomes an integer by dropping its fraction, and must be in range.
    @_builtin package static func convert<T, U>(_ value: T) -> U

    // MARK: Integers. `and`, `or`, `xor` and `not` also take Bool.

    @_builtin package static func addWithOverflow<T>(_ a: T, _ b: T) -> (T, Bool)
    @_builtin package static func subtractWithOverflow<T>(_ a: T, _ b: T) -> (T, Bool)
    @_builtin package static func multiplyWithOverflow<T>(_ a: T, _ b: T) -> (T, Bool)
    /// These three trap with "arithmetic overflow".
    @_builtin package static func checkedAdd<T>(_ a: T, _ b: T) -> T
    @_builtin package static func checkedSubtract<T>(_ a: T, _ b: T) -> T
    @_builtin package static func checkedMultiply<T>(_ a: T, _ b: T) -> T
    @_builtin package static func and<T>(_ a: T, _ b: T) -> T
    @_builtin package static func or<T>(_ a: T, _ b: T) -> T
    @_builtin package static func xor<T>(_ a: T, _ b: T) -> T
    @_builtin package static func not<T>(_ a: T) -> T
    /// The amount is in `0..<bitWidth`.
    @_builtin package static func shiftLeft<T>(_ a: T, _ amount: T) -> T
    @_builtin package static func shiftRight<T>(_ a: T, _ amount: T) -> T
    @_builtin package static func leadingZeros<T>(_ a: T) -> T
    @_builtin package static func trailingZeros<T>(_ a: T) -> T
    @_builtin package static func populationCount<T>(_ a: T) -> T
    @_builtin package static func byteSwap<T>(_ a: T) -> T
    /// Lets the back end rely on the sign of a count.
    @_builtin package static func assumeNonNegative(_ a: Int) -> Int
    /// Bit `i` is set where byte `i` of the 16 bytes at `group` equals `byte`.
    @_builtin package static func matchBytes(_ group: UnsafeRawPointer, _ byte: UInt8) -> UInt16
    /// Bit `i` is the top bit of byte `i` of the 16 bytes at `group`.
    @_builtin package static func topBitsOfBytes(_ group: UnsafeRawPointer) -> UInt16

    // MARK: Floats

    @_builtin package static func squareRoot<T>(_ a: T) -> T
    @_builtin package static func absolute<T>(_ a: T) -> T
    @_builtin package static func copySign<T>(_ magnitude: T, _ sign: T) -> T
    @_builtin package static func fusedMultiplyAdd<T>(_ a: T, _ b: T, _ addend: T) -> T
    @_builtin package static func roundDown<T>(_ a: T) -> T
    @_builtin package static func roundUp<T>(_ a: T) -> T
    @_builtin package static func roundTowardZero<T>(_ a: T) -> T
    @_builtin package static func roundTiesAway<T>(_ a: T) -> T
    @_builtin package static func roundTiesEven<T>(_ a: T) -> T

    // MARK: Any type. All but `bitCast` become constants once `T` is known, and the branch not taken is never compiled.

    @_builtin package static func size<T>(_ type: T.Type) -> Int
    @_builtin package static func stride<T>(_ type: T.Type) -> Int
    @_builtin package static func alignment<T>(_ type: T.Type) -> Int
    /// Whether copying a `T` is copying its bytes.
    @_builtin package static func isTrivial<T>(_ type: T.Type) -> Bool
    @_builtin package static func isSameType<T, U>(_ a: T.Type, _ b: U.Type) -> Bool
    /// The same bytes as a copy of another type of the same size; nothing at all where `T` is `U`.
    @_builtin package static func bitCast<T, U>(_ value: T) -> U

    // MARK: Memory. `P` is any pointer primitive.

    /// `pointer` plus `index` strides of `T`.
    @_builtin package static func index<P, T>(_ pointer: P, _ index: Int, _ element: T.Type) -> P
    /// A copy of the value there.
    @_builtin package static func load<P, T>(_ pointer: P) -> T
    /// Moves the value out, leaving the memory uninitialized.
    @_builtin package static func take<P, T>(_ pointer: P) -> T
    @_builtin package static func initialize<P, T>(_ pointer: P, _ value: consuming T)
    @_builtin package static func destroy<P, T>(_ pointer: P, _ type: T.Type)
    /// These two take trivial types at any address, and may alias memory of any type.
    @_builtin package static func loadUnaligned<P, T>(_ pointer: P) -> T
    @_builtin package static func storeUnaligned<P, T>(_ pointer: P, _ value: T)
    /// The two ranges may overlap.
    @_builtin package static func moveBytes<P, Q>(_ destination: P, _ source: Q, _ count: Int)
    @_builtin package static func fillBytes<P>(_ destination: P, _ byte: UInt8, _ count: Int)
    /// A copy of one element of a `@_fixedArray` struct. That has a count and an element type as its generic
    /// arguments, and one stored property of that type, which stands for all and must not be used.
    @_builtin package static func element<A, T>(_ array: A, _ index: Int) -> T
    /// Valid while the access to `value` lasts, which is for the whole call when it is an `inout` parameter.
    @_builtin package static func address<T>(_ value: inout T) -> UnsafeMutablePointer<T>

    // MARK: Threads. `T` is an integer of up to 64 bits, a pointer or an optional pointer, and is aligned. Each
    // operation but `atomicStore` is sequentially consistent, and returns the value that it found.

    @_builtin package static func atomicLoad<T>(_ address: UnsafeMutablePointer<T>) -> T
    /// Has release ordering. A sequentially consistent store is an exchange.
    @_builtin package static func atomicStore<T>(_ address: UnsafeMutablePointer<T>, _ value: T)
    @_builtin package static func atomicExchange<T>(_ address: UnsafeMutablePointer<T>, _ value: T) -> T
    /// Stores `desired` if it finds `expected`.
    @_builtin package static func atomicCompareExchange<T>(_ address: UnsafeMutablePointer<T>, _ expected: T, _ desired: T) -> T
    /// These four take integers. Addition wraps.
    @_builtin package static func atomicAdd<T>(_ address: UnsafeMutablePointer<T>, _ operand: T) -> T
    @_builtin package static func atomicAnd<T>(_ address: UnsafeMutablePointer<T>, _ operand: T) -> T
    @_builtin package static func atomicOr<T>(_ address: UnsafeMutablePointer<T>, _ operand: T) -> T
    @_builtin package static func atomicXor<T>(_ address: UnsafeMutablePointer<T>, _ operand: T) -> T
    @_builtin package static func atomicFence()
    /// Eight words that each thread has for itself, at first `nil`. Tasks use the first six, Dispatch the seventh and
    /// Foundation the last. The address is stale after a suspension.
    @_builtin package static func threadWords() -> UnsafeMutablePointer<UnsafeMutableRawPointer?>

    // MARK: Objects. `C` is a class.

    /// An object followed by `bytes` spare bytes. Its stored properties are trivial and start as zero; no
    /// initializer runs, its `deinit` does.
    @_builtin package static func allocateWithTail<C>(_ type: C.Type, _ bytes: Int) -> C
    /// The first byte after the stored properties, aligned for `element`, and to 16 if its stride is a multiple
    /// of 16. There is room for that if `bytes` was such a multiple too. Only pointers derived from this one
    /// reach the tail, and they are valid while the object lives.
    @_builtin package static func tail<C, T>(_ object: C, _ element: T.Type) -> UnsafeMutablePointer<T>
    /// One immortal object of 128 zero bytes, never unique and never written, that every empty collection shares.
    @_builtin package static func emptyStorage<C>(_ type: C.Type) -> C
    /// Whether this is the only strong reference. Also takes optionals (false for `nil`), class
    /// existentials and tagged objects (false for immediates).
    @_builtin package static func isUnique<T>(_ reference: inout T) -> Bool
    /// The address of an object or a class existential.
    @_builtin package static func objectAddress<T>(_ reference: T) -> UnsafeRawPointer
    /// The same reference under another class, `AnyObject` or `_TaggedObject`, with no check.
    @_builtin package static func castReference<T, U>(_ reference: T) -> U
    @_builtin package static func taggedImmediate(_ bits: UInt64) -> _TaggedObject
    @_builtin package static func taggedBits(_ word: _TaggedObject) -> UInt64
    @_builtin package static func retain<T>(_ reference: T)
    @_builtin package static func release<T>(_ reference: T)
    /// Keeps `value` alive until here.
    @_builtin package static func keepAlive<T>(_ value: T)

    // MARK: Reflection

    /// The position of an enum value's case in its declaration.
    @_builtin package static func caseIndex<T>(_ value: T) -> Int
    /// For each case of an enum, "1" if it has a payload and otherwise "0". Empty where shared code does not know `T`.
    @_builtin package static func payloadMarks<T>(_ type: T.Type) -> String
    /// The furthest of `T` and its superclasses that fits the existential metatype, as `T` does. Nil in shared code.
    @_builtin package static func firstConformer<T, Metatype>(_ type: T.Type) -> Metatype?
    /// The type inside an existential, through every level of nesting.
    @_builtin package static func dynamicType(_ value: Any) -> Any.Type
    /// The stored properties of a struct, the elements of a tuple or the payload of an enum. A class has none.
    @_builtin package static func childCount(_ value: Any) -> Int
    @_builtin package static func child(_ value: Any, _ index: Int) -> Any

    // MARK: Control

    /// Traps if `failed`. `message` is a string literal; the location is the user's line that led here.
    @_builtin package static func trapIf(_ failed: Bool, _ message: String)
    /// Traps with a message made at run time, at the user's line that led here.
    @_builtin package static func trap(_ message: UnsafeRawPointer, _ count: Int) -> Never
    @_builtin package static func unreachable() -> Never
    /// `condition`, which the back end lays out as usually being `expected`, a literal.
    @_builtin package static func expect(_ condition: Bool, _ expected: Bool) -> Bool
    /// True at `-Onone`, where `assert` is checked.
    @_builtin package static func isDebugBuild() -> Bool
}
