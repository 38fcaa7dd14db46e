//! The metadata for debuggers and for the line table: functions, scopes, variables and inlined calls.

use std::fmt::{self, Write};

use apus_lir::debug::{InlinedCallId, Scopes};
use apus_lir::{Body, DataId, FileId, Location};
use rustc_hash::FxHashMap;

use super::Writer;
use super::metadata::Node;
use super::spelling::Escaped;

/// A scope, and the file that it is in.
#[derive(Clone, Copy)]
struct Scope(Node, FileId);

/// The scopes of a function that has locations.
pub(super) struct FunctionScopes<'a> {
    pub function: Node,
    pub start: Location,
    pub latest: Location,
    scopes: Scopes<'a>,
    /// One for each variable. That of a parameter is the function's.
    blocks: Vec<Scope>,
    /// The callee's scope and the location of the call.
    inlined: FxHashMap<InlinedCallId, (Scope, Node)>,
}

impl Writer<'_> {
    pub(super) fn file(&mut self, file: FileId) -> Node {
        let path = Escaped(self.module.path(file).as_bytes());
        let folder = Escaped(self.module.debug.folder.as_bytes());
        self.metadata.intern(format!("!DIFile(filename: \"{path}\", directory: \"{folder}\")"))
    }

    fn subprogram(&mut self, name: &str, start: Location) -> Node {
        let (file, line) = (self.file(start.file), start.line);
        let unit = self.metadata.unit(file);
        let ty = self.metadata.intern("!DISubroutineType(types: !{})".to_owned());
        self.metadata.add(format!(
            "distinct !DISubprogram(name: \"{}\", file: {file}, line: {line}, scopeLine: {line}, type: {ty}, \
             spFlags: DISPFlagDefinition, unit: {unit})",
            Escaped(self.module.debug.function_name(name).as_bytes()),
        ))
    }

    pub(super) fn function_scopes<'b>(&mut self, name: &str, body: &'b Body) -> Option<FunctionScopes<'b>> {
        let start = body.location?;
        let (function, scopes) = (self.subprogram(name, start), Scopes::new(&body.variables));
        let mut blocks = Vec::new();
        for (index, variable) in scopes.variables.iter().enumerate() {
            let parent = scopes.parent(index).map_or(Scope(function, start.file), |parent| blocks[parent]);
            blocks.push(variable.scope.map_or(parent, |(start, _)| {
                let file = self.file(start.file);
                let block = format!("distinct !DILexicalBlock(scope: {}, file: {file})", parent.0);
                Scope(self.metadata.add(block), start.file)
            }));
        }
        Some(FunctionScopes { function, start, latest: start, scopes, blocks, inlined: FxHashMap::default() })
    }

    pub(super) fn location(&mut self, function: &mut FunctionScopes, location: Location) -> String {
        let (Scope(mut scope, file), inlined_at) = match location.call {
            Some(call) => {
                let (scope, site) = self.inlined_call(function, call, location);
                (scope, format!(", inlinedAt: {site}"))
            }
            None => {
                let block = function.scopes.at(location).map(|index| function.blocks[index]);
                (block.unwrap_or(Scope(function.function, function.start.file)), String::new())
            }
        };
        if file != location.file {
            let file = self.file(location.file);
            scope = self
                .metadata
                .intern(format!("!DILexicalBlockFile(scope: {scope}, file: {file}, discriminator: 0)"));
        }
        let (line, column) = (location.line, location.column.min(u16::MAX.into()));
        format!("!DILocation(line: {line}, column: {column}, scope: {scope}{inlined_at})")
    }

    fn inlined_call(
        &mut self,
        function: &mut FunctionScopes,
        id: InlinedCallId,
        inside: Location,
    ) -> (Scope, Node) {
        if let Some(&known) = function.inlined.get(&id) {
            return known;
        }
        let call = &self.module.debug.inlined_calls[id];
        let nowhere = Location { line: 0, column: 0, call: None, ..function.start };
        let site = self.location(function, call.location.unwrap_or(nowhere));
        let callee = Scope(self.subprogram(&call.callee, inside), inside.file);
        *function.inlined.entry(id).or_insert((callee, self.metadata.add(format!("distinct {site}"))))
    }

    /// Writes the calls that tie the variables to their stack slots.
    pub(super) fn declare_variables(&mut self, function: &FunctionScopes) -> fmt::Result {
        for (index, (variable, &Scope(scope, file))) in
            function.scopes.variables.iter().zip(&function.blocks).enumerate()
        {
            let position = if variable.scope.is_none() { index + 1 } else { 0 };
            let (name, file, ty) =
                (Escaped(variable.name.as_bytes()), self.file(file), self.debug_type(variable.ty));
            let node = self.metadata.add(format!(
                "!DILocalVariable(name: \"{name}\", arg: {position}, scope: {scope}, file: {file}, type: {ty})"
            ));
            self.intrinsics.insert("void @llvm.dbg.declare(metadata, metadata, metadata)".to_owned());
            writeln!(
                self.out,
                "  call void @llvm.dbg.declare(metadata ptr %{}, metadata {node}, metadata !DIExpression({})), \
                 !dbg !DILocation(line: 0, scope: {scope})",
                variable.slot,
                vec!["DW_OP_deref"; variable.indirections.into()].join(", ")
            )?;
        }
        Ok(())
    }

    /// Adds to the definition that was just written.
    pub(super) fn describe_global(&mut self, id: DataId) -> fmt::Result {
        let Some(&ty) = self.module.debug.globals.get(&id) else { return Ok(()) };
        let Some(file) = self.module.first_file().map(|file| self.file(file)) else { return Ok(()) };
        let (name, unit, ty) =
            (Escaped(self.module[id].name.as_bytes()), self.metadata.unit(file), self.debug_type(ty));
        let variable = self.metadata.add(format!(
            "distinct !DIGlobalVariable(name: \"{name}\", scope: {unit}, type: {ty}, isLocal: false, isDefinition: true)"
        ));
        let global =
            self.metadata.add(format!("!DIGlobalVariableExpression(var: {variable}, expr: !DIExpression())"));
        self.metadata.globals.push(global);
        write!(self.out, ", !dbg {global}")
    }
}
