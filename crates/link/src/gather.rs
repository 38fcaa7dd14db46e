//! Copies into the image what the program's entry point reaches, and turns relocations into fixups.

use std::path::PathBuf;

use object::read::elf::Sym;
use object::{LittleEndian as LE, elf};
use rustc_hash::FxHashMap;

use crate::dynamic::Import;
use crate::exports::LibraryFile;
use crate::image::{Fixup, Image, Origin, Place, Region, Symbol, Width};
use crate::input::{Relocation, Section};
use crate::symbols::{Definition, Symbols};
use crate::{Error, frames, unsupported};

/// What the ABI asks of a program's first instructions: `__libc_start_main(main, argc, argv, 0, 0, rdx, stack)`.
#[rustfmt::skip]
const START: [u8; 34] = [
    0x31, 0xed,                   // xor  ebp, ebp
    0x49, 0x89, 0xd1,             // mov  r9, rdx
    0x5e,                         // pop  rsi
    0x48, 0x89, 0xe2,             // mov  rdx, rsp
    0x48, 0x83, 0xe4, 0xf0,       // and  rsp, -16
    0x50, 0x54,                   // push rax; push rsp
    0x45, 0x31, 0xc0, 0x31, 0xc9, // xor  r8d, r8d; xor ecx, ecx
    0x48, 0x8d, 0x3d, 0, 0, 0, 0, // lea  rdi, [main]
    0xff, 0x15, 0, 0, 0, 0,       // call [slot of __libc_start_main]
    0xf4,                         // hlt
];
const MAIN_FIELD: u64 = 23;
const START_MAIN_FIELD: u64 = 29;

/// `jmp [slot]`, which stands for a function of a shared library.
const STUB: [u8; 6] = [0xff, 0x25, 0, 0, 0, 0];

#[derive(Clone, Copy)]
enum Target<'a> {
    Own(Place<'a>),
    /// The number of an import.
    Shared(usize),
}

/// Bytes that have been copied, and still hold blanks for addresses.
struct Piece<'a> {
    input: usize,
    /// What the offsets of the relocations start from.
    origin: Place<'a>,
    relocations: &'a [Relocation],
}

struct Gatherer<'a> {
    symbols: Symbols<'a>,
    image: Image<'a>,
    pending: Vec<Piece<'a>>,
    named: FxHashMap<&'a [u8], Target<'a>>,
    slots: FxHashMap<(Place<'a>, Origin), Place<'a>>,
}

/// The entry point is at the start of the code.
pub(crate) fn gather<'a>(
    objects: &'a [Vec<u8>],
    archive: &'a [u8],
    libraries: &'a [(&'a PathBuf, LibraryFile)],
) -> Result<Image<'a>, Error> {
    let symbols = Symbols::new(objects, archive, libraries)?;
    let (image, pending, named, slots) = Default::default();
    let mut gatherer = Gatherer { symbols, image, pending, named, slots };
    gatherer.add_start()?;
    gatherer.relocate_pending()?;
    // The runtime's debug information is of no use to the program's author.
    (0..objects.len()).try_for_each(|input| gatherer.add_debug_information(input))?;
    gatherer.relocate_pending()?;
    gatherer.add_symbols()?;
    frames::finish(&mut gatherer.image);
    Ok(gatherer.image)
}

impl<'a> Gatherer<'a> {
    fn add_start(&mut self) -> Result<(), Error> {
        let start = self.image.add(Region::Code, &START, 16);
        let info = elf::STB_GLOBAL << 4 | elf::STT_FUNC;
        self.image.symbols.push(Symbol { name: b"_start", place: start, size: START.len() as u64, info });
        // The leak check looks for references between these.
        for (name, region) in [(&b"__data_start"[..], Region::Data), (b"_end", Region::End)] {
            self.named.insert(name, Target::Own(self.image.add_zeros(region, 0, 8)));
        }
        let (main, start_main) = (self.find(b"main", false)?, self.find(b"__libc_start_main", false)?);
        let (main, start_main) = (self.place(main), self.slot(start_main, Origin::Zero));
        self.add_operand(start.plus(MAIN_FIELD), main);
        self.add_operand(start.plus(START_MAIN_FIELD), start_main);
        Ok(())
    }

