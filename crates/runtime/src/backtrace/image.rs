//! Reads the sections and the symbols of the running executable.

use core::ffi::CStr;
use core::{mem, ptr, slice};

use libc::{Elf64_Ehdr, Elf64_Shdr, Elf64_Sym};

#[derive(Clone, Copy)]
pub struct Image(&'static [u8]);

/// # Safety
/// Every bit pattern is a valid `T`.
unsafe fn read<T>(bytes: &[u8], offset: u64) -> Option<T> {
    let bytes = bytes.get(offset as usize..)?.get(..size_of::<T>())?;
    Some(bytes.as_ptr().cast::<T>().read_unaligned())
}

fn name_at(names: &[u8], offset: u32) -> Option<&[u8]> {
    CStr::from_bytes_until_nul(names.get(offset as usize..)?).ok().map(CStr::to_bytes)
}

impl Image {
    pub fn map() -> Option<Image> {
        // SAFETY: zeros are a valid `stat`. The mapping has the file's size and is never unmapped.
        unsafe {
            let file = libc::open(c"/proc/self/exe".as_ptr(), libc::O_RDONLY);
            let mut status: libc::stat = mem::zeroed();
            if file < 0 || libc::fstat(file, &mut status) != 0 {
                return None;
            }
            let size = status.st_size as usize;
            let image = libc::mmap(ptr::null_mut(), size, libc::PROT_READ, libc::MAP_PRIVATE, file, 0);
            (image != libc::MAP_FAILED).then(|| Image(slice::from_raw_parts(image.cast(), size)))
        }
    }

    pub fn section(self, name: &str) -> Option<&'static [u8]> {
        // SAFETY: ELF's headers hold only integers.
        let file: Elf64_Ehdr = unsafe { read(self.0, 0)? };
        // SAFETY: likewise.
        let header = |index: u16| unsafe {
            read::<Elf64_Shdr>(self.0, file.e_shoff + u64::from(index) * u64::from(file.e_shentsize))
        };
        let contents =
            |header: Elf64_Shdr| self.0.get(header.sh_offset as usize..)?.get(..header.sh_size as usize);
        let names = contents(header(file.e_shstrndx)?)?;
        let has_name = |header: &Elf64_Shdr| name_at(names, header.sh_name) == Some(name.as_bytes());
        contents((0..file.e_shnum).filter_map(header).find(has_name)?)
    }

    pub fn symbol_at(self, address: u64) -> Option<&'static [u8]> {
        let entries = self.section(".symtab")?.chunks(size_of::<Elf64_Sym>());
        // SAFETY: a symbol holds only integers.
        let mut symbols = entries.filter_map(|entry| unsafe { read::<Elf64_Sym>(entry, 0) });
        let symbol = symbols.find(|symbol| address.wrapping_sub(symbol.st_value) < symbol.st_size)?;
        name_at(self.section(".strtab")?, symbol.st_name)
    }
}
