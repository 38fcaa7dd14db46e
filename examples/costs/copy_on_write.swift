// A collection is copied when it is changed while another value shares its storage.
func run(_ steps: Int) -> Int {
    var board = [Int](repeating: 0, count: 100)
    var history: [[Int]] = []
    for step in 0..<steps {
        if step % 10 == 0 { history.append(board) }
        board[step % 100] += 1
    }
    return history.count + board[0]
}
print(run(1000))
