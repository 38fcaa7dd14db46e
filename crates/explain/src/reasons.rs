//! Why each cost is still there, from the optimizer's remarks and from the code that it has left.

use apus_layout::BUFFER_SIZE;
use apus_opt::{Level, Scope};
use apus_sil::{Builtin, Callee, Function, Location, Module, Op, Slot, Symbol, Table, Value};
use apus_source::Span;
use apus_types::{DeclId, DeclKind, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::findings::Step;
use crate::{Build, Cost};

/// How many types a reason names before it counts the rest.
const MOST_NAMED: usize = 4;
/// Finding where a value comes from or goes searches its function, which is not worth it in a huge one.
const MOST_SEARCHED_VALUES: usize = 5_000;

/// What passes have said, by where the instruction was written and inlined.
pub(crate) struct Remarks<'a>(FxHashMap<(Vec<Span>, bool), &'a str>);

impl<'a> Remarks<'a> {
    pub fn new(module: &'a Module) -> Self {
        let key = |location: &Location, pass| (location.spans().collect(), pass == "exclusivity");
        Remarks(
            module
                .remarks
                .iter()
                .map(|remark| (key(&remark.location, remark.pass), remark.reason.as_str()))
                .collect(),
        )
    }

    /// A remark made before further inlining knows only the inner part of the location.
    fn about(&self, step: Step<'_>, cost: Cost) -> Option<&'a str> {
        let spans: Vec<Span> = step.location.spans().collect();
        let lookup =
            |length| self.0.get(&(spans[..length].to_vec(), cost == Cost::ExclusivityCheck)).copied();
        (1..=spans.len()).rev().find_map(lookup)
    }
}

impl Build<'_> {
    pub(crate) fn reason(&self, step: Step<'_>, cost: Cost, remarks: &Remarks<'_>) -> String {
        let operand = |position: usize| self.name(step.function.type_of(step.operands[position]));
        match (cost, step.callee) {
            (Cost::Allocation, _) => self.allocation_reason(step, remarks.about(step, cost)),
            (Cost::ExistentialBox, _) => self.box_reason(step),
            (Cost::CowCopy, _) => {
                let storage = self.storage_name(step.function.type_of(step.operands[0]));
                format!("{storage} is copied if another value shares it")
            }
            (Cost::DynamicCast, None) => {
                let result =
                    step.result.map(|result| step.function.type_of(result)).unwrap_or_else(Type::any);
                let is_conditional = step.op == Some(&Op::Cast { is_forced: false });
                let target = self.program.wrapped_type(result).filter(|_| is_conditional).unwrap_or(result);
                format!("whether this {} is a {} is not known until it runs", operand(0), self.name(target))
            }
            (Cost::DynamicCast, _) => "generic code that is shared casts through metadata".to_owned(),
            (Cost::SharedGenericCall, _) => self.shared_reason(step),
            (Cost::VtableCall | Cost::WitnessCall, Some(&Callee::Table(slot))) => {
                self.table_reason(&self.module.slots[slot])
            }
            (Cost::ClosureCall | Cost::VtableCall | Cost::WitnessCall, _) => {
                match self.origin_of(step.function, step.operands[step.operands.len() - 1]) {
                    Some(variable) => format!("the closure in {variable} is not known here"),
                    None => self.unless_unoptimized(
                        "which closure this is is not known here",
                        "calls every closure indirectly",
                    ),
                }
            }
            (Cost::Retain | Cost::Release, _) => self.counting_reason(step, cost),
            (Cost::ExclusivityCheck, _) => {
                let variable = match step.op {
                    Some(&Op::BeginAccess { storage: Some(decl), .. }) => self.decl_name(decl),
                    _ => "a captured variable".to_owned(),
                };
                let why = remarks.about(step, cost).unwrap_or("another access may be in progress");
                format!("{variable}: {}", self.unless_unoptimized(why, "checks every access"))
            }
        }
    }

