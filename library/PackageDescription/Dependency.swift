// The other packages that a package uses.

extension Package {
    public final class Dependency {
        public enum SourceControlRequirement: Sendable {
            case exact(Version)
            case range(Range<Version>)
            case revision(String)
            case branch(String)

            var json: String {
                switch self {
                case .exact(let version): object([("exact", quoted(version.description))])
                case .range(let range): object([("range", quoted([range.lowerBound.description, range.upperBound.description]))])
                case .revision(let revision): object([("revision", quoted(revision))])
                case .branch(let branch): object([("branch", quoted(branch))])
                }
            }
        }

        public typealias Requirement = SourceControlRequirement
        public typealias RegistryRequirement = SourceControlRequirement

        public enum Kind: Sendable {
            case fileSystem(name: String?, path: String)
            case sourceControl(name: String?, location: String, requirement: SourceControlRequirement)
            case registry(id: String, requirement: RegistryRequirement)
        }

        public struct Trait: Hashable, Sendable, ExpressibleByStringLiteral {
            public struct Condition: Hashable, Sendable {
                let traits: Set<String>

                public static func when(traits: Set<String>) -> Condition? { traits.isEmpty ? nil : Condition(traits: traits) }
            }

            public static var defaults: Trait { Trait(name: "default") }

            public var name: String
            public var condition: Condition?

            public init(name: String, condition: Condition? = nil) {
                self.name = name
                self.condition = condition
            }

            public init(stringLiteral name: String) { self.init(name: name) }

            public static func trait(name: String, condition: Condition? = nil) -> Trait { Trait(name: name, condition: condition) }

            var json: String {
                object([("name", quoted(name)), ("condition", conditionJSON(traits: condition?.traits))])
            }
        }

        public let kind: Kind
        public let traits: Set<Trait>

        init(_ kind: Kind, _ traits: Set<Trait>) {
            self.kind = kind
            self.traits = traits
        }

        public static func package(name: String? = nil, path: String, traits: Set<Trait> = [.defaults]) -> Dependency {
            Dependency(.fileSystem(name: name, path: path), traits)
        }

        @_disfavoredOverload public static func package(
            name: String? = nil, url: String, _ requirement: Requirement, traits: Set<Trait> = [.defaults]
        ) -> Dependency {
            git(name, url, requirement, traits)
        }

        public static func package(name: String? = nil, url: String, from version: Version, traits: Set<Trait> = [.defaults]) -> Dependency {
            git(name, url, .range(.upToNextMajor(from: version)), traits)
        }

        public static func package(name: String? = nil, url: String, _ range: Range<Version>, traits: Set<Trait> = [.defaults]) -> Dependency {
            git(name, url, .range(range), traits)
        }

        public static func package(
            name: String? = nil, url: String, _ range: ClosedRange<Version>, traits: Set<Trait> = [.defaults]
        ) -> Dependency {
            let last = range.upperBound
            return git(name, url, .range(range.lowerBound..<Version(last.major, last.minor, last.patch + 1)), traits)
        }

        public static func package(name: String? = nil, url: String, exact version: Version, traits: Set<Trait> = [.defaults]) -> Dependency {
            git(name, url, .exact(version), traits)
        }

        public static func package(name: String? = nil, url: String, branch: String, traits: Set<Trait> = [.defaults]) -> Dependency {
            git(name, url, .branch(branch), traits)
        }

        public static func package(name: String? = nil, url: String, revision: String, traits: Set<Trait> = [.defaults]) -> Dependency {
            git(name, url, .revision(revision), traits)
        }

        public static func package(id: String, from version: Version, traits: Set<Trait> = [.defaults]) -> Dependency {
            package(id: id, .upToNextMajor(from: version), traits: traits)
        }

        public static func package(id: String, exact version: Version, traits: Set<Trait> = [.defaults]) -> Dependency {
            Dependency(.registry(id: id, requirement: .exact(version)), traits)
        }

        public static func package(id: String, _ range: Range<Version>, traits: Set<Trait> = [.defaults]) -> Dependency {
            Dependency(.registry(id: id, requirement: .range(range)), traits)
        }

        private static func git(_ name: String?, _ url: String, _ requirement: Requirement, _ traits: Set<Trait>) -> Dependency {
            Dependency(.sourceControl(name: name, location: url, requirement: requirement), traits)
        }

        var json: String {
            let (name, source): (String?, (String, String?)) =
                switch kind {
                case let .fileSystem(name, path): (name, ("path", quoted(path)))
                case let .sourceControl(name, url, requirement): (name, ("git", list([quoted(url), requirement.json])))
                case let .registry(id, _): (nil, ("registry", quoted(id)))
                }
            return object([("name", quoted(ifAny: name)), ("source", object([source])), ("traits", list(traits.map { $0.json }))])
        }
    }
}
