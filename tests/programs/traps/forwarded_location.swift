// traps: Caller.swift:7: Precondition failed: 1 is odd
func requireEven(_ number: Int, file: StaticString = #file, line: UInt = #line) {
    precondition(number % 2 == 0, "\(number) is odd", file: file, line: line)
}
requireEven(2)
print("even")
requireEven(CommandLine.arguments.count, file: "Caller.swift", line: 7)
