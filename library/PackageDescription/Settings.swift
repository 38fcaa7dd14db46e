// How a target is compiled. Those settings that concern C, the linker or only warnings are accepted and dropped.

public enum SwiftLanguageMode: Sendable, CustomStringConvertible, ExpressibleByIntegerLiteral {
    case v3, v4, v4_2, v5, v6
    case version(String)

    /// As manifests of tools version 4.0 write it.
    public init(integerLiteral major: Int) { self = .version(String(major)) }

    public var description: String {
        switch self {
        case .v3: "3"
        case .v4: "4"
        case .v4_2: "4.2"
        case .v5: "5"
        case .v6: "6"
        case .version(let text): text
        }
    }
}

public typealias SwiftVersion = SwiftLanguageMode

public enum WarningLevel: String, Sendable { case warning, error }

public struct SwiftSetting: Sendable {
    public enum InteroperabilityMode: String, Sendable { case C, Cxx }

    public typealias Condition = BuildSettingCondition

    /// As they would be given to the compiler.
    let flags: [String]
    let condition: Condition?

    public static func define(_ name: String, _ condition: Condition? = nil) -> Self { unsafeFlags(["-D", name], condition) }
    public static func unsafeFlags(_ flags: [String], _ condition: Condition? = nil) -> Self { Self(flags: flags, condition: condition) }

    public static func enableUpcomingFeature(_ name: String, _ condition: Condition? = nil) -> Self {
        unsafeFlags(["-enable-upcoming-feature", name], condition)
    }

    public static func enableExperimentalFeature(_ name: String, _ condition: Condition? = nil) -> Self {
        unsafeFlags(["-enable-experimental-feature", name], condition)
    }

    public static func swiftLanguageMode(_ mode: SwiftLanguageMode, _ condition: Condition? = nil) -> Self {
        unsafeFlags(["-swift-version", mode.description], condition)
    }

    public static func swiftLanguageVersion(_ mode: SwiftLanguageMode, _ condition: Condition? = nil) -> Self {
        swiftLanguageMode(mode, condition)
    }

    public static func interoperabilityMode(_ mode: InteroperabilityMode, _ condition: Condition? = nil) -> Self { unsafeFlags([]) }
    public static func strictMemorySafety(_ condition: Condition? = nil) -> Self { unsafeFlags([]) }
    public static func defaultIsolation(_ isolation: MainActor.Type?, _ condition: Condition? = nil) -> Self {
        unsafeFlags(["-default-isolation", isolation == nil ? "nonisolated" : "MainActor"], condition)
    }
    public static func treatAllWarnings(as level: WarningLevel, _ condition: Condition? = nil) -> Self { unsafeFlags([]) }
    public static func treatWarning(_ name: String, as level: WarningLevel, _ condition: Condition? = nil) -> Self { unsafeFlags([]) }

    var json: String { object([("flags", quoted(flags)), ("condition", condition?.json)]) }
}

public struct CSetting: Sendable {
    public static func headerSearchPath(_ path: String, _ condition: BuildSettingCondition? = nil) -> Self { Self() }
    public static func define(_ name: String, to value: String? = nil, _ condition: BuildSettingCondition? = nil) -> Self { Self() }
    public static func unsafeFlags(_ flags: [String], _ condition: BuildSettingCondition? = nil) -> Self { Self() }
    public static func enableWarning(_ name: String, _ condition: BuildSettingCondition? = nil) -> Self { Self() }
    public static func disableWarning(_ name: String, _ condition: BuildSettingCondition? = nil) -> Self { Self() }
    public static func treatAllWarnings(as level: WarningLevel, _ condition: BuildSettingCondition? = nil) -> Self { Self() }
    public static func treatWarning(_ name: String, as level: WarningLevel, _ condition: BuildSettingCondition? = nil) -> Self { Self() }
}

public typealias CXXSetting = CSetting

public struct LinkerSetting: Sendable {
    public static func linkedLibrary(_ name: String, _ condition: BuildSettingCondition? = nil) -> Self { Self() }
    public static func linkedFramework(_ name: String, _ condition: BuildSettingCondition? = nil) -> Self { Self() }
    public static func unsafeFlags(_ flags: [String], _ condition: BuildSettingCondition? = nil) -> Self { Self() }
}

public enum CLanguageStandard: Sendable {
    case c89, c90, c99, c11, c17, c18, c2x, gnu89, gnu90, gnu99, gnu11, gnu17, gnu18, gnu2x
    case iso9899_1990, iso9899_199409, iso9899_1999, iso9899_2011, iso9899_2017, iso9899_2018
}

public enum CXXLanguageStandard: Sendable {
    case cxx98, cxx03, cxx11, cxx14, cxx1z, cxx17, cxx20, cxx2b
    case gnucxx98, gnucxx03, gnucxx11, gnucxx14, gnucxx1z, gnucxx17, gnucxx20, gnucxx2b
}

public enum SystemPackageProvider: Sendable {
    case brew([String]), apt([String]), yum([String]), nuget([String])
}
