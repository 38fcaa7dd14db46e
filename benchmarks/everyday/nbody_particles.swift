// args: 2500
// Integrates gravitating bodies held in an array of structs.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

struct Vector {
    var x = 0.0, y = 0.0, z = 0.0
    static func + (a: Vector, b: Vector) -> Vector { Vector(x: a.x + b.x, y: a.y + b.y, z: a.z + b.z) }
    static func - (a: Vector, b: Vector) -> Vector { Vector(x: a.x - b.x, y: a.y - b.y, z: a.z - b.z) }
    static func * (a: Vector, k: Double) -> Vector { Vector(x: a.x * k, y: a.y * k, z: a.z * k) }
    static func += (a: inout Vector, b: Vector) { a = a + b }
    static func -= (a: inout Vector, b: Vector) { a = a - b }
    var squared: Double { x * x + y * y + z * z }
}
struct Body { var position: Vector, velocity = Vector(); let mass: Double }
final class System {
    var bodies: [Body] = []
    func advance(_ dt: Double) {
        for i in bodies.indices {
            for j in i + 1..<bodies.count {
                let d = bodies[i].position - bodies[j].position, r2 = d.squared + 0.5
                let pull = dt / (r2 * r2.squareRoot())
                bodies[i].velocity -= d * (bodies[j].mass * pull)
                bodies[j].velocity += d * (bodies[i].mass * pull)
            }
        }
        for i in bodies.indices { bodies[i].position += bodies[i].velocity * dt }
    }
}
func run(_ steps: Int) {
    var random = Random(state: 3)
    func coordinate() -> Double { Double(random.next(below: 1000)) / 10 }
    let system = System()
    for _ in 0..<200 {
        system.bodies.append(
            Body(position: Vector(x: coordinate(), y: coordinate(), z: coordinate()), mass: 1 + coordinate()))
    }
    for _ in 0..<steps { system.advance(0.001) }
    print(system.bodies.reduce(0) { $0 + $1.mass * $1.velocity.squared / 2 })
}
run(Int(CommandLine.arguments[1])!)
