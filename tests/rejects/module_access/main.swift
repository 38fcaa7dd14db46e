// flags: --module Bank=module_access/Bank --module Ledger=module_access/Ledger
import Bank

var account = Account()
account.balance = 1 // error: the setter is internal
account.audit() // error: the method is internal
_ = Card(number: 1) // error: a memberwise initializer is internal
_ = rate() // error: usable from inlinable code, but not by name
record() // error: Bank does not export Ledger
class Kiosk: Branch {} // error: the class is not open
class Robot: Teller {
    override func count() {} // error: the method is not open
}
