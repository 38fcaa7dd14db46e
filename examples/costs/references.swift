// Copying a struct retains each reference in it. Copying a class reference retains one.
final class Part {
    var weight = 1
}
struct Kit {
    var a, b, c: Part
}
final class Crate {
    let a = Part(), b = Part(), c = Part()
}

func run() -> Int {
    let kit = Kit(a: Part(), b: Part(), c: Part())
    let crate = Crate()
    var kitCopy = kit
    var crateCopy = crate
    let weight = kitCopy.a.weight + crateCopy.a.weight
    (kitCopy, crateCopy) = (kit, crate)
    return weight
}
print(run())
