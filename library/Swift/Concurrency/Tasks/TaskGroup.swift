// Task groups.

/// What the four kinds of group have in common.
public protocol _TaskGroupProtocol {
    var _scope: _GroupScope { get }
}

public struct _GroupScope {
    let cancellation: _Cancellation
}

extension _TaskGroupProtocol {
    public var isCancelled: Bool { _scope.cancellation.isCancelled }
    public func cancelAll() { _scope.cancellation.cancel() }
}

/// One whose children cannot throw.
public protocol _NonthrowingTaskGroup: _TaskGroupProtocol {
    associatedtype _ChildResult
    func _add(_ child: _NewChild<_ChildResult>) -> UnownedJob
}

public protocol _ThrowingTaskGroup: _TaskGroupProtocol {
    associatedtype _ChildResult
    func _add(_ child: _NewChild<_ChildResult>) -> UnownedJob
}

public struct _NewChild<Success> {
    let options: _ChildOptions
    let operation: () async throws -> Success

    @inline(__always) init(_ name: String?, _ priority: TaskPriority?, _ actor: (any Actor)?, _ operation: @escaping () async throws -> Success) {
        options = _ChildOptions(name: name, priority: priority, actor: actor)
        self.operation = operation
    }
}

extension _NonthrowingTaskGroup {
    public mutating func addTask(
        name: String? = nil, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async -> _ChildResult
    ) {
        _add(_NewChild(name, priority, actor, operation))._job.wake()
    }

    public mutating func addTaskUnlessCancelled(
        name: String? = nil, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async -> _ChildResult
    ) -> Bool {
        if isCancelled { return false }
        _add(_NewChild(name, priority, actor, operation))._job.wake()
        return true
    }

    public mutating func addTask(
        name: String? = nil, executorPreference taskExecutor: (any TaskExecutor)?, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async -> _ChildResult
    ) {
        _add(_NewChild(name, priority, actor, operation))._job.wake(preferring: taskExecutor)
    }

    public mutating func addTaskUnlessCancelled(
        name: String? = nil, executorPreference taskExecutor: (any TaskExecutor)?, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async -> _ChildResult
    ) -> Bool {
        if isCancelled { return false }
        _add(_NewChild(name, priority, actor, operation))._job.wake(preferring: taskExecutor)
        return true
    }

    public mutating func addImmediateTask(
        name: String? = nil, priority: TaskPriority? = nil, executorPreference taskExecutor: (any TaskExecutor)? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async -> _ChildResult
    ) {
        _add(_NewChild(name, priority, actor, operation))._job.wake(preferring: taskExecutor, isImmediate: true)
    }

    public mutating func addImmediateTaskUnlessCancelled(
        name: String? = nil, priority: TaskPriority? = nil, executorPreference taskExecutor: (any TaskExecutor)? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async -> _ChildResult
    ) -> Bool {
        if isCancelled { return false }
        _add(_NewChild(name, priority, actor, operation))._job.wake(preferring: taskExecutor, isImmediate: true)
        return true
    }
}

extension _ThrowingTaskGroup {
    public mutating func addTask(
        name: String? = nil, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async throws -> _ChildResult
    ) {
        _add(_NewChild(name, priority, actor, operation))._job.wake()
    }

    public mutating func addTaskUnlessCancelled(
        name: String? = nil, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async throws -> _ChildResult
    ) -> Bool {
        if isCancelled { return false }
        _add(_NewChild(name, priority, actor, operation))._job.wake()
        return true
    }

    public mutating func addTask(
        name: String? = nil, executorPreference taskExecutor: (any TaskExecutor)?, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async throws -> _ChildResult
    ) {
        _add(_NewChild(name, priority, actor, operation))._job.wake(preferring: taskExecutor)
    }

    public mutating func addTaskUnlessCancelled(
        name: String? = nil, executorPreference taskExecutor: (any TaskExecutor)?, priority: TaskPriority? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        operation: sending @escaping @isolated(any) () async throws -> _ChildResult
    ) -> Bool {
        if isCancelled { return false }
        _add(_NewChild(name, priority, actor, operation))._job.wake(preferring: taskExecutor)
        return true
    }

