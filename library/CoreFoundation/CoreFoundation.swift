// The few parts of Core Foundation that Swift code on Linux uses.

@_exported import Foundation

public typealias CFTimeInterval = Double
public typealias CFAbsoluteTime = Double
public typealias CFTypeID = UInt

public func CFAbsoluteTimeGetCurrent() -> CFAbsoluteTime { Date.timeIntervalSinceReferenceDate }

public var kCFBooleanTrue: NSNumber! { true }
public var kCFBooleanFalse: NSNumber! { false }

public func CFBooleanGetTypeID() -> CFTypeID { 21 }
public func CFNumberGetTypeID() -> CFTypeID { 22 }

/// Tells truth values from numbers, and both from all else.
public func CFGetTypeID(_ object: AnyObject!) -> CFTypeID {
    guard let number = object as? NSNumber else { return 1 }
    return type(of: number.unbridged) == Bool.self ? CFBooleanGetTypeID() : CFNumberGetTypeID()
}
