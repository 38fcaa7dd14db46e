// C's buffered streams. `print` writes to the same `stdout`.

public struct _IO_FILE {}
public typealias FILE = _IO_FILE

public var stdin: UnsafeMutablePointer<FILE>! { UnsafeMutablePointer<FILE>(_standardStream(0)) }
public var stdout: UnsafeMutablePointer<FILE>! { UnsafeMutablePointer<FILE>(_standardStream(1)) }
public var stderr: UnsafeMutablePointer<FILE>! { UnsafeMutablePointer<FILE>(_standardStream(2)) }

public var EOF: Int32 { -1 }
public var SEEK_SET: Int32 { 0 }
public var SEEK_CUR: Int32 { 1 }
public var SEEK_END: Int32 { 2 }
public var _IOFBF: Int32 { 0 }
public var _IOLBF: Int32 { 1 }
public var _IONBF: Int32 { 2 }

@_silgen_name("fopen")
public func fopen(_ path: UnsafePointer<CChar>, _ mode: UnsafePointer<CChar>) -> UnsafeMutablePointer<FILE>!

@_silgen_name("fclose") @discardableResult public func fclose(_ file: UnsafeMutablePointer<FILE>) -> Int32
@_silgen_name("fflush") @discardableResult public func fflush(_ file: UnsafeMutablePointer<FILE>?) -> Int32
@_silgen_name("feof") public func feof(_ file: UnsafeMutablePointer<FILE>) -> Int32
@_silgen_name("ferror") public func ferror(_ file: UnsafeMutablePointer<FILE>) -> Int32
@_silgen_name("fileno") public func fileno(_ file: UnsafeMutablePointer<FILE>) -> Int32
@_silgen_name("ftell") public func ftell(_ file: UnsafeMutablePointer<FILE>) -> Int
@_silgen_name("rewind") public func rewind(_ file: UnsafeMutablePointer<FILE>)
@_silgen_name("setbuf") public func setbuf(_ file: UnsafeMutablePointer<FILE>, _ buffer: UnsafeMutablePointer<CChar>?)

@_silgen_name("fseek") @discardableResult
public func fseek(_ file: UnsafeMutablePointer<FILE>, _ offset: Int, _ origin: Int32) -> Int32

@_silgen_name("setvbuf") @discardableResult
public func setvbuf(
    _ file: UnsafeMutablePointer<FILE>, _ buffer: UnsafeMutablePointer<CChar>?, _ mode: Int32, _ size: Int
) -> Int32

@_silgen_name("flockfile") public func flockfile(_ file: UnsafeMutablePointer<FILE>)
@_silgen_name("funlockfile") public func funlockfile(_ file: UnsafeMutablePointer<FILE>)

// MARK: Writing

@_silgen_name("putc") @discardableResult public func putc(_ byte: Int32, _ file: UnsafeMutablePointer<FILE>) -> Int32
@_silgen_name("putchar") @discardableResult public func putchar(_ byte: Int32) -> Int32
@_silgen_name("putchar_unlocked") @discardableResult public func putchar_unlocked(_ byte: Int32) -> Int32
@_silgen_name("puts") @discardableResult public func puts(_ text: UnsafePointer<CChar>) -> Int32
@_silgen_name("perror") public func perror(_ text: UnsafePointer<CChar>?)
@_silgen_name("fputc") @discardableResult public func fputc(_ byte: Int32, _ file: UnsafeMutablePointer<FILE>) -> Int32

@_silgen_name("fputs") @discardableResult
public func fputs(_ text: UnsafePointer<CChar>, _ file: UnsafeMutablePointer<FILE>) -> Int32

@_silgen_name("fwrite") @discardableResult
public func fwrite(_ items: UnsafeRawPointer?, _ size: Int, _ count: Int, _ file: UnsafeMutablePointer<FILE>) -> Int

@_silgen_name("vprintf") @discardableResult
public func vprintf(_ format: UnsafePointer<CChar>, _ arguments: CVaListPointer) -> Int32

@_silgen_name("vfprintf") @discardableResult
public func vfprintf(
    _ file: UnsafeMutablePointer<FILE>, _ format: UnsafePointer<CChar>, _ arguments: CVaListPointer
) -> Int32

@_silgen_name("vsnprintf") @discardableResult
public func vsnprintf(
    _ buffer: UnsafeMutablePointer<CChar>?, _ size: Int, _ format: UnsafePointer<CChar>, _ arguments: CVaListPointer
) -> Int32

// MARK: Reading

@_silgen_name("getc") @discardableResult public func getc(_ file: UnsafeMutablePointer<FILE>) -> Int32

@_silgen_name("ungetc") @discardableResult
public func ungetc(_ byte: Int32, _ file: UnsafeMutablePointer<FILE>) -> Int32

@_silgen_name("getline") @discardableResult
public func getline(
    _ line: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>, _ capacity: UnsafeMutablePointer<Int>,
    _ file: UnsafeMutablePointer<FILE>
) -> Int

@_silgen_name("getchar") @discardableResult public func getchar() -> Int32
@_silgen_name("getchar_unlocked") @discardableResult public func getchar_unlocked() -> Int32
@_silgen_name("fgetc") @discardableResult public func fgetc(_ file: UnsafeMutablePointer<FILE>) -> Int32

@_silgen_name("fgets") @discardableResult
public func fgets(
    _ buffer: UnsafeMutablePointer<CChar>, _ size: Int32, _ file: UnsafeMutablePointer<FILE>
) -> UnsafeMutablePointer<CChar>!

@_silgen_name("fread") @discardableResult
public func fread(
    _ items: UnsafeMutableRawPointer?, _ size: Int, _ count: Int, _ file: UnsafeMutablePointer<FILE>
) -> Int

@_silgen_name("fdopen")
public func fdopen(_ descriptor: Int32, _ mode: UnsafePointer<CChar>) -> UnsafeMutablePointer<FILE>!

@_silgen_name("freopen") @discardableResult
public func freopen(
    _ path: UnsafePointer<CChar>?, _ mode: UnsafePointer<CChar>, _ stream: UnsafeMutablePointer<FILE>
) -> UnsafeMutablePointer<FILE>!

@_silgen_name("tmpfile") public func tmpfile() -> UnsafeMutablePointer<FILE>!
@_silgen_name("pclose") @discardableResult public func pclose(_ stream: UnsafeMutablePointer<FILE>) -> Int32

@_silgen_name("popen")
public func popen(_ command: UnsafePointer<CChar>, _ mode: UnsafePointer<CChar>) -> UnsafeMutablePointer<FILE>!

@_silgen_name("clearerr") public func clearerr(_ stream: UnsafeMutablePointer<FILE>)
@_silgen_name("setlinebuf") public func setlinebuf(_ stream: UnsafeMutablePointer<FILE>)

public var BUFSIZ: Int32 { 8192 }

@_silgen_name("ftello") public func ftello(_ stream: UnsafeMutablePointer<FILE>) -> off_t

@_silgen_name("fseeko") @discardableResult
public func fseeko(_ stream: UnsafeMutablePointer<FILE>, _ offset: off_t, _ origin: Int32) -> Int32

@_silgen_name("vasprintf") @discardableResult
public func vasprintf(
    _ output: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>, _ format: UnsafePointer<CChar>,
    _ arguments: CVaListPointer
) -> Int32
