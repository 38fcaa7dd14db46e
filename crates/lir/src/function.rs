//! Functions, their signatures and what callers may assume about them.

use crate::{Body, Linkage, Type};

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub linkage: Linkage,
    pub signature: Signature,
    pub attributes: Attributes,
    /// An internal function that is never given a body traps when called.
    pub body: Option<Body>,
}

impl Function {
    /// An internal function, to be defined later.
    pub fn new(name: impl Into<String>, signature: Signature) -> Self {
        Function {
            name: name.into(),
            linkage: Linkage::Internal,
            signature,
            attributes: Attributes::default(),
            body: None,
        }
    }

    pub fn import(name: impl Into<String>, signature: Signature) -> Self {
        Function { linkage: Linkage::Import, ..Function::new(name, signature) }
    }

    pub fn export(name: impl Into<String>, signature: Signature) -> Self {
        Function { linkage: Linkage::Export, ..Function::new(name, signature) }
    }

    pub fn with_attributes(self, attributes: Attributes) -> Self {
        Function { attributes, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    /// The platform's C convention, with at most one result.
    C,
    /// Any number of results, of which as many come back in registers as the back end has room for.
    ///
    /// With at most one result it is the same as [`Convention::C`]. A callee may declare fewer
    /// parameters than an indirect call passes.
    Internal,
    /// For rare paths: the callee saves the caller's general registers. No results.
    PreserveRegisters,
    /// As [`Convention::Internal`], but the call may return before its work is done, with zeros for results.
    /// [`make_state_machines`](crate::make_state_machines) has the rules.
    Suspending,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub convention: Convention,
    pub params: Vec<Param>,
    pub results: Vec<Param>,
}

impl Signature {
    pub fn new(
        convention: Convention,
        params: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type>,
    ) -> Self {
        Signature {
            convention,
            params: params.into_iter().map(Param::from).collect(),
            results: results.into_iter().map(Param::from).collect(),
        }
    }

    pub fn internal(params: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) -> Self {
        Signature::new(Convention::Internal, params, results)
    }

    pub fn c(params: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) -> Self {
        Signature::new(Convention::C, params, results)
    }
}

/// How the C convention widens an integer argument of fewer than 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extension {
    #[default]
    Zero,
    Sign,
}

/// A parameter or a result. The hints of a result count only when it is the only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub ty: Type,
    pub extension: Extension,
    /// During the call, memory that is written is reached either only through this pointer or never
    /// through it. As a result: the pointer is to fresh memory.
    pub no_alias: bool,
    pub non_null: bool,
    /// The callee does not write through this pointer.
    pub read_only: bool,
    /// This many bytes can be read at the pointer throughout the call.
    pub dereferenceable: u64,
}

impl From<Type> for Param {
    fn from(ty: Type) -> Self {
        Param {
            ty,
            extension: Extension::Zero,
            no_alias: false,
            non_null: false,
            read_only: false,
            dereferenceable: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub inline: Inline,
    /// Rarely called: paths that lead to a call are unlikely, and the body is made small.
    pub cold: bool,
    pub no_return: bool,
    pub memory: MemoryEffects,
    /// It returns the results of its one suspending call as they are, and has no other work after it.
    pub only_forwards: bool,
    /// It goes on with a call that has suspended, so it makes its callee run no more often.
    pub only_resumes: bool,
    /// It is top-level code, which runs once though only its address is used.
    pub runs_once: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inline {
    /// The back end decides.
    #[default]
    Default,
    Never,
    /// At every optimization level.
    Always,
    /// Always when optimizing for speed. Without optimization it is a call, which is quicker to compile.
    WhenOptimizing,
}

/// The memory that a function may touch. Back ends infer this for the bodies that they see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemoryEffects {
    #[default]
    Any,
    /// Writes nothing and always returns, so an unused call is dropped.
    ReadOnly,
    /// Touches nothing and always returns: the result depends on the arguments alone.
    None,
    /// Touches only what its pointer arguments point into, and state that this module cannot see.
    Arguments,
    /// Touches only state that this module cannot see.
    Hidden,
}
