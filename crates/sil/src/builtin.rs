//! The functions of the library's `Builtin`, where each is documented.

use serde::{Deserialize, Serialize};

macro_rules! builtins {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Builtin {
            $($variant,)*
        }

        impl Builtin {
            pub fn from_name(name: &str) -> Option<Builtin> {
                match name {
                    $($name => Some(Builtin::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Builtin::$variant => $name,)*
                }
            }
        }
    };
}

builtins! {
    Add = "add",
    Subtract = "subtract",
    Multiply = "multiply",
    Divide = "divide",
    Remainder = "remainder",
    Negate = "negate",
    Equal = "equal",
    Less = "less",
    LessOrEqual = "lessOrEqual",
    Convert = "convert",
    AddWithOverflow = "addWithOverflow",
    SubtractWithOverflow = "subtractWithOverflow",
    MultiplyWithOverflow = "multiplyWithOverflow",
    CheckedAdd = "checkedAdd",
    CheckedSubtract = "checkedSubtract",
    CheckedMultiply = "checkedMultiply",
    And = "and",
    Or = "or",
    Xor = "xor",
    Not = "not",
    ShiftLeft = "shiftLeft",
    ShiftRight = "shiftRight",
    LeadingZeros = "leadingZeros",
    TrailingZeros = "trailingZeros",
    PopulationCount = "populationCount",
    ByteSwap = "byteSwap",
    AssumeNonNegative = "assumeNonNegative",
    MatchBytes = "matchBytes",
    TopBitsOfBytes = "topBitsOfBytes",
    SquareRoot = "squareRoot",
    Absolute = "absolute",
    CopySign = "copySign",
    FusedMultiplyAdd = "fusedMultiplyAdd",
    RoundDown = "roundDown",
    RoundUp = "roundUp",
    RoundTowardZero = "roundTowardZero",
    RoundTiesAway = "roundTiesAway",
    RoundTiesEven = "roundTiesEven",
    Size = "size",
    Stride = "stride",
    Alignment = "alignment",
    IsTrivial = "isTrivial",
    IsSameType = "isSameType",
    BitCast = "bitCast",
    Index = "index",
    Load = "load",
    Take = "take",
    Initialize = "initialize",
    Destroy = "destroy",
    LoadUnaligned = "loadUnaligned",
    StoreUnaligned = "storeUnaligned",
    MoveBytes = "moveBytes",
    FillBytes = "fillBytes",
    Element = "element",
    Address = "address",
    AtomicLoad = "atomicLoad",
    AtomicStore = "atomicStore",
    AtomicExchange = "atomicExchange",
    AtomicCompareExchange = "atomicCompareExchange",
    AtomicAdd = "atomicAdd",
    AtomicAnd = "atomicAnd",
    AtomicOr = "atomicOr",
    AtomicXor = "atomicXor",
    AtomicFence = "atomicFence",
    ThreadWords = "threadWords",
    AllocateWithTail = "allocateWithTail",
    Tail = "tail",
    EmptyStorage = "emptyStorage",
    IsUnique = "isUnique",
    ObjectAddress = "objectAddress",
    CastReference = "castReference",
    TaggedImmediate = "taggedImmediate",
    TaggedBits = "taggedBits",
    Retain = "retain",
    Release = "release",
    KeepAlive = "keepAlive",
    CaseIndex = "caseIndex",
    PayloadMarks = "payloadMarks",
    FirstConformer = "firstConformer",
    DynamicType = "dynamicType",
    ChildCount = "childCount",
    Child = "child",
    TrapIf = "trapIf",
    Trap = "trap",
    Unreachable = "unreachable",
    Expect = "expect",
    IsDebugBuild = "isDebugBuild",
}

impl Builtin {
    /// Whether it may order this thread's accesses to memory with those of others.
    pub fn is_atomic(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            AtomicLoad
                | AtomicStore
                | AtomicExchange
                | AtomicCompareExchange
                | AtomicAdd
                | AtomicAnd
                | AtomicOr
                | AtomicXor
                | AtomicFence
        )
    }

    /// Whether its result follows from its operands alone, and it has no effect and never traps.
    pub fn is_pure(self) -> bool {
        use Builtin::*;
        !self.is_atomic()
            && !matches!(
                self,
                CheckedAdd
                    | CheckedSubtract
                    | CheckedMultiply
                    | MatchBytes
                    | TopBitsOfBytes
                    | Load
                    | Take
                    | Initialize
                    | Destroy
                    | Element
                    | LoadUnaligned
                    | StoreUnaligned
                    | MoveBytes
                    | FillBytes
                    | ThreadWords
                    | AllocateWithTail
                    | IsUnique
                    | Retain
                    | Release
                    | KeepAlive
                    | Child
                    | TrapIf
                    | Trap
                    | Unreachable
            )
    }
}
