// pass: devirtualize
protocol Shape { func sides() -> Int }
struct Triangle: Shape { func sides() -> Int { 3 } }
struct Square: Shape { func sides() -> Int { 4 } }

// function: known()
// check: call @"table entry for Shape.sides<Square>
func known() -> Int {
    let shape: any Shape = Square()
    return shape.sides()
}

// function: unknown(_:)
// check-not: table entry
func unknown(_ shape: any Shape) -> Int { shape.sides() }

// function: madeHere(_:)
// check-not: call value
func madeHere(_ step: Int) -> Int {
    let next = { (value: Int) in value + step }
    return next(1)
}

// function: onlyOfItsType(_:)
// check-not: call value
func onlyOfItsType(_ test: (Triangle) -> Bool) -> Bool { test(Triangle()) }

// function: oneOfSeveral(_:)
// check: call value
func oneOfSeveral(_ test: (Square) -> Bool) -> Bool { test(Square()) }

_ = (known(), unknown(Triangle()), madeHere(2), onlyOfItsType { _ in true })
_ = (oneOfSeveral { _ in true }, oneOfSeveral { _ in false })