    /// `inner` has the cost, and is reached from `call`.
    pub(crate) fn reason_within(
        &self,
        call: Step<'_>,
        inner: Step<'_>,
        cost: Cost,
        remarks: &Remarks<'_>,
    ) -> String {
        match cost {
            Cost::Retain | Cost::Release => self.indirect_reason(call, cost),
            Cost::SharedGenericCall => self.reason(inner, cost, remarks),
            _ => format!("{}, in {}", self.reason(inner, cost, remarks), self.callee_name(call)),
        }
    }

    /// For a cost of the code that a step runs.
    pub(crate) fn indirect_reason(&self, step: Step<'_>, cost: Cost) -> String {
        let what = match cost {
            Cost::Retain => "values are copied",
            Cost::Release => "values are destroyed",
            Cost::Allocation => "memory is allocated",
            Cost::ExistentialBox => "values are boxed",
            Cost::CowCopy => "shared storage is copied",
            Cost::DynamicCast => "values are cast",
            Cost::ExclusivityCheck => "accesses are checked",
            Cost::SharedGenericCall | Cost::WitnessCall | Cost::VtableCall | Cost::ClosureCall => {
                "indirect calls are made"
            }
        };
        match step.op {
            Some(Op::Destroy) => {
                format!("{what} when {} is destroyed", self.name(step.function.type_of(step.operands[0])))
            }
            Some(&Op::InitializeGlobal(variable)) => {
                format!("{what} when {} is initialized", self.decl_name(variable))
            }
            Some(Op::Cast { .. }) => format!("{what} when the cast makes its result"),
            _ => format!("{what} in {}", self.callee_name(step)),
        }
    }

    fn unless_unoptimized(&self, optimized: &str, habit: &str) -> String {
        if self.configuration.level == Level::None { format!("-Onone {habit}") } else { optimized.to_owned() }
    }

    fn allocation_reason(&self, step: Step<'_>, remark: Option<&str>) -> String {
        let Some((op, result)) = step.op.filter(|_| step.callee.is_none()).zip(step.result) else {
            return "memory is allocated through the runtime".to_owned();
        };
        let ty = step.function.type_of(result);
        let what = match (op, ty.kind()) {
            (Op::MakeClosure { .. }, _) => "a closure's captured values".to_owned(),
            (_, &TypeKind::Box(content)) => {
                format!("a box for a captured or indirect {}", self.name(content))
            }
            (Op::Builtin(Builtin::AllocateWithTail, _), _) => self.storage_name(ty),
            _ => format!("an instance of {}", self.name(ty)),
        };
        if self.configuration.level == Level::None
            || step.function.is_library && self.position(step.location).is_none()
        {
            return what;
        }
        match (self.destination_of(step.function, result), remark) {
            (Some(destination), _) => format!("{what}: it escapes into {destination}"),
            (None, Some(remark)) => format!("{what}: {remark}"),
            (None, None) => what,
        }
    }

    /// The library's storage classes by what they are for.
    fn storage_name(&self, ty: Type) -> String {
        let program = self.program;
        match (program.library_args(ty, "_ArrayStorage"), program.library_args(ty, "_HashStorage")) {
            (Some(args), _) => format!("the storage of {}", self.name(program.array(args[0]))),
            (_, Some(&[key, value])) if value.is_void() => {
                format!("the storage of {}", self.name(program.library_type("Set", &[key])))
            }
            (_, Some(args)) => {
                format!("the storage of {}", self.name(program.library_type("Dictionary", args)))
            }
            _ if ["_StringStorage", "_TaggedObject"]
                .iter()
                .any(|name| program.library_args(ty, name).is_some()) =>
            {
                "the storage of a long `String`".to_owned()
            }
            _ => self.name(ty),
        }
    }

    fn box_reason(&self, step: Step<'_>) -> String {
        let (Some(op), Some(result)) = (step.op, step.result) else {
            return "the value does not fit inline".to_owned();
        };
        let (operand, result) = (step.function.type_of(step.operands[0]), step.function.type_of(result));
        if *op == Op::ExistentialAddress {
            return format!("a boxed {} is copied before it is changed, if it is shared", self.name(result));
        }
        let size = self.layouts.of(operand).size;
        if result == self.program.any_error() {
            format!("an error is always boxed, here {}", self.name(operand))
        } else if size > BUFFER_SIZE {
            format!("{} is {size} bytes and the inline buffer holds {BUFFER_SIZE}", self.name(operand))
        } else {
            format!("{} needs more alignment than the inline buffer has", self.name(operand))
        }
    }

