// The modules of a package.

public final class Target {
    public enum TargetType: String, Sendable { case regular, executable, test, system, binary, plugin, `macro` }

    public var name: String
    public let type: TargetType
    public var dependencies: [Dependency]
    public var path: String?
    public var exclude: [String]
    public var sources: [String]?
    public var resources: [Resource]?
    public var publicHeadersPath: String?
    public let packageAccess: Bool
    public var cSettings: [CSetting]?
    public var cxxSettings: [CXXSetting]?
    public var swiftSettings: [SwiftSetting]?
    public var linkerSettings: [LinkerSetting]?
    public var plugins: [PluginUsage]?

    public var isTest: Bool { type == .test }

    private init(
        _ type: TargetType, _ name: String, _ dependencies: [Dependency] = [], _ path: String? = nil,
        _ exclude: [String] = [], _ sources: [String]? = nil, _ resources: [Resource]? = nil,
        _ publicHeadersPath: String? = nil, _ packageAccess: Bool = true, _ cSettings: [CSetting]? = nil,
        _ cxxSettings: [CXXSetting]? = nil, _ swiftSettings: [SwiftSetting]? = nil,
        _ linkerSettings: [LinkerSetting]? = nil, _ plugins: [PluginUsage]? = nil
    ) {
        self.type = type
        self.name = name
        self.dependencies = dependencies
        self.path = path
        self.exclude = exclude
        self.sources = sources
        self.resources = resources
        self.publicHeadersPath = publicHeadersPath
        self.packageAccess = packageAccess
        self.cSettings = cSettings
        self.cxxSettings = cxxSettings
        self.swiftSettings = swiftSettings
        self.linkerSettings = linkerSettings
        self.plugins = plugins
    }

    public static func target(
        name: String, dependencies: [Dependency] = [], path: String? = nil, exclude: [String] = [],
        sources: [String]? = nil, resources: [Resource]? = nil, publicHeadersPath: String? = nil,
        packageAccess: Bool = true, cSettings: [CSetting]? = nil, cxxSettings: [CXXSetting]? = nil,
        swiftSettings: [SwiftSetting]? = nil, linkerSettings: [LinkerSetting]? = nil, plugins: [PluginUsage]? = nil
    ) -> Target {
        Target(
            .regular, name, dependencies, path, exclude, sources, resources, publicHeadersPath, packageAccess,
            cSettings, cxxSettings, swiftSettings, linkerSettings, plugins)
    }

    public static func executableTarget(
        name: String, dependencies: [Dependency] = [], path: String? = nil, exclude: [String] = [],
        sources: [String]? = nil, resources: [Resource]? = nil, publicHeadersPath: String? = nil,
        packageAccess: Bool = true, cSettings: [CSetting]? = nil, cxxSettings: [CXXSetting]? = nil,
        swiftSettings: [SwiftSetting]? = nil, linkerSettings: [LinkerSetting]? = nil, plugins: [PluginUsage]? = nil
    ) -> Target {
        Target(
            .executable, name, dependencies, path, exclude, sources, resources, publicHeadersPath, packageAccess,
            cSettings, cxxSettings, swiftSettings, linkerSettings, plugins)
    }

    public static func testTarget(
        name: String, dependencies: [Dependency] = [], path: String? = nil, exclude: [String] = [],
        sources: [String]? = nil, resources: [Resource]? = nil, publicHeadersPath: String? = nil,
        packageAccess: Bool = true, cSettings: [CSetting]? = nil, cxxSettings: [CXXSetting]? = nil,
        swiftSettings: [SwiftSetting]? = nil, linkerSettings: [LinkerSetting]? = nil, plugins: [PluginUsage]? = nil
    ) -> Target {
        Target(
            .test, name, dependencies, path, exclude, sources, resources, publicHeadersPath, packageAccess,
            cSettings, cxxSettings, swiftSettings, linkerSettings, plugins)
    }

