//! Writes a module as LLVM IR. This file has what lies outside function bodies.
//!
//! The syntax is that of the oldest supported LLVM, which later versions upgrade as they parse.

mod body;
mod instruction;
mod metadata;
mod spelling;

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use apus_lir::{Contents, Data, Function, FunctionId, Inline, Linkage, MemoryEffects, Module, speed_up};

use crate::{Level, TRIPLE};
use metadata::Metadata;
use spelling::{Escaped, Names, Parameter, Prototype};

/// The module as LLVM IR, before any of LLVM's passes.
pub fn to_text(module: &Module, level: Level) -> String {
    let names = Names::new(module);
    let mut writer = Writer {
        module,
        level,
        names: &names,
        out: String::new(),
        intrinsics: BTreeSet::new(),
        metadata: Metadata::default(),
    };
    writer.module().expect("writing to a string does not fail");
    writer.out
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
    fn module(&mut self) -> fmt::Result {
        writeln!(self.out, "target triple = \"{TRIPLE}\"\n")?;
        for (id, data) in self.module.data() {
            write!(self.out, "{} = ", self.names.of(id.into()))?;
            self.data(data)?;
        }
        for (id, function) in self.module.functions() {
            self.function(id, function)?;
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
        self.metadata.finish(&mut self.out)
    }

    fn data(&mut self, data: &Data) -> fmt::Result {
        self.out.push_str(match data.linkage {
            Linkage::Internal if data.mergeable => "private ",
            Linkage::Internal => "internal ",
            Linkage::Export => "dso_local ",
            Linkage::Import => "external dso_local ",
        });
        if data.thread_local {
            self.out.push_str("thread_local ");
        }
        if data.mergeable {
            self.out.push_str("unnamed_addr ");
        }
        self.out.push_str(if data.mutable { "global " } else { "constant " });
        if data.linkage == Linkage::Import {
            write!(self.out, "[{} x i8]", data.contents.size())?;
        } else {
            self.contents(&data.contents)?;
        }
        writeln!(self.out, ", align {}", data.alignment)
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

    fn function(&mut self, id: FunctionId, function: &'a Function) -> fmt::Result {
        let start = match function.linkage {
            Linkage::Internal => "define internal",
            Linkage::Export => "define dso_local",
            Linkage::Import => "declare",
        };
        write!(self.out, "\n{start} {} {}(", Prototype(&function.signature), self.names.of(id.into()))?;
        for (index, param) in function.signature.params.iter().enumerate() {
            write!(self.out, "{}{}", spelling::separator(index), Parameter(param))?;
            if let Some(body) = &function.body {
                write!(self.out, " %{}", body.blocks[apus_lir::Block::ENTRY].params[index])?;
            }
        }
        self.out.push_str(if function.linkage == Linkage::Internal { ") unnamed_addr #0" } else { ") #0" });
        self.function_attributes(function);
        match &function.body {
            Some(body) => {
                let improved = (self.level == Level::Speed).then(|| speed_up(body, self.module)).flatten();
                body::write(self, function, improved.as_ref().unwrap_or(body))
            }
            None if function.linkage == Linkage::Import => writeln!(self.out),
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
