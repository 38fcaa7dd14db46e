@testable import Geometry

func peek() -> String { secret() }