    public static func `macro`(
        name: String, dependencies: [Dependency] = [], path: String? = nil, exclude: [String] = [],
        sources: [String]? = nil, resources: [Resource]? = nil, publicHeadersPath: String? = nil,
        packageAccess: Bool = true, cSettings: [CSetting]? = nil, cxxSettings: [CXXSetting]? = nil,
        swiftSettings: [SwiftSetting]? = nil, linkerSettings: [LinkerSetting]? = nil, plugins: [PluginUsage]? = nil
    ) -> Target {
        Target(
            .`macro`, name, dependencies, path, exclude, sources, resources, publicHeadersPath, packageAccess,
            cSettings, cxxSettings, swiftSettings, linkerSettings, plugins)
    }

    public static func systemLibrary(
        name: String, path: String? = nil, pkgConfig: String? = nil, providers: [SystemPackageProvider]? = nil
    ) -> Target {
        Target(.system, name, [], path)
    }

    public static func binaryTarget(name: String, path: String) -> Target { Target(.binary, name, [], path) }
    public static func binaryTarget(name: String, url: String, checksum: String) -> Target { Target(.binary, name) }

    public static func plugin(
        name: String, capability: PluginCapability, dependencies: [Dependency] = [], path: String? = nil,
        exclude: [String] = [], sources: [String]? = nil, packageAccess: Bool = true
    ) -> Target {
        Target(.plugin, name, dependencies, path, exclude, sources)
    }

    var json: String {
        object([
            ("name", quoted(name)),
            ("kind", quoted(type.rawValue)),
            ("dependencies", list(dependencies.map { $0.json })),
            ("path", quoted(ifAny: path)),
            ("exclude", quoted(exclude)),
            ("sources", sources.map { (sources: [String]) -> String in quoted(sources) }),
            ("resources", list((resources ?? []).map { $0.json })),
            ("settings", list((swiftSettings ?? []).map { $0.json })),
            ("plugins", quoted((plugins ?? []).map { $0.name })),
        ])
    }

    public enum Dependency: Sendable, ExpressibleByStringLiteral {
        case targetItem(name: String, condition: TargetDependencyCondition?)
        case productItem(name: String, package: String?, moduleAliases: [String: String]?, condition: TargetDependencyCondition?)
        case byNameItem(name: String, condition: TargetDependencyCondition?)

        public init(stringLiteral name: String) { self = .byName(name: name) }

        public static func target(name: String, condition: TargetDependencyCondition? = nil) -> Dependency {
            .targetItem(name: name, condition: condition)
        }

        public static func product(
            name: String, package: String? = nil, moduleAliases: [String: String]? = nil,
            condition: TargetDependencyCondition? = nil
        ) -> Dependency {
            .productItem(name: name, package: package, moduleAliases: moduleAliases, condition: condition)
        }

        public static func byName(name: String, condition: TargetDependencyCondition? = nil) -> Dependency {
            .byNameItem(name: name, condition: condition)
        }

        var json: String {
            switch self {
            case let .targetItem(name, condition):
                object([("kind", quoted("target")), ("name", quoted(name)), ("condition", condition?.json)])
            case let .byNameItem(name, condition):
                object([("kind", quoted("either")), ("name", quoted(name)), ("condition", condition?.json)])
            case let .productItem(name, package, aliases, condition):
                object([
                    ("kind", quoted("product")), ("name", quoted(name)), ("package", quoted(ifAny: package)),
                    ("has_aliases", (aliases?.isEmpty ?? true) ? "false" : "true"), ("condition", condition?.json),
                ])
            }
        }
    }
}

public struct Resource: Sendable {
    public enum Localization: String, Sendable { case `default`, base }

    public let rule: String
    public let path: String
    public let localization: Localization?

    public static func process(_ path: String, localization: Localization? = nil) -> Resource {
        Resource(rule: "process", path: path, localization: localization)
    }

    public static func copy(_ path: String) -> Resource { Resource(rule: "copy", path: path, localization: nil) }
    public static func embedInCode(_ path: String) -> Resource { Resource(rule: "embed", path: path, localization: nil) }

    var json: String { object([("rule", quoted(rule)), ("path", quoted(path))]) }
}
