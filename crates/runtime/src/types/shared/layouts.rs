//! Lays out values and objects from their constructors, as the compiler does from their declarations.

use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Release};

use apus_layout::metadata::{Kind, Member, Metadata, Storage};
use apus_layout::object::Header;
use apus_layout::shared::Form;
use apus_layout::{Encoding, EnumLayout, Layout, Payloads, RecordLayout, WORD};

use super::lazy::WORKING;
use super::names::text;
use super::patterns::evaluate_in;
use super::{Type, cache, constructor, items, witnesses};
use crate::types::argument;

pub struct ValueLayout {
    pub layout: Layout,
    /// Those of a struct or a tuple, with their offsets.
    pub fields: Vec<(usize, Type)>,
    pub payloads: Vec<Option<Type>>,
    encoding: Encoding,
}

/// Of an instance of a class, or a box.
pub struct InstanceLayout {
    pub layout: Layout,
    /// Without those of a superclass.
    pub fields: Vec<(usize, Type)>,
}

/// Gives `ty` its layout, value witnesses and superclass, if it does not have them yet.
pub fn complete(ty: Type) -> Type {
    // SAFETY: the field is only read.
    let alignment = unsafe { AtomicU32::from_ptr((&raw const ty.alignment).cast_mut()) };
    if alignment.load(Acquire) != 0 { ty } else { lay_out(ty) }
}

#[cold]
fn lay_out(ty: Type) -> Type {
    let _working = WORKING.lock();
    let (value, described) = (value_layout(ty), constructor(ty));
    let superclass = described.superclass.map(|class| complete(evaluate_in(ty, class)));
    let is_trivial = match described.form {
        Form::Record | Form::Vector | Form::FixedArray => {
            value.fields.iter().all(|(_, field)| field.destroy.is_none())
        }
        Form::Enum | Form::GenericEnum => {
            value.payloads.iter().flatten().all(|payload| payload.destroy.is_none())
        }
        Form::Existential => ty.kind == Kind::ExistentialMetatype,
        Form::Class | Form::Box | Form::Function | Form::Weak | Form::Unowned | Form::TaggedObject => false,
        Form::Metatype
        | Form::Unmanaged
        | Form::SignedInteger
        | Form::UnsignedInteger
        | Form::Float
        | Form::Bool
        | Form::Pointer => true,
    };
    let record = ptr::with_exposed_provenance_mut::<Metadata>(ptr::from_ref(ty).addr());
    // SAFETY: an incomplete record is on the heap, and these fields are read only once it has an alignment.
    // A thread that comes second writes what is there already.
    unsafe {
        (*record).size = value.layout.size;
        ((*record).niche, (*record).encoding) = (value.layout.niche, value.encoding);
        (*record).superclass = superclass;
        if !is_trivial {
            (*record).copy = Some(witnesses::copy);
            (*record).destroy = Some(witnesses::destroy);
        }
        AtomicU32::from_ptr(&raw mut (*record).alignment).store(value.layout.alignment, Release);
        &*record
    }
}

pub fn value_layout(ty: Type) -> &'static ValueLayout {
    cache(ty).value.get_or_init(|| {
        let plain = |layout| ValueLayout {
            layout,
            fields: Vec::new(),
            payloads: Vec::new(),
            encoding: Encoding::Single,
        };
        plain(match constructor(ty).form {
            form @ (Form::Record | Form::Vector) => {
                let InstanceLayout { layout, fields } = place_fields(ty, Layout::empty());
                return ValueLayout {
                    fields,
                    ..plain(if form == Form::Vector { layout.as_vector() } else { layout })
                };
            }
            Form::FixedArray => {
                let arguments = items(&ty.arguments);
                let (count, element) = (text(arguments[0].name).parse().unwrap_or(0), complete(arguments[1]));
                let layout = &value_layout(element).layout;
                let fields = (0..count).map(|index| ((index * layout.stride()) as usize, element)).collect();
                return ValueLayout { fields, ..plain(layout.repeated(count)) };
            }
            Form::Enum => return enumeration(ty, Payloads::Fixed),
            Form::GenericEnum => return enumeration(ty, Payloads::Generic),
            Form::Class | Form::Box => Layout::reference(),
            Form::Function => Layout::function(),
            Form::Metatype if has_dynamic_metatype(items(&ty.arguments)[0]) => Layout::reference(),
            Form::Metatype => Layout::empty(),
            Form::Existential => ty.shape.layout(ty.protocols.count as u32),
            Form::Weak => Layout::weak((argument(ty).size / WORD - 1) as u32),
            Form::Unowned | Form::Unmanaged => value_layout(argument(ty)).layout.clone(),
            // These are never generic, so the record is static.
            Form::SignedInteger | Form::UnsignedInteger | Form::Float => Layout::scalar(ty.size as u32),
            Form::Bool => Layout::bool(),
            Form::Pointer => Layout::unsafe_pointer(),
            Form::TaggedObject => Layout::tagged_object(),
        })
    })
}

