// Platforms, and the conditions that choose among them.

public struct Platform: Equatable, Sendable {
    let name: String

    public static func custom(_ name: String) -> Platform { Platform(name: name.lowercased()) }

    public static var macOS: Platform { custom("macOS") }
    public static var macCatalyst: Platform { custom("macCatalyst") }
    public static var iOS: Platform { custom("iOS") }
    public static var tvOS: Platform { custom("tvOS") }
    public static var watchOS: Platform { custom("watchOS") }
    public static var visionOS: Platform { custom("visionOS") }
    public static var driverKit: Platform { custom("driverKit") }
    public static var linux: Platform { custom("linux") }
    public static var windows: Platform { custom("windows") }
    public static var android: Platform { custom("android") }
    public static var wasi: Platform { custom("wasi") }
    public static var openbsd: Platform { custom("openbsd") }
    public static var freebsd: Platform { custom("freebsd") }
}

/// The oldest release of an Apple system that a package runs on, which says nothing about Linux.
public struct SupportedPlatform: Equatable, Sendable {
    public enum Release: Sendable {
        case v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24, v25, v26
        case v10_10, v10_11, v10_12, v10_13, v10_14, v10_15, v10_16
    }

    public typealias MacOSVersion = Release
    public typealias MacCatalystVersion = Release
    public typealias IOSVersion = Release
    public typealias TVOSVersion = Release
    public typealias WatchOSVersion = Release
    public typealias VisionOSVersion = Release
    public typealias DriverKitVersion = Release

    let platform: Platform

    public static func custom(_ name: String, versionString: String) -> SupportedPlatform { Self(platform: .custom(name)) }

    public static func macOS(_ version: Release) -> SupportedPlatform { Self(platform: .macOS) }
    public static func macOS(_ version: String) -> SupportedPlatform { Self(platform: .macOS) }
    public static func macCatalyst(_ version: Release) -> SupportedPlatform { Self(platform: .macCatalyst) }
    public static func macCatalyst(_ version: String) -> SupportedPlatform { Self(platform: .macCatalyst) }
    public static func iOS(_ version: Release) -> SupportedPlatform { Self(platform: .iOS) }
    public static func iOS(_ version: String) -> SupportedPlatform { Self(platform: .iOS) }
    public static func tvOS(_ version: Release) -> SupportedPlatform { Self(platform: .tvOS) }
    public static func tvOS(_ version: String) -> SupportedPlatform { Self(platform: .tvOS) }
    public static func watchOS(_ version: Release) -> SupportedPlatform { Self(platform: .watchOS) }
    public static func watchOS(_ version: String) -> SupportedPlatform { Self(platform: .watchOS) }
    public static func visionOS(_ version: Release) -> SupportedPlatform { Self(platform: .visionOS) }
    public static func visionOS(_ version: String) -> SupportedPlatform { Self(platform: .visionOS) }
    public static func driverKit(_ version: Release) -> SupportedPlatform { Self(platform: .driverKit) }
    public static func driverKit(_ version: String) -> SupportedPlatform { Self(platform: .driverKit) }
}

public struct BuildConfiguration: Equatable, Sendable {
    let name: String

    public static var debug: BuildConfiguration { BuildConfiguration(name: "debug") }
    public static var release: BuildConfiguration { BuildConfiguration(name: "release") }
}

public struct BuildSettingCondition: Sendable {
    let json: String

    public static func when(
        platforms: [Platform]? = nil, configuration: BuildConfiguration? = nil, traits: Set<String>? = nil
    ) -> BuildSettingCondition {
        BuildSettingCondition(json: conditionJSON(platforms: platforms, configuration: configuration, traits: traits))
    }
}

public struct TargetDependencyCondition: Sendable {
    let json: String

    public static func when(platforms: [Platform]? = nil, traits: Set<String>? = nil) -> TargetDependencyCondition? {
        TargetDependencyCondition(json: conditionJSON(platforms: platforms, traits: traits))
    }
}

func conditionJSON(platforms: [Platform]? = nil, configuration: BuildConfiguration? = nil, traits: Set<String>?) -> String {
    object([
        ("platforms", quoted((platforms ?? []).map { $0.name })),
        ("configuration", quoted(ifAny: configuration?.name)),
        ("traits", quoted(Array(traits ?? []))),
    ])
}