    public mutating func addImmediateTask(
        name: String? = nil, priority: TaskPriority? = nil, executorPreference taskExecutor: (any TaskExecutor)? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async throws -> _ChildResult
    ) {
        _add(_NewChild(name, priority, actor, operation))._job.wake(preferring: taskExecutor, isImmediate: true)
    }

    public mutating func addImmediateTaskUnlessCancelled(
        name: String? = nil, priority: TaskPriority? = nil, executorPreference taskExecutor: (any TaskExecutor)? = nil, _startingOn actor: (any Actor)? = #_closureIsolation,
        @_inheritActorContext @_implicitSelfCapture operation: sending @escaping @isolated(any) () async throws -> _ChildResult
    ) -> Bool {
        if isCancelled { return false }
        _add(_NewChild(name, priority, actor, operation))._job.wake(preferring: taskExecutor, isImmediate: true)
        return true
    }
}

// MARK: Groups that collect results

public struct TaskGroup<ChildTaskResult: Sendable>: _NonthrowingTaskGroup, AsyncSequence {
    public typealias Element = ChildTaskResult
    public typealias _ChildResult = ChildTaskResult

    let _group: _CollectingGroup<ChildTaskResult>

    public var _scope: _GroupScope { _GroupScope(cancellation: _group.cancellation) }
    @inline(__always) public func _add(_ child: _NewChild<ChildTaskResult>) -> UnownedJob { UnownedJob(_job: _group.add(child.options, child.operation)) }

    public var isEmpty: Bool { _group.pending == 0 }

    @_unsafeInheritExecutor public mutating func next(isolation: (any Actor)? = nil) async -> ChildTaskResult? {
        guard case .success(let value) = _group.next() else { return nil }
        return value
    }

    @_unsafeInheritExecutor public mutating func waitForAll(isolation: (any Actor)? = nil) async {
        while _group.next() != nil {}
    }

    public func makeAsyncIterator() -> Iterator { Iterator(group: self) }

    public struct Iterator: AsyncIteratorProtocol {
        public typealias Element = ChildTaskResult
        public typealias Failure = Never

        fileprivate var group: TaskGroup
        fileprivate var isFinished = false

        @_unsafeInheritExecutor public mutating func next() async -> ChildTaskResult? {
            if isFinished { return nil }
            let value = await group.next()
            isFinished = value == nil
            return value
        }

        @_unsafeInheritExecutor public mutating func next(isolation actor: isolated (any Actor)?) async -> ChildTaskResult? { await next() }

        public mutating func cancel() {
            isFinished = true
            group.cancelAll()
        }
    }
}

public struct ThrowingTaskGroup<ChildTaskResult: Sendable, Failure: Error>: _ThrowingTaskGroup, AsyncSequence {
    public typealias Element = ChildTaskResult
    public typealias _ChildResult = ChildTaskResult

    let _group: _CollectingGroup<ChildTaskResult>

    public var _scope: _GroupScope { _GroupScope(cancellation: _group.cancellation) }
    @inline(__always) public func _add(_ child: _NewChild<ChildTaskResult>) -> UnownedJob { UnownedJob(_job: _group.add(child.options, child.operation)) }

    public var isEmpty: Bool { _group.pending == 0 }

    @_unsafeInheritExecutor public mutating func next(isolation: (any Actor)? = nil) async throws -> ChildTaskResult? {
        try _group.next()?.get()
    }

    @_unsafeInheritExecutor public mutating func nextResult(isolation: (any Actor)? = nil) async -> Result<ChildTaskResult, Failure>? {
        _group.next()?.mapError { (error: any Error) -> Failure in _knownError(error) }
    }

    /// Throws the first error, once all have ended.
    @_unsafeInheritExecutor public mutating func waitForAll(isolation: (any Actor)? = nil) async throws {
        var firstError: (any Error)? = nil
        while let outcome = _group.next() {
            if firstError == nil, case .failure(let error) = outcome { firstError = error }
        }
        if let firstError { throw firstError }
    }

    public func makeAsyncIterator() -> Iterator { Iterator(group: self) }

