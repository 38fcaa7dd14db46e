func bump(_ value: inout Int) async {}
func share(_ work: @Sendable () -> Void) {}

actor Account {
    var balance = 0
    let number = 1
    func audit() {}
    func compare(_ other: Account) { other.audit() } // error: another instance
    func pay(_ other: Account) async { other.balance += 1 } // error: changes another instance
    func lend() async { await bump(&balance) } // error: inout across a suspension
    nonisolated func peek() -> Int { balance } // error: nonisolated
    nonisolated func label() -> Int { number }
    func detach() { Task.detached { self.audit() } } // error: no await
    func inherit() { Task { audit() } }
    func forget() { Task { [weak self] in self?.audit() } } // error: a weak self is not isolated
    func leak() { share { self.balance += 1 } } // error: a Sendable closure is not isolated
}
func read(_ account: Account) async { _ = account.balance } // error: no await
func write(_ account: Account) async { await account.balance = 1 } // error: only the actor changes it
func method(_ account: Account) { _ = account.audit } // error: a partial application
func path() { _ = \Account.balance } // error: a key path

@MainActor protocol View { func draw() }
@MainActor class Window {
    static var count = 0
    func show() {}
    deinit { show() } // error: a deinit is not isolated
}
final class Dialog: Window { func close() {} }
struct Label: View { func draw() {}; func measure() {} }
@MainActor func refresh() {}
func count() -> Int { Window.count } // error: a static property
func close(_ dialog: Dialog) { dialog.close() } // error: inherited from the superclass
func measure(_ label: Label) { label.measure() } // error: inherited from the protocol
func callBack(_ done: @MainActor () -> Void) { done() } // error: an isolated function value
refresh() // error: top-level code that awaits nothing is not isolated
