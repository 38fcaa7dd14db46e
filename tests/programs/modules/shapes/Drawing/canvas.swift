@_exported import Geometry

public func draw(_ shape: some Shape) -> String { "[" + shape.summary + "]" }
public func version() -> String { "Drawing" }
