// Importing Foundation also imports Dispatch and the C library.

@_exported import Dispatch
@_exported import Glibc

public typealias TimeInterval = Double

public enum ComparisonResult: Int, Codable, Sendable {
    case orderedAscending = -1
    case orderedSame = 0
    case orderedDescending = 1
}
