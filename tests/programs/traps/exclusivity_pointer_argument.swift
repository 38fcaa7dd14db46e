// traps: simultaneous accesses
final class Meter { var reading = 0 }
func advance(_ reading: UnsafeMutablePointer<Int>, then report: () -> Void) {
    reading.pointee += 1
    report()
}
let meters = [Meter(), Meter()]
let one = CommandLine.arguments.count
advance(&meters[0].reading) { print(meters[one].reading) }
advance(&meters[1].reading) { print(meters[one].reading) }
