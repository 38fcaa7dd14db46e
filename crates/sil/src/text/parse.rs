//! Reads a specialized module as the printer writes it. Values and blocks may have any names, and the
//! function `@main` is the module's. The tables of shared code, whose types have parameters, are not read.

use apus_source::{Name, Span};
use apus_types::{Convention, Inline, Program, Type, Types};
use cranelift_entity::EntityRef;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::parse_types::Reader;
use super::scanner::{Parsed, Scanner};
use super::{INLINE_WORDS, WORDS};
use crate::{
    Block, Builtin, Callee, Function, FunctionId, Global, Inst, Location, Module, Op, Ownership, Param,
    Signature, Slot, SlotId, Table, Terminator, TerminatorKind, Value, ValueData, Values,
};

pub fn parse_module(program: &dyn Program, text: &str) -> Result<Module, String> {
    let reader = Reader { scanner: Scanner::new(text), program };
    let mut names = Names::default();
    // Functions are numbered in the order of their definitions, which printing keeps.
    for line in text.lines() {
        let mut scanner = Scanner::new(line);
        inline_word(&mut scanner);
        if scanner.eat("func") {
            names.functions.insert(scanner.name()?, FunctionId::new(names.functions.len()));
        } else if scanner.eat("slot") {
            names.slots.insert(scanner.name()?, SlotId::new(names.slots.len()));
        }
    }
    let mut module = Module { main: names.functions.get("main").copied(), ..Module::default() };
    let mut parser = Parser { reader, names };
    while !parser.reader.scanner.is_done() {
        parser.item(&mut module)?;
    }
    Ok(module)
}

#[derive(Default)]
struct Names {
    functions: FxHashMap<String, FunctionId>,
    slots: FxHashMap<String, SlotId>,
}

struct Parser<'a> {
    reader: Reader<'a>,
    names: Names,
}

/// A function that is being read. A value or block is made when it is first named.
struct Body<'a> {
    function: Function,
    values: FxHashMap<&'a str, Value>,
    blocks: FxHashMap<&'a str, Block>,
}

impl<'a> Body<'a> {
    fn value(&mut self, scanner: &mut Scanner<'a>) -> Parsed<Value> {
        scanner.expect("%")?;
        let add = || self.function.add_value(Type::error(), Ownership::Owned);
        Ok(*self.values.entry(scanner.word()?).or_insert_with(add))
    }

    /// As many as there are on this line.
    fn values(&mut self, scanner: &mut Scanner<'a>) -> Parsed<Values> {
        let mut values = Values::new();
        while scanner.sees("%") && !scanner.starts_line() {
            values.push(self.value(scanner)?);
            scanner.eat(",");
        }
        Ok(values)
    }

    fn block(&mut self, scanner: &mut Scanner<'a>) -> Parsed<Block> {
        let is_first = self.blocks.is_empty();
        let add = || if is_first { Function::ENTRY } else { self.function.add_block() };
        Ok(*self.blocks.entry(scanner.word()?).or_insert_with(add))
    }
}

