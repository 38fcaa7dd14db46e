// Each form of `@Test`, `#expect` and `#require`, and what a failure shows.
import Testing
import _TestSupport

enum Fault: Error, Equatable { case small, large(Int) }
enum Colour { case red, blue }

func check(_ value: Int) throws -> Int {
    if value > 9 { throw Fault.large(value) }
    return value
}

@Test func comparisons() throws {
    let numbers = [1, 2, 3], missing: Int? = nil, colour = Colour.red; var rest = numbers
    #expect(numbers.count + 1 == 4 && !numbers.isEmpty)
    #expect(missing == nil)
    #expect(colour != .blue)
    #expect(try check(1) == 1)
    #expect(try #require(rest.popLast()) == 3 && rest.contains(1))
    #expect(try #require(numbers.last) == 3)
}

@Suite("Errors") struct Errors {
    @Test private func matching() throws {
        #expect(throws: Fault.large(10)) { try check(10) }
        #expect(throws: Fault.self) { try check(10) }
        #expect(throws: (any Error).self) { try check(10) }
        #expect(throws: Never.self) { try check(1) }
        #expect { try check(10) } throws: { $0 is Fault }
        let fault = try #require(throws: Fault.self) { try check(11) }
        #expect(fault == .large(11))
        withKnownIssue { #expect(fault == .small) }
    }

    @Suite(.disabled("not today")) struct Off {
        @Test func never() { Issue.record("ran") }
    }
}

struct Arguments {
    static let words = ["a", "bc"]
    var calls = 0

    @Test("one collection", .serialized, arguments: words)
    mutating func each(word: String) {
        calls += 1
        print(word, calls)
    }

    @Test(arguments: [.red, .blue], 1...2) static func product(_ colour: Colour, count: Int) { print(colour, count) }
    @Test(arguments: zip([1, 2], words)) func pairs(number: Int, word: String) { #expect(word.count == number) }
    @Test(.enabled(if: words.isEmpty)) func skipped() {}
}

@Test func failures() throws {
    let name = "apus", sizes = [1, 2]
    #expect(name.uppercased() == "Apus", "of \(name)")
    #expect(sizes.contains(3))
    #expect(throws: Fault.small) { try check(12) }
    _ = try #require(sizes.firstIndex(of: 5))
    print("not reached")
}

_runSelectedTests()
