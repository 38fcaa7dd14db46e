// Sizes, strides and alignments are swiftc's.
func l<T>(_ n: String, _: T.Type) { print(n, MemoryLayout<T>.size, MemoryLayout<T>.stride, MemoryLayout<T>.alignment) }
class C {}
protocol P {}
protocol Q: AnyObject {}
enum E1 { case a(Int), b(Int) }
enum E2 { case a(String), b(Int), c }
enum E3 { case a([Int]), b([String]), c }
enum E4 { case a(C), b(C), c, d }
enum E5 { case a(Bool), b(Bool), c }
enum E6 { case a(Int?), b(Int?) }
enum E7 { case a(C?), b(C?) }
enum E8 { case a(() -> Void), b(() -> Int) }
enum E9 { case a(any P), b(any P) }
enum E10 { case a(Int8, Int), b(Int8, Double) }
enum E11 { case a(String), b(String) }
enum E12 { case a(Never), b(Int) }
enum E13 { case a(Void), b(Int), c }
enum E14 { case null, b(Bool), n(Double), s(String), a([E14]), o([String: E14]) }
indirect enum E15 { case a(Int), b, c(E15, E15) }
enum E16 { case a(any Error), b(C) }
enum E17 { case a(Character), b(Int) }
enum E18 { case a(Int32), b(C) }
enum E19 { case a(Int.Type), b }
enum E20 { case a(any Q), b(any Q) }
enum E21 { case a(Int, C), b(Int) }
enum E22 { case a(Unicode.Scalar), b(Int32) }
enum G<T> { case a(T), b(T) }
enum G2<T> { case a([T]), b([T]) }
enum G3<T> { case a(T), b, c }
indirect enum G4<T> { case a(T), b(G4<T>), c }
enum U { case one }
enum S3 { case a, b, c }
enum E23 { case a(S3), b(S3), c }
struct M { var t: Int.Type }
struct W { weak var x: C? }
struct W2 { weak var x: (any Q)? }
struct Un { unowned var x: C }
struct N { var a: Int; var b: Bool }
struct N2 { var n: N; var c: Bool }
l("E1", E1.self); l("E1?", E1?.self); l("E2", E2.self); l("E3", E3.self); l("E3?", E3?.self); l("E4", E4.self); l("E5", E5.self)
l("E6", E6.self); l("E7", E7.self); l("E8", E8.self); l("E9", E9.self); l("E10", E10.self); l("E11", E11.self); l("E12", E12.self)
l("E13", E13.self); l("E14", E14.self); l("E15", E15.self); l("E16", E16.self); l("E17", E17.self); l("E18", E18.self); l("E19", E19.self)
l("E20", E20.self); l("E21", E21.self); l("E22", E22.self); l("E23", E23.self)
l("G<C>", G<C>.self); l("G<Bool>", G<Bool>.self); l("G2", G2<Int>.self); l("G3", G3<Bool>.self); l("G4", G4<Int>.self); l("G<Void>", G<Void>.self)
l("U", U.self); l("U?", U?.self); l("Never", Never.self); l("Never?", Never?.self); l("Void?", Void?.self); l("Int??", Int??.self)
l("R", Result<Int, Never>.self); l("R2", Result<Int, any Error>.self); l("R3", Result<C, any Error>.self)
l("M", M.self)
l("W", W.self); l("W?", W?.self); l("W2?", W2?.self); l("Un?", Un?.self); l("N2", N2.self); l("(N, Bool)", (N, Bool).self)
l("String?", String?.self); l("Character?", Character?.self); l("Substring", Substring.self); l("Int128", Int128.self); l("ptr??", UnsafeRawPointer??.self)
l("Range", Range<Int>.self); l("Slice", ArraySlice<Int>.self); l("Index", String.Index.self)
