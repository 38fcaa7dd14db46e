// Semantic versions.

public struct Version: Hashable, Comparable, Sendable, ExpressibleByStringLiteral, LosslessStringConvertible {
    public let major: Int
    public let minor: Int
    public let patch: Int
    public let prereleaseIdentifiers: [String]
    public let buildMetadataIdentifiers: [String]

    public init(
        _ major: Int, _ minor: Int, _ patch: Int, prereleaseIdentifiers: [String] = [],
        buildMetadataIdentifiers: [String] = []
    ) {
        self.major = major
        self.minor = minor
        self.patch = patch
        self.prereleaseIdentifiers = prereleaseIdentifiers
        self.buildMetadataIdentifiers = buildMetadataIdentifiers
    }

    public init?(_ text: String) {
        let (ordered, build) = cut(text, at: "+")
        let (core, prerelease) = cut(ordered, at: "-")
        let numbers = core.split(separator: ".", omittingEmptySubsequences: false).map { Int($0) }
        guard numbers.count == 3, let major = numbers[0], let minor = numbers[1], let patch = numbers[2] else { return nil }
        self.init(major, minor, patch, prereleaseIdentifiers: prerelease, buildMetadataIdentifiers: build)
    }

    public init(stringLiteral text: String) {
        let parsed: Version? = Version.init(text)
        guard let parsed else { fatalError("'\(text)' is not a version; write three numbers, such as 1.2.0") }
        self = parsed
    }

    public var description: String {
        var text = "\(major).\(minor).\(patch)"
        if !prereleaseIdentifiers.isEmpty { text += "-" + prereleaseIdentifiers.joined(separator: ".") }
        if !buildMetadataIdentifiers.isEmpty { text += "+" + buildMetadataIdentifiers.joined(separator: ".") }
        return text
    }

    public static func == (a: Version, b: Version) -> Bool { !(a < b) && !(b < a) }

    public func hash(into hasher: inout Hasher) { hasher.combine([major, minor, patch]) }

    /// A release comes after its prereleases, whose numbers come before their words.
    public static func < (a: Version, b: Version) -> Bool {
        if (a.major, a.minor, a.patch) != (b.major, b.minor, b.patch) {
            return (a.major, a.minor, a.patch) < (b.major, b.minor, b.patch)
        }
        if a.prereleaseIdentifiers.isEmpty || b.prereleaseIdentifiers.isEmpty { return !a.prereleaseIdentifiers.isEmpty }
        return a.prereleaseIdentifiers.lexicographicallyPrecedes(b.prereleaseIdentifiers) { (x: String, y: String) in
            (Int(x) ?? Int.max, x) < (Int(y) ?? Int.max, y)
        }
    }
}

/// What comes before the separator, and the identifiers after it.
private func cut(_ text: String, at separator: Character) -> (String, [String]) {
    guard let position = text.firstIndex(of: separator) else { return (text, []) }
    return (String(text[..<position]), text[text.index(after: position)...].split(separator: ".").map { String($0) })
}

extension Range where Bound == Version {
    public static func upToNextMajor(from version: Version) -> Range<Version> { version..<Version(version.major + 1, 0, 0) }

    public static func upToNextMinor(from version: Version) -> Range<Version> {
        version..<Version(version.major, version.minor + 1, 0)
    }
}
