// The services of the runtime library, which is written in Rust.
//
// Text is valid UTF-8, passed as a pointer and a byte count, and offsets into it are at the start of a scalar.

// MARK: The process

/// Writes to the C library's `stdout`.
@_silgen_name("apus_write_output")
package func _writeOutput(_ bytes: UnsafeRawPointer, _ count: Int)

/// Keeps other threads from writing to `stdout`, if there are any. Where it returns true, `_unlockOutput` follows.
@_silgen_name("apus_lock_output")
package func _lockOutput() -> Bool

@_silgen_name("apus_unlock_output")
package func _unlockOutput()

/// The C library's `FILE` for descriptor 0, 1 or 2.
@_silgen_name("apus_standard_stream")
package func _standardStream(_ descriptor: Int) -> OpaquePointer

/// Traps with a message, at a line of the file that a C string names. Without one, it is the user's line that led here.
@_silgen_name("apus_trap_with_text")
func _trapAt(_ message: UnsafeRawPointer, _ count: Int, _ file: UnsafePointer<UInt8>?, _ line: UInt32) -> Never

@_silgen_name("apus_argument_count")
package func _argumentCount() -> Int

/// C's `argv`.
@_silgen_name("apus_arguments")
package func _arguments() -> UnsafeMutablePointer<UnsafeMutablePointer<Int8>?>

/// Bits from the operating system's secure generator.
@_silgen_name("apus_random")
package func _randomBits() -> UInt64

/// Random, and the same throughout one run. `SWIFT_DETERMINISTIC_HASHING=1` makes it the same in every run.
@_silgen_name("apus_hash_seed")
package func _hashSeed() -> UInt64

/// `_hashSeed` plus a number that is new at each call.
@_silgen_name("apus_next_hash_seed")
package func _nextHashSeed() -> UInt64

// MARK: Memory

/// Like `malloc`, but it traps rather than fail, and the leak check sees the references that the memory holds.
@_silgen_name("apus_allocate_raw")
package func _allocateRaw(_ size: Int, _ alignment: Int) -> UnsafeMutableRawPointer

/// Frees memory from `_allocateRaw` or `malloc`.
@_silgen_name("apus_free_raw")
package func _freeRaw(_ memory: UnsafeMutableRawPointer)

/// Moves bytes to another object, leaving the source undefined. Many megabytes move without being copied.
@_silgen_name("apus_move_out")
package func _moveOut(_ destination: UnsafeMutableRawPointer, _ source: UnsafeMutableRawPointer, _ count: Int)

/// The one immortal copy of these bytes: their count, and then the bytes.
@_silgen_name("apus_intern")
package func _intern(_ bytes: UnsafeRawPointer, _ count: Int) -> UnsafePointer<Int>

// MARK: Threads. A deadline is a reading of `_uptime`, or `UInt64.max` for none.

/// Nanoseconds on the monotonic clock.
@_silgen_name("apus_uptime")
package func _uptime() -> UInt64

/// Sleeps if `word` holds `expected`, and may wake for no reason. False if the deadline has passed.
@_silgen_name("apus_wait")
package func _wait(on word: UnsafeMutablePointer<UInt32>, while expected: UInt32, until deadline: UInt64) -> Bool

@_silgen_name("apus_wake")
package func _wake(_ word: UnsafeMutablePointer<UInt32>, count: Int32)

/// Tells the processor that this is a loop that waits for another thread.
@_silgen_name("apus_pause")
package func _pause()

/// How many processors this thread may run on.
@_silgen_name("apus_processor_count")
package func _processorCount() -> Int

@_silgen_name("apus_is_main_thread")
package func _isMainThread() -> Bool

// MARK: Floating point

/// Writes the value's `description`, at most 32 bytes, and returns the count.
@_silgen_name("apus_format_double")
package func _formatDouble(_ value: Double, _ buffer: UnsafeMutableRawPointer) -> Int

@_silgen_name("apus_format_float")
package func _formatFloat(_ value: Float, _ buffer: UnsafeMutableRawPointer) -> Int

/// Whether the whole text spells a number as `Double.init(_:)` accepts it. If so, stores it.
@_silgen_name("apus_parse_double")
package func _parseDouble(_ bytes: UnsafeRawPointer, _ count: Int, _ result: UnsafeMutablePointer<Double>) -> Bool

@_silgen_name("apus_parse_float")
package func _parseFloat(_ bytes: UnsafeRawPointer, _ count: Int, _ result: UnsafeMutablePointer<Float>) -> Bool

// MARK: Types. Names are immortal and end in a zero byte.

