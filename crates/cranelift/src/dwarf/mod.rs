//! Writes the tables that unwinders, traps and debuggers read.

mod functions;
mod lines;
mod section;
mod types;

use gimli::write::{AttributeValue, DwarfUnit, EhFrame, FrameTable, Sections};
use gimli::{DwAt, Encoding, Format};

use crate::Error;
use crate::elf::{Placed, Writer};
use functions::Describer;
use lines::Lines;
use section::{Section, in_code};
use types::Types;

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };

pub(crate) fn write(writer: &mut Writer, functions: &[Placed]) -> Result<(), Error> {
    let mut sections = Sections::new(Section::new());
    write_frames(writer, functions, &mut sections.eh_frame).map_err(Error::from_cause)?;
    if let Some(mut unit) = describe(writer, functions) {
        unit.write(&mut sections).map_err(Error::from_cause)?;
    }
    section::add_all(writer, &sections)
}

fn write_frames(
    writer: &Writer,
    functions: &[Placed],
    out: &mut EhFrame<Section>,
) -> gimli::write::Result<()> {
    let Some(mut common) = writer.job.isa.create_systemv_cie() else { return Ok(()) };
    common.fde_address_encoding = gimli::DW_EH_PE_pcrel | gimli::DW_EH_PE_sdata4;
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for function in functions {
        if let Some(unwinding) = &function.code.unwinding {
            table.add_fde(common, unwinding.to_fde(in_code(function.offset)));
        }
    }
    table.write_eh_frame(out)
}

/// `None` if no code has a location.
fn describe(writer: &Writer, functions: &[Placed]) -> Option<DwarfUnit> {
    let module = writer.job.module;
    let &(_, first) = functions.iter().find_map(|function| function.code.lines.first())?;
    let name = module.path(first.file);
    let mut dwarf = DwarfUnit::new(ENCODING);
    let types = Types::write(&mut dwarf.unit, &module.debug);
    let mut describer = Describer { module, unit: &mut dwarf.unit, lines: Lines::new(module, name), types };
    describer.globals();
    for function in functions {
        describer.lines.add(function);
        describer.function(function);
    }
    dwarf.unit.line_program = describer.lines.finish();

    let root = dwarf.unit.get_mut(dwarf.unit.root());
    root.set(gimli::DW_AT_producer, text("apus"));
    root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Swift));
    root.set(gimli::DW_AT_name, text(name));
    if !module.debug.folder.is_empty() {
        root.set(gimli::DW_AT_comp_dir, text(&module.debug.folder));
    }
    extent(0, functions.last()?.end()).into_iter().for_each(|(name, value)| root.set(name, value));
    Some(dwarf)
}

fn extent(start: u64, end: u64) -> [(DwAt, AttributeValue); 2] {
    [
        (gimli::DW_AT_low_pc, AttributeValue::Address(in_code(start))),
        (gimli::DW_AT_high_pc, AttributeValue::Udata(end - start)),
    ]
}

fn text(text: &str) -> AttributeValue {
    AttributeValue::String(text.replace('\0', "?").into_bytes())
}
