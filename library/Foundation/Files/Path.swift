// File paths as text. Nothing here looks at the disk.

package enum Path {
    package static func components(of path: String) -> [String] {
        var parts: [String] = path.hasPrefix("/") ? ["/"] : []
        for part in path.split(separator: "/") { parts.append(String(part)) }
        return parts
    }

    package static func lastComponent(of path: String) -> String { components(of: path).last ?? "" }
    package static func deletingLastComponent(of path: String) -> String {
        joined(components(of: path).dropLast(), or: path)
    }

    package static func pathExtension(of path: String) -> String {
        let name = lastComponent(of: path)
        guard let dot = name.lastIndex(of: "."), dot != name.startIndex else { return "" }
        return String(name[dot...].dropFirst())
    }

    package static func deletingExtension(of path: String) -> String {
        let length = pathExtension(of: path).count
        return String(withoutTrailingSlash(path).dropLast(length == 0 ? 0 : length + 1))
    }

    package static func appending(_ component: String, to path: String) -> String {
        let whole = path.isEmpty ? component : path + "/" + component
        return joined(components(of: whole)[...], or: whole)
    }

    package static func expandingTilde(in path: String) -> String {
        path == "~" || path.hasPrefix("~/") ? appending(String(path.dropFirst()), to: NSHomeDirectory()) : path
    }

    /// Without `~`, `.`, repeated slashes and, if it is absolute, `..`.
    package static func standardized(_ path: String) -> String {
        let expanded = expandingTilde(in: path)
        let parts = components(of: expanded.hasPrefix("/") ? removingDotSegments(expanded) : expanded)
        return joined(parts.filter { $0 != "." }[...], or: expanded)
    }

    static func withoutTrailingSlash(_ path: String) -> String {
        var trimmed = path
        while trimmed.hasSuffix("/") && trimmed != "/" { trimmed.removeLast() }
        return trimmed
    }

    /// As RFC 3986 resolves them, which keeps a trailing slash.
    static func removingDotSegments(_ path: String) -> String {
        let segments = path.split(separator: "/", omittingEmptySubsequences: false)
        var kept: [Substring] = []
        for segment in segments where segment != "." {
            if segment != ".." {
                kept.append(segment)
            } else if kept.count > (path.hasPrefix("/") ? 1 : 0) {
                kept.removeLast()
            }
        }
        if segments.last == "." || segments.last == ".." { kept.append("") }
        return kept.joined(separator: "/")
    }

    /// The root of `original` survives even if `parts` is empty.
    private static func joined(_ parts: ArraySlice<String>, or original: String) -> String {
        (original.hasPrefix("/") ? "/" : "") + parts.filter { $0 != "/" }.joined(separator: "/")
    }
}
