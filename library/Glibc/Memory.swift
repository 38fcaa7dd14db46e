// C's memory, strings and character classes.

@_silgen_name("malloc") public func malloc(_ size: Int) -> UnsafeMutableRawPointer!
@_silgen_name("calloc") public func calloc(_ count: Int, _ size: Int) -> UnsafeMutableRawPointer!
@_silgen_name("realloc") public func realloc(
    _ memory: UnsafeMutableRawPointer?, _ size: Int
) -> UnsafeMutableRawPointer!

@_silgen_name("aligned_alloc") public func aligned_alloc(_ alignment: Int, _ size: Int) -> UnsafeMutableRawPointer!

@_silgen_name("posix_memalign") @discardableResult
public func posix_memalign(
    _ result: UnsafeMutablePointer<UnsafeMutableRawPointer?>, _ alignment: Int, _ size: Int
) -> Int32

@_silgen_name("mlock") @discardableResult public func mlock(_ memory: UnsafeRawPointer?, _ size: Int) -> Int32
@_silgen_name("munlock") @discardableResult public func munlock(_ memory: UnsafeRawPointer?, _ size: Int) -> Int32

public func bzero(_ destination: UnsafeMutableRawPointer, _ count: Int) { Builtin.fillBytes(destination, 0, count) }
public func free(_ memory: UnsafeMutableRawPointer?) { memory?.deallocate() }

@discardableResult
public func memmove(
    _ destination: UnsafeMutableRawPointer, _ source: UnsafeRawPointer, _ count: Int
) -> UnsafeMutableRawPointer! {
    Builtin.moveBytes(destination, source, count)
    return destination
}

@discardableResult
public func memcpy(
    _ destination: UnsafeMutableRawPointer, _ source: UnsafeRawPointer, _ count: Int
) -> UnsafeMutableRawPointer! {
    memmove(destination, source, count)
}

@discardableResult
public func memset(_ destination: UnsafeMutableRawPointer, _ byte: Int32, _ count: Int) -> UnsafeMutableRawPointer! {
    Builtin.fillBytes(destination, UInt8(truncatingIfNeeded: byte), count)
    return destination
}

@_silgen_name("memcmp") public func memcmp(_ left: UnsafeRawPointer, _ right: UnsafeRawPointer, _ count: Int) -> Int32

public typealias __compar_fn_t = @convention(c) (UnsafeRawPointer?, UnsafeRawPointer?) -> Int32

@_silgen_name("qsort")
public func qsort(_ items: UnsafeMutableRawPointer, _ count: Int, _ size: Int, _ compare: __compar_fn_t)

@_silgen_name("bsearch")
public func bsearch(
    _ key: UnsafeRawPointer, _ items: UnsafeRawPointer, _ count: Int, _ size: Int, _ compare: __compar_fn_t
) -> UnsafeMutableRawPointer!

// MARK: Strings

