// Child processes, pipes, file handles and locks.
import Foundation

let process = Process()
let (input, output) = (Pipe(), Pipe())
process.executableURL = URL(fileURLWithPath: "/bin/sh")
process.arguments = ["-c", "read line; echo \"$GREETING, $line\"; exit 3"]
process.environment = ["GREETING": "hello"]
process.standardInput = input
process.standardOutput = output
try process.run()
input.fileHandleForWriting.write(Data("pipe\n".utf8))
try input.fileHandleForWriting.close()
print(String(decoding: output.fileHandleForReading.readDataToEndOfFile(), as: UTF8.self), terminator: "")
process.waitUntilExit()
print(process.terminationStatus, process.terminationReason == .exit, process.isRunning)

let file = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
try "0123456789".write(to: file, atomically: true, encoding: .utf8)
let handle = try FileHandle(forUpdating: file)
try handle.seek(toOffset: 3)
print(try handle.read(upToCount: 2).map(Array.init) as Any, try handle.seekToEnd())
try handle.write(contentsOf: Data("!".utf8))
try handle.close()
print(try String(contentsOf: file, encoding: .utf8))
try FileManager.default.removeItem(at: file)
do { _ = try String(contentsOf: file, encoding: .utf8) } catch { print(error.localizedDescription) }

setenv("APUS_TEST_VALUE", "a=b", 1)
let lock = NSRecursiveLock()
print(lock.withLock { lock.withLock { ProcessInfo.processInfo.environment["APUS_TEST_VALUE"] } } as Any)
