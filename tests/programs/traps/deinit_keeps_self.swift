// traps: deallocated with non-zero retain count
var kept: [AnyObject] = []
class Base {
    deinit { kept.append(self) }
}
final class Derived: Base {}
_ = Derived()
print(kept.count)
