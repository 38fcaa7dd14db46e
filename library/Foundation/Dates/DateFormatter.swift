// Dates to and from text by a Unicode pattern, with English names.

open class DateFormatter: Formatter {
    public enum Style: UInt, Sendable {
        case none, short, medium, long, full
    }

    public var locale: Locale! = Locale.current
    public var calendar: Calendar! = Calendar.current
    public var timeZone: TimeZone! = TimeZone.current
    public var dateStyle = Style.none
    public var timeStyle = Style.none
    public var isLenient = false
    public var amSymbol: String! = "AM"
    public var pmSymbol: String! = "PM"
    public var monthSymbols: [String] = Calendar.current.monthSymbols
    public var shortMonthSymbols: [String] = Calendar.current.shortMonthSymbols
    public var weekdaySymbols: [String] = Calendar.current.weekdaySymbols
    public var shortWeekdaySymbols: [String] = Calendar.current.shortWeekdaySymbols
    private var chosenFormat: String?

    public override init() {}

    public var dateFormat: String! {
        get {
            if let format = chosenFormat { return format }
            let date = ["", "M/d/yy", "MMM d, y", "MMMM d, y", "EEEE, MMMM d, y"][Int(dateStyle.rawValue)]
            let time = ["", "h:mm\u{202F}a", "h:mm:ss\u{202F}a", "h:mm:ss\u{202F}a z", "h:mm:ss\u{202F}a z"][
                Int(timeStyle.rawValue)]
            return date.isEmpty || time.isEmpty ? date + time : date + (dateStyle == .short ? ", " : " 'at' ") + time
        }
        set { chosenFormat = newValue }
    }

    private var zonedCalendar: Calendar { calendar.in(timeZone) }

    /// The names that a field picks from, if it is not written as a number.
    private func names(for letter: Character, width: Int) -> [String]? {
        let long: [String]
        switch letter {
        case "M" where width >= 3, "L" where width >= 3: long = width == 3 ? shortMonthSymbols : monthSymbols
        case "E",
            "e" where width >= 3, "c" where width >= 3:
            long = width <= 3 ? shortWeekdaySymbols : weekdaySymbols
        case "Q" where width == 3: long = ["Q1", "Q2", "Q3", "Q4"]
        case "Q" where width == 4: long = ["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"]
        default: return nil
        }
        return width > 4 ? long.map { String($0.prefix(width - 4)) } : long
    }

    public func string(from date: Date) -> String {
        patternPieces(dateFormat).map { (piece: PatternPiece) -> String in
            switch piece {
            case .literal(let character): return String(character)
            case .field(let letter, let width): return field(letter, width: width, of: date)
            }
        }.joined()
    }

    private func field(_ letter: Character, width: Int, of date: Date) -> String {
        let calendar = zonedCalendar
        let offset = calendar.timeZone.secondsFromGMT(for: date)
        let value = unit(of: letter).map { calendar.component($0, from: date) }
        switch letter {
        case "G": return value == 1 ? "AD" : "BC"
        case "a": return calendar.component(.hour, from: date) < 12 ? amSymbol : pmSymbol
        case "S":
            return String((padded(Int((date.fractionOfSecond * 1000).rounded()) % 1000, 3) + "000000").prefix(width))
        case "z", "v": return calendar.timeZone.abbreviation(for: date) ?? ""
        case "V": return calendar.timeZone.identifier
        case "Z" where width == 4: return offset == 0 ? "GMT" : "GMT" + offsetText(offset, separator: ":")
        case "Z" where width == 5 && offset == 0, "X" where offset == 0: return "Z"
        case "Z": return offsetText(offset, separator: width == 5 ? ":" : "")
        case "X", "x":
            let text = offsetText(offset, separator: width == 3 || width == 5 ? ":" : "")
            return width == 1 && offset % 3600 == 0 ? String(text.prefix(3)) : text
        default: break
        }
        guard let number = value else { return "" }
        if let names = names(for: letter, width: width) { return names[number - 1] }
        switch letter {
        case "y" where width == 2, "Y" where width == 2: return padded(number % 100, 2)
        case "h": return padded((number + 11) % 12 + 1, width)
        case "K": return padded(number % 12, width)
        case "k": return padded((number + 23) % 24 + 1, width)
        case "e", "c": return padded(floorModulo(number - calendar.firstWeekday, 7) + 1, width)
        default: return padded(number, width)
        }
    }

