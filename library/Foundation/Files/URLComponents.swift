// The parts of a URL, as RFC 3986 divides it.

public struct URLQueryItem: Hashable, CustomStringConvertible, Sendable {
    public var name: String
    public var value: String?

    public init(name: String, value: String?) {
        self.name = name
        self.value = value
    }

    public var description: String { value.map { name + "=" + $0 } ?? name }
}

public struct URLComponents: Hashable, CustomStringConvertible, Sendable {
    public var scheme: String?
    public var percentEncodedUser: String?
    public var percentEncodedPassword: String?
    public var percentEncodedHost: String?
    public var port: Int?
    public var percentEncodedPath = ""
    public var percentEncodedQuery: String?
    public var percentEncodedFragment: String?

    public init() {}
    public init?(url: URL, resolvingAgainstBaseURL resolves: Bool) { self = resolves ? url.resolved : url.parts }

    /// Characters that a part may not hold are encoded.
    public init?(string: String) {
        var rest = string[...]
        func cutOff(at separator: Character) -> Substring? {
            guard let index = rest.firstIndex(of: separator) else { return nil }
            defer { rest = rest[..<index] }
            return rest[index...].dropFirst()
        }
        percentEncodedFragment = cutOff(at: "#").map { repaired($0, allowing: queryMarks) }
        percentEncodedQuery = cutOff(at: "?").map { repaired($0, allowing: queryMarks) }
        if let colon = rest.prefix(while: { $0 != "/" }).firstIndex(of: ":") {
            let name = rest[..<colon]
            guard name.first?.isLetter == true,
                name.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "+-.".contains($0)) })
            else { return nil }
            scheme = String(name)
            rest = rest[colon...].dropFirst()
        }
        if rest.hasPrefix("//") {
            let authority = rest.dropFirst(2).prefix { $0 != "/" }
            guard read(authority: authority) else { return nil }
            rest = rest[authority.endIndex...]
        }
        percentEncodedPath = repaired(rest, allowing: pathMarks)
    }

    public init?(string: String, encodingInvalidCharacters: Bool) {
        self.init(string: string)
        if !encodingInvalidCharacters && self.string != string { return nil }
    }

    private mutating func read(authority: Substring) -> Bool {
        var host = authority
        if let at = authority.lastIndex(of: "@") {
            let login = authority[..<at].split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false)
            percentEncodedUser = repaired(login[0], allowing: loginMarks)
            percentEncodedPassword = login.count > 1 ? repaired(login[1], allowing: loginMarks) : nil
            host = authority[at...].dropFirst()
        }
        if let colon = host.lastIndex(of: ":"), !host.hasSuffix("]") {
            let digits = host[colon...].dropFirst()
            guard digits.allSatisfy({ $0.isNumber }) else { return false }
            port = Int(digits)
            host = host[..<colon]
        }
        percentEncodedHost = String(host)
        return !host.contains { $0.isWhitespace }
    }

    /// `nil` if the path would run into the host, or be taken for one.
    public var string: String? {
        let path = percentEncodedPath
        if hasAuthority ? !path.isEmpty && !path.hasPrefix("/") : path.hasPrefix("//") { return nil }
        var text = ""
        for piece in pieces { if let part = piece.part { text += piece.before + part + piece.after } }
        return text
    }

    private var hasAuthority: Bool { percentEncodedHost != nil || percentEncodedUser != nil || port != nil }

    /// The parts in order, with their punctuation.
    private var pieces: [(before: String, part: String?, after: String)] {
        let hasPassword = percentEncodedUser != nil && percentEncodedPassword != nil
        return [
            ("", scheme, ":"), ("//", hasAuthority ? "" : nil, ""), ("", percentEncodedUser, hasPassword ? ":" : "@"),
            ("", hasPassword ? percentEncodedPassword : nil, "@"), ("", percentEncodedHost, ""),
            (":", port?.description, ""),
            ("", percentEncodedPath, ""), ("?", percentEncodedQuery, ""), ("#", percentEncodedFragment, ""),
        ]
    }

    private func range(ofPiece number: Int) -> Range<String.Index>? {
        guard let part = pieces[number].part else { return nil }
        let earlier = pieces[..<number].map { piece in piece.part.map { piece.before + $0 + piece.after } ?? "" }
        let start = (earlier.joined() + pieces[number].before).utf8.count
        return (start..<start + part.utf8.count).stringIndices
    }

    public var rangeOfScheme: Range<String.Index>? { range(ofPiece: 0) }
    public var rangeOfUser: Range<String.Index>? { range(ofPiece: 2) }
    public var rangeOfPassword: Range<String.Index>? { range(ofPiece: 3) }
    public var rangeOfHost: Range<String.Index>? { range(ofPiece: 4) }
    public var rangeOfPort: Range<String.Index>? { range(ofPiece: 5) }
    public var rangeOfPath: Range<String.Index>? { range(ofPiece: 6) }
    public var rangeOfQuery: Range<String.Index>? { range(ofPiece: 7) }
    public var rangeOfFragment: Range<String.Index>? { range(ofPiece: 8) }

    public var url: URL? { url(relativeTo: nil) }
    public func url(relativeTo base: URL?) -> URL? { string == nil ? nil : URL(parts: self, base: base) }
    public var description: String { string ?? "" }

    // MARK: The parts as plain text

    public var encodedHost: String? {
        get { percentEncodedHost }
        set { percentEncodedHost = newValue }
    }

    public var user: String? {
        get { percentEncodedUser?.removingPercentEncoding }
        set { percentEncodedUser = newValue.map { encoded($0, allowing: loginMarks) } }
    }

    public var password: String? {
        get { percentEncodedPassword?.removingPercentEncoding }
        set { percentEncodedPassword = newValue.map { encoded($0, allowing: loginMarks) } }
    }

    public var host: String? {
        get { percentEncodedHost?.removingPercentEncoding }
        set { percentEncodedHost = newValue.map { encoded($0, allowing: loginMarks + ":[]") } }
    }

    public var path: String {
        get { percentEncodedPath.removingPercentEncoding ?? "" }
        set { percentEncodedPath = encoded(newValue, allowing: pathMarks) }
    }

    public var query: String? {
        get { percentEncodedQuery?.removingPercentEncoding }
        set { percentEncodedQuery = newValue.map { encoded($0, allowing: queryMarks) } }
    }

    public var fragment: String? {
        get { percentEncodedFragment?.removingPercentEncoding }
        set { percentEncodedFragment = newValue.map { encoded($0, allowing: queryMarks) } }
    }

    public var percentEncodedQueryItems: [URLQueryItem]? {
        get {
            guard let query = percentEncodedQuery else { return nil }
            return query.split(separator: "&", omittingEmptySubsequences: query.isEmpty).map {
                (item: Substring) -> URLQueryItem in
                let halves = item.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
                return URLQueryItem(name: String(halves[0]), value: halves.count > 1 ? String(halves[1]) : nil)
            }
        }
        set { percentEncodedQuery = newValue?.map { $0.description }.joined(separator: "&") }
    }

    public var queryItems: [URLQueryItem]? {
        get { percentEncodedQueryItems?.map { $0.mapText { $0.removingPercentEncoding ?? "" } } }
        set {
            let marks = queryMarks.filter { $0 != "&" && $0 != "=" }
            percentEncodedQueryItems = newValue?.map { $0.mapText { encoded($0, allowing: marks) } }
        }
    }

    /// What these parts refer to when they are relative to `base`.
    func resolved(against base: URLComponents) -> URLComponents {
        if scheme != nil { return self }
        var result = percentEncodedHost == nil ? base : self
        result.scheme = base.scheme
        result.percentEncodedFragment = percentEncodedFragment
        if percentEncodedHost == nil && percentEncodedPath.isEmpty {
            result.percentEncodedQuery = percentEncodedQuery ?? base.percentEncodedQuery
            return result
        }
        var path = percentEncodedPath
        if percentEncodedHost == nil && !path.hasPrefix("/") {
            let folder = base.percentEncodedPath
            path =
                (folder.lastIndex(of: "/").map { String(folder[...$0]) } ?? (base.percentEncodedHost == nil ? "" : "/"))
                + path
        }
        result.percentEncodedPath = Path.removingDotSegments(path)
        result.percentEncodedQuery = percentEncodedQuery
        return result
    }
}

