// Each marked line has one mistake in an expression or statement, and checking goes on after it.
struct P { var x = 0; let k = 1; private var h = 0; static var s = 0; mutating func m() {}; func f(a: Int, b: Int = 1) {} }
class C { var v = 0; let c = 0; func g() {}; init() {} }
enum E { case a, b(Int) }
protocol Q { associatedtype T; func take(_ t: T); var r: Int { get } }
func thrower() throws -> Int { 1 }
func io(_ x: inout Int) {}
func t1() { let a = []; print(a) } // error: an empty or mixed collection literal needs a type annotation
func t2() { let a = [1, "x"]; print(a) } // error: an empty or mixed collection literal needs a type annotation
func t3() { let a = nil; print(a) } // error: there is not enough context to infer this type
func t4() { if 1 { } } // error: an integer literal cannot be a value of type 'Bool'
func t5(o: Int?) { if o { } } // error: a condition must be a 'Bool', not 'Int?'
func t6(n: Int) { if let m = n { print(m) } } // error: a value of type 'Int' is not optional, so it cannot be unwrapped
func t7(n: Int) { print(n!) } // error: a value of type 'Int' is not optional, so it cannot be unwrapped
func t8(n: Int) { print(n?.description) } // error: a value of type 'Int' is not optional, so it cannot be unwrapped
func t9(o: String?) { print(o.count) } // error: 'String?' has no member 'count'
func t10() { var x = 1; io(x); x += 1 } // error: the parameter is 'inout'
func t11() { let x = 1; io(&x) } // error: this cannot be modified: 'x' is a constant
func t12() { var p = P(); p.k = 2; p.m() } // error: this cannot be assigned to: 'k' is a constant
func t13() { print(P.x) } // error: 'P' has no static member 'x'
func t14() { print(P().s) } // error: 'P' has no member 's'
func t15() { P().f(b: 1) } // error: the argument is labelled 'b:', but 'a:' comes here
func t16() { P().f(a: 1, c: 2) } // error: no parameter takes this argument
func t17(e: E) { if e == .a { } } // error: no operator '==' takes 'E' and '_'
func t18(e: E) { switch e { case .c: break; default: break } } // error: 'E' has no case 'c'
func t19(e: E) { switch e { case .a(let x): print(x); default: break } } // error: a pattern with associated values cannot match a value of type 'E'
func t20(e: E) { switch e { case .b(let x, let y): print(x, y); default: break } } // error: a pattern of 2 elements cannot match a value of type 'Int'
func t21(n: Int) { switch n { case "a": break; default: break } } // error: this string literal cannot be a value of type 'Int'
func t22() { for x in 5 { print(x) } } // error: a 'for' loop needs a sequence, and 'Int' is not one
func t23() { for i in 0..<3 { i += 1 } } // error: this cannot be modified: 'i' is a constant
func t24() { break } // error: 'break' is only for use in a loop or a 'switch'
func t25() -> Int { return } // error: this 'return' needs a value of type 'Int'
func t26() { return 1 } // error: an integer literal cannot be a value of type '()'
func t27() { let x: UInt8 = 256; print(x) } // error: 256 does not fit in 'UInt8'
func t28() { let c: Character = "ab"; print(c) } // error: this string literal cannot be a value of type 'Character'
func t29(s: String) { print(s[0]) } // error: no 'subscript' takes (Int) and gives 'Substring'
func t30() { let f = { $0 }; print(f) } // error: there is not enough context to infer this type
func t31() { _ = [1].map { a, b in a } } // error: the closure takes 2 parameters, but is given 1
func t32() { throw NSFoo() } // error: an error thrown here is not handled
func t33() throws { throw 5 } // error: 'Int' does not conform to 'Error'
func t34() { _ = try thrower() } // error: an error thrown here is not handled
func t35(q: any Q) { q.take(1) } // error: an integer literal cannot be a value of type '(opened any Q).T'
func t36(q: any Q) { q.r = 1 } // error: this cannot be assigned to: 'r' has no setter
func t37() { let c = C(); c.c = 1; c = C() } // error: this cannot be assigned to: 'c' is a constant
func t38() { let t = (1, 2); print(t.2) } // error: '(Int, Int)' has no member '2'
func t39() { let (a, b) = (1, 2, 3); print(a, b) } // error: a pattern of 2 elements cannot match a value of type '(Int, Int, Int)'
func t40(a: Any) { let n: Int = a; print(n) } // error: a value of type 'Any' cannot initialize 'Int'
func t41(c: C) { _ = c as String } // error: this has type 'C', but 'String' is expected
func t42() { let x = true ? 1 : "a"; print(x) } // error: this string literal cannot be a value of type 'Int'
func t43() { var d = [C(): 1]; d = [:] } // error: 'C' does not conform to 'Hashable'
func t44() { let s: Set<C> = []; print(s) } // error: 'Set<C>' is not a valid type: 'C' does not conform to 'Hashable'
func t45() { var i = 0; i++ } // error: there is no postfix operator '++'
func t46() { let x = 5; x() } // error: a value of type 'Int' cannot be called
func t47() { let t = Int; print(t) } // error: a type is not a value
func t48() { _ = Q.self; _ = C.init(1) } // error: no parameter takes this argument
func t49(f: () throws -> Void) rethrows { try f(); _ = try thrower() } // error: a function declared 'rethrows' can only pass on what its arguments throw
func t50() { let f: () -> Int = { try thrower() }; _ = f } // error: this function can throw, but one that does not is expected
func t51() { print(y); let y = 1 } // error: nothing named 'y' is in scope
func t52() { let x: Int = 1.5; print(x) } // error: a floating-point literal cannot be a value of type 'Int'
func t53() { let x: Double = Int(1); print(x) } // error: a value of type 'Int' cannot initialize 'Double'
func t55(n: Int) { switch n { case 1: fallthrough } } // error: there is no case after this 'fallthrough'
func t56() { let v = if true { 1 }; print(v) } // error: an 'if' that gives a value needs an 'else'
func t57() { defer { return } } // error: 'return' cannot leave a 'defer'
func t58(a: [Int]) { a[0] = 1 } // error: this cannot be assigned to: the parameter 'a' is a constant
func t59() { _ = "a" + 1 } // error: no operator '+' takes 'String' and 'Int'
func t60() { weak var w = P(); print(w as Any) } // error: only a reference to an object can be 'weak' or 'unowned'
func t61() { let f = P.m; _ = f } // error: 'm' is mutating, but it is used as a function value, which cannot change its receiver
func t62() { var p = P(); let f = p.m; _ = f; p.x = 1 } // error: 'm' is mutating, but it is used as a function value, which cannot change its receiver
func t63() { print(if true { 1 } else { 2 }) } // error: an 'if' or 'switch' can only give its value to a variable, a 'return' or a 'throw'
func t66(o: Int?) { let x: Int = o; print(x) } // error: a value of type 'Int?' cannot initialize 'Int'
func t67() { _ = [1, 2].sorted(by: { $0 }) } // error: the closure takes 1 parameter, but is given 2
func t68() { _ = P(x: 1) } // error: no parameter takes this argument
func t69(k: C.Type) { _ = k.init() } // error: an initializer that is called on a class value must be 'required'
func t70(k: P.Type) { _ = k() } // error: a metatype value cannot be called
func t71() { let x = x + 1; print(x) } // error: nothing named 'x' is in scope
func t72(n: Int) { guard n > 0 else { print(n); continue } } // error: 'continue' is only for use in a loop
func t73() { _ = max(1) } // error: no 'max' takes (Int)
func t74<T>(t: T) { _ = t + t } // error: no operator '+' takes 'T' and 'T'
func t75() { _ = [P()].sorted() } // error: 'P' does not conform to 'Comparable'
func t76() { _ = [P()].contains(P()) } // error: 'P' does not conform to 'Equatable'
func t77(x: Int) { x = 2 } // error: this cannot be assigned to: the parameter 'x' is a constant
func t78() { weak let w: C? = C(); _ = w; unowned var u: Int = 1; u += 1 } // error: only a reference to an object can be 'weak' or 'unowned'
func t79() {
    let total = [1, 2].map { n in
        let doubled = n * 2
        return doubled + "x" // error: no operator '+' takes 'Int' and 'String'
    }
    print(total)
}
func t80() {
    P().f(
        a: "s", // error: this string literal cannot be a value of type 'Int'
        b: 2)
}
func t81() -> [Int] {
    [
        1,
        "two", // error: this string literal cannot be a value of type 'Int'
    ]
}
func t82(xs: [Int]) -> Int {
    xs.filter { $0 > 0 }
        .map { $0.length } // error: 'Int' has no member 'length'
        .count
}
func t83(xs: [Int]) -> String {
    return xs.filter { $0 > 0 }
        .map { $0 + 1 }
        .count // error: this has type 'Int', but 'String' is expected
}
func t84(c: C) { _ = c === 1; } // error: the argument has type 'Int', but the parameter takes 'AnyObject'
func t86(e: E) { if case .b(let x) = e, x { } } // error: a condition must be a 'Bool', not 'Int'
func t87() { let a: [Int] = [1]; _ = a == 1 } // error: no operator '==' takes '[Int]' and 'Int'
func t88() { _ = \P.nope } // error: 'P' has no member 'nope'
func t89(n: Int) { switch n { case let x where x: break; default: break } } // error: a condition must be a 'Bool', not 'Int'
func t91() { _ = E.a(1) } // error: a value of type 'E' cannot be called
func t92() { _ = E() } // error: 'E' has no initializer that can be used here
func t93(d: [String: Int]) { d["a"]? += 1 } // error: this cannot be modified: the parameter 'd' is a constant
func t94() { var s = "a"; s += 1; s.append(2) } // error: no operator '+=' takes 'String' and 'Int' and gives '()'
func t95() { 1 = 2 } // error: this cannot be assigned to: it is a temporary value
func t96(n: Int) { if n = 1 { } } // error: a condition must be a 'Bool', not '()'
func t97() { _ = Array<Int, Int>() } // error: 'Array' does not take 2 generic arguments
func t98() { _ = Set<C>() } // error: 'C' does not conform to 'Hashable'
func t99() { do { _ = try thrower() } catch let e as Int { print(e) } catch { } }
