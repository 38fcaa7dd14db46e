// The name under which swiftc offers the core of Foundation.

@_exported import Foundation
