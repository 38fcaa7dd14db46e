// An `init` accessor initializes stored properties until `self` is complete; after that the setter runs.
struct Angle {
    var degrees: Double
    var radians: Double {
        @storageRestrictions(initializes: degrees)
        init(initial) { print("init"); degrees = initial * 60 }
        get { degrees / 60 }
        set { print("set"); degrees = newValue * 60 }
    }
}
print(Angle(radians: 2))
extension Angle {
    init(twice value: Double) { radians = value; radians = value * 2 }
}
print(Angle(twice: 1).degrees)

final class Profile {
    var log: [String] = []
    private let _id: String
    private var _name: String
    var id: String {
        @storageRestrictions(initializes: _id)
        init { _id = "#" + newValue }
        get { _id }
    }
    var name: String = "nobody" {
        @storageRestrictions(initializes: _name, accesses: log)
        init { _name = newValue; log.append("init " + newValue) }
        get { _name }
        set { _name = newValue; log.append("set " + newValue) }
    }
    init(early: Bool) {
        if early { name = "early" }
        id = "7"
        name = "late"
    }
}
for early in [true, false] {
    let profile = Profile(early: early)
    print(profile.id, profile.name, profile.log)
}
struct Pair<T> {
    var count = 0
    var first: T
    var second: T
    var both: (T, T) {
        @storageRestrictions(initializes: first, second)
        init { (first, second) = newValue }
        get { (first, second) }
    }
}
print(Pair(both: ("a", "b")), Pair(count: 2, both: (1, 2)).both)
