// args: 20000000
// Appends samples to an array of hundreds of megabytes, then filters and maps it.
struct Sample {
    var time: Int
    var value: Double
}

var samples: [Sample] = []
var state: UInt64 = 1
for time in 0..<Int(CommandLine.arguments[1])! {
    state = state &* 6364136223846793005 &+ 1
    samples.append(Sample(time: time, value: Double(state >> 40)))
}
let high = samples.filter { $0.value > 8e6 }.map { $0.time }
print(high.count, high.reduce(0, &+))
