//! Readable names for functions.

use apus_sil::{Entry, Symbol};
use apus_types::tree::{ClosureId, ClosureKind};
use apus_types::{BodyOwner, DeclId};

use crate::Generator;
use crate::dispatch::unpack;

impl Generator<'_> {
    /// Overloads share one.
    pub(crate) fn symbol_name(&self, symbol: Symbol) -> String {
        let program = self.program;
        match symbol {
            Symbol::Main => program.body_name(BodyOwner::Main),
            Symbol::Decl(decl, entry) => self.entry_name(decl, entry),
            Symbol::Closure(owner, closure) => self.closure_name(owner, closure),
            Symbol::InitialValue(variable) => program.body_name(BodyOwner::InitialValue(variable)),
            Symbol::DefaultArgument(decl, position) => {
                program.body_name(BodyOwner::DefaultArgument(decl, position))
            }
            Symbol::GlobalInitializer(variable) => format!("{}.once", program.member_name(variable)),
            Symbol::Derived { derivation, shape, .. } => {
                format!("{} {}", derivation.name(), program.describe(shape))
            }
            Symbol::Destructor(class) => format!("{}.destroy", program.member_name(class)),
            Symbol::WitnessThunk { requirement, entry, args } => {
                let args: Vec<String> = unpack(args).into_iter().map(|ty| program.describe(ty)).collect();
                format!("witness of {} for {}", self.entry_name(requirement, entry), args.join(", "))
            }
            Symbol::OverrideThunk { base, entry, class, .. } => {
                format!("override of {} in {}", self.entry_name(base, entry), program.describe(class))
            }
        }
    }

    fn closure_name(&self, owner: BodyOwner, closure: ClosureId) -> String {
        let own = match self.program.body(owner).map(|body| body.closures[closure].kind) {
            Some(ClosureKind::LocalFunction(decl)) => self.program.full_name(decl),
            _ => closure.to_string(),
        };
        format!("{}.{own}", self.program.body_name(owner))
    }

    fn entry_name(&self, decl: DeclId, entry: Entry) -> String {
        self.program.member_name(decl) + entry.suffix()
    }
}
