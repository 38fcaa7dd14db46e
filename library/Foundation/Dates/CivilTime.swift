// The Gregorian calendar's arithmetic, with no time zone. Days and seconds count from the start of 1970.

var secondsPerDay: Int { 86_400 }

func floorDivide(_ a: Int, _ b: Int) -> Int { (a - floorModulo(a, b)) / b }
func floorModulo(_ a: Int, _ b: Int) -> Int { (a % b + b) % b }

/// 15 October 1582. The Julian calendar holds before it.
private var firstGregorianDay: Int { -141_427 }

/// A month or a day beyond its range carries over.
func dayNumber(year: Int, month: Int, day: Int) -> Int {
    let gregorian = dayNumber(year: year, month: month, day: day, isJulian: false)
    return gregorian >= firstGregorianDay ? gregorian : dayNumber(year: year, month: month, day: day, isJulian: true)
}

private func dayNumber(year: Int, month: Int, day: Int, isJulian: Bool) -> Int {
    // A year that starts in March has its leap day last.
    let monthsSinceMarch = floorModulo(month - 3, 12)
    let marchYear = year + floorDivide(month - 3, 12)
    let skippedLeapDays = isJulian ? 2 : floorDivide(marchYear, 100) - floorDivide(marchYear, 400)
    return marchYear * 365 + floorDivide(marchYear, 4) - skippedLeapDays + (153 * monthsSinceMarch + 2) / 5 + day
        - 719_469
}

func monthLength(year: Int, month: Int) -> Int {
    dayNumber(year: year, month: month + 1, day: 1) - dayNumber(year: year, month: month, day: 1)
}

/// 1 is Sunday.
func weekday(ofDay day: Int) -> Int { floorModulo(day + 4, 7) + 1 }

struct CivilTime {
    let days: Int
    let secondOfDay: Int
    let year: Int
    let month: Int
    let day: Int

    init(localSeconds: Int, isAlwaysGregorian: Bool = false) {
        let days = floorDivide(localSeconds, secondsPerDay)
        let isJulian = days < firstGregorianDay && !isAlwaysGregorian
        // 400 years have 4800 months and 146,097 days, or 3 more if Julian. The estimate is within a month.
        var month = floorDivide(days * 4800, isJulian ? 146_100 : 146_097) + 2
        while dayNumber(year: 1970, month: month, day: 1, isJulian: isJulian) > days { month -= 1 }
        self.days = days
        secondOfDay = floorModulo(localSeconds, secondsPerDay)
        year = 1970 + floorDivide(month - 1, 12)
        self.month = floorModulo(month - 1, 12) + 1
        day = days - dayNumber(year: 1970, month: month, day: 0, isJulian: isJulian)
    }

    var hour: Int { secondOfDay / 3600 }
    var minute: Int { secondOfDay / 60 % 60 }
    var second: Int { secondOfDay % 60 }
    var dayOfYear: Int { days - dayNumber(year: year, month: 1, day: 0) }

    func dateText(separator: String) -> String {
        padded(year, 4) + separator + padded(month, 2) + separator + padded(day, 2)
    }
    func timeText(separator: String) -> String {
        padded(hour, 2) + separator + padded(minute, 2) + separator + padded(second, 2)
    }
}

func padded(_ number: Int, _ width: Int) -> String { zeroPadded(number.description, to: width) }