    fn counting_reason(&self, step: Step<'_>, cost: Cost) -> String {
        let Some(&value) = step.operands.first() else { return self.indirect_reason(step, cost) };
        let ty = step.function.type_of(value);
        let name = self.storage_name(ty);
        let references = match self.layouts.anatomy(ty).references {
            0 | 1 => String::new(),
            count => format!(", with {count} references,"),
        };
        match (step.op, self.origin_of(step.function, value)) {
            (Some(Op::Destroy), _) => format!("{name}{references} is destroyed"),
            (Some(Op::LoadReference), _) => {
                "reading a weak or unowned reference makes a strong one".to_owned()
            }
            (Some(Op::Cast { .. }), _) => "the cast copies its result".to_owned(),
            (Some(Op::Copy | Op::Load(_)), Some(variable)) => {
                format!("{name}{references} is copied out of {variable}")
            }
            (Some(Op::Copy | Op::Load(_)), None) => format!("{name}{references} is copied"),
            _ => format!("{name} is counted"),
        }
    }

    fn table_reason(&self, slot: &Slot) -> String {
        let member = member_name(slot);
        let types = self.implementers(slot);
        match (slot.table, &types[..]) {
            (Table::Shared, _) => format!(
                "generic code that is not specialized looks up `{}`",
                member.trim_start_matches("shared ")
            ),
            (Table::Class(_), [_, _, ..]) => {
                format!("`{member}` is overridden in {}", self.names(&types[1..], "and"))
            }
            (_, [_, _, ..]) => format!("`{member}` may be that of {}", self.names(&types, "or")),
            _ if self.configuration.level == Level::None => {
                format!("-Onone calls `{member}` through its table")
            }
            _ if self.configuration.scope == Scope::Program => {
                format!("shared generic code may add types that have `{member}`")
            }
            (table, _) => {
                let what = if matches!(table, Table::Class(_)) { "override" } else { "implement" };
                format!("code outside this {} may {what} `{member}`", self.configuration.scope_name())
            }
        }
    }

    /// One type for each implementation, superclasses first.
    pub(crate) fn implementers(&self, slot: &Slot) -> Vec<Type> {
        let mut entries: Vec<_> = slot.entries.iter().filter(|(ty, _)| ty.is_concrete()).collect();
        entries.sort_by_key(|&(&ty, _)| self.program.ancestors(ty, None).count());
        let mut seen = FxHashSet::default();
        let mut types: Vec<Type> =
            entries.into_iter().filter(|(_, function)| seen.insert(**function)).map(|(&ty, _)| ty).collect();
        // The class that declares the member may have no instances of its own.
        if let (Table::Class(base), [first, _, ..]) = (slot.table, &types[..])
            && *first != base
        {
            types.insert(0, base);
        }
        types
    }

    fn shared_reason(&self, step: Step<'_>) -> String {
        let Some(decl) = self.callee_decl(step) else {
            return "generic code that is shared finds its callee through metadata".to_owned();
        };
        let why = match self.configuration.scope {
            _ if self.configuration.shares_generics => "--no-specialize was given",
            Scope::File | Scope::Module if self.is_hidden_in_module(decl) => {
                "the body is in another module and not `@inlinable`"
            }
            Scope::File => "the body is in another file",
            _ => "it has too many instances, or ever larger ones",
        };
        format!("{} is not specialized: {why}", self.decl_name(decl))
    }

    pub(crate) fn is_hidden_in_module(&self, decl: DeclId) -> bool {
        let declared = self.program.decl(decl);
        declared.module != self.program.main_module()
            && !self.program.is_library(decl)
            && !declared.attributes.is_inlinable
    }