extension URLComponents: Codable {
    private struct Record: Codable {
        var scheme, user, password, host: String?
        var port: Int?
        var path: String
        var query, fragment: String?
    }

    public func encode(to encoder: any Encoder) throws {
        try Record(
            scheme: scheme, user: user, password: password, host: host, port: port, path: path, query: query,
            fragment: fragment
        ).encode(to: encoder)
    }

    public init(from decoder: any Decoder) throws {
        let record = try Record(from: decoder)
        (scheme, user, password, host) = (record.scheme, record.user, record.password, record.host)
        (port, path, query, fragment) = (record.port, record.path, record.query, record.fragment)
    }
}

extension URLQueryItem {
    fileprivate func mapText(_ transform: (String) -> String) -> URLQueryItem {
        URLQueryItem(name: transform(name), value: value.map(transform))
    }
}

// What each part may hold besides letters and digits.
private var loginMarks: String { "-._~!$&'()*+,;=" }
private var pathMarks: String { loginMarks + ":@/" }
private var queryMarks: String { pathMarks + "?" }

private func isAllowed(_ byte: UInt8, _ marks: String) -> Bool {
    _isDigit(byte) || (byte | 0x20) &- 0x61 < 26 || marks.utf8.contains(byte)
}
private func encoded(_ text: String, allowing marks: String) -> String { text.percentEncoded { isAllowed($0, marks) } }

/// Text that is already a valid encoding stays as it is.
private func repaired(_ text: Substring, allowing marks: String) -> String {
    let original = String(text)
    if text.utf8.allSatisfy({ isAllowed($0, marks) }) { return original }
    let hasValidEscapes = text.split(separator: "%", omittingEmptySubsequences: false).dropFirst().allSatisfy {
        $0.count >= 2 && $0.prefix(2).allSatisfy { $0.isHexDigit }
    }
    return hasValidEscapes && encoded(original, allowing: marks + "%") == original
        ? original : encoded(original, allowing: marks)
}
