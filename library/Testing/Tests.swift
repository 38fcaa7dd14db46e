// Tests and suites, as traits and the tests themselves see them.

import _TestSupport

public struct Test: Sendable, Identifiable, Hashable {
    public struct ID: Sendable, Hashable, CustomStringConvertible {
        public var moduleName: String
        public var nameComponents: [String]
        public var sourceLocation: SourceLocation?

        public var parent: ID? {
            if nameComponents.isEmpty { return nil }
            return ID(moduleName: moduleName, nameComponents: Array(nameComponents.dropLast()), sourceLocation: nil)
        }

        public var description: String {
            "\(moduleName)." + (nameComponents + (sourceLocation.map { ["\($0)"] } ?? [])).joined(separator: "/")
        }
    }

    /// One call of a test function.
    public struct Case: Sendable {
        /// Describes the arguments, if there are any.
        let arguments: (@Sendable () -> String)?

        public var isParameterized: Bool { arguments != nil }
        public static var current: Case? { running.value.testCase }
    }

    public let id: ID
    public var displayName: String?
    public var sourceLocation: SourceLocation
    /// With those that the suites around it hand down, which come first.
    public var traits: [any Trait]
    public let isSuite: Bool
    public let isParameterized: Bool

    public static var current: Test? { running.value.test }

    public var name: String { id.nameComponents.last ?? id.moduleName }
    public var comments: [Comment] { traits.flatMap { (trait: any Trait) -> [Comment] in trait.comments } }
    public var associatedBugs: [Bug] { traits(of: Bug.self) }
    public var tags: Set<Tag> { Set<Tag>(traits(of: Tag.List.self).flatMap { $0.tags }) }
    public var timeLimit: Duration? { traits(of: TimeLimitTrait.self).map { $0.timeLimit }.min() }

    func traits<T: Trait>(of type: T.Type) -> [T] { traits.compactMap { $0 as? T } }

    public static func == (lhs: Test, rhs: Test) -> Bool { lhs.id == rhs.id }
    public func hash(into hasher: inout Hasher) { hasher.combine(id) }
}

/// Tests run one at a time, so every thread and task is working for this one.
let running = _Guarded<(test: Test?, testCase: Test.Case?)>((nil, nil))

public protocol CustomTestArgumentEncodable: Sendable {
    func encodeTestArgument(to encoder: some Encoder) throws
}
