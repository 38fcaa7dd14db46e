// Dates to and from text by a Unicode pattern.

struct DatePattern {
    let text: String
    let calendar: Calendar
    var months, shortMonths, weekdays, shortWeekdays, dayHalves: [String]
    var isLenient = false
    var firstTwoDigitYear = 1950
    var ignoresTrailingText = false
    /// For the fields that the pattern lacks.
    var defaults = DateComponents(year: 2000)

    init(_ text: String, locale: Locale, calendar: Calendar) {
        let names = locale.conventions
        (self.text, self.calendar, dayHalves) = (text, calendar, names.dayHalves)
        (months, shortMonths, weekdays, shortWeekdays) = (
            names.months, names.shortMonths, names.weekdays, names.shortWeekdays
        )
    }

    /// The names that a field picks from, if it is not written as a number.
    private func names(for letter: Character, width: Int) -> [String]? {
        let long: [String]
        switch letter {
        case "M" where width >= 3, "L" where width >= 3: long = width == 3 ? shortMonths : months
        case "E",
            "e" where width >= 3, "c" where width >= 3:
            long = width <= 3 ? shortWeekdays : weekdays
        case "Q" where width == 3, "q" where width == 3: long = calendar.shortQuarterSymbols
        case "Q" where width == 4, "q" where width == 4: long = calendar.quarterSymbols
        default: return nil
        }
        return width > 4 ? long.map { String($0.prefix(width - 4)) } : long
    }

    func string(from exact: Date) -> String {
        // Less than half a millisecond before a second counts as that second.
        let date = exact.fractionOfSecond >= 0.9995 ? exact + (1 - exact.fractionOfSecond) : exact
        return patternPieces(text).map { (piece: PatternPiece) -> String in
            switch piece {
            case .literal(let character): return String(character)
            case .field(let letter, let width): return field(letter, width: width, of: date)
            }
        }.joined()
    }

