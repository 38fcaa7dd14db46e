// args: 700
// Updates game entities through protocol existentials and class casts.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

protocol Component: AnyObject { func update(_ entity: Entity, dt: Double) }
protocol Damageable { func hit(_ amount: Int) -> Bool }
final class Entity {
    var x = 0.0, y = 0.0
    var components: [Component] = []
    weak var target: Entity?
    func component<T>(_ type: T.Type) -> T? {
        for c in components { if let match = c as? T { return match } }; return nil
    }
}
class Mover: Component {
    var speed = 1.0
    func update(_ entity: Entity, dt: Double) { entity.x += speed * dt }
}
final class Chaser: Mover {
    override func update(_ entity: Entity, dt: Double) {
        guard let target = entity.target else { return super.update(entity, dt: dt) }
        entity.x += (target.x - entity.x) * dt; entity.y += (target.y - entity.y) * dt
    }
}
final class Health: Component, Damageable {
    var points = 100
    func update(_ entity: Entity, dt: Double) { points = min(100, points + 1) }
    func hit(_ amount: Int) -> Bool { points -= amount; return points <= 0 }
}
final class Weapon: Component {
    var cooldown = 0
    let onKill: () -> Void
    init(onKill: @escaping () -> Void) { self.onKill = onKill }
    func update(_ entity: Entity, dt: Double) {
        cooldown -= 1
        if cooldown <= 0, entity.target?.component(Damageable.self)?.hit(9) == true { onKill(); entity.target = nil }
        if cooldown <= 0 { cooldown = 3 }
    }
}
func run(_ frames: Int) {
    var random = Random(state: 6), kills = 0
    func spawn() -> Entity {
        let e = Entity()
        e.y = Double(random.next(below: 100))
        e.components = [random.next(below: 2) == 0 ? Mover() : Chaser(), Health(), Weapon { kills += 1 }]
        return e
    }
    var world = (0..<3000).map { _ in spawn() }
    for _ in 0..<frames {
        for e in world {
            if e.target == nil { e.target = world[random.next(below: world.count)] };
            e.components.forEach { $0.update(e, dt: 0.1) }
        }
        world.removeAll { $0.component(Health.self)!.points <= 0 }
        while world.count < 3000 { world.append(spawn()) }
    }
    print(kills, Int(world.map(\.x).reduce(0, +)))
}
run(Int(CommandLine.arguments[1])!)
