// The case that is fallen into needs a value for each of its variables.
func unbound(_ number: Int) {
    switch number {
    case 0: fallthrough // error: nothing gives 'other' a value
    case let other: print(other)
    }
}

func retyped(_ pair: (Int, String)) {
    switch pair {
    case (let part, ""): fallthrough // error: 'part' has another type there
    case (_, let part): print(part)
    }
}
