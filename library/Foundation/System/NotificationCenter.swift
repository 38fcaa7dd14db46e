// Messages from one part of a program to any that have asked for them.

public enum NSNotification {
    public struct Name: RawRepresentable, Hashable, Sendable {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }
        public init(_ rawValue: String) { self.rawValue = rawValue }
    }
}

public struct Notification {
    public typealias Name = NSNotification.Name

    public var name: Name
    public var object: Any?
    public var userInfo: [AnyHashable: Any]?

    public init(name: Name, object: Any? = nil, userInfo: [AnyHashable: Any]? = nil) {
        (self.name, self.object, self.userInfo) = (name, object, userInfo)
    }
}

open class NotificationCenter: NSObject, @unchecked Sendable {
    private final class Observer: NSObject {
        let name: Notification.Name?
        let sender: NSObject?
        let receive: (Notification) -> Void

        init(_ name: Notification.Name?, _ sender: NSObject?, _ receive: @escaping (Notification) -> Void) {
            (self.name, self.sender, self.receive) = (name, sender, receive)
        }
    }

    public static let `default` = NotificationCenter()

    private let lock = NSLock()
    private var observers: [Observer] = []

    /// Posting waits until the queue, if there is one, has run the block.
    @discardableResult
    open func addObserver(
        forName name: Notification.Name?, object: Any?, queue: OperationQueue?,
        using block: @escaping @Sendable (Notification) -> Void
    ) -> any NSObjectProtocol {
        let observer = Observer(name, object.map(bridged)) { notification in
            guard let queue, queue !== OperationQueue.current else { return block(notification) }
            queue.addOperations([BlockOperation { block(notification) }], waitUntilFinished: true)
        }
        lock.withLock { observers.append(observer) }
        return observer
    }

    open func removeObserver(_ observer: Any) { removeObserver(observer, name: nil, object: nil) }

    open func removeObserver(_ observer: Any, name: Notification.Name?, object: Any?) {
        lock.withLock {
            observers.removeAll {
                $0 === observer as? Observer && (name == nil || name == $0.name)
                    && (object == nil || object.map(bridged) == $0.sender)
            }
        }
    }

    open func post(name: Notification.Name, object: Any?, userInfo: [AnyHashable: Any]? = nil) {
        post(Notification(name: name, object: object, userInfo: userInfo))
    }

    open func post(_ notification: Notification) {
        for observer in lock.withLock({ observers }) where observer.name ?? notification.name == notification.name {
            if observer.sender == nil || observer.sender == notification.object.map(bridged) {
                observer.receive(notification)
            }
        }
    }
}
