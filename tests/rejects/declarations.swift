// One mistake in a declaration on each marked line, and none that follows from another.
typealias A = B // error: the alias leads back to itself
typealias B = A
class C1: C2 {} // error: a cycle of superclasses
class C2: C1 {} // error: a cycle of superclasses
protocol P1: P2 {} // error: a cycle of protocols
protocol P2: P1 {} // error: a cycle of protocols
struct S1 { var a: S2 } // error: contains itself through S2
struct S2 { var b: (S1, Int) }
enum E1 { case a(E1) } // error: needs indirect
struct Grow<T> { var x: Grow<[T]>? } // error: grows without end
struct Grow2<T> { var x: Grow2<(T, T)>? } // error: doubles without end
func f1<T>(_: T) where T == [T] {} // error: T would contain itself
func f2<T: Sequence>(_: T) where T.Element == Int, T.Element == String {} // error: the requirements conflict
func f3<T: Sequence>(_: T.Nope) {} // error: no such associated type
func f4<T: Int>(_: T) {} // error: a struct is no constraint
struct NH {}
var s1: Set<NH> // error: the element is not Hashable
var d1: [NH: Int] = [:] // error: the key is not Hashable
func f5(_: Array) {} // error: the argument is missing
func f6(_: Array<Int, Int>) {} // error: one argument too many
extension Nope {} // error: no such type
extension (Int, Int) {} // error: a tuple has no extensions
struct D { var a = 1
  var a = 2 // error: declared twice
  func g() {}
  func g() {} // error: declared twice
  func g() -> Int { 1 }
  static func g() {}
  mutating var z = 1 // error: only methods mutate
  override func h() {} // error: a struct overrides nothing
  class func k() {} // error: only for classes
}
extension D { var s = 1 } // error: stored in an extension
enum E2: Int { case a = 1
  case b = 1 // error: the raw value is taken
  case c = "x" // error: not an Int
  case d(Int) // error: a payload beside raw values
}
final class F {}
class G: F {} // error: the superclass is final
class H { var x: Int } // error: no initializer can be provided
class I { func f() {}; final func g() {}; required init() {}; let k = 1; var v = 1; func t() {} }
class J: I { // error: the required initializer is missing
  override func g() {} // error: the method is final
  override func nope() {} // error: overrides nothing
  override var v: Int { 1 } // error: the setter is lost
  override func t() throws {} // error: throws more
  init(x: Int) { super.init() }
}
protocol Q { init(); func m(); associatedtype T: Hashable; var t: T { get } }
class K: Q { init() {}; func m() {}; var t = 1 } // error: init() must be required
struct L: Q { mutating func m() {}; var t = 1 } // error: the witness mutates
struct M: Q { func m() {}; var t = NH() } // error: T is not Hashable
struct N: Sequence {} // error: no Element
protocol CO: AnyObject {}
struct O: CO {} // error: not a class
class Pp: Equatable {} // error: classes derive no ==
struct R: Hashable { var f: () -> Void } // error: a function is not Hashable
enum T1: CaseIterable { case a(Int) } // error: a payload cannot be listed
struct U { weak var x: Int? } // error: not a reference
struct V<T> { static var n = 0 } // error: static storage in a generic type
protocol W { func f() {} } // error: a requirement has no body
struct X { func f() } // error: no body
struct Y: Equatable {}
extension Y: Equatable {} // error: stated twice
struct Z { var a = b; static var b = c; static var c = Z.b } // error: the types depend on each other
func dup(a: Int, a: Int) {} // error: the name is taken
func f7<T>() {} // error: T cannot be inferred
struct AA { private struct Hid {} }
var hid: AA.Hid? // error: the type is private
private struct Priv {}
func leak(_ p: Priv) {} // error: exposes a private type
struct Inh: NH {} // error: not a protocol
enum E3: NH { case a } // error: no literal makes this raw type
protocol Q2 { func f(); var v: Int { get } }
func +++ (a: Int, b: Int) {} // error: the operator is not declared
struct Obs { let x: Int { 1 } } // error: a computed let
func va(_ a: Int..., _ b: Int) {} // error: needs a label after the variadic
struct Sf { func f(x: inout Int = 1) {} } // error: inout has no default
func op() -> some Int { 1 } // error: a struct cannot follow some
@propertyWrapper struct NoVal {} // error: no wrappedValue
@dynamicMemberLookup struct NoSub {} // error: no subscript
extension Q2 where Self: Nope {} // error: no such protocol
func f8<T: Q2>(_: T) where T: Q2, Int: Q2 {} // error: Int does not conform
protocol Gen<T> {} // error: no such associated type
struct Big { var a: Big2 = .init() } ; struct Big2 { typealias T = T } // error: the alias names itself
