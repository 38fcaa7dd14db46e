//! The one oracle for how much of the program the optimizer may use in each function.
//!
//! The library is visible from everywhere, and its functions see whatever they are used with.

use apus_sil::{Function, Instance, Module, Slot, Symbol, Table};
use apus_source::FileId;
use apus_types::{Access, BodyOwner, DeclId, DeclKind, ModuleId, Program};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// The bodies of the same file, and what `private` and `final` guarantee.
    File,
    /// The same module, and what other modules mark `@inlinable`.
    Module,
    #[default]
    Program,
}

/// Where a function of the user's was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Home {
    module: ModuleId,
    file: FileId,
}

#[derive(Clone, Copy)]
pub struct Visibility<'p> {
    pub program: &'p dyn Program,
    pub scope: Scope,
}

/// The declaration whose body a symbol is or is in. Top-level code and thunks have none.
pub fn declaration_of(symbol: Symbol) -> Option<DeclId> {
    match symbol {
        Symbol::Closure(owner, _) => owner.environment(),
        Symbol::Decl(decl, _) | Symbol::InitialValue(decl) | Symbol::DefaultArgument(decl, _) => Some(decl),
        Symbol::GlobalInitializer(decl) | Symbol::Destructor(decl) => Some(decl),
        _ => None,
    }
}

impl Visibility<'_> {
    /// `None` where it sees everything, as the library's functions and those that the compiler makes up do.
    pub fn home(self, function: &Function) -> Option<Home> {
        self.home_of_symbol(function.origin.as_ref()?.symbol, function)
    }

    /// `function` is the body of `symbol`.
    pub fn home_of_symbol(self, symbol: Symbol, function: &Function) -> Option<Home> {
        match symbol {
            _ if function.is_library || self.scope == Scope::Program => None,
            Symbol::Main | Symbol::Closure(BodyOwner::Main, _) => {
                let insts = function.blocks.values().flat_map(|block| &block.insts);
                let span =
                    insts.filter_map(|inst| inst.location.spans().last()).find(|span| !span.is_none())?;
                Some(Home { module: self.program.main_module(), file: span.file })
            }
            _ => declaration_of(symbol).map(|decl| self.home_of(decl)),
        }
    }

    fn home_of(self, decl: DeclId) -> Home {
        let decl = self.program.decl(decl);
        Home { module: decl.module, file: decl.span.file }
    }

    fn is_within_reach(self, viewer: Home, other: Home) -> bool {
        match self.scope {
            Scope::File => viewer == other,
            Scope::Module => viewer.module == other.module,
            Scope::Program => true,
        }
    }

    /// Whether code in `viewer` may specialize or inline `symbol`.
    pub fn sees_symbol(self, viewer: Option<Home>, symbol: Symbol) -> bool {
        // Closures and default arguments are part of the code that uses them.
        let (Some(viewer), Symbol::Decl(decl, _)) = (viewer, symbol) else { return true };
        let home = self.home_of(decl);
        self.program.is_library(decl)
            || self.is_within_reach(viewer, home)
            || viewer.module != home.module && self.is_inlinable(decl)
    }

    /// An accessor is if its storage is.
    fn is_inlinable(self, decl: DeclId) -> bool {
        let decl = self.program.decl(decl);
        decl.attributes.is_inlinable
            || matches!(decl.kind, DeclKind::Accessor(_))
                && decl.parent.is_some_and(|storage| self.is_inlinable(storage))
    }

    /// Whether `callee` may be inlined into `caller`, or cloned for it.
    pub fn sees_body(self, caller: &Function, callee: &Function) -> bool {
        match &callee.origin {
            // A specialization exists because its body was visible.
            Some(Instance { symbol, args }) if self.scope != Scope::Program && args.is_empty() => {
                self.sees_symbol(self.home(caller), *symbol)
            }
            _ => true,
        }
    }

    /// Whether `caller` may take it that `slot` has no other entries.
    pub fn sees_entries(self, caller: &Function, slot: &Slot) -> bool {
        let (decl, extensible_outside) = match slot.table {
            Table::Shared => return false,
            _ if self.scope == Scope::Program => return true,
            Table::Class(class) => (class.as_nominal().map(|(decl, _)| decl), Access::Open),
            Table::Protocol(protocol) => (Some(protocol), Access::Public),
            Table::Metadata => return false,
        };
        let extensible_outside =
            if self.scope == Scope::File { Access::Internal } else { extensible_outside };
        let Some(viewer) = self.home(caller) else { return true };
        decl.is_some_and(|decl| {
            self.program.decl(decl).access < extensible_outside
                && self.is_within_reach(viewer, self.home_of(decl))
        })
    }

    /// Whether a pass may rely on having seen every use of a type or a global.
    pub fn sees_whole_program(self, module: &Module) -> bool {
        let mut homes = module.live_functions().filter_map(|(_, function)| self.home(function));
        let first = homes.next();
        !module.is_open() && first.is_none_or(|first| homes.all(|other| self.is_within_reach(first, other)))
    }
}
