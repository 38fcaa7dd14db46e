// Plugins can be declared, so that the rest of a package that has them still builds.

extension Target {
    public enum PluginCapability: Sendable {
        case _buildTool
        case command(intent: PluginCommandIntent, permissions: [PluginPermission] = [])

        public static func buildTool() -> PluginCapability { ._buildTool }
    }

    public struct PluginUsage: Sendable, ExpressibleByStringLiteral {
        let name: String

        public init(stringLiteral name: String) { self.name = name }

        public static func plugin(name: String, package: String? = nil) -> PluginUsage { PluginUsage(stringLiteral: name) }
    }
}

public enum PluginCommandIntent: Sendable {
    case _documentationGeneration, _sourceCodeFormatting
    case custom(verb: String, description: String)

    public static func documentationGeneration() -> PluginCommandIntent { ._documentationGeneration }
    public static func sourceCodeFormatting() -> PluginCommandIntent { ._sourceCodeFormatting }
}

public enum PluginPermission: Sendable {
    case allowNetworkConnections(scope: PluginNetworkPermissionScope, reason: String)
    case writeToPackageDirectory(reason: String)
}

public enum PluginNetworkPermissionScope: Sendable {
    case none, docker, unixDomainSocket
    case local(ports: [Int] = [])
    case all(ports: [Int] = [])
}
