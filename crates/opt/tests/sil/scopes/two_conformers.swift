@inline(never) func measure(_ shape: any Shape) -> Int { shape.area() }
@inline(never) func measureKnown(_ shape: some Shape) -> Int { shape.area() }

print(measure(makeShape(CommandLine.arguments.count)), measureKnown(Square()))

// file: shapes.swift
protocol Shape { func area() -> Int }
struct Square: Shape { func area() -> Int { 4711 } }
struct Circle: Shape { func area() -> Int { 314 } }
@inline(never) func makeShape(_ choice: Int) -> any Shape { choice == 1 ? Square() : Circle() }

// case: only a generic caller knows which it is
// level: O
// scope: module
// function: measure(*
// check: call witness_table
// function: specialized measureKnown<Square>*
// check: integer 4711
// check-not: call