    pub(crate) fn callee_decl(&self, step: Step<'_>) -> Option<DeclId> {
        let &Callee::Function(id) = step.callee? else { return None };
        match self.module.function(id).origin.as_ref()?.symbol {
            Symbol::Decl(decl, _) | Symbol::WitnessThunk { requirement: decl, .. } => Some(decl),
            _ => None,
        }
    }

    /// The library's private helpers mean nothing to a reader.
    fn callee_name(&self, call: Step<'_>) -> String {
        match self.callee_decl(call).map(|decl| self.decl_name(decl)) {
            Some(name) if !name.starts_with("`_") && !name.contains("._") => name,
            _ if matches!(call.callee, Some(Callee::Table(_) | Callee::Value)) => {
                "the function that is called".to_owned()
            }
            _ => "the library".to_owned(),
        }
    }

    /// The variable that a value is read from, or an address points into.
    fn origin_of(&self, function: &Function, mut value: Value) -> Option<String> {
        let insts = || function.blocks.values().flat_map(|block| &block.insts);
        while function.values.len() <= MOST_SEARCHED_VALUES {
            let inst = insts().find(|inst| inst.results.contains(&value))?;
            match inst.op {
                Op::FieldAddress(variable) | Op::GlobalAddress(variable)
                    if !self.program.is_library(variable) =>
                {
                    return Some(self.decl_name(variable));
                }
                Op::PointerToAddress => return Some("a collection".to_owned()),
                Op::Load(_)
                | Op::Copy
                | Op::Extract(_)
                | Op::Payload(_)
                | Op::ElementAddress(_)
                | Op::PayloadAddress => {
                    value = inst.operands[0];
                }
                _ => return None,
            }
        }
        None
    }

    /// The variable that a new object, or a value that holds it, is stored in.
    fn destination_of(&self, function: &Function, object: Value) -> Option<String> {
        let mut holders = FxHashSet::from_iter([object]);
        for step in Step::all(function).take(MOST_SEARCHED_VALUES) {
            match step.op {
                Some(Op::Store) if holders.contains(&step.operands[0]) => {
                    if let Some((variable, at)) =
                        self.origin_of(function, step.operands[1]).zip(self.position(step.location))
                    {
                        return Some(format!("{variable} on line {}", at.line));
                    }
                }
                Some(Op::Copy | Op::Enum(_) | Op::Aggregate | Op::Reinterpret | Op::MakeExistential)
                    if step.operands.iter().any(|value| holders.contains(value)) =>
                {
                    holders.extend(step.result);
                }
                _ => {}
            }
        }
        None
    }

    pub(crate) fn name(&self, ty: Type) -> String {
        format!("`{}`", self.program.describe(ty))
    }

    pub(crate) fn decl_name(&self, id: DeclId) -> String {
        let program = self.program;
        let decl = program.decl(id);
        let member = decl.parent.filter(|_| matches!(decl.kind, DeclKind::Accessor(_))).unwrap_or(id);
        match program.owner(member) {
            Some(owner) => format!("`{}.{}`", program.decl(owner).name, program.full_name(member)),
            None => format!("`{}`", program.full_name(member)),
        }
    }

    fn names(&self, types: &[Type], conjunction: &str) -> String {
        let mut names: Vec<String> = types.iter().take(MOST_NAMED).map(|&ty| self.name(ty)).collect();
        if types.len() > MOST_NAMED {
            names.push(format!("{} more", types.len() - MOST_NAMED));
        }
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} {conjunction} {last}", names.join(", ")) }
    }
}

/// The name of a slot without its generic arguments and its number.
pub(crate) fn member_name(slot: &Slot) -> String {
    let name = slot.name.split('#').next().unwrap_or_default();
    let (base, labels) = name.split_at(
        name.rfind('(').filter(|_| name.contains(":)") || name.contains("()")).unwrap_or(name.len()),
    );
    match (base.find('<'), base.rfind('>')) {
        // The name of an operator may have these characters too, but not after a letter.
        (Some(open), Some(close)) if open < close && base[..open].ends_with(char::is_alphanumeric) => {
            format!("{}{}{labels}", &base[..open], &base[close + 1..])
        }
        _ => name.to_owned(),
    }
}
