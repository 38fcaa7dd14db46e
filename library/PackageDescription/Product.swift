// What a package offers to others.

public class Product {
    public let name: String
    let kind: String
    let targetNames: [String]

    init(name: String, kind: String, targets: [String]) {
        self.name = name
        self.kind = kind
        targetNames = targets
    }

    public final class Library: Product {
        /// A program is always compiled whole, so this changes nothing.
        public enum LibraryType: String, Sendable { case `static`, `dynamic` }

        public let type: LibraryType?
        public var targets: [String] { targetNames }

        init(name: String, type: LibraryType?, targets: [String]) {
            self.type = type
            super.init(name: name, kind: "library", targets: targets)
        }
    }

    public final class Executable: Product {
        public var targets: [String] { targetNames }
    }

    public final class Plugin: Product {
        public var targets: [String] { targetNames }
    }

    public static func library(name: String, type: Library.LibraryType? = nil, targets: [String]) -> Product {
        Library(name: name, type: type, targets: targets)
    }

    public static func executable(name: String, targets: [String]) -> Product {
        Executable(name: name, kind: "executable", targets: targets)
    }

    public static func plugin(name: String, targets: [String]) -> Product {
        Plugin(name: name, kind: "plugin", targets: targets)
    }

    var json: String { object([("name", quoted(name)), ("kind", quoted(kind)), ("targets", quoted(targetNames))]) }
}
