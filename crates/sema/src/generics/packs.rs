//! Substitution into parameter packs.
//!
//! `each T` is the parameter `T`, and its argument is a `Pack`. `repeat Pattern` is a `PackExpansion`, which
//! becomes a `Pack` with one pattern for each element. A `Pack` among the elements of a tuple, the parameters
//! of a function or another pack is spliced in.
//!
//! While one element is being worked on, the argument is a `PackExpansion` with that element as its pattern
//! and the whole pack as its count: `each T` is then the element, and an expansion still runs over the pack.

use apus_types::{
    DeclId, Environment, FunctionParam, FunctionType, GenericParamKind, Requirement, TupleElement, Type,
    TypeKind, Types,
};

use apus_types::Program;

use crate::Checker;

impl Checker<'_> {
    /// Puts `args` into `repeat pattern`.
    pub(super) fn expand_pack(&self, pattern: Type, count: Type, args: &[Type]) -> Type {
        let args: Types = args.iter().map(|&arg| whole_pack(arg)).collect();
        let count = self.apply_args(count, &args);
        let TypeKind::Pack(elements) = count.kind() else {
            return expansion(self.apply_args(pattern, &args), count);
        };
        let instance = |(index, element): (usize, &Type)| {
            let selected: Types = args.iter().map(|&arg| select_element(arg, index)).collect();
            let instance = self.apply_args(pattern, &selected);
            match element.kind() {
                TypeKind::PackExpansion { count, .. } => expansion(instance, *count),
                _ => instance,
            }
        };
        pack_of(elements.iter().enumerate().map(instance))
    }

    /// `None` unless `ty` is a generic parameter.
    pub(crate) fn param_kind(&self, ty: Type, environment: Environment) -> Option<GenericParamKind> {
        let TypeKind::Param { index, .. } = *ty.kind() else { return None };
        self.params(environment?).all.get(index as usize).map(|param| param.kind)
    }

    pub(crate) fn is_pack(&self, ty: Type, environment: Environment) -> bool {
        self.param_kind(ty, environment) == Some(GenericParamKind::Pack)
    }

    /// The pack parameters that a pattern mentions outside any expansion of its own.
    pub(crate) fn packs_in(&self, pattern: Type, environment: Environment) -> Types {
        let mut packs = Types::new();
        pattern.transform(&mut |part| {
            if self.is_pack(part, environment) && !packs.contains(&part) {
                packs.push(part);
            }
            (!part.has_param() || matches!(part.kind(), TypeKind::PackExpansion { .. })).then_some(part)
        });
        packs
    }

    /// The sides of the requirements that are written on `decl` and around it, in pairs.
    pub(crate) fn where_clause_types(&self, decl: DeclId) -> Vec<Type> {
        let sides = |decl| {
            let written = self.where_clause(decl).iter().flat_map(|it| [it.left, it.right]);
            written.map(move |side| self.resolve_structurally(self.scope_of(decl), side))
        };
        std::iter::successors(Some(decl), |&it| self.generic_parent(it)).flat_map(sides).collect()
    }

    /// Whether the declarations around `decl` give all of `packs` one length, by repeating or equating them together.
    pub(crate) fn have_one_length(&self, packs: &[Type], decl: DeclId) -> bool {
        let equated = self.where_clause_types(decl);
        let equated = equated.chunks(2).map(|sides| {
            let pattern = Type::unlabelled_tuple(sides.iter().copied().map(element_of));
            expansion(pattern, pattern)
        });
        let around = std::iter::successors(Some(decl), |&it| self.generic_parent(it));
        let callables = around.filter(|&it| self.signature_syntax(it).is_some()).map(|it| self.callable(it));
        let declared =
            callables.flat_map(|it| it.params.iter().map(|param| param.passing.ty).chain([it.result]));
        let mut groups = Vec::new();
        for ty in equated.chain(declared) {
            ty.transform(&mut |part| {
                if let TypeKind::PackExpansion { pattern, .. } = *part.kind() {
                    let packs = self.packs_in(pattern, Some(decl)).into_iter();
                    groups.push(packs.map(|pack| self.reduce(pack, Some(decl))).collect::<Types>());
                }
                None
            });
        }
        let mut linked = Types::from_slice(&packs[..1]);
        while let Some(group) = groups.iter().position(|group| group.iter().any(|pack| linked.contains(pack)))
        {
            linked.extend(groups.swap_remove(group));
        }
        packs.iter().all(|pack| linked.contains(pack))
    }

    /// The arguments of a type, where those written for its pack parameter become one.
    pub(crate) fn group_pack_arguments(&self, decl: DeclId, mut args: Types) -> Types {
        let own = &self.params(decl).all
            [self.identity_args(self.decl(decl).parent).len().min(self.params(decl).all.len())..];
        let position = own.iter().position(|param| param.kind == GenericParamKind::Pack);
        if let (Some(start), Some(count)) = (position, (args.len() + 1).checked_sub(own.len())) {
            let pack = pack_of(args.drain(start..start + count));
            args.insert(start, pack);
        }
        args
    }
}

