//! What a static library needs in place of `std`, and of glibc's static part.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{c_int, c_void};
use core::panic::PanicInfo;
use core::ptr;

use crate::memory::system;
use crate::trap;

struct SystemAllocator;

// SAFETY: `system::try_allocate` gives null or a block of that size and alignment, which `free` takes back.
unsafe impl GlobalAlloc for SystemAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        system::try_allocate(layout.size(), layout.align())
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        libc::free(block.cast());
    }
}

#[global_allocator]
static ALLOCATOR: SystemAllocator = SystemAllocator;

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    trap::report(format_args!("Internal error in the apus runtime: {info}\n"));
    trap::die()
}

/// Rust's precompiled libraries refer to this, but nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

/// glibc has this only in a static library, which would leave every manifest for `cc` to link.
#[unsafe(no_mangle)]
extern "C" fn atexit(action: extern "C" fn()) -> c_int {
    unsafe extern "C" {
        fn __cxa_atexit(action: extern "C" fn(), argument: *mut c_void, library: *mut c_void) -> c_int;
    }
    // SAFETY: the action ignores the argument, and a null library is the executable.
    unsafe { __cxa_atexit(action, ptr::null_mut(), ptr::null_mut()) }
}
