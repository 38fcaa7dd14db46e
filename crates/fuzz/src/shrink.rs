//! Removes lines from a program while it still fails.
//!
//! It cuts whole *items*: a line, with those up to the brace that closes what it opens. Later items go first,
//! since they are the ones that use earlier declarations.

use std::io;

pub fn shrink(program: &[u8], mut fails: impl FnMut(&[u8]) -> io::Result<bool>) -> io::Result<Vec<u8>> {
    let mut lines: Vec<&[u8]> = program.split_inclusive(|&byte| byte == b'\n').collect();
    loop {
        let before = lines.len();
        // Whole blocks first, from the outside in, which spares trying each line of those that go.
        for depth in 0..=depths(&lines).into_iter().max().unwrap_or(0) {
            for start in (0..lines.len()).rev() {
                if depths(&lines).get(start) != Some(&depth) {
                    continue;
                }
                for smaller in cuts(&lines, start) {
                    if fails(&smaller.concat())? {
                        lines = smaller;
                        break;
                    }
                }
            }
        }
        if lines.len() == before {
            return Ok(lines.concat());
        }
    }
}

/// The program without the item at `start`, and without only the first and last lines of that item.
fn cuts<'a>(lines: &[&'a [u8]], start: usize) -> Vec<Vec<&'a [u8]>> {
    let mut open = 0;
    let length = lines[start..].iter().position(|line| {
        open += balance(line);
        open <= 0
    });
    let last = start + length.unwrap_or(0);
    let mut cuts = vec![[&lines[..start], &lines[last + 1..]].concat()];
    if last > start {
        cuts.push([&lines[..start], &lines[start + 1..last], &lines[last + 1..]].concat());
    }
    cuts
}

/// How many braces are open before each line.
fn depths(lines: &[&[u8]]) -> Vec<isize> {
    let advance =
        |open: &mut isize, line: &&[u8]| Some(std::mem::replace(open, (*open + balance(line)).max(0)));
    lines.iter().scan(0, advance).collect()
}

fn balance(line: &[u8]) -> isize {
    line.iter().map(|&byte| isize::from(byte == b'{') - isize::from(byte == b'}')).sum()
}

#[cfg(test)]
mod tests {
    use super::shrink;

    #[test]
    fn only_the_lines_that_matter_stay() {
        let program = "a\nif x {\nb\nwhile y {\nfault\nc\n}\n}\nfunc f() {\nd\n}\ncause\n";
        let fails = |part: &[u8]| {
            let text = str::from_utf8(part).unwrap();
            let is_balanced = text.matches('{').count() == text.matches('}').count();
            Ok(is_balanced && text.contains("fault") && text.contains("cause"))
        };
        assert_eq!(shrink(program.as_bytes(), fails).unwrap(), b"fault\ncause\n");
    }
}
