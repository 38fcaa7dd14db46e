// Requests and responses as values. Nothing here sends them.

@_exported import Foundation

/// Names match whatever their case.
private struct HeaderFields: Hashable {
    var fields: [String: String]?

    subscript(name: String) -> String? {
        get { fields?[spelling(of: name)] }
        set {
            let key = spelling(of: name)
            if fields == nil { fields = [:] }
            fields?[key] = newValue
        }
    }

    private func spelling(of name: String) -> String {
        fields?.keys.first { $0.lowercased() == name.lowercased() } ?? name
    }
}

public struct URLRequest: Hashable, CustomStringConvertible, Sendable {
    public enum CachePolicy: UInt, Sendable {
        case useProtocolCachePolicy, reloadIgnoringLocalCacheData, returnCacheDataElseLoad, returnCacheDataDontLoad
        case reloadIgnoringLocalAndRemoteCacheData, reloadRevalidatingCacheData
    }

    public var url: URL?
    public var cachePolicy: CachePolicy
    public var timeoutInterval: TimeInterval
    public var httpMethod: String? = "GET"
    public var httpBody: Data?
    public var httpShouldHandleCookies = true
    public var allowsCellularAccess = true
    private var headers = HeaderFields()

    public init(url: URL, cachePolicy: CachePolicy = .useProtocolCachePolicy, timeoutInterval: TimeInterval = 60) {
        (self.url, self.cachePolicy, self.timeoutInterval) = (url, cachePolicy, timeoutInterval)
    }

    public var allHTTPHeaderFields: [String: String]? {
        get { headers.fields }
        set { headers.fields = newValue }
    }

    public var description: String { url?.description ?? "url: nil" }
    public func value(forHTTPHeaderField name: String) -> String? { headers[name] }
    public mutating func setValue(_ value: String?, forHTTPHeaderField name: String) { headers[name] = value }
    public mutating func addValue(_ value: String, forHTTPHeaderField name: String) {
        headers[name] = headers[name].map { $0 + "," + value } ?? value
    }
}

open class URLResponse: NSObject, @unchecked Sendable {
    public let url: URL?
    public let mimeType: String?
    public let expectedContentLength: Int64
    public let textEncodingName: String?

    public init(url: URL, mimeType: String?, expectedContentLength: Int, textEncodingName: String?) {
        (self.url, self.mimeType, self.expectedContentLength, self.textEncodingName) = (
            url, mimeType, Int64(expectedContentLength), textEncodingName
        )
    }
}

open class HTTPURLResponse: URLResponse, @unchecked Sendable {
    public let statusCode: Int
    private let headers: HeaderFields

    public init?(url: URL, statusCode: Int, httpVersion: String?, headerFields: [String: String]?) {
        let headers = HeaderFields(fields: headerFields)
        let content = headers["Content-Type"]?.lowercased().split { $0 == ";" || $0 == " " }.map { String($0) }
        (self.statusCode, self.headers) = (statusCode, headers)
        super.init(
            url: url, mimeType: content?.first,
            expectedContentLength: headers["Content-Length"].flatMap { Int($0) } ?? -1,
            textEncodingName: content?.first { $0.hasPrefix("charset=") }.map { String($0.dropFirst(8)) })
    }

    open var allHeaderFields: [AnyHashable: Any] { headers.fields ?? [:] }
    open func value(forHTTPHeaderField name: String) -> String? { headers[name] }
}
