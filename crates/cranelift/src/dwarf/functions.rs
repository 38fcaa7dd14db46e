//! The entries for functions, with their variables and the calls that were inlined into them.

use apus_lir::debug::{InlinedCallId, Scopes, Variable};
use apus_lir::{Location, Module};
use gimli::write::{AttributeValue, Expression, Range, RangeList, Unit, UnitEntryId};
use gimli::{DwAt, X86_64};

use super::lines::Lines;
use super::section::in_code;
use super::types::{Types, add};
use super::{extent, text};
use crate::elf::Placed;

pub(super) struct Describer<'a> {
    pub module: &'a Module,
    pub unit: &'a mut Unit,
    pub lines: Lines<'a>,
    pub types: Types,
}

fn single(build: impl FnOnce(&mut Expression)) -> AttributeValue {
    let mut expression = Expression::new();
    build(&mut expression);
    AttributeValue::Exprloc(expression)
}

impl Describer<'_> {
    pub fn globals(&mut self) {
        for (id, data) in self.module.data() {
            if let Some(&ty) = self.module.debug.globals.get(&id) {
                let place = (gimli::DW_AT_location, single(|it| it.op_addr(super::section::of_data(id))));
                let attributes = [(gimli::DW_AT_name, text(&data.name)), self.types.attribute(ty), place];
                add(self.unit, self.unit.root(), gimli::DW_TAG_variable, attributes);
            }
        }
    }

    /// Without complete information, a function needs an entry only to hold its inlined calls.
    pub fn function(&mut self, placed: &Placed) {
        let (function, code) = (&self.module[placed.id], placed.code);
        let Some((body, start)) = function.body.as_ref().and_then(|body| Some((body, body.location?))) else {
            return;
        };
        if !self.module.debug.is_complete && code.lines.iter().all(|(_, location)| location.call.is_none()) {
            return;
        }
        let own = [
            (gimli::DW_AT_name, text(&self.module.debug.function_name(&function.name))),
            (gimli::DW_AT_frame_base, single(|it| it.op_reg(X86_64::RBP))),
        ];
        let attributes = (own.into_iter().chain(extent(placed.offset, placed.end())))
            .chain(self.place([gimli::DW_AT_decl_file, gimli::DW_AT_decl_line], start));
        let entry = add(self.unit, self.unit.root(), gimli::DW_TAG_subprogram, attributes);
        self.variables(entry, placed, &Scopes::new(&body.variables));
        for (start, end, location) in placed.rows() {
            self.inlined_call(entry, location.call, (start, end));
        }
    }

    fn place(&mut self, [file, line]: [DwAt; 2], location: Location) -> [(DwAt, AttributeValue); 2] {
        let index = AttributeValue::FileIndex(Some(self.lines.file(location.file)));
        [(file, index), (line, AttributeValue::Udata(location.line.into()))]
    }

    /// The innermost entry for this stretch of code.
    fn inlined_call(
        &mut self,
        function: UnitEntryId,
        call: Option<InlinedCallId>,
        code: (u64, u64),
    ) -> UnitEntryId {
        let Some(call) = call.map(|call| &self.module.debug.inlined_calls[call]) else { return function };
        let parent = self.inlined_call(function, call.location.and_then(|it| it.call), code);
        let place = call.location.map(|it| self.place([gimli::DW_AT_call_file, gimli::DW_AT_call_line], it));
        let attributes = extent(code.0, code.1)
            .into_iter()
            .chain([(gimli::DW_AT_name, text(&self.module.debug.function_name(&call.callee)))]);
        add(
            self.unit,
            parent,
            gimli::DW_TAG_inlined_subroutine,
            attributes.chain(place.into_iter().flatten()),
        )
    }

    fn variables(&mut self, function: UnitEntryId, placed: &Placed, scopes: &Scopes) {
        let mut blocks = Vec::new();
        for (index, (variable, ranges)) in
            scopes.variables.iter().zip(code_of_scopes(placed, scopes)).enumerate()
        {
            let parent = scopes.parent(index).map_or(function, |parent| blocks[parent]);
            if variable.scope.is_none() {
                self.variable(function, gimli::DW_TAG_formal_parameter, variable, placed);
                blocks.push(function);
            } else if ranges.is_empty() {
                blocks.push(parent);
            } else {
                let range = |(start, end)| Range::OffsetPair { begin: start, end };
                let base = Range::BaseAddress { address: in_code(0) };
                let ranges = self
                    .unit
                    .ranges
                    .add(RangeList([base].into_iter().chain(ranges.into_iter().map(range)).collect()));
                let ranges = (gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
                let block = add(self.unit, parent, gimli::DW_TAG_lexical_block, [ranges]);
                self.variable(block, gimli::DW_TAG_variable, variable, placed);
                blocks.push(block);
            }
        }
    }

    fn variable(&mut self, scope: UnitEntryId, tag: gimli::DwTag, variable: &Variable, placed: &Placed) {
        let Some(&offset) = placed.code.slot_offsets.get(&variable.slot) else { return };
        let place = single(|it| {
            it.op_fbreg(offset);
            (0..variable.indirections).for_each(|_| it.op_deref());
        });
        let name = (gimli::DW_AT_name, text(&variable.name));
        add(self.unit, scope, tag, [name, self.types.attribute(variable.ty), (gimli::DW_AT_location, place)]);
    }
}

/// For each scope, the stretches of code that lie in it or in one inside it.
fn code_of_scopes(placed: &Placed, scopes: &Scopes) -> Vec<Vec<(u64, u64)>> {
    let mut ranges: Vec<Vec<(u64, u64)>> = vec![Vec::new(); scopes.variables.len()];
    let changes = placed.rows().map(|(start, _, location)| (start, scopes.at(location)));
    let mut current = None;
    for (offset, next) in changes.chain([(placed.end(), None)]) {
        let (mut left, mut entered) = (current, next);
        while let Some(inner) = left.max(entered).filter(|_| left != entered) {
            if left > entered {
                ranges[inner].last_mut().into_iter().for_each(|(_, end)| *end = offset);
                left = scopes.parent(inner);
            } else {
                ranges[inner].push((offset, offset));
                entered = scopes.parent(inner);
            }
        }
        current = next;
    }
    ranges
}
