import Ledger

public struct Account {
    public internal(set) var balance = 0
    public init() {}
    func audit() {}
}
public struct Card { public var number: Int }
public class Branch {
    public init() {}
}
open class Teller {
    public init() {}
    public func count() {}
}
@usableFromInline func rate() -> Int { 3 }
