//! Keeps the cache within its limit, by removing the entries that were used least recently.
//!
//! Adding up the entries would take too long in every build. Instead a tally file has one byte for each block that
//! has been written, which builds can append to at the same time, and the entries are listed only when it is too long.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

const TALLY: &str = "tally";
const BLOCK_BYTES: u64 = 4096;

/// Notes that a file of `size` bytes has been added.
pub(crate) fn account(folder: &Path, size: u64, limit: u64) -> io::Result<()> {
    let mut tally = open_tally(folder)?;
    let was_lost = tally.metadata()?.len() == 0;
    tally.write_all(&vec![0; size.div_ceil(BLOCK_BYTES) as usize])?;
    if was_lost || tally.metadata()?.len() * BLOCK_BYTES > limit {
        // Leaves room, so that the next build need not do this again.
        shrink(folder, limit / 4 * 3)?;
    }
    Ok(())
}

/// Removes files until at most `size` bytes are left, and gives the number of bytes freed. The drafts of builds that
/// were killed go the same way as entries.
pub(crate) fn shrink(folder: &Path, size: u64) -> io::Result<u64> {
    let tally = open_tally(folder)?;
    tally.lock()?;
    let counted = tally.metadata()?.len();
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)?.flatten().filter(|entry| entry.file_name() != TALLY) {
        // Another build may have renamed or replaced it meanwhile.
        if let Some(file) = entry.metadata().ok().filter(|file| !file.is_dir()) {
            files.push((file.modified()?, file.len().max(1).div_ceil(BLOCK_BYTES), entry.path()));
        }
    }
    files.sort();

    let before: u64 = files.iter().map(|(_, blocks, _)| blocks).sum();
    let mut left = before;
    for (_, blocks, path) in files {
        if left * BLOCK_BYTES <= size {
            break;
        }
        match fs::remove_file(path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ => left -= blocks,
        }
    }
    let added_meanwhile = tally.metadata()?.len().saturating_sub(counted);
    tally.set_len(left + added_meanwhile)?;
    Ok((before - left) * BLOCK_BYTES)
}

fn open_tally(folder: &Path) -> io::Result<File> {
    OpenOptions::new().append(true).create(true).open(folder.join(TALLY))
}
