//! Finds the user's line that led to a trap inside the standard library or the runtime.
//!
//! Only the user's code is in the executable's line table, so the answer is the innermost return
//! address that the table knows. Nothing is spent on this until a trap happens.

use core::ffi::{CStr, c_int, c_void};
use core::{fmt, iter, mem, ptr, slice};

use gimli::{AttributeValue, DebugLine, DebugLineOffset, EndianSlice, IncompleteLineProgram, LittleEndian};
use libc::{Elf64_Ehdr, Elf64_Shdr};

use crate::trap::Text;

/// The library's own calls are never nested this deeply.
const MOST_FRAMES: usize = 256;

pub struct Location {
    folder: Option<&'static [u8]>,
    file: &'static [u8],
    line: u64,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(folder) = self.folder {
            write!(f, "{}/", Text(folder))?;
        }
        write!(f, "{}:{}", Text(self.file), self.line)
    }
}

/// `None` if the executable was stripped.
pub fn user_location() -> Option<Location> {
    let mut frames = [ptr::null_mut::<c_void>(); MOST_FRAMES];
    // SAFETY: the buffer has room for that many addresses.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), MOST_FRAMES as c_int) };
    let table = section(map_executable()?, c".debug_line")?;
    // A return address is that of the instruction after the call.
    let mut calls = frames.iter().take(count as usize).map(|frame| (frame.addr() as u64).wrapping_sub(1));
    calls.find_map(|call| look_up(table, call))
}

fn map_executable() -> Option<&'static [u8]> {
    // SAFETY: zeros are a valid `stat`. The mapping has the file's size and is never unmapped.
    unsafe {
        let file = libc::open(c"/proc/self/exe".as_ptr(), libc::O_RDONLY);
        let mut status: libc::stat = mem::zeroed();
        if file < 0 || libc::fstat(file, &mut status) != 0 {
            return None;
        }
        let size = status.st_size as usize;
        let image = libc::mmap(ptr::null_mut(), size, libc::PROT_READ, libc::MAP_PRIVATE, file, 0);
        (image != libc::MAP_FAILED).then(|| slice::from_raw_parts(image.cast(), size))
    }
}

/// # Safety
/// Every bit pattern is a valid `T`.
unsafe fn read<T>(image: &[u8], offset: u64) -> Option<T> {
    let bytes = image.get(offset as usize..)?.get(..size_of::<T>())?;
    Some(bytes.as_ptr().cast::<T>().read_unaligned())
}

fn section<'a>(image: &'a [u8], name: &CStr) -> Option<&'a [u8]> {
    // SAFETY: ELF's headers hold only integers.
    let file: Elf64_Ehdr = unsafe { read(image, 0)? };
    // SAFETY: likewise.
    let header = |index: u16| unsafe {
        read::<Elf64_Shdr>(image, file.e_shoff + u64::from(index) * u64::from(file.e_shentsize))
    };
    let contents =
        |header: Elf64_Shdr| image.get(header.sh_offset as usize..)?.get(..header.sh_size as usize);
    let names = contents(header(file.e_shstrndx)?)?;
    let has_name = |header: &Elf64_Shdr| {
        names.get(header.sh_name as usize..).is_some_and(|text| text.starts_with(name.to_bytes_with_nul()))
    };
    contents((0..file.e_shnum).filter_map(header).find(has_name)?)
}

/// Each object file has a line program. Rust's precompiled helpers bring their own.
fn look_up(table: &'static [u8], address: u64) -> Option<Location> {
    let table = DebugLine::from(EndianSlice::new(table, LittleEndian));
    let program_at =
        |offset| table.program(DebugLineOffset(offset), size_of::<usize>() as u8, None, None).ok();
    let mut programs = iter::successors(program_at(0), |program| {
        let header = program.header();
        program_at(
            header.offset().0 + usize::from(header.format().initial_length_size()) + header.unit_length(),
        )
    });
    programs.find_map(|program| search(program, address)).filter(|location| !location.file.ends_with(b".rs"))
}

fn search(
    program: IncompleteLineProgram<EndianSlice<'static, LittleEndian>>,
    address: u64,
) -> Option<Location> {
    let mut rows = program.rows();
    let mut previous: Option<gimli::LineRow> = None;
    while let Some((header, row)) = rows.next_row().ok()? {
        if let Some(start) = previous.filter(|start| (start.address()..row.address()).contains(&address)) {
            let text = |value| match value {
                AttributeValue::String(text) => Some(EndianSlice::slice(&text)),
                _ => None,
            };
            let file = start.file(header)?;
            let folder = file.directory(header).and_then(text);
            return Some(Location { folder, file: text(file.path_name())?, line: start.line()?.get() });
        }
        previous = (!row.end_sequence()).then_some(*row);
    }
    None
}
