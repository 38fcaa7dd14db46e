// When temporaries, parameters and replaced values are released.
final class Token {
    let name: String
    var partner: Token?
    init(_ name: String) { self.name = name; print("+", name) }
    func renamed(_ suffix: String) -> Token { Token(name + suffix) }
    func hello() { print("hello", name) }
    deinit { print("-", name) }
}
func use(_ a: Token, _ b: Token) { print("use", a.name, b.name) }
func name(_ text: String) { print("name", text) }
func eat(_ token: consuming Token) { print("eating") }
struct Holder { var token: Token }

func temporaries() {
    use(Token("a"), Token("b"))
    name(Token("c").name)
    Token("d").renamed("1").renamed("2").hello()
    _ = Token("e")
    eat(Token("f"))
    print("mid")
    if Token("g").name == "g" { print("then") }
    Token("h").partner = Token("i")
    let (kept, _) = (Token("j"), Token("k"))
    print("end", kept.name)
}
temporaries()
func replaced() {
    var holder = Holder(token: Token("one"))
    holder.token = Token("two")
    print("replaced")
    var slot: Token? = Token("three")
    if let token = slot { slot = nil; print("still", token.name) }
    print("left")
    slot = Token("four")
    if slot != nil { slot = nil; print("gone") }
    for token in [Token("six"), Token("seven")] { token.hello() }
    print("end", holder.token.name)
}
replaced()
func weakly() {
    weak var watcher: Token?
    var job: () -> Void
    do {
        let owner = Token("owner")
        watcher = owner
        job = { [weak owner] in print(owner?.name ?? "nobody") }
        job()
        owner.hello()
    }
    job()
    print(watcher == nil)
    job = { [token = Token("captured")] in token.hello() }
    job()
    job = {}
    print("end")
}
weakly()
enum Slot { case full(Token, Token), half(Token), empty }
func subjects() {
    func fill() -> Slot { .full(Token("left"), Token("right")) }
    switch fill() {
    case .full(let left, _): left.hello()
    default: break
    }
    var slot = Slot.half(Token("half"))
    switch slot {
    case .half:
        slot = .empty
        print("emptied")
    default: break
    }
    switch Token("named").name {
    default: print("only the name")
    }
}
subjects()
func captures() -> () -> Void {
    let first = Token("first"), second = Token("second"), third = Token("third")
    return { use(third, { first }()); second.hello() }
}
captures()()
