// Of two `main` functions, that of the more refined protocol runs, also if it is async.

protocol Command {}
extension Command {
    static func main() { print("plain") }
}

protocol AsyncCommand: Command {}
extension AsyncCommand {
    static func main() async { print("async") }
}

@main struct Tool: AsyncCommand {}
