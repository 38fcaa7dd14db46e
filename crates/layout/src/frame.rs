//! The frames in which suspended functions wait.

use crate::object::Header;

/// In bytes: the buffer through which a resumed function gets its callee's results and gives its own.
pub const RESULTS_SIZE: usize = 256;

/// The start of a frame. The rest is its function's.
#[repr(C)]
pub struct Frame {
    pub header: Header,
    /// Frees the frame, unless the function suspends again.
    pub resume: unsafe extern "C" fn(frame: *mut Frame, results: *mut u8),
    /// Null in a task's outermost frame.
    pub caller: *mut Frame,
}
