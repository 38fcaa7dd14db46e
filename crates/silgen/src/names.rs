//! Readable names for functions.

use apus_sil::{Entry, Symbol};
use apus_types::tree::{ClosureId, ClosureKind};
use apus_types::{AccessorKind, BodyOwner, DeclId, DeclKind};

use crate::Generator;
use crate::dispatch::unpack;

impl Generator<'_> {
    /// Overloads share one.
    pub(crate) fn symbol_name(&self, symbol: Symbol) -> String {
        let program = self.program;
        match symbol {
            Symbol::Main => self.body_name(BodyOwner::Main),
            Symbol::Decl(decl, entry) => self.entry_name(decl, entry),
            Symbol::Closure(owner, closure) => self.closure_name(owner, closure),
            Symbol::InitialValue(variable) => self.body_name(BodyOwner::InitialValue(variable)),
            Symbol::DefaultArgument(decl, position) => {
                self.body_name(BodyOwner::DefaultArgument(decl, position))
            }
            Symbol::GlobalInitializer(variable) => format!("{}.once", self.decl_name(variable)),
            Symbol::Derived { derivation, shape, .. } => {
                format!("{} {}", derivation.name(), program.describe(shape))
            }
            Symbol::Destructor(class) => format!("{}.destroy", self.decl_name(class)),
            Symbol::WitnessThunk { requirement, entry, args } => {
                let args: Vec<String> = unpack(args).into_iter().map(|ty| program.describe(ty)).collect();
                format!("witness of {} for {}", self.entry_name(requirement, entry), args.join(", "))
            }
            Symbol::OverrideThunk { base, entry, class, .. } => {
                format!("override of {} in {}", self.entry_name(base, entry), program.describe(class))
            }
        }
    }

    fn body_name(&self, owner: BodyOwner) -> String {
        match owner {
            BodyOwner::Main => "main".to_owned(),
            BodyOwner::Decl(decl) => self.decl_name(decl),
            BodyOwner::InitialValue(variable) => format!("{}.initial", self.decl_name(variable)),
            BodyOwner::DefaultArgument(decl, position) => {
                format!("{}.default{position}", self.decl_name(decl))
            }
        }
    }

    fn closure_name(&self, owner: BodyOwner, closure: ClosureId) -> String {
        let own = match self.program.body(owner).map(|body| body.closures[closure].kind) {
            Some(ClosureKind::LocalFunction(decl)) => self.program.full_name(decl),
            _ => closure.to_string(),
        };
        format!("{}.{own}", self.body_name(owner))
    }

    fn entry_name(&self, decl: DeclId, entry: Entry) -> String {
        let suffix = match entry {
            Entry::Call => "",
            Entry::Initialize => ".initialize",
            Entry::Get => ".get",
            Entry::Set => ".set",
            Entry::Modify => ".modify",
        };
        self.decl_name(decl) + suffix
    }

    fn decl_name(&self, id: DeclId) -> String {
        let program = self.program;
        let decl = program.decl(id);
        match (&decl.kind, decl.parent, program.owner(id)) {
            (DeclKind::Accessor(kind), Some(storage), _) => {
                format!("{}.{}", self.decl_name(storage), accessor_name(*kind))
            }
            (_, _, Some(owner)) => format!("{}.{}", self.decl_name(owner), program.full_name(id)),
            _ => program.full_name(id),
        }
    }
}

fn accessor_name(kind: AccessorKind) -> &'static str {
    match kind {
        AccessorKind::Get => "get",
        AccessorKind::Set => "set",
        AccessorKind::Read => "read",
        AccessorKind::Modify => "modify",
        AccessorKind::WillSet => "willSet",
        AccessorKind::DidSet => "didSet",
        AccessorKind::Address => "unsafeAddress",
        AccessorKind::MutableAddress => "unsafeMutableAddress",
        AccessorKind::Init => "init",
    }
}