    private func field(_ letter: Character, width: Int, of date: Date) -> String {
        let offset = calendar.timeZone.secondsFromGMT(for: date)
        let value = unit(of: letter).map { calendar.component($0, from: date) }
        switch letter {
        case "G": return (width == 4 ? calendar.longEraSymbols : calendar.eraSymbols)[value ?? 1]
        case "A":
            return padded(
                calendar.timeZone.civilTime(of: date).secondOfDay * 1000 + Int(date.fractionOfSecond * 1000), width)
        case "a": return calendar.component(.hour, from: date) < 12 ? dayHalves[0] : dayHalves[1]
        case "S":
            return String((padded(Int((date.fractionOfSecond * 1000).rounded()) % 1000, 3) + "000000").prefix(width))
        case "z", "v": return calendar.timeZone.displayName(at: date, isLong: width >= 4)
        case "O" where width < 4: return shortGMTName(offset)
        case "V": return calendar.timeZone.identifier
        case "O",
            "Z" where width == 4:
            return offset == 0 ? "GMT" : "GMT" + offsetText(offset, separator: ":")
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

    func parse(_ input: String) throws -> Date {
        guard let date = date(from: input) else { throw CocoaError(.formatting) }
        return date
    }

    func date(from input: String) -> Date? {
        var reader = TextReader(input[...])
        var parts = defaults
        var isAfternoon: Bool? = nil
        let pieces = patternPieces(text)
        for (position, piece) in pieces.enumerated() {
            _ = reader.take { $0.isWhitespace }
            guard case .field(let letter, let width) = piece else {
                guard case .literal(let character) = piece,
                    character.isWhitespace || reader.skip(String(character))
                        || "-/.".contains(character) && reader.choice(among: ["-", "/", "."]) != nil
                else { return nil }
                continue
            }
            if letter == "a" {
                guard let half = reader.choice(among: dayHalves) else { return nil }
                isAfternoon = half == 1
            } else if letter == "G" {
                guard let era = reader.choice(among: calendar.eraSymbols) else { return nil }
                parts.era = era
            } else if "ZXxzVvO".contains(letter) {
                let name = reader.rest.first == "Z" ? "" : reader.take { $0.isLetter || $0 == "/" || $0 == "_" }
                parts.timeZone =
                    reader.offset().flatMap { TimeZone(secondsFromGMT: $0) } ?? TimeZone(abbreviation: String(name))
                if parts.timeZone == nil { return nil }
            } else if letter == "S" {
                guard let fraction = Double("." + reader.digits(atMost: .max).prefix(3)) else { return nil }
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
        if parts.weekOfYear == nil { (parts.weekday, parts.year) = (nil, parts.yearForWeekOfYear ?? parts.year) }
        if parts.weekOfYear == nil {
            parts.yearForWeekOfYear = nil
        } else if parts.yearForWeekOfYear != nil {
            parts.year = nil
        }
        guard ignoresTrailingText || reader.rest.allSatisfy({ $0.isWhitespace }),
            isLenient || parts.isValidDate(in: calendar)
        else {
            return nil
        }
        // Rounds as whole milliseconds since 1970 do.
        let milliseconds = calendar.date(from: parts).map { ($0.timeIntervalSince1970 * 1000).rounded() }
        return milliseconds.map { Date(timeIntervalSince1970: $0 / 1000) }
    }

    private func readValue(_ letter: Character, width: Int, atMost limit: Int, _ reader: inout TextReader) -> Int? {
        if names(for: letter, width: width) != nil || reader.rest.first?.isLetter == true,
            let long = names(for: letter, width: 4)
        {
            let index = reader.choice(among: long) ?? reader.choice(among: names(for: letter, width: 3) ?? [])
            return index.map { $0 + 1 }
        }
        let digits = reader.digits(atMost: limit)
        guard let number = Int(digits) else { return nil }
        if letter == "y" && width == 2 && digits.count == 2 {
            return firstTwoDigitYear + floorModulo(number - firstTwoDigitYear, 100)
        }
        if letter == "e" || letter == "c" { return (number + calendar.firstWeekday + 5) % 7 + 1 }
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
        return "yYdDHhKkmsSw".contains(letter) || ("Me".contains(letter) && width < 3)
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

extension Locale {
    /// The styles run from 1, which is short, to 4; zero leaves that part out.
    func datePattern(dateStyle: Int, timeStyle: Int) -> String {
        joining(
            dateStyle == 0 ? "" : conventions.datePatterns[dateStyle - 1],
            timeStyle == 0 ? "" : conventions.timePatterns[timeStyle - 1], style: dateStyle)
    }

    private func joining(_ date: String, _ time: String, style: Int) -> String {
        date + (date.isEmpty || time.isEmpty ? "" : conventions.dateTimeJoints[style - 1]) + time
    }

    /// The fields of a template, in this locale's order and with its punctuation.
    func datePattern(template: String) -> String {
        var widths: [Character: Int] = [:]
        for case .field(let letter, let width) in patternPieces(template) {
            widths[["L": "M", "c": "E", "e": "E", "Y": "y", "v": "z"][letter] ?? letter] = width
        }
        if let width = widths.removeValue(forKey: "j") {
            widths[conventions.timePatterns[0].contains("h") ? "h" : "H"] = width
        }
        let isNumeric = widths["M", default: 3] < 3
        let numeric = (widths["E"] == nil ? "" : "E, ") + conventions.datePatterns[0]
        let date = keeping(widths, of: isNumeric ? numeric : conventions.datePatterns[3], punctuationFollows: true)
        let clock = widths["h"] != nil ? "h:mm:ss.S\u{202F}a z" : "HH:mm:ss.S z"
        if widths["h"] != nil { widths["a"] = widths["a"] ?? 1 }
        let time = keeping(widths, of: clock, punctuationFollows: false)
        if widths["M"] == nil && !date.isEmpty && !time.isEmpty { return date + " " + time }
        return joining(date, time, style: isNumeric ? 1 : 3)
    }

    /// A field that is left out takes with it the punctuation on one side.
    private func keeping(_ widths: [Character: Int], of pattern: String, punctuationFollows: Bool) -> String {
        var (result, pending, literal) = ("", "", "")
        var isAfterKept = false
        for piece in patternPieces(pattern) {
            switch piece {
            case .literal(let character):
                literal += character.isASCII && character.isLetter ? "'\(character)'" : String(character)
            case .field(let letter, let own):
                if isAfterKept || !punctuationFollows { pending = literal }
                // Where even the full pattern numbers the months, a name follows the number.
                let width = letter == "M" && own == 1 && widths[letter, default: 0] > 2 ? 1 : widths[letter] ?? 0
                (literal, isAfterKept) = ("", width > 0)
                if isAfterKept {
                    result +=
                        (result.isEmpty ? "" : pending)
                        + String(repeating: letter, count: own == 2 && letter != "y" ? max(width, 2) : width)
                }
            }
        }
        return (result + (isAfterKept ? literal : result.isEmpty ? "" : String(pending.prefix { $0.isLetter })))
            .replacingOccurrences(of: "''", with: "")
    }
}
