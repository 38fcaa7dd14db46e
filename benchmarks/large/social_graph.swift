// args: 1000000
// Builds a graph of a million objects, indexes it by name and searches it breadth first.
final class Person {
    let id: Int
    let name: String
    var friends: [Int] = []

    init(id: Int) {
        self.id = id
        name = "person number \(id)"
    }
}

var state: UInt64 = 1
func random(below bound: Int) -> Int {
    state = state &* 6364136223846793005 &+ 1442695040888963407
    return Int(state >> 33) % bound
}

let people = (0..<Int(CommandLine.arguments[1])!).map { Person(id: $0) }
var byName: [String: Person] = [:]
for person in people {
    byName[person.name] = person
    for _ in 0..<3 {
        let friend = people[random(below: people.count)]
        person.friends.append(friend.id)
        friend.friends.append(person.id)
    }
}

var distances = [0: 0]
var queue = [0]
var head = 0
while head < queue.count {
    let distance = distances[queue[head]]!
    for friend in people[queue[head]].friends where distances[friend] == nil {
        distances[friend] = distance + 1
        queue.append(friend)
    }
    head += 1
}
print(distances.count, distances.values.max()!, byName["person number 77"]!.friends)
