// Internet addresses to and from text.

public typealias socklen_t = UInt32

public var AF_INET: Int32 { 2 }
public var AF_INET6: Int32 { 10 }
public var INET_ADDRSTRLEN: Int32 { 16 }
public var INET6_ADDRSTRLEN: Int32 { 46 }

public struct in_addr {
    public var s_addr: UInt32 = 0

    public init() {}
}

public struct in6_addr {
    private var words: (UInt32, UInt32, UInt32, UInt32) = (0, 0, 0, 0)

    public init() {}
}

public struct sockaddr_in {
    public var sin_family: UInt16 = 0
    public var sin_port: UInt16 = 0
    public var sin_addr = in_addr()
    private var padding: (UInt32, UInt32) = (0, 0)

    public init() {}
}

public struct sockaddr_in6 {
    public var sin6_family: UInt16 = 0
    public var sin6_port: UInt16 = 0
    public var sin6_flowinfo: UInt32 = 0
    public var sin6_addr = in6_addr()
    public var sin6_scope_id: UInt32 = 0

    public init() {}
}

@_silgen_name("inet_pton") @discardableResult
public func inet_pton(_ family: Int32, _ text: UnsafePointer<CChar>, _ address: UnsafeMutableRawPointer) -> Int32

@_silgen_name("inet_ntop") @discardableResult
public func inet_ntop(
    _ family: Int32, _ address: UnsafeRawPointer, _ text: UnsafeMutablePointer<CChar>, _ size: socklen_t
) -> UnsafePointer<CChar>!

@_silgen_name("htons") public func htons(_ value: UInt16) -> UInt16
@_silgen_name("ntohs") public func ntohs(_ value: UInt16) -> UInt16
@_silgen_name("htonl") public func htonl(_ value: UInt32) -> UInt32
@_silgen_name("ntohl") public func ntohl(_ value: UInt32) -> UInt32
