//! Writes a module as LLVM IR. This file has what lies outside function bodies.
//!
//! The syntax is that of the oldest supported LLVM, which later versions upgrade as they parse.

mod body;
mod debug;
mod debug_types;
mod instruction;
mod metadata;
mod spelling;

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use apus_lir::parts::{Part, Presence};
use apus_lir::{
    Body, Contents, Data, Function, FunctionId, Inline, Linkage, MemoryEffects, Module, Symbol, speed_up,
};
use apus_source::activity;
use cranelift_entity::EntityRef;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use crate::{Level, TRIPLE};
use metadata::Metadata;
use spelling::{Escaped, Names, Parameter, Prototype};

/// What the parts of a module share.
pub(crate) struct Source<'a> {
    pub module: &'a Module,
    pub level: Level,
    names: Names,
    /// By function.
    improved: Vec<Option<Body>>,
}

impl<'a> Source<'a> {
    pub fn new(module: &'a Module, level: Level) -> Self {
        let improve = |function: &Function| {
            let _note = activity::stage_of(crate::STAGE, &function.name);
            speed_up(function.body.as_ref().filter(|_| level == Level::Speed)?, module)
        };
        let functions: Vec<&Function> = module.functions().map(|(_, function)| function).collect();
        Source {
            module,
            level,
            names: Names::new(module),
            improved: functions.into_par_iter().map(improve).collect(),
        }
    }

    pub fn body(&self, id: FunctionId) -> Option<&Body> {
        self.improved[id.index()].as_ref().or(self.module[id].body.as_ref())
    }

    pub fn level_of(&self, part: &Part) -> Level {
        if part.is_hasty { Level::None } else { self.level }
    }

    /// The part as LLVM IR, before any of LLVM's passes.
    pub fn text(&self, part: &Part) -> String {
        let mut writer = Writer {
            module: self.module,
            level: self.level_of(part),
            names: &self.names,
            out: String::new(),
            intrinsics: BTreeSet::new(),
            metadata: Metadata::default(),
        };
        writer.part(self, part).expect("writing to a string does not fail");
        writer.out
    }
}

/// What precedes the type of a symbol's definition or declaration.
fn linkage_words(linkage: Linkage, presence: Presence) -> &'static str {
    match (linkage, presence) {
        (Linkage::Import, _) => "external",
        (_, Presence::Declared) => "external hidden",
        (_, Presence::Copy) => "available_externally hidden",
        (Linkage::Export, _) => "dso_local",
        (Linkage::Internal, Presence::Shared) => "hidden",
        (Linkage::Internal, Presence::Own) => "internal",
    }
}

struct Writer<'a> {
    module: &'a Module,
    level: Level,
    names: &'a Names,
    out: String,
    /// The declarations of the intrinsics that have been called.
    intrinsics: BTreeSet<String>,
    metadata: Metadata,
}

impl<'a> Writer<'a> {
    fn part(&mut self, source: &Source, part: &Part) -> fmt::Result {
        writeln!(self.out, "target triple = \"{TRIPLE}\"\n")?;
        for &(symbol, presence) in &part.symbols {
            match symbol {
                Symbol::Data(id) => {
                    write!(self.out, "{} = ", self.names.of(symbol))?;
                    self.data(&self.module[id], presence)?;
                    if matches!(presence, Presence::Own | Presence::Shared) {
                        self.describe_global(id)?;
                    }
                    self.out.push('\n');
                }
                Symbol::Function(id) => {
                    let _note = activity::function(&self.module[id].name);
                    self.function(id, presence, source.body(id))?;
                }
            }
        }
        self.out.push('\n');
        for intrinsic in &self.intrinsics {
            writeln!(self.out, "declare {intrinsic}")?;
        }
        // Traps walk the stack to find the user's line, which needs unwind tables.
        let size = if self.level == Level::Size { " optsize" } else { "" };
        writeln!(
            self.out,
            "\nattributes #0 = {{ nounwind uwtable{size} \"probe-stack\"=\"inline-asm\" \"tune-cpu\"=\"generic\" }}\n"
        )?;
        self.metadata.finish(&mut self.out, self.module.debug.is_complete)
    }

