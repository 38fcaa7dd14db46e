//! The names of types that are made at run time.

use alloc::ffi::CString;
use alloc::string::String;
use core::ffi::{CStr, c_char};

use apus_layout::ExistentialShape;
use apus_layout::metadata::Kind;
use apus_layout::shared::ARGUMENT_MARKS;

use super::{Type, cache, constructor, items};

pub fn name(ty: Type, qualified: bool) -> *const c_char {
    let own = if qualified { ty.qualified_name } else { ty.name };
    if !own.is_null() {
        return own;
    }
    let make = || {
        let mut text = String::new();
        write_name(&mut text, ty, qualified);
        CString::new(text).unwrap_or_default()
    };
    cache(ty).names[usize::from(qualified)].get_or_init(make).as_ptr()
}

pub fn text(string: *const c_char) -> &'static str {
    // SAFETY: the names in static records are immortal C strings.
    unsafe { CStr::from_ptr(string) }.to_str().unwrap_or_default()
}

fn write_name(out: &mut String, ty: Type, qualified: bool) {
    let (described, arguments) = (constructor(ty), items(&ty.arguments));
    if !ty.name.is_null() {
        return out.push_str(text(name(ty, qualified)));
    }
    if let (Kind::Metatype, &[instance]) = (ty.kind, arguments) {
        let start = out.len();
        write_name(out, instance, qualified);
        if instance.kind == Kind::Function || instance.kind == Kind::Existential && out[start..].contains(' ')
        {
            out.insert(start, '(');
            out.push(')');
        }
        return out.push_str(if instance.kind == Kind::Existential { ".Protocol" } else { ".Type" });
    }
    let template = text(if qualified { described.qualified_name } else { described.name });
    let mut parts = template.split(ARGUMENT_MARKS);
    let mut literal = parts.next();
    while let Some(before) = literal {
        let argument = parts.next().and_then(|position| arguments.get(position.parse::<usize>().ok()?));
        literal = parts.next();
        match (argument, before.strip_suffix('(')) {
            // `throws(any Error)` is written `throws`.
            (Some(thrown), Some(before))
                if before.ends_with(" throws") && thrown.shape == ExistentialShape::Error =>
            {
                out.push_str(before);
                literal = literal.and_then(|after| after.strip_prefix(')'));
            }
            _ => {
                out.push_str(before);
                argument.into_iter().for_each(|argument| write_name(out, argument, qualified));
            }
        }
    }
}