fn expansion(pattern: Type, count: Type) -> Type {
    Type::new(TypeKind::PackExpansion { pattern, count })
}

/// The pattern of an expansion, which stands for each of its elements; any other type itself.
pub(crate) fn element_of(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::PackExpansion { pattern, .. } => *pattern,
        _ => ty,
    }
}

fn whole_pack(arg: Type) -> Type {
    match arg.kind() {
        TypeKind::PackExpansion { count, .. } => *count,
        _ => arg,
    }
}

fn select_element(arg: Type, index: usize) -> Type {
    match arg.kind() {
        TypeKind::Pack(elements) if index < elements.len() => expansion(element_of(elements[index]), arg),
        _ => arg,
    }
}

pub(super) fn map_pack(pack: &[Type], map: impl Fn(Type) -> Type) -> Type {
    pack_of(pack.iter().map(|&element| match element.kind() {
        TypeKind::PackExpansion { pattern, count } => expansion(map(*pattern), *count),
        _ => map(element),
    }))
}

/// Restates a requirement on packs as one on each of their elements.
pub(crate) fn for_each_element(requirement: Requirement) -> Option<Vec<Requirement>> {
    let mut count = None;
    requirement.map_types(|ty| {
        if let TypeKind::Pack(elements) = ty.kind() {
            count = count.max(Some(elements.len()));
        }
        ty
    });
    Some(
        (0..count?)
            .map(|index| {
                requirement.map_types(|ty| match ty.kind() {
                    TypeKind::Pack(elements) => {
                        elements.get(index).map_or_else(Type::void, |&element| element_of(element))
                    }
                    _ => ty,
                })
            })
            .collect(),
    )
}

fn pack_of(elements: impl Iterator<Item = Type>) -> Type {
    Type::new(TypeKind::Pack(elements.flat_map(spliced).collect()))
}

fn spliced(ty: Type) -> Types {
    match ty.kind() {
        TypeKind::Pack(elements) => elements.clone(),
        _ => Types::from_slice(&[ty]),
    }
}

/// Splices in the packs that are direct parts of `ty`.
pub(super) fn splice_packs(ty: Type) -> Type {
    let is_pack = |ty: Type| matches!(ty.kind(), TypeKind::Pack(_));
    match ty.kind() {
        TypeKind::Tuple(elements) if elements.iter().any(|element| is_pack(element.ty)) => {
            Type::tuple(elements.iter().flat_map(|&element| {
                spliced(element.ty).into_iter().map(move |ty| TupleElement { ty, ..element })
            }))
        }
        TypeKind::Function(function) if function.params.iter().any(|param| is_pack(param.ty)) => {
            let params = function.params.iter().flat_map(|&param| {
                spliced(param.ty).into_iter().map(move |ty| FunctionParam { ty, ..param })
            });
            Type::new(TypeKind::Function(FunctionType { params: params.collect(), ..function.clone() }))
        }
        TypeKind::Pack(elements) => pack_of(elements.iter().copied()),
        _ => ty,
    }
}