    public struct Iterator: AsyncIteratorProtocol {
        public typealias Element = ChildTaskResult

        fileprivate var group: ThrowingTaskGroup
        fileprivate var isFinished = false

        @_unsafeInheritExecutor public mutating func next() async throws(Failure) -> ChildTaskResult? {
            if isFinished { return nil }
            isFinished = true
            let value = try await group.nextResult()?.get()
            isFinished = value == nil
            return value
        }

        @_unsafeInheritExecutor public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure) -> ChildTaskResult? {
            try await next()
        }

        public mutating func cancel() {
            isFinished = true
            group.cancelAll()
        }
    }
}

@_unsafeInheritExecutor public func withTaskGroup<ChildTaskResult: Sendable, GroupResult>(
    of childTaskResultType: ChildTaskResult.Type = ChildTaskResult.self, returning returnType: GroupResult.Type = GroupResult.self,
    isolation: (any Actor)? = nil, body: (inout TaskGroup<ChildTaskResult>) async -> GroupResult
) async -> GroupResult {
    let state = _CollectingGroup<ChildTaskResult>()
    var group = TaskGroup(_group: state)
    defer { state.finish() }
    return await body(&group)
}

@_unsafeInheritExecutor public func withThrowingTaskGroup<ChildTaskResult: Sendable, GroupResult>(
    of childTaskResultType: ChildTaskResult.Type = ChildTaskResult.self, returning returnType: GroupResult.Type = GroupResult.self,
    isolation: (any Actor)? = nil, body: (inout ThrowingTaskGroup<ChildTaskResult, any Error>) async throws -> GroupResult
) async rethrows -> GroupResult {
    let state = _CollectingGroup<ChildTaskResult>()
    var group = ThrowingTaskGroup<ChildTaskResult, any Error>(_group: state)
    var threw = true
    defer {
        if threw { state.cancellation.cancel() }
        state.finish()
    }
    let result = try await body(&group)
    threw = false
    return result
}

// MARK: Groups that discard them

public struct DiscardingTaskGroup: _NonthrowingTaskGroup {
    public typealias _ChildResult = Void

    let _group: _DiscardingGroup

    public var _scope: _GroupScope { _GroupScope(cancellation: _group.cancellation) }
    @inline(__always) public func _add(_ child: _NewChild<Void>) -> UnownedJob { UnownedJob(_job: _group.add(child.options, child.operation)) }

    public var isEmpty: Bool { _group.isEmpty }
}

public struct ThrowingDiscardingTaskGroup<Failure: Error>: _ThrowingTaskGroup {
    public typealias _ChildResult = Void

    let _group: _DiscardingGroup

    public var _scope: _GroupScope { _GroupScope(cancellation: _group.cancellation) }
    @inline(__always) public func _add(_ child: _NewChild<Void>) -> UnownedJob { UnownedJob(_job: _group.add(child.options, child.operation)) }

    public var isEmpty: Bool { _group.isEmpty }
}

@_unsafeInheritExecutor public func withDiscardingTaskGroup<GroupResult>(
    returning returnType: GroupResult.Type = GroupResult.self, isolation: (any Actor)? = nil,
    body: (inout DiscardingTaskGroup) async -> GroupResult
) async -> GroupResult {
    let state = _DiscardingGroup()
    var group = DiscardingTaskGroup(_group: state)
    defer { state.finish() }
    return await body(&group)
}

/// An error from the body comes before one from a child.
@_unsafeInheritExecutor public func withThrowingDiscardingTaskGroup<GroupResult>(
    returning returnType: GroupResult.Type = GroupResult.self, isolation: (any Actor)? = nil,
    body: (inout ThrowingDiscardingTaskGroup<any Error>) async throws -> GroupResult
) async throws -> GroupResult {
    let state = _DiscardingGroup()
    var group = ThrowingDiscardingTaskGroup<any Error>(_group: state)
    let result: GroupResult
    do {
        result = try await body(&group)
    } catch {
        state.cancellation.cancel()
        state.finish()
        throw error
    }
    state.finish()
    if let error = state.firstError { throw error }
    return result
}
