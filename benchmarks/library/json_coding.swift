// Records to JSON and back.
import Foundation

struct Address: Codable, Equatable { let street: String, city: String, zip: Int }
struct Customer: Codable, Equatable {
    let id: Int, name: String, email: String?, balance: Double, isActive: Bool
    let tags: [String], scores: [Int], address: Address
}
let customers = (0..<2000).map { (n: Int) -> Customer in
    let email: String? = n % 3 == 0 ? nil : "c\(n)@example.com"
    let tags: [String] = ["new", "tier \(n % 5)"]
    let address = Address(street: "\(n) \"Long\" Street", city: "Malmö", zip: 10_000 + n)
    return Customer(
        id: n, name: "Customer number \(n)", email: email, balance: Double(n) / 8, isActive: n.isMultiple(of: 2),
        tags: tags, scores: Array(n..<n + 6), address: address)
}
var bytes = 0, matches = 0
for _ in 0..<20 {
    let data = try JSONEncoder().encode(customers)
    bytes += data.count
    if try JSONDecoder().decode([Customer].self, from: data) == customers { matches += 1 }
}
print(bytes, matches)
