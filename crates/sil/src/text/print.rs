//! The printer.

use apus_types::{Convention, DeclId, Program, Type};

use super::{INLINE_WORDS, WORDS};
use crate::{
    Block, CallDispatch, Callee, Entry, Function, FunctionId, Inst, Module, Op, Ownership, Param, Signature,
    Slot, Symbol, SymbolCall, Table, Terminator, TerminatorKind, Value,
};

pub fn print_module(program: &dyn Program, module: &Module) -> String {
    let printer = Printer { program, module: Some(module) };
    let functions = module.live_functions().map(|(_, function)| printer.function(function));
    let tables = Some(printer.tables(module)).filter(|text| !text.is_empty());
    join(tables.into_iter().chain(functions), "\n")
}

/// `module` names the callees, after specialization.
pub fn print_function(program: &dyn Program, module: Option<&Module>, function: &Function) -> String {
    Printer { program, module }.function(function)
}

pub struct Printer<'a> {
    pub program: &'a dyn Program,
    pub module: Option<&'a Module>,
}

impl Printer<'_> {
    fn tables(&self, module: &Module) -> String {
        let mut lines = Vec::new();
        let with = |function: Option<FunctionId>| {
            function.map_or(String::new(), |id| format!(" = {}", self.function_name(id, None)))
        };
        for (&decl, global) in &module.globals {
            lines.push(format!(
                "global {} : {}{}",
                self.decl(decl),
                self.ty(global.ty),
                with(global.initializer)
            ));
        }
        for (&class, &destructor) in &module.classes {
            lines.push(format!("class {}{}", self.ty(class), with(destructor)));
        }
        lines.extend(module.dynamic_types.iter().map(|&ty| format!("dynamic {}", self.ty(ty))));
        lines.extend(module.reflected_types.iter().map(|&ty| format!("reflected {}", self.ty(ty))));
        lines.extend(module.cast_protocols.iter().map(|&decl| format!("cast_protocol {}", self.decl(decl))));
        lines.extend(
            module.slots.values().filter(|slot| !slot.entries.is_empty()).map(|slot| self.slot(slot)),
        );
        lines.extend(module.cast_hook.map(|hook| format!("cast_hook{}", with(Some(hook)))));
        lines.into_iter().map(|line| line + "\n").collect()
    }

    fn slot(&self, slot: &Slot) -> String {
        let table = match slot.table {
            Table::Class(class) => format!("vtable {}", self.ty(class)),
            Table::Protocol(protocol) => format!("witness_table {}", self.decl(protocol)),
            Table::Metadata => "metadata".to_owned(),
            Table::Shared => "shared".to_owned(),
        };
        let params = slot.signature.params.iter().map(|param| self.param(param));
        let entries = slot.entries.iter();
        let entries =
            entries.map(|(&ty, &id)| format!("  {} = {}\n", self.ty(ty), self.function_name(id, None)));
        format!(
            "slot {}({}){} on {} in {table} {{\n{}}}",
            quote_name(&slot.name),
            join(params, ", "),
            self.effects(&slot.signature),
            slot.receiver,
            join(entries, "")
        )
    }

    pub fn function(&self, function: &Function) -> String {
        let mut text = String::new();
        for (word, _) in INLINE_WORDS.iter().filter(|(_, inline)| *inline == function.inline) {
            text += &format!("{word} ");
        }
        let params = function.params().iter().zip(&function.signature.params);
        let params = join(params.map(|(value, param)| format!("{value}: {}", self.param(param))), ", ");
        text += &format!(
            "func {}({params}){} {{\n",
            quote_name(&function.name),
            self.effects(&function.signature)
        );
        for block in function.reverse_postorder() {
            text += &self.label(function, block);
            for inst in &function.blocks[block].insts {
                text += &format!("  {}\n", self.inst(function, inst));
            }
            text += &format!("  {}\n", self.terminator(function, &function.blocks[block].terminator));
        }
        text + "}\n"
    }

    fn label(&self, function: &Function, block: Block) -> String {
        let params = &function.blocks[block].params;
        if block == Function::ENTRY || params.is_empty() {
            return format!("{block}:\n");
        }
        let params = params.iter().map(|&param| format!("{param}: {}", self.value_type(function, param)));
        format!("{block}({}):\n", join(params, ", "))
    }

    fn param(&self, param: &Param) -> String {
        let convention = match param.convention {
            Convention::Borrowed => "borrowed ",
            Convention::Owned => "",
            Convention::Inout => "inout ",
        };
        format!("{}{convention}{}", if param.may_alias { "aliased " } else { "" }, self.ty(param.ty))
    }

    fn effects(&self, signature: &Signature) -> String {
        let throws = signature.throws.map_or(String::new(), |ty| format!(" throws({})", self.ty(ty)));
        let yields =
            signature.yields.map_or(String::new(), |param| format!(" yields({})", self.param(&param)));
        format!("{throws}{yields} -> {}", self.ty(signature.result))
    }

    pub fn inst(&self, function: &Function, inst: &Inst) -> String {
        let text = spaced(self.op(function, &inst.op), &values(&inst.operands));
        if inst.results.is_empty() {
            return text;
        }
        let types = inst.results.iter().map(|&result| self.value_type(function, result));
        format!("{} = {text} : {}", values(&inst.results), join(types, ", "))
    }

    fn op(&self, function: &Function, op: &Op) -> String {
        match op {
            Op::Integer(value) => format!("integer {value}"),
            Op::Float(bits) if f64::from_bits(*bits).is_finite() => {
                format!("float {:?}", f64::from_bits(*bits))
            }
            Op::Float(bits) => format!("float {bits:#x}"),
            Op::String(text) => format!("string {}", quote(text)),
            Op::Bytes(bytes) => {
                format!("bytes [{}]", bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(", "))
            }
            Op::Strings(texts) => {
                format!("strings [{}]", texts.iter().map(|text| quote(text)).collect::<Vec<_>>().join(", "))
            }
            Op::Extract(index) => format!("extract {index}"),
            Op::Enum(case) => format!("enum {case}"),
            Op::Payload(case) => format!("payload {case}"),
            Op::ElementAddress(index) => format!("element_address {index}"),
            Op::FieldAddress(decl) => format!("field_address {}", self.decl(*decl)),
            Op::GlobalAddress(decl) => format!("global_address {}", self.decl(*decl)),
            Op::InitializeGlobal(decl) => format!("initialize_global {}", self.decl(*decl)),
            Op::BeginAccess { modifies, storage } => {
                let access = format!("begin_access {}", if *modifies { "modify" } else { "read" });
                spaced(access, &storage.map_or(String::new(), |decl| self.decl(decl)))
            }
            Op::MakeClosure { callee, on_stack } => {
                let word = if *on_stack { "stack_closure" } else { "closure" };
                format!("{word} {}", self.callee(function, callee))
            }
            Op::Call(callee) => format!("call {}", self.callee(function, callee)),
            Op::BeginCall(callee) => format!("begin_call {}", self.callee(function, callee)),
            Op::Builtin(builtin, args) => format!("builtin {}{}", builtin.name(), self.arguments(args)),
            Op::NameVariable { name, .. } => format!("name_variable {}", quote(name)),
            Op::TrapIf(message) => format!("trap_if {}", quote(message)),
            _ => match WORDS.iter().find(|(_, simple)| simple == op) {
                Some((word, _)) => (*word).to_owned(),
                None => format!("{op:?}"),
            },
        }
    }

    pub fn terminator(&self, function: &Function, terminator: &Terminator) -> String {
        let word = match &terminator.kind {
            TerminatorKind::Return => "return".to_owned(),
            TerminatorKind::Throw => "throw".to_owned(),
            TerminatorKind::Jump => "jump".to_owned(),
            TerminatorKind::Branch => "branch".to_owned(),
            TerminatorKind::SwitchEnum(cases) => format!("switch_enum {cases:?}"),
            TerminatorKind::TryCall(callee) => format!("try_call {}", self.callee(function, callee)),
            TerminatorKind::Unreachable => "unreachable".to_owned(),
        };
        let targets = terminator.targets.iter().map(|target| match &target.args[..] {
            [] => target.block.to_string(),
            args => format!("{}({})", target.block, values(args)),
        });
        let text = spaced(word, &values(&terminator.operands));
        match terminator.kind {
            TerminatorKind::Jump => spaced(text, &join(targets, ", ")),
            _ if terminator.targets.is_empty() => text,
            _ => format!("{text} to {}", join(targets, ", ")),
        }
    }

    fn callee(&self, caller: &Function, callee: &Callee) -> String {
        match (callee, self.module) {
            (Callee::Symbol(call), _) => self.symbol_call(call),
            (Callee::Function(id), _) => self.function_name(*id, Some(caller)),
            (Callee::Table(slot), Some(module)) => {
                let slot = &module.slots[*slot];
                let word = match slot.table {
                    Table::Class(_) => "vtable",
                    Table::Shared => "shared",
                    Table::Protocol(_) | Table::Metadata => "witness_table",
                };
                format!("{word} {}", quote_name(&slot.name))
            }
            (Callee::Table(slot), None) => slot.to_string(),
            (Callee::Value, _) => "value".to_owned(),
            (Callee::External(name), _) => format!("external {}", quote_name(name)),
        }
    }

    /// A function that is out of the module is the one being printed.
    fn function_name(&self, id: FunctionId, printed: Option<&Function>) -> String {
        let function = self.module.and_then(|module| module.functions.get(id)?.as_ref().or(printed));
        function.map_or_else(|| id.to_string(), |function| quote_name(&function.name))
    }

    fn symbol_call(&self, call: &SymbolCall) -> String {
        let dispatch = match call.dispatch {
            CallDispatch::Static => "",
            CallDispatch::Class => "class_member ",
            CallDispatch::Witness => "requirement ",
        };
        let opened = call.opened.iter().map(|(operand, _)| format!(" opening {operand}"));
        let name = quote_name(&self.symbol(call.instance.symbol));
        format!("{dispatch}{name}{}{}", self.arguments(&call.instance.args), join(opened, ""))
    }

    /// Readable, though not unique among overloads.
    pub fn symbol(&self, symbol: Symbol) -> String {
        let path = |decl: DeclId| self.owner_prefix(decl) + &self.program.full_name(decl);
        let member = |decl: DeclId, entry: Entry| path(decl) + entry.suffix();
        match symbol {
            Symbol::Main => "main".to_owned(),
            Symbol::Decl(decl, entry) => member(decl, entry),
            Symbol::Closure(owner, closure) => {
                format!("{closure} in {}", owner.environment().map_or("main".to_owned(), path))
            }
            Symbol::InitialValue(decl) => format!("initial value of {}", path(decl)),
            Symbol::DefaultArgument(decl, index) => format!("default argument {index} of {}", path(decl)),
            Symbol::GlobalInitializer(decl) => format!("initializer of {}", path(decl)),
            Symbol::Derived { derivation, .. } => derivation.name().to_owned(),
            Symbol::Destructor(decl) => format!("destructor of {}", path(decl)),
            Symbol::WitnessThunk { requirement, entry, args } => {
                format!("witness of {} for {}", member(requirement, entry), self.program.describe(args))
            }
            Symbol::OverrideThunk { base, entry, class, .. } => {
                format!("override of {} in {}", member(base, entry), self.program.describe(class))
            }
        }
    }

    fn owner_prefix(&self, decl: DeclId) -> String {
        let prefix = |owner| format!("{}{}.", self.owner_prefix(owner), self.program.decl(owner).name);
        self.program.owner(decl).map_or(String::new(), prefix)
    }

    fn decl(&self, decl: DeclId) -> String {
        format!("#{}{}", self.owner_prefix(decl), self.program.decl(decl).name)
    }

    /// In angle brackets, or nothing if there are none.
    pub fn arguments(&self, args: &[Type]) -> String {
        if args.is_empty() {
            String::new()
        } else {
            format!("<{}>", join(args.iter().map(|&arg| self.ty(arg)), ", "))
        }
    }

    fn value_type(&self, function: &Function, value: Value) -> String {
        let ownership = match function.ownership(value) {
            Ownership::Owned => "",
            Ownership::Borrowed => "borrowed ",
            Ownership::Address => "inout ",
        };
        format!("{ownership}{}", self.ty(function.type_of(value)))
    }

    fn ty(&self, ty: Type) -> String {
        self.program.describe(ty)
    }
}

fn values(values: &[Value]) -> String {
    join(values.iter().map(Value::to_string), ", ")
}

fn spaced(first: String, second: &str) -> String {
    if second.is_empty() { first } else { format!("{first} {second}") }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<String>>().join(separator)
}

fn quote_name(name: &str) -> String {
    let is_word = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_word { format!("@{name}") } else { format!("@{}", quote(name)) }
}

fn quote(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    format!("\"{}\"", join(text.chars().map(escape), ""))
}
