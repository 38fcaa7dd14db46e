// pass: optimize-functions
final class Loud { deinit { report(0) } }
final class Quiet {}
final class Watched {}
weak var watcher: Watched?

@inline(never) func report(_ step: Int) { print(step) }
@inline(never) func make<T>(_ value: T) -> T { value }

// function: withDeinit()
// check: call @"report
// check: destroy
@inline(never) func withDeinit() {
    let object = make(Loud())
    _ = object
    report(1)
}

// function: withWeakReference()
// check: call @"report
// check: destroy
@inline(never) func withWeakReference() {
    let object = make(Watched())
    _ = object
    report(2)
}

// function: unnoticed()
// check: destroy
// check: integer 3
// check: call @"report
@inline(never) func unnoticed() {
    let object = make(Quiet())
    _ = object
    report(3)
}

@inline(never) func first(_ buffer: UnsafeBufferPointer<Int>) { report(buffer[0]) }

// function: withPointer(_:)
// check: call @"first
// check: integer 4
// check: destroy
@inline(never) func withPointer(_ array: consuming [Int]) {
    array.withUnsafeBufferPointer { first($0) }
    report(4)
}

watcher = Watched()
withDeinit()
withWeakReference()
unnoticed()
for _ in 0..<2 { withPointer([1]) }
