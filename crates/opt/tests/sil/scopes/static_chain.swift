@inline(never) func entry(_ n: Int) -> Int { first(n) }

print(entry(CommandLine.arguments.count))

// file: chain.swift
func first(_ n: Int) -> Int { second(n) &+ 1 }
func second(_ n: Int) -> Int { third(n) &* 2 }
func third(_ n: Int) -> Int { n &- 3 }

// case: the chain becomes one body
// level: O
// scope: module
// check-not: first(_:)
// check-not: second(_:)
// check-not: third(_:)

// case: but not across a file's edge
// level: O
// scope: file
// function: entry*
// check: call @"first(_:)"
