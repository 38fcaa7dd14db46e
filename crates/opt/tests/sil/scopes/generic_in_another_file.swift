@inline(never) func near<T: Comparable>(_ a: T, _ b: T) -> T { a < b ? a : b }

print(near(1, CommandLine.arguments.count), far(1, CommandLine.arguments.count))

// file: other.swift
@inline(never) func far<T: Comparable>(_ a: T, _ b: T) -> T { a < b ? b : a }

// case: the other file's body is hidden
// level: O
// scope: file
// check: func @"shared far(_:_:)"
// check-not: specialized far
// check-not: shared near

// case: the module's are not
// level: O
// scope: module
// check: func @"specialized far<Int>
// check-not: shared

// case: all of the user's generic code is shared on request, and none of the library's
// specialize: no
// check: func @"shared near(_:_:)"
// check-not: specialized near
// check-not: specialized far
// check-not: shared _allocateArray
