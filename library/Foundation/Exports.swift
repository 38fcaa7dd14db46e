// Importing Foundation also imports the C library.

@_exported import Glibc

public typealias TimeInterval = Double

public enum ComparisonResult: Int, Sendable {
    case orderedAscending = -1
    case orderedSame = 0
    case orderedDescending = 1
}
