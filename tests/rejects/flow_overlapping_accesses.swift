struct Game {
    var scores = [1, 2]
    var bonus = 0
    var limits = (low: 0, high: 9)
    mutating func play() {
        swap(&limits.low, &limits.high)
        scores.sort { $0 + bonus < $1 }
        swap(&scores[0], &scores[1]) // error: both take the whole array
        scores.sort { $0 + scores.count < $1 } // error: the array is being sorted
        merge(&self) // error: self is passed to its own mutating method
    }
    mutating func merge(_ other: inout Game) {}
}
