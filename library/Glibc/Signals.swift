// Signals.

public var SIGHUP: Int32 { 1 }
public var SIGQUIT: Int32 { 3 }
public var SIGILL: Int32 { 4 }
public var SIGTRAP: Int32 { 5 }
public var SIGABRT: Int32 { 6 }
public var SIGBUS: Int32 { 7 }
public var SIGFPE: Int32 { 8 }
public var SIGUSR1: Int32 { 10 }
public var SIGSEGV: Int32 { 11 }
public var SIGUSR2: Int32 { 12 }
public var SIGPIPE: Int32 { 13 }
public var SIGALRM: Int32 { 14 }
public var SIGCHLD: Int32 { 17 }
public var SIGCONT: Int32 { 18 }
public var SIGSTOP: Int32 { 19 }
public var SIGTSTP: Int32 { 20 }
public var SIGWINCH: Int32 { 28 }

public typealias sig_t = @convention(c) (Int32) -> Void

public var SIG_DFL: sig_t? { nil }
public var SIG_IGN: sig_t { unsafeBitCast(1, to: sig_t.self) }

@_silgen_name("signal") @discardableResult public func signal(_ number: Int32, _ handler: sig_t?) -> sig_t?
@_silgen_name("raise") @discardableResult public func raise(_ number: Int32) -> Int32
@_silgen_name("alarm") @discardableResult public func alarm(_ seconds: UInt32) -> UInt32
@_silgen_name("strsignal") public func strsignal(_ number: Int32) -> UnsafeMutablePointer<CChar>!