fn inline_word(scanner: &mut Scanner<'_>) -> Inline {
    INLINE_WORDS.iter().find(|(word, _)| scanner.eat(word)).map_or(Inline::Default, |&(_, inline)| inline)
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.reader.scanner.eat(token)
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        self.reader.scanner.expect(token)
    }

    fn item(&mut self, module: &mut Module) -> Parsed<()> {
        if self.eat("global") {
            let variable = self.reader.decl()?;
            self.expect(":")?;
            module
                .globals
                .insert(variable, Global { ty: self.reader.ty()?, initializer: self.assigned_function()? });
        } else if self.eat("class") {
            module.classes.insert(self.reader.ty()?, self.assigned_function()?);
        } else if self.eat("dynamic") {
            module.dynamic_types.insert(self.reader.ty()?);
        } else if self.eat("reflected") {
            module.reflected_types.insert(self.reader.ty()?);
        } else if self.eat("cast_protocol") {
            module.cast_protocols.insert(self.reader.decl()?);
        } else if self.eat("cast_hook") {
            module.cast_hook = self.assigned_function()?;
        } else if self.eat("slot") {
            module.slots.push(self.slot()?);
        } else {
            module.functions.push(Some(self.function()?));
        }
        Ok(())
    }

    fn assigned_function(&mut self) -> Parsed<Option<FunctionId>> {
        self.eat("=").then(|| named(&mut self.reader.scanner, &self.names.functions)).transpose()
    }

    fn slot(&mut self) -> Parsed<Slot> {
        let name = self.reader.scanner.name()?;
        self.expect("(")?;
        let params = self.reader.list(")", param)?;
        let signature = self.signature(params)?;
        self.expect("on")?;
        let receiver = self.reader.scanner.number()?;
        self.expect("in")?;
        let table = if self.eat("vtable") {
            Table::Class(self.reader.ty()?)
        } else if self.eat("witness_table") {
            Table::Protocol(self.reader.decl()?)
        } else {
            self.expect("metadata").map(|()| Table::Metadata)?
        };
        self.expect("{")?;
        let mut entries = IndexMap::new();
        while !self.eat("}") {
            let ty = self.reader.ty()?;
            self.expect("=")?;
            entries.insert(ty, named(&mut self.reader.scanner, &self.names.functions)?);
        }
        Ok(Slot { name, table, receiver, signature, entries })
    }

    fn signature(&mut self, params: Vec<Param>) -> Parsed<Signature> {
        let throws = self.reader.throws()?;
        let yields = if self.eat("yields(") { self.reader.list(")", param)?.pop() } else { None };
        self.expect("->")?;
        Ok(Signature { params, throws, yields, result: self.reader.ty()? })
    }

    fn function(&mut self) -> Parsed<Function> {
        let inline = inline_word(&mut self.reader.scanner);
        self.expect("func")?;
        let name = self.reader.scanner.name()?;
        self.expect("(")?;
        let mut param_names = Vec::new();
        let params = self.reader.list(")", |reader| {
            reader.scanner.expect("%")?;
            param_names.push(reader.scanner.word()?);
            reader.scanner.expect(":")?;
            param(reader)
        })?;
        let function = Function { inline, ..Function::new(name, self.signature(params)?, Span::NONE) };
        let values = param_names.into_iter().zip(function.params().iter().copied()).collect();
        let mut body = Body { function, values, blocks: FxHashMap::default() };
        self.expect("{")?;
        while !self.eat("}") {
            self.block(&mut body)?;
        }
        Ok(body.function)
    }

    fn block(&mut self, body: &mut Body<'a>) -> Parsed<()> {
        let block = body.block(&mut self.reader.scanner)?;
        if self.eat("(") {
            body.function.blocks[block].params = self.reader.list(")", |reader| {
                let param = body.value(&mut reader.scanner)?;
                reader.scanner.expect(":")?;
                body.function.values[param] = value_type(reader)?;
                Ok(param)
            })?;
        }
        self.expect(":")?;
        loop {
            if let Some(terminator) = self.terminator(body)? {
                body.function.blocks[block].terminator = terminator;
                return Ok(());
            }
            let inst = self.inst(body)?;
            body.function.blocks[block].insts.push(inst);
        }
    }

    fn inst(&mut self, body: &mut Body<'a>) -> Parsed<Inst> {
        let results = match self.reader.scanner.sees("%") {
            true => self.reader.list("=", |reader| body.value(&mut reader.scanner))?,
            false => Vec::new(),
        };
        let op = self.op()?;
        let operands = body.values(&mut self.reader.scanner)?;
        for (index, &result) in results.iter().enumerate() {
            self.expect(if index == 0 { ":" } else { "," })?;
            body.function.values[result] = value_type(&mut self.reader)?;
        }
        Ok(Inst::new(op, &operands, &results, Location::NONE))
    }

    fn op(&mut self) -> Parsed<Op> {
        let start = self.reader.scanner.clone();
        let scanner = &mut self.reader.scanner;
        Ok(match scanner.word()? {
            "integer" => Op::Integer(scanner.number()?),
            "float" => {
                let numeral = scanner.numeral()?;
                let bits = match numeral.strip_prefix("0x") {
                    Some(digits) => u64::from_str_radix(digits, 16).ok(),
                    None => numeral.parse().ok().map(f64::to_bits),
                };
                bits.map_or_else(|| start.expected("a floating-point number"), |bits| Ok(Op::Float(bits)))?
            }
            "string" => Op::String(Name::from(&scanner.quoted()?)),
            "bytes" => {
                scanner.expect("[")?;
                Op::Bytes(self.reader.list("]", |reader| reader.scanner.number())?.into())
            }
            "strings" => {
                scanner.expect("[")?;
                Op::Strings(self.reader.list("]", |reader| Ok(Name::from(&reader.scanner.quoted()?)))?.into())
            }
            "name_variable" => Op::NameVariable { name: Name::from(&scanner.quoted()?), scope: None },
            "trap_if" => Op::TrapIf(Name::from(&scanner.quoted()?)),
            "extract" => Op::Extract(scanner.number()?),
            "enum" => Op::Enum(scanner.number()?),
            "payload" => Op::Payload(scanner.number()?),
            "element_address" => Op::ElementAddress(scanner.number()?),
            "field_address" => Op::FieldAddress(self.reader.decl()?),
            "global_address" => Op::GlobalAddress(self.reader.decl()?),
            "initialize_global" => Op::InitializeGlobal(self.reader.decl()?),
            "begin_access" => {
                let modifies = scanner.eat("modify") || scanner.expect("read").map(|()| false)?;
                Op::BeginAccess {
                    modifies,
                    storage: scanner.sees("#").then(|| self.reader.decl()).transpose()?,
                }
            }
            "closure" => Op::MakeClosure { callee: self.callee()?, on_stack: false },
            "stack_closure" => Op::MakeClosure { callee: self.callee()?, on_stack: true },
            "call" => Op::Call(self.callee()?),
            "begin_call" => Op::BeginCall(self.callee()?),
            "builtin" => match Builtin::from_name(scanner.word()?) {
                Some(builtin) => Op::Builtin(builtin, Types::from_vec(self.reader.arguments()?)),
                None => return start.expected("a builtin"),
            },
            word => match WORDS.iter().find(|(known, _)| *known == word) {
                Some((_, op)) => op.clone(),
                None => return start.expected("an instruction"),
            },
        })
    }

    fn callee(&mut self) -> Parsed<Callee> {
        if self.eat("value") {
            Ok(Callee::Value)
        } else if self.eat("external") {
            Ok(Callee::External(Name::from(&self.reader.scanner.name()?)))
        } else if self.eat("vtable") || self.eat("witness_table") {
            named(&mut self.reader.scanner, &self.names.slots).map(Callee::Table)
        } else {
            named(&mut self.reader.scanner, &self.names.functions).map(Callee::Function)
        }
    }

    fn terminator(&mut self, body: &mut Body<'a>) -> Parsed<Option<Terminator>> {
        if self.eat("jump") {
            let target = body.block(&mut self.reader.scanner)?;
            let args = if self.eat("(") {
                self.reader.list(")", |reader| body.value(&mut reader.scanner))?
            } else {
                Vec::new()
            };
            return Ok(Some(Terminator::jump(target, &args, Location::NONE)));
        }
        const PLAIN: [(&str, TerminatorKind); 4] = [
            ("return", TerminatorKind::Return),
            ("throw", TerminatorKind::Throw),
            ("branch", TerminatorKind::Branch),
            ("unreachable", TerminatorKind::Unreachable),
        ];
        let kind = if let Some((_, kind)) = PLAIN.into_iter().find(|(word, _)| self.eat(word)) {
            kind
        } else if self.eat("switch_enum") {
            self.expect("[")?;
            TerminatorKind::SwitchEnum(self.reader.list("]", |reader| reader.scanner.number())?)
        } else if self.eat("try_call") {
            TerminatorKind::TryCall(self.callee()?)
        } else {
            return Ok(None);
        };
        let operands = body.values(&mut self.reader.scanner)?;
        let mut targets = Vec::new();
        while self.eat(if targets.is_empty() { "to" } else { "," }) {
            targets.push(body.block(&mut self.reader.scanner)?);
        }
        Ok(Some(Terminator::new(kind, &operands, &targets, Location::NONE)))
    }
}

fn named<Id: Copy>(scanner: &mut Scanner<'_>, defined: &FxHashMap<String, Id>) -> Parsed<Id> {
    let start = scanner.clone();
    defined.get(&scanner.name()?).copied().map_or_else(|| start.expected("a name that is defined"), Ok)
}

fn param(reader: &mut Reader<'_>) -> Parsed<Param> {
    let may_alias = reader.scanner.eat("aliased");
    let convention = if reader.scanner.eat("borrowed") {
        Convention::Borrowed
    } else if reader.scanner.eat("inout") {
        Convention::Inout
    } else {
        Convention::Owned
    };
    Ok(Param { ty: reader.ty()?, convention, may_alias })
}

fn value_type(reader: &mut Reader<'_>) -> Parsed<ValueData> {
    param(reader).map(|param| param.value_data())
}
