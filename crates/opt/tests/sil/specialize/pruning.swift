protocol Loud {}
struct Drum: Loud {}
struct Feather {}

func onlyForLoud<T>(_ value: T) {}
func onlyForLarge<T>(_ value: T) {}

func inspect<T>(_ value: T) {
    if value is Loud { onlyForLoud(value) }
    if MemoryLayout<T>.size > 8 && MemoryLayout<T>.alignment == 8 { onlyForLarge(value) }
}

inspect(Drum())
inspect(Feather())
inspect((1, 2))

// check: onlyForLoud<Drum>
// check: onlyForLarge<(Int, Int)>
// check-not: onlyForLoud<Feather>
// check-not: onlyForLarge<Drum>
// function: specialized inspect*
// check-not: cast
// check-not: branch
