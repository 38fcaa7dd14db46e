//! Writes the tables that unwinders, traps and debuggers read.

mod lines;
mod section;

use gimli::write::{Address, AttributeValue, DwarfUnit, EhFrame, FrameTable, Sections};
use gimli::{Encoding, Format};

use crate::Error;
use crate::elf::{Placed, Writer};
use section::{Section, in_code};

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
    let mut lines = lines::Lines::new(module, name);
    functions.iter().for_each(|function| lines.add(function));

    let mut dwarf = DwarfUnit::new(ENCODING);
    dwarf.unit.line_program = lines.finish();
    let size = writer.object.section(writer.text).data().len() as u64;
    let root = dwarf.unit.get_mut(dwarf.unit.root());
    root.set(gimli::DW_AT_producer, text("apus"));
    root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Swift));
    root.set(gimli::DW_AT_name, text(name));
    root.set(gimli::DW_AT_low_pc, address(in_code(0)));
    root.set(gimli::DW_AT_high_pc, AttributeValue::Udata(size));
    Some(dwarf)
}

fn address(address: Address) -> AttributeValue {
    AttributeValue::Address(address)
}

fn text(text: &str) -> AttributeValue {
    AttributeValue::String(text.replace('\0', "?").into_bytes())
}
