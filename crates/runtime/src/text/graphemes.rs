//! The boundaries of extended grapheme clusters, which are Swift's characters.

use unicode_segmentation::UnicodeSegmentation;

use super::as_str;

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_next_grapheme_boundary(bytes: *const u8, count: usize, offset: usize) -> usize {
    offset + as_str(bytes.add(offset), count - offset).graphemes(true).next().map_or(0, str::len)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn apus_previous_grapheme_boundary(
    bytes: *const u8,
    _count: usize,
    offset: usize,
) -> usize {
    offset - as_str(bytes, offset).graphemes(true).next_back().map_or(0, str::len)
}
