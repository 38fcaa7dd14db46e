// args: 150
// Smooths a million values again and again, through arrays that live for one step.
func smooth(_ values: [Double]) -> [Double] {
    zip(values, values.dropFirst()).map { ($0 + $1) / 2 } + [values[0]]
}

var values = (0..<1_000_000).map { Double($0 % 1000) }
for _ in 0..<Int(CommandLine.arguments[1])! { values = smooth(values).filter { $0 >= 0 } }
print(values[12345])
