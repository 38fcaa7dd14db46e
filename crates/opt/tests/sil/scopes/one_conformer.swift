@inline(never) func measure(_ shape: any Shape) -> Int { shape.area() }

print(measure(makeShape()))

// file: shapes.swift
protocol Shape { func area() -> Int }
struct Square: Shape { func area() -> Int { 4711 } }
@inline(never) func makeShape() -> any Shape { Square() }

// case: another file could have more conformers
// level: O
// scope: file
// function: measure*
// check: call witness_table

// case: the module has them all
// level: O
// scope: module
// function: measure*
// check: integer 4711
// check-not: call
