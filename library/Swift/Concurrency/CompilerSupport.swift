// What the compiler calls for hops and for `async let`.

@_unsafeInheritExecutor @_transparent
func _hopToActor<A: Actor>(_ actor: A) async { await _hop(to: actor) }

@_unsafeInheritExecutor @_transparent
func _hopToOptionalActor(_ actor: (any Actor)?) async { await _hop(toOptional: actor) }

@_unsafeInheritExecutor @_transparent
func _hopToGlobalActor<Global: GlobalActor>(_: Global.Type) async { await _hop(to: Global.shared) }

@_transparent
func _startAsyncLet<T>(_ body: @escaping () async throws -> T) -> _AsyncLet<T> { _AsyncLet(body) }

@_unsafeInheritExecutor @_transparent
func _asyncLetValue<T>(_ task: _AsyncLet<T>) async throws -> T { try await task.value() }

@_unsafeInheritExecutor @_transparent
func _asyncLetKnownValue<T>(_ task: _AsyncLet<T>) async -> T { await task.knownValue() }

@_unsafeInheritExecutor @_transparent
func _finishAsyncLet<T>(_ task: _AsyncLet<T>) async { await task.finish() }
