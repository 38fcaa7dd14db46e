// Traits, suites and the asynchronous parts of Swift Testing.
import Foundation
import Testing
import _TestSupport

extension Tag {
    @Tag static var slow: Self
    enum Area { @Tag static var parser: Tag }
}

enum Settings { @TaskLocal static var mode = "default" }

struct Mode: TestTrait, SuiteTrait, TestScoping {
    let name: String
    var isRecursive = false

    func provideScope(for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void) async throws {
        print("enter", name, test.name)
        try await Settings.$mode.withValue(name, operation: function)
        print("leave", name)
    }
}

extension Trait where Self == Mode {
    static func mode(_ name: String) -> Self { Mode(name: name) }
}

struct Prepared: TestTrait {
    func prepare(for test: Test) async throws { if test.name == "unprepared()" { throw Oops() } }
}

struct Oops: Error, Equatable {}
func fetch(_ n: Int) async throws -> Int { if n < 0 { throw Oops() } else { n } }

struct Point: CustomTestStringConvertible { var x = 0; var testDescription: String { "<\(x)>" } }

func expectOrigin(_ point: Point, sourceLocation: SourceLocation = #_sourceLocation) {
    #expect(point.x == 0, sourceLocation: sourceLocation)
}

@Suite("Scoped", .mode("suite"), .tags(.slow), .serialized, .timeLimit(.minutes(1)))
final class Scoped {
    init() async throws { print("init in", Settings.mode) }
    deinit { print("deinit") }

    @Test(.mode("test"), arguments: [1, 2]) func each(_ n: Int) { print(n, Settings.mode) }

    @Suite struct Inner {
        @Test("A title", .tags(.Area.parser), .bug("https://example.com/1", "old"), .bug(id: 7))
        func described() throws {
            let test = try #require(Test.current)
            print(test.displayName!, test.tags.sorted(), test.associatedBugs.count, test.timeLimit!, Settings.mode)
        }
    }
}

actor Isolated {
    var count = 0
    @Test func `mutates its own state`() { count += 1; #expect(count == 1) }
}

@MainActor struct OnMain {
    static let sizes = ["a": 1]
    @Test func synchronous() { MainActor.assertIsolated() }
    @Test(arguments: ["b": 1]) func entries(key: String, value: Int) async { #expect(Self.sizes["a"] == value) }
}

extension Scoped {
    @Test(.disabled("later") { await Task.yield(); return true }) func off() {}
}

@Test(arguments: [("1", 1), ("x", nil)]) func tuples(text: String, number: Int?) { #expect(Int(text) == number) }
@Test(arguments: try await [fetch(1)]) func awaitedArguments(n: Int) { #expect(n == 1) }

@Test func asynchronous() async throws {
    #expect(try await fetch(1) == 1)
    await #expect(throws: Oops.self) { try await fetch(-1) }
    await #expect(throws: Never.self) { try await fetch(1) }
    #expect(throws: Oops()) { throw Oops() }
    let error = try await #require(throws: Oops()) { try await fetch(-1) }
    #expect(error == Oops())
    await withKnownIssue { _ = try await fetch(-1) }
    try withKnownIssue { throw Oops() } when: { true } matching: { $0.error is Oops }
    withKnownIssue(isIntermittent: true) {}
    await confirmation(expectedCount: 50) { done in
        await withTaskGroup(of: Void.self) { group in
            for n in 0..<50 { group.addTask { #expect(n < 50); done() } }
        }
    }
    await confirmation(expectedCount: 1...) { $0.confirm(count: 2) }
}

@Test func exits() async throws {
    await #expect(processExitsWith: .failure) { precondition(Int("x") != nil) }
    await #expect(processExitsWith: .success) { await Task.yield() }
    let result = try await #require(processExitsWith: .exitCode(3), observing: [\.standardOutputContent]) { print("hi"); exit(3) }
    #expect(result.standardOutputContent == Array("hi\n".utf8))
}

@Test(.filterIssues { $0.comments != ["noise"] }) func filtered() { Issue.record("noise") }
@Test(Prepared()) func unprepared() {}

@Test("Goes wrong", arguments: [Point(), Point(x: 2)]) func failing(point: Point) async throws {
    expectOrigin(point)
    if point.x == 0 { return }
    await confirmation("never") { _ in }
    withKnownIssue {}
    _ = try await fetch(-1)
}

_runSelectedTests()
