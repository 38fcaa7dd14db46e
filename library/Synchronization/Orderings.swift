// Memory orderings. On x86-64 only a store and a fence cost less with a weaker one, so the rest ignore theirs.

private enum Strength: String {
    case relaxed, acquiring, releasing, acquiringAndReleasing, sequentiallyConsistent
}

public struct AtomicLoadOrdering: Hashable, Sendable, CustomStringConvertible {
    private let strength: Strength

    public static var relaxed: Self { Self(strength: .relaxed) }
    public static var acquiring: Self { Self(strength: .acquiring) }
    public static var sequentiallyConsistent: Self { Self(strength: .sequentiallyConsistent) }

    public var description: String { strength.rawValue }
}

public struct AtomicStoreOrdering: Hashable, Sendable, CustomStringConvertible {
    private let strength: Strength

    public static var relaxed: Self { Self(strength: .relaxed) }
    public static var releasing: Self { Self(strength: .releasing) }
    public static var sequentiallyConsistent: Self { Self(strength: .sequentiallyConsistent) }

    public var description: String { strength.rawValue }

    var isSequential: Bool { if case .sequentiallyConsistent = strength { true } else { false } }
}

public struct AtomicUpdateOrdering: Hashable, Sendable, CustomStringConvertible {
    fileprivate let strength: Strength

    public static var relaxed: Self { Self(strength: .relaxed) }
    public static var acquiring: Self { Self(strength: .acquiring) }
    public static var releasing: Self { Self(strength: .releasing) }
    public static var acquiringAndReleasing: Self { Self(strength: .acquiringAndReleasing) }
    public static var sequentiallyConsistent: Self { Self(strength: .sequentiallyConsistent) }

    public var description: String { strength.rawValue }
}

public func atomicMemoryFence(ordering: AtomicUpdateOrdering) {
    if case .relaxed = ordering.strength { return }
    Builtin.atomicFence()
}
