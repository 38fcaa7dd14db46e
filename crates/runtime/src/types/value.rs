//! Values whose type is known only from metadata.

use core::mem::MaybeUninit;
use core::slice;

use apus_layout::metadata::Kind;
use apus_layout::object::{Header, VALUE_BOX_TYPE};
use apus_layout::{BUFFER_SIZE, ExistentialShape};

use super::{Type, argument, boxes};
use crate::memory::objects;

/// The case number of `Optional.some`.
pub const SOME: u32 = 1;
pub const NONE: u32 = 0;

/// A borrowed value. Its methods require that the memory still holds a valid value of that type.
#[derive(Clone, Copy)]
pub struct Value {
    pub address: *const u8,
    pub ty: Type,
}

/// The start of an opaque existential container, and the whole of an `Any`.
#[repr(C)]
pub struct Container {
    buffer: MaybeUninit<[u8; BUFFER_SIZE as usize]>,
    ty: Type,
}

pub fn fits_in_buffer(ty: Type) -> bool {
    ExistentialShape::fits_in_buffer(ty.size, ty.alignment)
}

impl Container {
    /// Initializes `container` with a copy of `content`, which is not an existential.
    pub unsafe fn initialize(container: *mut Container, content: Value) {
        (&raw mut (*container).ty).write(content.ty);
        if fits_in_buffer(content.ty) {
            content.copy_to(container.cast());
        } else {
            container.cast::<*mut Header>().write(boxes::new_value_box(content));
        }
    }

    pub unsafe fn content(container: *const Container) -> Value {
        let ty = (*container).ty;
        let value = Value { address: container.cast(), ty };
        if fits_in_buffer(ty) { value } else { boxes::content(value.object()) }
    }

    pub unsafe fn destroy(container: *mut Container) {
        let value = Value { address: container.cast(), ty: (*container).ty };
        if fits_in_buffer(value.ty) { value.destroy() } else { objects::release(value.object()) }
    }
}

impl Value {
    pub unsafe fn bytes<'a>(self) -> &'a [u8] {
        slice::from_raw_parts(self.address, self.ty.size as usize)
    }

    /// The object that the first word refers to.
    pub unsafe fn object(self) -> *mut Header {
        self.address.cast::<*mut Header>().read()
    }

    pub unsafe fn copy_to(self, destination: *mut u8) {
        match self.ty.copy {
            _ if self.ty.kind == Kind::Class => {
                objects::retain(self.object());
                destination.cast::<*mut Header>().write(self.object());
            }
            Some(copy) => copy(destination, self.address, self.ty),
            None => destination.copy_from_nonoverlapping(self.address, self.ty.size as usize),
        }
    }

    pub unsafe fn destroy(self) {
        match self.ty.destroy {
            _ if self.ty.kind == Kind::Class => objects::release(self.object()),
            Some(destroy) => destroy(self.address.cast_mut(), self.ty),
            None => {}
        }
    }

    /// The value inside any existential, with the dynamic class if it is an object.
    pub unsafe fn dynamic(self) -> Value {
        match (self.ty.kind, self.ty.shape) {
            (Kind::Existential, ExistentialShape::Opaque) => {
                Container::content(self.address.cast()).dynamic()
            }
            (Kind::Existential, ExistentialShape::Error) => boxes::content(self.object()).dynamic(),
            (Kind::Existential, _) if (*self.object()).type_number() == VALUE_BOX_TYPE => {
                boxes::content(self.object()).dynamic()
            }
            (Kind::Existential | Kind::Class, _) => {
                Value { ty: objects::heap_type(self.object()).metadata.unwrap_or(self.ty), ..self }
            }
            _ => self,
        }
    }

    /// The case of an enum or an optional.
    pub unsafe fn case(self) -> u32 {
        self.ty.encoding.read_case(self.bytes())
    }

    /// The payload of an optional, whose tag never shares bits with it.
    pub unsafe fn unwrapped(self) -> Option<Value> {
        (self.case() == SOME).then(|| Value { ty: argument(self.ty), ..self })
    }

    /// The type that a metatype value stands for, or `None` for any other value.
    pub unsafe fn as_type(self) -> Option<Type> {
        match self.ty.kind {
            Kind::Metatype if self.ty.size == 0 => Some(argument(self.ty)),
            Kind::Metatype | Kind::ExistentialMetatype => Some(self.address.cast::<Type>().read()),
            _ => None,
        }
    }
}
