enum Signal { case stop, go(fast: Bool), turn(Int, Bool?) }

func check(_ signal: Signal, _ other: Signal?, _ result: Result<Int, Never>, _ number: Int) {
    switch signal { // error: going slowly is not covered
    case .stop, .turn: break
    case .go(fast: true): break
    }
    switch signal { // error: a case with a condition does not count
    case .stop, .go: break
    case .turn(let angle, _) where angle > 0: break
    }
    switch (signal, other) { // error: stopping with another signal is not covered
    case (_, nil): break
    case (.go, _), (.turn, _): break
    }
    switch signal {
    case .stop, .go(true), .go(false): break
    case .turn(_, nil), .turn(_, true?), .turn(_, false?): break
    }
    switch result {
    case .success: break
    }
    switch number { // error: numbers need a default
    case ..<0, 0...: break
    }
}
