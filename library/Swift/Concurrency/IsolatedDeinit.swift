// What the compiler calls for a `deinit` that belongs to a global actor.

func _holdsGlobalActor<Global: GlobalActor>(_: Global.Type) -> Bool { Global.sharedUnownedExecutor._isCurrent }

func _retainForLater<Object: AnyObject>(_ object: Object) -> Unmanaged<Object> { .passRetained(object) }

func _releaseOnGlobalActor<Global: GlobalActor, Object: AnyObject>(_: Global.Type, _ object: Unmanaged<Object>) {
    _enqueue(on: Global.sharedUnownedExecutor) { object.release() }
}
