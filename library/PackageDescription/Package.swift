// The package that a manifest describes. It is written out when the manifest ends, since a manifest may change it
// after making it.

import Glibc

public final class Package {
    public var name: String
    public var defaultLocalization: LanguageTag?
    public var platforms: [SupportedPlatform]?
    public var pkgConfig: String?
    public var providers: [SystemPackageProvider]?
    public var products: [Product]
    public var traits: Set<Trait>
    public var dependencies: [Dependency]
    public var targets: [Target]
    public var swiftLanguageModes: [SwiftLanguageMode]?
    public var cLanguageStandard: CLanguageStandard?
    public var cxxLanguageStandard: CXXLanguageStandard?

    public var swiftLanguageVersions: [SwiftLanguageMode]? {
        get { swiftLanguageModes }
        set { swiftLanguageModes = newValue }
    }

    public init(
        name: String, defaultLocalization: LanguageTag? = nil, platforms: [SupportedPlatform]? = nil,
        pkgConfig: String? = nil, providers: [SystemPackageProvider]? = nil, products: [Product] = [],
        traits: Set<Trait> = [], dependencies: [Dependency] = [], targets: [Target] = [],
        swiftLanguageModes: [SwiftLanguageMode]? = nil, swiftLanguageVersions: [SwiftLanguageMode]? = nil,
        cLanguageStandard: CLanguageStandard? = nil, cxxLanguageStandard: CXXLanguageStandard? = nil
    ) {
        self.name = name
        self.defaultLocalization = defaultLocalization
        self.platforms = platforms
        self.pkgConfig = pkgConfig
        self.providers = providers
        self.products = products
        self.traits = traits
        self.dependencies = dependencies
        self.targets = targets
        self.swiftLanguageModes = swiftLanguageModes ?? swiftLanguageVersions
        self.cLanguageStandard = cLanguageStandard
        self.cxxLanguageStandard = cxxLanguageStandard
        if described == nil { atexit { writeDescription() } }
        described = self
    }

    var json: String {
        object([
            ("name", quoted(name)),
            ("products", list(products.map { $0.json })),
            ("traits", list(traits.map { $0.json })),
            ("dependencies", list(dependencies.map { $0.json })),
            ("targets", list(targets.map { $0.json })),
            ("language_modes", quoted((swiftLanguageModes ?? []).map { $0.description })),
        ])
    }
}

private var described: Package?

/// To the file that the manifest is given as its argument, so that it is free to print.
private func writeDescription() {
    guard let package = described, let path = CommandLine.unsafeArgv[1], let file = fopen(path, "w") else {
        return
    }
    _ = fputs(package.json, file)
    _ = fclose(file)
}

public struct LanguageTag: Hashable, Sendable, ExpressibleByStringLiteral, CustomStringConvertible {
    public let description: String

    public init(_ tag: String) { description = tag }
    public init(stringLiteral tag: String) { description = tag }
}

public struct Trait: Hashable, Sendable, ExpressibleByStringLiteral {
    public var name: String
    public var description: String?
    public var enabledTraits: Set<String>

    public init(name: String, description: String? = nil, enabledTraits: Set<String> = []) {
        self.name = name
        self.description = description
        self.enabledTraits = enabledTraits
    }

    public init(stringLiteral name: String) { self.init(name: name) }

    public static func trait(name: String, description: String? = nil, enabledTraits: Set<String> = []) -> Trait {
        Trait(name: name, description: description, enabledTraits: enabledTraits)
    }

    public static func `default`(enabledTraits: Set<String>) -> Trait { Trait(name: "default", enabledTraits: enabledTraits) }

    var json: String { object([("name", quoted(name)), ("enables", quoted(Array(enabledTraits)))]) }
}

public enum Context {
    /// A manifest runs in its package's folder.
    public static var packageDirectory: String { environment["PWD"] ?? "." }

    public static var environment: [String: String] {
        var variables: [String: String] = [:]
        guard let file = fopen("/proc/self/environ", "r") else { return variables }
        defer { _ = fclose(file) }
        var bytes: [UInt8] = []
        while let byte = UInt8(exactly: fgetc(file)) { bytes.append(byte) }
        for entry in bytes.split(separator: 0) {
            guard let equals = entry.firstIndex(of: UInt8(ascii: "=")) else { continue }
            variables[String(decoding: entry[..<equals], as: UTF8.self)] = String(decoding: entry[(equals + 1)...], as: UTF8.self)
        }
        return variables
    }
}