    public func date(from text: String) -> Date? {
        var reader = TextReader(text[...])
        var parts = DateComponents(timeZone: timeZone, year: 2000)
        var isAfternoon: Bool? = nil
        let pieces = patternPieces(dateFormat)
        for (position, piece) in pieces.enumerated() {
            _ = reader.take { $0.isWhitespace }
            guard case .field(let letter, let width) = piece else {
                guard case .literal(let character) = piece, character.isWhitespace || reader.skip(String(character))
                else { return nil }
                continue
            }
            if letter == "a" {
                guard let half = reader.choice(among: [amSymbol, pmSymbol]) else { return nil }
                isAfternoon = half == 1
            } else if "ZXxzV".contains(letter) {
                let name = reader.rest.first == "Z" ? "" : reader.take { $0.isLetter || $0 == "/" || $0 == "_" }
                parts.timeZone =
                    reader.offset().flatMap { TimeZone(secondsFromGMT: $0) } ?? TimeZone(abbreviation: String(name))
                if parts.timeZone == nil { return nil }
            } else if letter == "S" {
                guard let fraction = Double("." + reader.digits().prefix(3)) else { return nil }
                parts.nanosecond = Int((fraction * 1e9).rounded())
            } else if let unit = unit(of: letter) {
                // Only the width can tell apart numbers that touch.
                let touchesNext = position + 1 < pieces.count && pieces[position + 1].isNumber
                guard let value = readValue(letter, width: width, atMost: touchesNext ? width : 9, &reader) else {
                    return nil
                }
                parts.values[unit] = value
            }
        }
        if let isAfternoon { parts.hour = (parts.hour ?? 0) % 12 + (isAfternoon ? 12 : 0) }
        if parts.weekOfYear == nil { parts.weekday = nil } else { parts.year = nil }
        guard reader.rest.allSatisfy({ $0.isWhitespace }), isLenient || parts.isValidDate(in: calendar) else {
            return nil
        }
        return zonedCalendar.date(from: parts)
    }

    private func readValue(_ letter: Character, width: Int, atMost limit: Int, _ reader: inout TextReader) -> Int? {
        if names(for: letter, width: width) != nil, let long = names(for: letter, width: 4) {
            let index = reader.choice(among: long) ?? reader.choice(among: names(for: letter, width: 3) ?? [])
            return index.map { $0 + 1 }
        }
        let digits = reader.digits(atMost: limit)
        guard let number = Int(digits) else { return nil }
        if letter == "y" && width == 2 && digits.count == 2 { return number + (number < 50 ? 2000 : 1900) }
        if letter == "h" { return number <= 12 ? number % 12 : nil }
        return letter == "k" ? number % 24 : number
    }
}

private func unit(of letter: Character) -> Calendar.Component? {
    switch letter {
    case "G": return .era
    case "y", "u": return .year
    case "Y": return .yearForWeekOfYear
    case "Q", "q": return .quarter
    case "M", "L": return .month
    case "w": return .weekOfYear
    case "W": return .weekOfMonth
    case "d": return .day
    case "D": return .dayOfYear
    case "F": return .weekdayOrdinal
    case "E", "e", "c": return .weekday
    case "H", "h", "K", "k": return .hour
    case "m": return .minute
    case "s": return .second
    default: return nil
    }
}

private enum PatternPiece {
    case literal(Character)
    case field(Character, width: Int)

    var isNumber: Bool {
        guard case .field(let letter, let width) = self else { return false }
        return "yYdDHhKkmsSw".contains(letter) || (letter == "M" && width < 3)
    }
}

/// A run of one letter is a field, unless it is between quotes. Two quotes are one.
private func patternPieces(_ pattern: String) -> [PatternPiece] {
    var reader = TextReader(pattern[...])
    var pieces: [PatternPiece] = []
    var isQuoted = false
    while let character = reader.rest.popFirst() {
        if character == "'" && !reader.skip("'") {
            isQuoted.toggle()
        } else if character.isASCII && character.isLetter && !isQuoted {
            pieces.append(.field(character, width: 1 + reader.take { $0 == character }.count))
        } else {
            pieces.append(.literal(character))
        }
    }
    return pieces
}
