public func record() {}