    /// The last four bytes of an instruction, which count from its end.
    fn add_operand(&mut self, at: Place<'a>, target: Place<'a>) {
        self.image.fixups.push(Fixup::relative(at, target.plus(-4_i64 as u64)));
    }

    fn keep(&mut self, number: usize, section: usize) -> Result<Place<'a>, Error> {
        let input = &mut self.symbols.inputs[number];
        if let Some(place) = input.places[section] {
            return Ok(place);
        }
        let Section { region: Some(region), bytes, size, alignment } = input.section(section)? else {
            return unsupported("code refers to a section that is not loaded");
        };
        let place = match bytes {
            [] => self.image.add_zeros(region, size, alignment),
            _ => self.image.add(region, bytes, alignment),
        };
        input.places[section] = Some(place);
        self.pending.push(Piece { input: number, origin: place, relocations: input.relocations[section] });
        for (record, place) in input.frames.copy(section, &mut self.image)? {
            let origin = place.plus(record.start.wrapping_neg());
            self.pending.push(Piece { input: number, origin, relocations: record.relocations });
        }
        Ok(place)
    }

    fn relocate_pending(&mut self) -> Result<(), Error> {
        while let Some(Piece { input, origin, relocations }) = self.pending.pop() {
            relocations.iter().try_for_each(|relocation| self.relocate(input, origin, relocation))?;
        }
        Ok(())
    }

    fn relocate(&mut self, input: usize, start: Place<'a>, relocation: &Relocation) -> Result<(), Error> {
        // With a slot, the fixup leads to that, and the slot holds the target's distance from the given origin.
        let (slot, origin, width) = match relocation.r_type(LE, false) {
            elf::R_X86_64_NONE => return Ok(()),
            elf::R_X86_64_64 => (None, Origin::Zero, Width::Whole),
            elf::R_X86_64_32 => (None, Origin::Zero, Width::Unsigned32),
            elf::R_X86_64_32S => (None, Origin::Zero, Width::Signed32),
            elf::R_X86_64_PC32 | elf::R_X86_64_PLT32 => (None, Origin::Here, Width::Signed32),
            elf::R_X86_64_PC64 => (None, Origin::Here, Width::Whole),
            elf::R_X86_64_TPOFF32 => (None, Origin::ThreadPointer, Width::Signed32),
            elf::R_X86_64_DTPOFF32 => (None, Origin::ThreadLocalStart, Width::Signed32),
            elf::R_X86_64_DTPOFF64 => (None, Origin::ThreadLocalStart, Width::Whole),
            elf::R_X86_64_GOTTPOFF => (Some(Origin::ThreadPointer), Origin::Here, Width::Signed32),
            elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => {
                (Some(Origin::Zero), Origin::Here, Width::Signed32)
            }
            kind => return unsupported(format!("an object file has a relocation of type {kind}")),
        };
        let symbol = relocation.r_sym(LE, false) as usize;
        let target = match start.region {
            // Describing something is no reason to keep it.
            Region::Debug(_) => {
                Target::Own(self.symbols.inputs[input].place_of(symbol)?.unwrap_or(Place::NULL))
            }
            _ => self.resolve(input, symbol)?,
        };
        let target = match slot {
            Some(origin) => self.slot(target, origin),
            None => self.place(target),
        };
        let (at, addend) = (start.plus(relocation.r_offset.get(LE)), relocation.r_addend.get(LE));
        self.image.fixups.push(Fixup { at, target: target.plus(addend as u64), origin, width });
        Ok(())
    }

    fn resolve(&mut self, input: usize, index: usize) -> Result<Target<'a>, Error> {
        let object = &self.symbols.inputs[input];
        let symbol = object.symbol(index)?;
        if symbol.is_local() {
            self.define(input, index).map(Target::Own)
        } else {
            self.find(object.symbols.symbol_name(LE, symbol)?, symbol.is_weak())
        }
    }

    fn define(&mut self, input: usize, index: usize) -> Result<Place<'a>, Error> {
        let object = &self.symbols.inputs[input];
        let symbol = object.symbol(index)?;
        match object.section_of(index)? {
            _ if symbol.st_type() == elf::STT_GNU_IFUNC => unsupported("a function is chosen at load time"),
            Some(section) => Ok(self.keep(input, section)?.plus(symbol.st_value(LE))),
            None if symbol.is_absolute(LE) => Ok(Place::NULL.plus(symbol.st_value(LE))),
            None => unsupported("a symbol is in no section"),
        }
    }

    fn find(&mut self, name: &'a [u8], is_optional: bool) -> Result<Target<'a>, Error> {
        if let Some(&target) = self.named.get(name) {
            return Ok(target);
        }
        let target = match self.symbols.find(name)? {
            Some(Definition::Own(input, symbol)) => Target::Own(self.define(input, symbol)?),
            Some(Definition::Shared(export)) => {
                self.image.imports.push(Import { export, slot: None, stand_in: None, is_copied: false });
                Target::Shared(self.image.imports.len() - 1)
            }
            None if is_optional => return Ok(Target::Own(Place::NULL)),
            None => return Err(Error::Undefined(String::from_utf8_lossy(name).into())),
        };
        self.named.insert(name, target);
        Ok(target)
    }

    /// An address that is known now. For a shared function it is that of a stub, and a shared variable moves into
    /// the executable under all of its names, where the library too will then look for it.
    fn place(&mut self, target: Target<'a>) -> Place<'a> {
        let number = match target {
            Target::Own(place) => return place,
            Target::Shared(number) => number,
        };
        let Import { export, stand_in, .. } = self.image.imports[number];
        if let Some(place) = stand_in {
            return place;
        }
        let place = if export.is_function {
            let (stub, slot) = (self.image.add(Region::Code, &STUB, 8), self.slot(target, Origin::Zero));
            self.add_operand(stub.plus(2), slot);
            stub
        } else {
            let copy = self.image.add_zeros(Region::Zeros, export.size, 32);
            for alias in self.symbols.aliases(export) {
                if let Ok(Target::Shared(alias)) = self.find(alias.name, true) {
                    self.image.imports[alias].stand_in = Some(copy);
                }
            }
            self.image.imports[number].is_copied = true;
            copy
        };
        *self.image.imports[number].stand_in.insert(place)
    }

    fn slot(&mut self, target: Target<'a>, origin: Origin) -> Place<'a> {
        let image = &mut self.image;
        match target {
            Target::Own(target) => *self.slots.entry((target, origin)).or_insert_with(|| {
                let at = image.add_zeros(Region::Slots, 8, 8);
                image.fixups.push(Fixup { at, target, origin, width: Width::Whole });
                at
            }),
            Target::Shared(number) => {
                let slot = image.imports[number].slot.unwrap_or_else(|| image.add_zeros(Region::Slots, 8, 8));
                *image.imports[number].slot.insert(slot)
            }
        }
    }

    fn add_debug_information(&mut self, input: usize) -> Result<(), Error> {
        for section in 1..self.symbols.inputs[input].places.len() {
            if let Some(Region::Debug(_)) = self.symbols.inputs[input].section(section)?.region {
                self.keep(input, section)?;
            }
        }
        Ok(())
    }

    fn add_symbols(&mut self) -> Result<(), Error> {
        for input in &self.symbols.inputs {
            for (index, symbol) in input.symbols.enumerate() {
                if matches!(symbol.st_type(), elf::STT_FUNC | elf::STT_OBJECT)
                    && let Some(place) = input.place_of(index.0)?
                {
                    let (name, size) = (input.symbols.symbol_name(LE, symbol)?, symbol.st_size(LE));
                    self.image.symbols.push(Symbol { name, place, size, info: symbol.st_info });
                }
            }
        }
        Ok(())
    }
}