/// Agrees with the compiler's function of this name.
fn has_dynamic_metatype(instance: Type) -> bool {
    match instance.kind {
        Kind::Class | Kind::ExistentialMetatype => true,
        Kind::Metatype => has_dynamic_metatype(items(&instance.arguments)[0]),
        // Its arguments are its constraints, and then any superclass.
        Kind::Existential => {
            instance.arguments.count > usize::from(constructor(instance).superclass.is_some())
        }
        _ => false,
    }
}

fn field_types(ty: Type) -> impl Iterator<Item = Option<Type>> {
    items(&constructor(ty).fields).iter().map(move |field| Some(complete(evaluate_in(ty, field.ty?))))
}

fn place_fields(ty: Type, prefix: Layout) -> InstanceLayout {
    let types: Vec<Type> = field_types(ty).flatten().collect();
    let record = RecordLayout::after(prefix, types.iter().map(|field| &value_layout(field).layout));
    let offsets = record.offsets.into_iter().map(|offset| offset as usize);
    InstanceLayout { layout: record.layout, fields: offsets.zip(types).collect() }
}

fn enumeration(ty: Type, kind: Payloads) -> ValueLayout {
    let payloads: Vec<Option<Type>> = field_types(ty).collect();
    let layouts: Vec<_> = payloads.iter().map(|payload| payload.map(|ty| &value_layout(ty).layout)).collect();
    let EnumLayout { layout, encoding } = EnumLayout::new(&layouts, kind);
    ValueLayout { layout, fields: Vec::new(), payloads, encoding }
}

pub fn instance_layout(ty: Type) -> &'static InstanceLayout {
    cache(ty).instance.get_or_init(|| {
        place_fields(
            ty,
            ty.superclass.map_or_else(Header::layout, |class| instance_layout(class).layout.clone()),
        )
    })
}

/// What reflection sees of a type whose record does not list its members.
pub fn members(ty: Type) -> &'static [Member] {
    cache(ty).members.get_or_init(|| {
        let placed =
            |fields: &[(usize, Type)]| fields.iter().map(|&(offset, ty)| (offset, Some(ty))).collect();
        let stored: Vec<(usize, Option<Type>)> = match constructor(ty).form {
            Form::Record | Form::Vector => placed(&value_layout(ty).fields),
            Form::Class => placed(&instance_layout(ty).fields),
            _ => value_layout(ty).payloads.iter().map(|&payload| (0, payload)).collect(),
        };
        let fields = items(&constructor(ty).fields).iter().zip(stored);
        let members = fields.map(|(field, (offset, stored))| {
            let (offset, ty, storage) = match stored.map(|ty| (constructor(ty).form, ty)) {
                Some((Form::Weak, ty)) => (offset, Some(argument(ty)), Storage::Weak),
                Some((Form::Unowned, ty)) => (offset, Some(argument(ty)), Storage::Unowned),
                Some((Form::Unmanaged, ty)) => (offset, Some(argument(ty)), Storage::Direct),
                Some((Form::Box, ty)) => {
                    (instance_layout(ty).fields[0].0, Some(argument(ty)), Storage::Indirect)
                }
                _ => (offset, stored, Storage::Direct),
            };
            Member { name: field.name, ty, offset: offset as u32, storage }
        });
        members.collect()
    })
}
