protocol Shape {
    func area() -> Int
    func neverCalled() -> Int
    func scaled() -> Self
}
protocol Named { func name() -> Int }

struct Square: Shape, Named {
    func area() -> Int { 1 }
    func neverCalled() -> Int { 2 }
    func scaled() -> Square { self }
    func name() -> Int { 3 }
}

struct NeverErased: Shape, Named {
    func area() -> Int { 4 }
    func neverCalled() -> Int { 5 }
    func scaled() -> NeverErased { self }
    func name() -> Int { 6 }
}

func use(_ shape: any Shape) -> Int { shape.scaled().area() + ((shape as? any Named)?.name() ?? 0) }

_ = use(Square())
_ = NeverErased()

// check: dynamic Square
// check: cast_protocol #Named
// check: func @"Square.name()"
// check-not: neverCalled
// check-not: NeverErased.area
// check-not: NeverErased.name
// function: table entry for Shape.scaled<Square>()
// check: unwrap_existential
// check: call @"Square.scaled()"
// check: make_existential
