// A clause that catches `NSError` leaves nothing to be thrown further.
import Foundation

func code(of work: () throws -> Void) -> Int {
    do {
        try work()
        return 0
    } catch let error as NSError {
        return error.code
    }
}
print(code { throw NSError(domain: "shelf", code: 7) }, code {})