/// 0 struct, 1 class, 2 enum, 3 optional, 4 tuple, 5 function, 6 metatype, 7 existential,
/// 8 existential metatype, 9 other.
@_silgen_name("apus_type_kind")
package func _typeKind(_ type: Any.Type) -> Int

@_silgen_name("apus_type_name")
package func _typeNameBytes(_ type: Any.Type, _ qualified: Bool) -> UnsafePointer<UInt8>

@_silgen_name("apus_superclass")
package func _superclass(_ type: Any.Type) -> Any.Type?

/// The number of stored properties, without inherited ones, of tuple elements or of enum cases.
@_silgen_name("apus_member_count")
package func _memberCount(_ type: Any.Type) -> Int

/// Initializes `result` with a stored property that `declaringClass` gives the object at this address.
@_silgen_name("apus_copy_field")
package func _copyField(
    _ object: UnsafeRawPointer, _ declaringClass: Any.Type, _ index: Int, _ result: UnsafeMutablePointer<Any>
)

/// The name of a stored property or an enum case, or the label of a tuple's element if it has one.
@_silgen_name("apus_member_name")
package func _memberName(_ type: Any.Type, _ index: Int) -> UnsafePointer<UInt8>?

/// The position in its declaration of the case of the enum or optional in the `Any` at this address.
@_silgen_name("apus_case_index")
package func _dynamicCaseIndex(_ value: UnsafeRawPointer) -> Int

/// Casts the `Any` at `value` as `as?` does. If that succeeds, it initializes `result` with a `target`.
@_silgen_name("apus_cast_any")
package func _castAny(_ value: UnsafeRawPointer, _ target: Any.Type, _ result: UnsafeMutableRawPointer) -> Bool

// MARK: Unicode

/// The first grapheme boundary after `offset`, which is a boundary less than `count`.
@_silgen_name("apus_next_grapheme_boundary")
package func _nextGraphemeBoundary(_ bytes: UnsafeRawPointer, _ count: Int, _ offset: Int) -> Int

/// The last grapheme boundary before `offset`, which is greater than zero.
@_silgen_name("apus_previous_grapheme_boundary")
package func _previousGraphemeBoundary(_ bytes: UnsafeRawPointer, _ count: Int, _ offset: Int) -> Int

@_silgen_name("apus_is_nfc")
package func _isNFC(_ bytes: UnsafeRawPointer, _ count: Int) -> Bool

/// -1, 0 or 1, as the scalars of the first text's NFC form sort before, with or after the second's.
@_silgen_name("apus_compare_nfc")
package func _compareNFC(_ left: UnsafeRawPointer, _ leftCount: Int, _ right: UnsafeRawPointer, _ rightCount: Int) -> Int

/// Writes up to `capacity` bytes of the transformed text and returns how many it has in all. The forms are
/// 0 NFC, 1 NFD, and, scalar by scalar, 2 lowercase, 3 uppercase and 4 titlecase.
@_silgen_name("apus_transform_text")
package func _transformText(
    _ form: Int, _ bytes: UnsafeRawPointer, _ count: Int, _ output: UnsafeMutableRawPointer, _ capacity: Int
) -> Int

/// The properties are 0 Alphabetic, 1 Lowercase, 2 Uppercase, 3 White_Space, 4 Cased, 5 Hex_Digit,
/// 6 Emoji, 7 Emoji_Presentation, 8 Emoji_Modifier, 9 Emoji_Modifier_Base, 10 XID_Start and 11 XID_Continue.
@_silgen_name("apus_scalar_has_property")
package func _scalarHasProperty(_ scalar: UInt32, _ property: Int) -> Bool

/// 1 or 0 for any property, script or `Age=version` by Unicode's name for it, and -1 for an unknown name.
@_silgen_name("apus_scalar_has_named_property")
package func _scalarHasNamedProperty(_ scalar: UInt32, _ name: UnsafeRawPointer, _ count: Int) -> Int

/// The position of the scalar's general category in Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So
/// Zs Zl Zp Cc Cf Cs Co Cn.
@_silgen_name("apus_scalar_general_category")
package func _scalarGeneralCategory(_ scalar: UInt32) -> Int

/// 0 none, 1 decimal, 2 digit, 3 numeric.
@_silgen_name("apus_scalar_numeric_type")
package func _scalarNumericType(_ scalar: UInt32) -> Int

/// A NaN if the scalar has none.
@_silgen_name("apus_scalar_numeric_value")
package func _scalarNumericValue(_ scalar: UInt32) -> Double

@_silgen_name("apus_scalar_combining_class")
package func _scalarCombiningClass(_ scalar: UInt32) -> UInt8
