// Mutation and calls through existentials, class-bound protocols and abstract types.
protocol Account: AnyObject { var balance: Int { get set }; var history: [Int] { get set }; func close() }
extension Account {
    var isRich: Bool { get { balance > 100 } set { balance = newValue ? 1000 : 0 } }
    func deposit(_ n: Int) { balance += n; history.append(n) }
}
class Base { var id = 1; func describe() -> String { "base \(id)" } }
final class Savings: Base, Account {
    var balance = 0
    var history: [Int] = [] { didSet { print("history", history.count) } }
    func close() { print("closed") }
    override func describe() -> String { "savings \(id)" }
}
func touch<T: Base>(_ value: T) -> T { value.id += 1; return value }
func touch<A: Account>(account: A) { account.balance *= 2; account.history[0] += 1 }
let savings = Savings()
var account: any Account = savings
account.deposit(5)
account.isRich.toggle()
touch(account: savings)
let both: Base & Account = touch(savings)
both.id += 1
both.balance += 1
print(both.describe(), both.balance, both.history, (both as Base).id)
struct Holder { weak var account: (any Account)?; unowned var base: Base }
let holder = Holder(account: savings, base: savings)
holder.account?.balance -= 1
holder.base.id = 9
holder.account?.close()
print(savings.balance, savings.id)

protocol Stack { associatedtype Item; var items: [Item] { get set }; mutating func reset(); static var name: String { get }; init() }
extension Stack {
    mutating func reset() { self = Self() }
    var depth: Int { get { items.count } set { items.removeLast(items.count - newValue) } }
    func copy() -> Self { self }
}
struct Big: Stack { var items = ["a", "b", "c"]; var padding = (1, 2, 3, 4); static let name = "big" }
final class Boxed: Stack { var items = [1, 2]; static var name: String { "boxed" } }
for original in [Big(), Boxed()] as [any Stack] {
    var stack = original
    stack.depth -= 1
    print(type(of: stack).name, original.depth, stack.copy().depth, stack.items)
    stack.reset()
    print(stack.depth, type(of: stack).init().depth)
    var optional: (any Stack)? = stack
    optional?.depth = 0
    print(optional!.depth)
}
func make() -> some Stack { Big() }
var opaque = make()
opaque.items.swapAt(0, 2)
opaque.depth = 2
print(opaque.items)
enum Trouble: Error { case small, large(String) }
func raise<E: Error>(_ error: E) throws(E) { throw error }
func relay(_ error: any Error) throws { try raise(error) }
do { try raise(Trouble.large("x")) } catch .large(let text) { print(text) } catch { print("other") }
do { try relay(Trouble.small) } catch Trouble.small, Trouble.large { print("trouble") }
print(Result { try relay(Trouble.large("y")) })
func depths(_ stacks: [any Stack]) -> Int {
    var total = 0
    func add<S: Stack>(_ stack: S) { total += stack.depth + S.name.count }
    for stack in stacks { add(stack) }
    return total
}
print(depths([Big(), Boxed()]))
