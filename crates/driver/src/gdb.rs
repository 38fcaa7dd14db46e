//! Puts the script that shows Swift's values into an executable, where gdb finds it.

use object::write::Object;
use object::{Architecture, BinaryFormat, Endianness, FileFlags, SectionFlags, SectionKind, elf};

/// The first byte says that Python text follows, and its first line names it.
const SCRIPT: &str = concat!("\x04apus_printers.py\n", include_str!("gdb_printers.py"), "\0");

pub(crate) fn printers_object() -> Vec<u8> {
    let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Other);
    let section = object.add_section(Vec::new(), b".debug_gdb_scripts".to_vec(), SectionKind::Debug);
    // Nothing refers to it, and the linker must keep it all the same.
    object.flags = FileFlags::Elf { os_abi: elf::ELFOSABI_GNU, abi_version: 0, e_flags: 0 };
    object.section_mut(section).flags = SectionFlags::Elf { sh_flags: elf::SHF_GNU_RETAIN.into() };
    object.set_section_data(section, SCRIPT.as_bytes(), 1);
    object.write().expect("two plain sections can be written")
}