    fn data(&mut self, data: &Data, presence: Presence) -> fmt::Result {
        match data.linkage {
            Linkage::Internal if data.mergeable => self.out.push_str("private "),
            Linkage::Import => self.out.push_str("external dso_local "),
            linkage => write!(self.out, "{} ", linkage_words(linkage, presence))?,
        }
        if data.thread_local {
            self.out.push_str("thread_local ");
        }
        if data.mergeable {
            self.out.push_str("unnamed_addr ");
        }
        self.out.push_str(if data.mutable { "global " } else { "constant " });
        if presence == Presence::Declared {
            write!(self.out, "[{} x i8]", data.contents.size().max(1))?;
        } else {
            self.contents(&data.contents)?;
        }
        write!(self.out, ", align {}", data.alignment)
    }

    /// Writes the type and the value of an initializer: runs of bytes and addresses, in a packed struct.
    fn contents(&mut self, contents: &Contents) -> fmt::Result {
        let bytes = contents.bytes();
        let run = |start: u64, end: u64| {
            let length = end - start;
            let mut set = bytes[start as usize..bytes.len().min(end as usize)].to_vec();
            if set.iter().all(|&byte| byte == 0) {
                return (format!("[{length} x i8]"), "zeroinitializer".to_owned());
            }
            set.resize(length as usize, 0);
            (format!("[{length} x i8]"), format!("c\"{}\"", Escaped(&set)))
        };
        let mut pieces = Vec::new();
        let mut written = 0;
        for (offset, relocation) in contents.relocations() {
            if written < offset {
                pieces.push(run(written, offset));
            }
            let symbol = self.names.of(relocation.symbol);
            let address = match relocation.addend {
                0 => symbol.to_owned(),
                addend => format!("getelementptr (i8, ptr {symbol}, i64 {addend})"),
            };
            pieces.push(("ptr".to_owned(), address));
            written = offset + 8;
        }
        // An object without bytes still needs an address of its own.
        let size = contents.size().max(1);
        if written < size {
            pieces.push(run(written, size));
        }
        if let [(ty, value)] = &pieces[..] {
            return write!(self.out, "{ty} {value}");
        }
        let types: Vec<&str> = pieces.iter().map(|(ty, _)| ty.as_str()).collect();
        let values: Vec<String> = pieces.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        write!(self.out, "<{{ {} }}> <{{ {} }}>", types.join(", "), values.join(", "))
    }

    fn function(&mut self, id: FunctionId, presence: Presence, body: Option<&Body>) -> fmt::Result {
        let (function, is_declared) = (&self.module[id], presence == Presence::Declared);
        let body = body.filter(|_| !is_declared);
        let (verb, linkage) =
            (if is_declared { "declare" } else { "define" }, linkage_words(function.linkage, presence));
        write!(
            self.out,
            "\n{verb} {linkage} {} {}(",
            Prototype(&function.signature),
            self.names.of(id.into())
        )?;
        for (index, param) in function.signature.params.iter().enumerate() {
            write!(self.out, "{}{}", spelling::separator(index), Parameter(param))?;
            if let Some(body) = body {
                write!(self.out, " %{}", body.blocks[apus_lir::Block::ENTRY].params[index])?;
            }
        }
        // Another part may compare its address with one from a table, which merging it here would change.
        let may_be_merged = function.linkage == Linkage::Internal && presence == Presence::Own;
        self.out.push_str(if may_be_merged { ") unnamed_addr #0" } else { ") #0" });
        self.function_attributes(function);
        match body {
            Some(body) => body::write(self, function, body),
            None if is_declared => writeln!(self.out),
            None => {
                self.intrinsics.insert("void @llvm.trap()".to_owned());
                writeln!(self.out, " {{\n  call void @llvm.trap()\n  unreachable\n}}")
            }
        }
    }

    fn function_attributes(&mut self, function: &Function) {
        let attributes = function.attributes;
        self.out.push_str(match attributes.inline {
            Inline::Never => " noinline",
            Inline::Always => " alwaysinline",
            Inline::WhenOptimizing if self.level == Level::Speed => " alwaysinline",
            Inline::WhenOptimizing | Inline::Default => "",
        });
        self.out.push_str(match attributes.memory {
            MemoryEffects::Any => "",
            MemoryEffects::ReadOnly => " readonly willreturn",
            MemoryEffects::None => " readnone willreturn",
            MemoryEffects::Arguments => " inaccessiblemem_or_argmemonly",
            MemoryEffects::Hidden => " inaccessiblememonly",
        });
        if attributes.cold {
            self.out.push_str(" cold optsize");
        }
        if attributes.no_return {
            self.out.push_str(" noreturn");
        }
    }
}
