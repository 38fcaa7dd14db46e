private class Hidden { func secret() -> Int { 13 } }

@inline(never) func callFinal(_ base: Base) -> Int { base.sealed() }
@inline(never) func callLone(_ base: Base) -> Int { base.lone() }
@inline(never) func callOverridden(_ base: Base) -> Int { base.overridden() }
@inline(never) private func callPrivate(_ hidden: Hidden) -> Int { hidden.secret() }

let base = makeBase(CommandLine.arguments.count)
print(callFinal(base), callLone(base), callOverridden(base), callPrivate(Hidden()))

// file: classes.swift
class Base {
    final func sealed() -> Int { 10 }
    func lone() -> Int { 11 }
    func overridden() -> Int { 12 }
}
class Derived: Base { override func overridden() -> Int { CommandLine.arguments.count } }
@inline(never) func makeBase(_ choice: Int) -> Base { choice == 1 ? Base() : Derived() }

// case: a file knows only what `final` and `private` say
// level: O
// scope: file
// function: callFinal*
// check: call @"Base.sealed()"
// function: callLone*
// check: call vtable
// function: callPrivate*
// check-not: call vtable

// case: a module knows what is never overridden
// level: O
// scope: module
// function: callLone*
// check: integer 11
// check-not: vtable
// function: callOverridden*
// check: call vtable
