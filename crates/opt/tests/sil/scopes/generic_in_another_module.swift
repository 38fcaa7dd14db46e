import Tools

print(opaque(1, CommandLine.arguments.count), visible(1, CommandLine.arguments.count), plain())

// file: Tools/tools.swift
@inline(never) public func opaque<T: Comparable>(_ a: T, _ b: T) -> T { a < b ? b : a }
@inlinable @inline(never) public func visible<T: Comparable>(_ a: T, _ b: T) -> T { a < b ? a : b }
public func plain() -> Int { 4711 }

// case: only what is inlinable crosses a module's edge
// level: O
// scope: module
// check: call @"plain()"
// check: func @"specialized visible<Int>
// check: func @"shared opaque(_:_:)"
// check-not: specialized opaque

// case: everything does in a whole program
// level: O
// check: func @"specialized opaque<Int>
// check-not: shared
// check-not: plain()
