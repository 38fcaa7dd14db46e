// traps: closure argument was escaped
var kept: [() -> Void] = []
func keep(_ work: () -> Void) {
    withoutActuallyEscaping(work) { kept.append($0) }
}
let count = CommandLine.arguments.count
keep { print(count) }
print(kept.count)
