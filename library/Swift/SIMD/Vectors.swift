// The vector types. `@_vector` aligns a struct to its size, up to 16 bytes.

@_vector
public struct SIMD2<Scalar: SIMDScalar>: _Vector, Sendable {
    public typealias MaskStorage = SIMD2<Scalar.SIMDMaskScalar>
    public typealias ArrayLiteralElement = Scalar
    public typealias _Shape = SIMD2<Int>

    public var x: Scalar
    public var y: Scalar

    @_transparent public init(x: Scalar, y: Scalar) {
        self.x = x
        self.y = y
    }

    @_transparent public init() { self.init(x: Scalar(), y: Scalar()) }
    @_transparent public init(_ v0: Scalar, _ v1: Scalar) { self.init(x: v0, y: v1) }
    @inline(__always) public init(_lanes lane: (Int) -> Scalar) { self.init(x: lane(0), y: lane(1)) }

    @_transparent public var scalarCount: Int { 2 }

    @inline(__always) public subscript(index: Int) -> Scalar {
        get { _isFirst(index) ? x : y }
        set { if _isFirst(index) { x = newValue } else { y = newValue } }
    }

    @_transparent func _isFirst(_ index: Int) -> Bool {
        _checkIndex(index, below: 2)
        return index == 0
    }
}

@_vector
public struct SIMD3<Scalar: SIMDScalar>: _Vector, Sendable {
    public typealias MaskStorage = SIMD3<Scalar.SIMDMaskScalar>
    public typealias ArrayLiteralElement = Scalar
    public typealias _Shape = SIMD3<Int>

    /// The last lane is zero.
    var _padded: SIMD4<Scalar>

    @_transparent public init() { _padded = SIMD4<Scalar>() }
    @_transparent public init(_ v0: Scalar, _ v1: Scalar, _ v2: Scalar) {
        _padded = SIMD4<Scalar>(v0, v1, v2, Scalar())
    }
    @_transparent public init(x: Scalar, y: Scalar, z: Scalar) { self.init(x, y, z) }
    @_transparent public init(_ xy: SIMD2<Scalar>, _ z: Scalar) { self.init(xy.x, xy.y, z) }
    @inline(__always) public init(_lanes lane: (Int) -> Scalar) { self.init(lane(0), lane(1), lane(2)) }

    @_transparent public var scalarCount: Int { 3 }

    @inline(__always) public subscript(index: Int) -> Scalar {
        get {
            _checkIndex(index, below: 3)
            return _padded[index]
        }
        set {
            _checkIndex(index, below: 3)
            _padded[index] = newValue
        }
    }

    @_transparent public var x: Scalar {
        get { _padded.x }
        set { _padded.x = newValue }
    }

    @_transparent public var y: Scalar {
        get { _padded.y }
        set { _padded.y = newValue }
    }

    @_transparent public var z: Scalar {
        get { _padded.z }
        set { _padded.z = newValue }
    }
}

@_vector
public struct SIMD4<Scalar: SIMDScalar>: _HalvedVector, Sendable {
    public typealias MaskStorage = SIMD4<Scalar.SIMDMaskScalar>
    public typealias ArrayLiteralElement = Scalar
    public typealias _Shape = SIMD4<Int>
    public typealias _Half = SIMD2<Scalar>

    public var lowHalf: SIMD2<Scalar>
    public var highHalf: SIMD2<Scalar>

    @_transparent public init(lowHalf: SIMD2<Scalar>, highHalf: SIMD2<Scalar>) {
        self.lowHalf = lowHalf
        self.highHalf = highHalf
    }

    @_transparent public init(
        _ v0: Scalar, _ v1: Scalar, _ v2: Scalar, _ v3: Scalar
    ) {
        lowHalf = _Half(v0, v1)
        highHalf = _Half(v2, v3)
    }

    @_transparent public init(x: Scalar, y: Scalar, z: Scalar, w: Scalar) { self.init(x, y, z, w) }
    @inline(__always) public init(_lanes lane: (Int) -> Scalar) { self.init(lane(0), lane(1), lane(2), lane(3)) }
    @_transparent public init(_ xyz: SIMD3<Scalar>, _ w: Scalar) { self.init(xyz.x, xyz.y, xyz.z, w) }

    @_transparent public var x: Scalar {
        get { lowHalf.x }
        set { lowHalf.x = newValue }
    }

    @_transparent public var y: Scalar {
        get { lowHalf.y }
        set { lowHalf.y = newValue }
    }

    @_transparent public var z: Scalar {
        get { highHalf.x }
        set { highHalf.x = newValue }
    }

    @_transparent public var w: Scalar {
        get { highHalf.y }
        set { highHalf.y = newValue }
    }
}

@_vector
public struct SIMD8<Scalar: SIMDScalar>: _HalvedVector, Sendable {
    public typealias MaskStorage = SIMD8<Scalar.SIMDMaskScalar>
    public typealias ArrayLiteralElement = Scalar
    public typealias _Shape = SIMD8<Int>
    public typealias _Half = SIMD4<Scalar>

    public var lowHalf: SIMD4<Scalar>
    public var highHalf: SIMD4<Scalar>

    @_transparent public init(lowHalf: SIMD4<Scalar>, highHalf: SIMD4<Scalar>) {
        self.lowHalf = lowHalf
        self.highHalf = highHalf
    }

    @_transparent public init(
        _ v0: Scalar, _ v1: Scalar, _ v2: Scalar, _ v3: Scalar, _ v4: Scalar, _ v5: Scalar, _ v6: Scalar, _ v7: Scalar
    ) {
        lowHalf = _Half(v0, v1, v2, v3)
        highHalf = _Half(v4, v5, v6, v7)
    }
}

