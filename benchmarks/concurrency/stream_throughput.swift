// args: 1000000
// A producer feeds a stream, a second task transforms it into another, and a third adds up what arrives.

struct Reading { let sensor: Int, value: Double }

func run(_ count: Int) async -> (Int, Double) {
    let (readings, input) = AsyncStream.makeStream(of: Reading.self)
    let (alerts, output) = AsyncStream.makeStream(of: Double.self)
    Task {
        for index in 0..<count {
            input.yield(Reading(sensor: index & 15, value: Double(index % 1000)))
            if index % 256 == 0 { await Task.yield() }
        }
        input.finish()
    }
    Task {
        for await reading in readings where reading.sensor != 3 { output.yield(reading.value / 2) }
        output.finish()
    }
    var (seen, total) = (0, 0.0)
    for await value in alerts {
        seen += 1
        total += value
    }
    return (seen, total)
}

print(await run(Int(CommandLine.arguments[1])!))
