// traps: 'Limits.low' is used while its initial value is computed
enum Limits {
    static let low: [Int] = high.map { $0 - 1 }
    static let high: [Int] = low.map { $0 + 1 }
}
print(Limits.low)