@_vector
public struct SIMD16<Scalar: SIMDScalar>: _HalvedVector, Sendable {
    public typealias MaskStorage = SIMD16<Scalar.SIMDMaskScalar>
    public typealias ArrayLiteralElement = Scalar
    public typealias _Shape = SIMD16<Int>
    public typealias _Half = SIMD8<Scalar>

    public var lowHalf: SIMD8<Scalar>
    public var highHalf: SIMD8<Scalar>

    @_transparent public init(lowHalf: SIMD8<Scalar>, highHalf: SIMD8<Scalar>) {
        self.lowHalf = lowHalf
        self.highHalf = highHalf
    }

    @_transparent public init(
        _ v0: Scalar, _ v1: Scalar, _ v2: Scalar, _ v3: Scalar, _ v4: Scalar, _ v5: Scalar, _ v6: Scalar,
        _ v7: Scalar, _ v8: Scalar, _ v9: Scalar, _ v10: Scalar, _ v11: Scalar, _ v12: Scalar, _ v13: Scalar,
        _ v14: Scalar, _ v15: Scalar
    ) {
        lowHalf = _Half(v0, v1, v2, v3, v4, v5, v6, v7)
        highHalf = _Half(v8, v9, v10, v11, v12, v13, v14, v15)
    }
}

@_vector
public struct SIMD32<Scalar: SIMDScalar>: _HalvedVector, Sendable {
    public typealias MaskStorage = SIMD32<Scalar.SIMDMaskScalar>
    public typealias ArrayLiteralElement = Scalar
    public typealias _Shape = SIMD32<Int>
    public typealias _Half = SIMD16<Scalar>

    public var lowHalf: SIMD16<Scalar>
    public var highHalf: SIMD16<Scalar>

    @_transparent public init(lowHalf: SIMD16<Scalar>, highHalf: SIMD16<Scalar>) {
        self.lowHalf = lowHalf
        self.highHalf = highHalf
    }

    @_transparent public init(
        _ v0: Scalar, _ v1: Scalar, _ v2: Scalar, _ v3: Scalar, _ v4: Scalar, _ v5: Scalar, _ v6: Scalar,
        _ v7: Scalar, _ v8: Scalar, _ v9: Scalar, _ v10: Scalar, _ v11: Scalar, _ v12: Scalar, _ v13: Scalar,
        _ v14: Scalar, _ v15: Scalar, _ v16: Scalar, _ v17: Scalar, _ v18: Scalar, _ v19: Scalar, _ v20: Scalar,
        _ v21: Scalar, _ v22: Scalar, _ v23: Scalar, _ v24: Scalar, _ v25: Scalar, _ v26: Scalar, _ v27: Scalar,
        _ v28: Scalar, _ v29: Scalar, _ v30: Scalar, _ v31: Scalar
    ) {
        lowHalf = _Half(v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15)
        highHalf = _Half(v16, v17, v18, v19, v20, v21, v22, v23, v24, v25, v26, v27, v28, v29, v30, v31)
    }
}

@_vector
public struct SIMD64<Scalar: SIMDScalar>: _HalvedVector, Sendable {
    public typealias MaskStorage = SIMD64<Scalar.SIMDMaskScalar>
    public typealias ArrayLiteralElement = Scalar
    public typealias _Shape = SIMD64<Int>
    public typealias _Half = SIMD32<Scalar>

    public var lowHalf: SIMD32<Scalar>
    public var highHalf: SIMD32<Scalar>

    @_transparent public init(lowHalf: SIMD32<Scalar>, highHalf: SIMD32<Scalar>) {
        self.lowHalf = lowHalf
        self.highHalf = highHalf
    }

    @_transparent public init(
        _ v0: Scalar, _ v1: Scalar, _ v2: Scalar, _ v3: Scalar, _ v4: Scalar, _ v5: Scalar, _ v6: Scalar,
        _ v7: Scalar, _ v8: Scalar, _ v9: Scalar, _ v10: Scalar, _ v11: Scalar, _ v12: Scalar, _ v13: Scalar,
        _ v14: Scalar, _ v15: Scalar, _ v16: Scalar, _ v17: Scalar, _ v18: Scalar, _ v19: Scalar, _ v20: Scalar,
        _ v21: Scalar, _ v22: Scalar, _ v23: Scalar, _ v24: Scalar, _ v25: Scalar, _ v26: Scalar, _ v27: Scalar,
        _ v28: Scalar, _ v29: Scalar, _ v30: Scalar, _ v31: Scalar, _ v32: Scalar, _ v33: Scalar, _ v34: Scalar,
        _ v35: Scalar, _ v36: Scalar, _ v37: Scalar, _ v38: Scalar, _ v39: Scalar, _ v40: Scalar, _ v41: Scalar,
        _ v42: Scalar, _ v43: Scalar, _ v44: Scalar, _ v45: Scalar, _ v46: Scalar, _ v47: Scalar, _ v48: Scalar,
        _ v49: Scalar, _ v50: Scalar, _ v51: Scalar, _ v52: Scalar, _ v53: Scalar, _ v54: Scalar, _ v55: Scalar,
        _ v56: Scalar, _ v57: Scalar, _ v58: Scalar, _ v59: Scalar, _ v60: Scalar, _ v61: Scalar, _ v62: Scalar,
        _ v63: Scalar
    ) {
        lowHalf = _Half(
            v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18, v19, v20, v21, v22,
            v23, v24, v25, v26, v27, v28, v29, v30, v31)
        highHalf = _Half(
            v32, v33, v34, v35, v36, v37, v38, v39, v40, v41, v42, v43, v44, v45, v46, v47, v48, v49, v50, v51, v52,
            v53, v54, v55, v56, v57, v58, v59, v60, v61, v62, v63)
    }
}
