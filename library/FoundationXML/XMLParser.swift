// Tells a delegate about each piece of an XML document.

@_exported import Foundation

public protocol XMLParserDelegate: AnyObject {
    func parserDidStartDocument(_ parser: XMLParser)
    func parserDidEndDocument(_ parser: XMLParser)
    func parser(
        _ parser: XMLParser, didStartElement name: String, namespaceURI: String?, qualifiedName: String?,
        attributes: [String: String])
    func parser(_ parser: XMLParser, didEndElement name: String, namespaceURI: String?, qualifiedName: String?)
    func parser(_ parser: XMLParser, didStartMappingPrefix prefix: String, toURI uri: String)
    func parser(_ parser: XMLParser, didEndMappingPrefix prefix: String)
    func parser(_ parser: XMLParser, foundCharacters text: String)
    func parser(_ parser: XMLParser, foundCDATA block: Data)
    func parser(_ parser: XMLParser, foundComment comment: String)
    func parser(_ parser: XMLParser, foundProcessingInstructionWithTarget target: String, data: String?)
    func parser(_ parser: XMLParser, parseErrorOccurred error: any Error)
}

extension XMLParserDelegate {
    public func parserDidStartDocument(_ parser: XMLParser) {}
    public func parserDidEndDocument(_ parser: XMLParser) {}
    public func parser(
        _ parser: XMLParser, didStartElement name: String, namespaceURI: String?, qualifiedName: String?,
        attributes: [String: String]
    ) {}
    public func parser(_ parser: XMLParser, didEndElement name: String, namespaceURI: String?, qualifiedName: String?) {
    }
    public func parser(_ parser: XMLParser, didStartMappingPrefix prefix: String, toURI uri: String) {}
    public func parser(_ parser: XMLParser, didEndMappingPrefix prefix: String) {}
    public func parser(_ parser: XMLParser, foundCharacters text: String) {}
    public func parser(_ parser: XMLParser, foundCDATA block: Data) {}
    public func parser(_ parser: XMLParser, foundComment comment: String) {}
    public func parser(_ parser: XMLParser, foundProcessingInstructionWithTarget target: String, data: String?) {}
    public func parser(_ parser: XMLParser, parseErrorOccurred error: any Error) {}
}

open class XMLParser: NSObject {
    public enum ErrorCode: Int, Sendable {
        case internalError = 1, emptyDocumentError = 4, prematureDocumentEndError = 5, invalidCharacterRefError = 8
        case undeclaredEntityError = 26, attributeNotStartedError = 39, attributeRedefinedError = 42
        case nameRequiredError = 68, gtRequiredError = 73, tagNameMismatchError = 76, extraContentError = 86
        case delegateAbortedParseError = 512
    }

    public static var errorDomain: String { "NSXMLParserErrorDomain" }

    private var reader: XMLReader
    private var failure: (any Error)?
    /// For each open element, the namespaces in scope by prefix, and the prefixes that it declares.
    private var scopes: [(namespaces: [String: String], declared: [String])] = []

    open weak var delegate: (any XMLParserDelegate)?
    open var shouldProcessNamespaces = false
    open var shouldReportNamespacePrefixes = false
    open var shouldResolveExternalEntities = false
    open var parserError: (any Error)? { failure }
    open var lineNumber: Int { reader.place.line }
    open var columnNumber: Int { reader.place.column }

    /// What is not Unicode is taken for Latin 1.
    public init(data: Data) {
        reader = XMLReader((String(unicodeData: data) ?? String(data: data, encoding: .isoLatin1) ?? "")[...])
    }

    public convenience init(stream: InputStream) {
        stream.open()
        self.init(data: (try? stream.readToEnd()) ?? Data())
        stream.close()
    }

    public convenience init?(contentsOf url: URL) {
        guard let data = try? Data(contentsOf: url) else { return nil }
        self.init(data: data)
    }

    open func abortParsing() { fail(code: ErrorCode.delegateAbortedParseError.rawValue) }

    private func fail(code: Int) {
        let error = NSError(domain: XMLParser.errorDomain, code: code)
        failure = error
        delegate?.parser(self, parseErrorOccurred: error)
    }

    @discardableResult
    open func parse() -> Bool {
        if reader.isEmpty { return false }
        delegate?.parserDidStartDocument(self)
        do {
            while failure == nil, let event = try reader.next() { report(event) }
        } catch {
            fail(code: (error as? XMLReader.Problem)?.rawValue ?? ErrorCode.internalError.rawValue)
        }
        if failure == nil { delegate?.parserDidEndDocument(self) }
        return failure == nil
    }

    private func report(_ event: XMLReader.Event) {
        switch event {
        case .start(let name, var attributes):
            var scope = (namespaces: scopes.last?.namespaces ?? [:], declared: [String]())
            for (key, uri) in attributes.filter({ $0.key == "xmlns" || $0.key.hasPrefix("xmlns:") }).sorted(by: <) {
                let prefix = String(key.dropFirst(6))
                scope.namespaces[prefix] = uri
                if shouldProcessNamespaces { attributes[key] = nil }
                guard shouldReportNamespacePrefixes else { continue }
                scope.declared.append(prefix)
                delegate?.parser(self, didStartMappingPrefix: prefix, toURI: uri)
            }
            scopes.append(scope)
            let (local, uri, qualified) = resolved(name)
            delegate?.parser(
                self, didStartElement: local, namespaceURI: uri, qualifiedName: qualified, attributes: attributes)
        case .end(let name):
            let (local, uri, qualified) = resolved(name)
            delegate?.parser(self, didEndElement: local, namespaceURI: uri, qualifiedName: qualified)
            for prefix in scopes.removeLast().declared { delegate?.parser(self, didEndMappingPrefix: prefix) }
        case .text(let text): delegate?.parser(self, foundCharacters: text)
        case .rawText(let text): delegate?.parser(self, foundCDATA: Data(text.utf8))
        case .comment(let text): delegate?.parser(self, foundComment: text)
        case .instruction(let target, let data):
            delegate?.parser(self, foundProcessingInstructionWithTarget: target, data: data)
        }
    }

    private func resolved(_ name: String) -> (local: String, uri: String?, qualified: String?) {
        guard shouldProcessNamespaces else { return (name, nil, nil) }
        let parts = name.split(separator: ":", maxSplits: 1)
        return (String(parts.last ?? ""), scopes.last?.namespaces[parts.count == 2 ? String(parts[0]) : ""] ?? "", name)
    }
}