@_silgen_name("strlen") public func strlen(_ text: UnsafePointer<CChar>) -> Int
@_silgen_name("strcmp") public func strcmp(_ left: UnsafePointer<CChar>, _ right: UnsafePointer<CChar>) -> Int32
@_silgen_name("strncmp") public func strncmp(
    _ left: UnsafePointer<CChar>, _ right: UnsafePointer<CChar>, _ count: Int
) -> Int32
@_silgen_name("strdup") public func strdup(_ text: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>!
@_silgen_name("strchr") public func strchr(_ text: UnsafePointer<CChar>, _ byte: Int32) -> UnsafeMutablePointer<CChar>!
@_silgen_name("strcasecmp") public func strcasecmp(_ left: UnsafePointer<CChar>, _ right: UnsafePointer<CChar>) -> Int32
@_silgen_name("strspn") public func strspn(_ text: UnsafePointer<CChar>, _ accepted: UnsafePointer<CChar>) -> UInt
@_silgen_name("atoi") public func atoi(_ text: UnsafePointer<CChar>) -> Int32
@_silgen_name("atol") public func atol(_ text: UnsafePointer<CChar>) -> Int
@_silgen_name("atof") public func atof(_ text: UnsafePointer<CChar>) -> Double

@_silgen_name("strcpy") @discardableResult
public func strcpy(
    _ destination: UnsafeMutablePointer<CChar>, _ source: UnsafePointer<CChar>
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strstr")
public func strstr(_ text: UnsafePointer<CChar>, _ needle: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strtok_r")
public func strtok_r(
    _ text: UnsafeMutablePointer<CChar>?, _ separators: UnsafePointer<CChar>,
    _ cursor: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strtod")
public func strtod(_ text: UnsafePointer<CChar>, _ end: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?) -> Double

@_silgen_name("strtol")
public func strtol(
    _ text: UnsafePointer<CChar>, _ end: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?, _ radix: Int32
) -> Int

@_silgen_name("strtoul")
public func strtoul(
    _ text: UnsafePointer<CChar>, _ end: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?, _ radix: Int32
) -> UInt

@_silgen_name("strtoll")
public func strtoll(
    _ text: UnsafePointer<CChar>, _ end: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?, _ radix: Int32
) -> Int64

@_silgen_name("strtoull")
public func strtoull(
    _ text: UnsafePointer<CChar>, _ end: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?, _ radix: Int32
) -> UInt64

@_silgen_name("strcat") @discardableResult
public func strcat(
    _ destination: UnsafeMutablePointer<CChar>, _ source: UnsafePointer<CChar>
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strncpy") @discardableResult
public func strncpy(
    _ destination: UnsafeMutablePointer<CChar>, _ source: UnsafePointer<CChar>, _ count: Int
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strrchr")
public func strrchr(_ text: UnsafePointer<CChar>, _ byte: Int32) -> UnsafeMutablePointer<CChar>!

// MARK: Characters

@_silgen_name("isalnum") public func isalnum(_ byte: Int32) -> Int32
@_silgen_name("isalpha") public func isalpha(_ byte: Int32) -> Int32
@_silgen_name("isdigit") public func isdigit(_ byte: Int32) -> Int32
@_silgen_name("isxdigit") public func isxdigit(_ byte: Int32) -> Int32
@_silgen_name("islower") public func islower(_ byte: Int32) -> Int32
@_silgen_name("isupper") public func isupper(_ byte: Int32) -> Int32
@_silgen_name("isprint") public func isprint(_ byte: Int32) -> Int32
@_silgen_name("ispunct") public func ispunct(_ byte: Int32) -> Int32
@_silgen_name("isspace") public func isspace(_ byte: Int32) -> Int32
@_silgen_name("tolower") public func tolower(_ byte: Int32) -> Int32
@_silgen_name("toupper") public func toupper(_ byte: Int32) -> Int32

@_silgen_name("memchr")
public func memchr(_ bytes: UnsafeRawPointer, _ byte: Int32, _ count: Int) -> UnsafeMutableRawPointer!

@_silgen_name("memrchr")
public func memrchr(_ bytes: UnsafeRawPointer, _ byte: Int32, _ count: Int) -> UnsafeMutableRawPointer!

@_silgen_name("memmem")
public func memmem(
    _ bytes: UnsafeRawPointer, _ count: Int, _ needle: UnsafeRawPointer, _ needleCount: Int
) -> UnsafeMutableRawPointer!

@_silgen_name("explicit_bzero") public func explicit_bzero(_ bytes: UnsafeMutableRawPointer, _ count: Int)
@_silgen_name("strnlen") public func strnlen(_ text: UnsafePointer<CChar>, _ limit: Int) -> Int

@_silgen_name("strndup")
public func strndup(_ text: UnsafePointer<CChar>, _ limit: Int) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strncasecmp")
public func strncasecmp(_ first: UnsafePointer<CChar>, _ second: UnsafePointer<CChar>, _ limit: Int) -> Int32

@_silgen_name("strcspn") public func strcspn(_ text: UnsafePointer<CChar>, _ stops: UnsafePointer<CChar>) -> Int

@_silgen_name("strtof")
public func strtof(_ text: UnsafePointer<CChar>, _ end: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?) -> Float

@_silgen_name("strncat") @discardableResult
public func strncat(
    _ text: UnsafeMutablePointer<CChar>, _ more: UnsafePointer<CChar>, _ limit: Int
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strtok")
public func strtok(
    _ text: UnsafeMutablePointer<CChar>?, _ separators: UnsafePointer<CChar>
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strsep")
public func strsep(
    _ text: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>, _ separators: UnsafePointer<CChar>
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strpbrk")
public func strpbrk(_ text: UnsafePointer<CChar>, _ stops: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strcasestr")
public func strcasestr(_ text: UnsafePointer<CChar>, _ needle: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>!

@_silgen_name("strcoll") public func strcoll(_ first: UnsafePointer<CChar>, _ second: UnsafePointer<CChar>) -> Int32
@_silgen_name("atoll") public func atoll(_ text: UnsafePointer<CChar>) -> Int64
@_silgen_name("isblank") public func isblank(_ character: Int32) -> Int32
@_silgen_name("iscntrl") public func iscntrl(_ character: Int32) -> Int32
@_silgen_name("isgraph") public func isgraph(_ character: Int32) -> Int32
@_silgen_name("isascii") public func isascii(_ character: Int32) -> Int32
@_silgen_name("wcwidth") public func wcwidth(_ character: Int32) -> Int32

@_silgen_name("getentropy") @discardableResult
public func getentropy(_ buffer: UnsafeMutableRawPointer, _ count: Int) -> Int32
