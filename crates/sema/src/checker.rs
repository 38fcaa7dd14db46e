//! The checker's state, and its answers to the later stages.

use std::cell::RefCell;
use std::iter;

use apus_source::{Diagnostics, FileId, Name, SourceMap, Span, activity};
use apus_syntax::{OperatorTable, SyntaxTree};
use apus_types::tree::Body;
use apus_types::{
    BodyOwner, Callable, Decl, DeclId, Environment, GenericSignature, Module, ModuleId, Program, Type, Types,
    Witness,
};

use crate::classes::ClassTables;
use crate::conformance::ConformanceTables;
use crate::decls::{Declarations, Sketch};
use crate::generics::GenericTables;
use crate::isolation::{IsolationTables, Language};
use crate::lookup::LookupTables;
use crate::memo::MemoTable;
use crate::resolve::ResolvedTypes;
use crate::synthesis::SynthesisTables;
use crate::validate::Finiteness;

pub struct ModuleSource<Tree = SyntaxTree> {
    pub name: Name,
    pub is_library: bool,
    pub language: Language,
    /// With their operators folded.
    pub files: Vec<Tree>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// No file has top-level code.
    pub parse_as_library: bool,
}

pub struct Checker<'a> {
    sources: &'a SourceMap,
    operators: &'a OperatorTable,
    diagnostics: &'a Diagnostics,
    pub(crate) declarations: Declarations,
    pub(crate) lookups: LookupTables,
    pub(crate) resolved: ResolvedTypes,
    pub(crate) generics: GenericTables,
    pub(crate) conformances: ConformanceTables,
    pub(crate) classes: ClassTables,
    pub(crate) isolations: IsolationTables,
    pub(crate) synthesis: SynthesisTables,
    pub(crate) body_caches: crate::body::Caches,
    pub(crate) finiteness: RefCell<Finiteness>,
    sketch: Sketch,
    bodies: MemoTable<BodyOwner, Option<Body>>,
    opaque_types: MemoTable<DeclId, Option<Types>>,
}

impl<'a> Checker<'a> {
    /// A module's id is its position. The last module is the program.
    pub fn new(
        modules: Vec<ModuleSource>,
        sources: &'a SourceMap,
        operators: &'a OperatorTable,
        diagnostics: &'a Diagnostics,
        options: Options,
    ) -> Self {
        Self::from_sketch(Sketch::new(modules, sources, &options), sources, operators, diagnostics)
    }

    /// `sources` has the files of the checker that the sketch is from, under the same ids.
    pub fn from_sketch(
        sketch: Sketch,
        sources: &'a SourceMap,
        operators: &'a OperatorTable,
        diagnostics: &'a Diagnostics,
    ) -> Self {
        let mut checker = Self {
            sources,
            operators,
            diagnostics,
            declarations: Declarations::default(),
            lookups: LookupTables::default(),
            resolved: ResolvedTypes::default(),
            generics: GenericTables::default(),
            conformances: ConformanceTables::default(),
            classes: ClassTables::default(),
            isolations: IsolationTables::default(),
            synthesis: SynthesisTables::default(),
            body_caches: Default::default(),
            finiteness: RefCell::default(),
            sketch: sketch.clone(),
            bodies: MemoTable::default(),
            opaque_types: MemoTable::default(),
        };
        checker.collect_modules(&sketch);
        checker
    }

    pub fn sketch(&self) -> Sketch {
        self.sketch.clone()
    }

    pub fn program(&self) -> &(dyn Program + 'a) {
        self
    }

    pub(crate) fn sources(&self) -> &'a SourceMap {
        self.sources
    }

    pub(crate) fn operators(&self) -> &'a OperatorTable {
        self.operators
    }

    pub(crate) fn tree(&self, file: FileId) -> &SyntaxTree {
        &self.file(file).tree
    }

    pub(crate) fn error(&self, span: Span, message: impl Into<String>) {
        self.diagnostics.error(span, message);
    }

    pub(crate) fn unsupported(&self, span: Span, feature: &str) {
        self.error(span, format!("apus does not support {feature} yet"));
    }

    /// What the opaque types of `decl` stand for, by ordinal.
    pub(crate) fn underlying_types(&self, decl: DeclId) -> Option<&Types> {
        self.opaque_types.get_or_compute(decl, || crate::body::opaque_underlying(self, decl))?.as_ref()
    }
}

impl Program for Checker<'_> {
    fn diagnostics(&self) -> &Diagnostics {
        self.diagnostics
    }

    fn module(&self, module: ModuleId) -> &Module {
        &self.module_entry(module).module
    }

    fn decl(&self, decl: DeclId) -> &Decl {
        &self.entry(decl).decl
    }

    fn main_module(&self) -> ModuleId {
        self.module_ids().last().expect("a program has a module")
    }

    fn library_decl(&self, name: &str) -> Option<DeclId> {
        self.standard_decl(name)
    }

    fn find_decl(&self, parent: Option<DeclId>, name: &str) -> Option<DeclId> {
        let name = name.into();
        match parent {
            Some(parent) => {
                self.own_members(parent, name).pop().or_else(|| self.member_type_decl(parent, name))
            }
            None => self.top_level_decl(name),
        }
    }

    fn signature(&self, decl: DeclId) -> &GenericSignature {
        &self.generics_of(Some(decl)).signature
    }

    fn callable(&self, decl: DeclId) -> &Callable {
        self.reduced_callable(decl)
    }

    fn value_type(&self, decl: DeclId) -> Type {
        self.storage_type(decl)
    }

    fn extended_nominal(&self, extension: DeclId) -> Option<DeclId> {
        self.declarations.extended.get(extension).copied()
    }

    fn stored_properties(&self, nominal: DeclId) -> &[DeclId] {
        &self.value_members(nominal).stored
    }

    fn enum_cases(&self, nominal: DeclId) -> &[DeclId] {
        &self.value_members(nominal).cases
    }

    fn is_copyable(&self, ty: Type, environment: Environment) -> bool {
        self.can_copy(ty, environment)
    }

    fn properties_set_by(&self, initializer: DeclId) -> Vec<DeclId> {
        let given = self.classes.memberwise_properties.get(initializer).into_iter().flatten();
        given.filter(|&&it| !self.is_lazy(it)).map(|&it| self.backing_property(it)).collect()
    }

    fn init_accessors(&self, nominal: DeclId) -> Vec<apus_types::InitAccessor> {
        self.find_init_accessors(nominal)
    }

    fn deinitializer(&self, nominal: DeclId) -> Option<DeclId> {
        self.value_members(nominal).named(Name::from("deinit")).first().copied()
    }

    fn deinitializer_actor(&self, class: DeclId) -> Option<Type> {
        let mut deinitializers = self.class_chain(class).filter_map(|it| self.deinitializer(it));
        deinitializers.find_map(|it| self.isolation(it).global_actor())
    }

    fn superclass_of_decl(&self, class: DeclId) -> Option<Type> {
        self.superclass_type(class)
    }

    fn inherited_protocols(&self, protocol: DeclId) -> &[DeclId] {
        &self.inheritance(protocol).protocols
    }

    fn overridden(&self, member: DeclId) -> Option<DeclId> {
        self.overridden_member(member)
    }

    fn override_in(&self, class: DeclId, member: DeclId) -> Option<DeclId> {
        self.own_members(class, self.decl(member).name).into_iter().find(|&own| {
            iter::successors(self.overridden(own), |&above| self.overridden(above)).any(|it| it == member)
        })
    }

    fn may_be_overridden(&self, storage: DeclId) -> bool {
        let overridden = self.overridden_storage();
        overridden.members.contains(&storage) || overridden.local_names.contains(&self.decl(storage).name)
    }

    fn conforms(&self, ty: Type, protocol: DeclId, environment: Environment) -> bool {
        self.conforms_fully(ty, protocol, environment)
    }

    fn conformance_conditions(
        &self,
        ty: Type,
        protocol: DeclId,
        environment: Environment,
    ) -> Option<Vec<apus_types::Requirement>> {
        self.conformance(ty, protocol, environment)
    }

    fn requires_class(&self, ty: Type, environment: Environment) -> bool {
        self.is_single_reference(ty, environment)
    }

    fn witness(&self, nominal: DeclId, requirement: DeclId) -> Option<&Witness> {
        self.find_witness(nominal, requirement)
    }

    fn substitute(&self, ty: Type, args: &[Type], environment: Environment) -> Type {
        let place = || ty.as_nominal().map(|(decl, _)| decl).filter(|&it| !self.program().is_library(it));
        match self.apply_args(ty, args) {
            applied if applied.is_oversized() => self.bounded(applied, place().or(environment)),
            applied => self.reduce(applied, environment),
        }
    }

    fn reveal(&self, ty: Type) -> Type {
        self.reveal_opaque(ty)
    }

    fn body(&self, owner: BodyOwner) -> Option<&Body> {
        let compute = || {
            let _note = activity::stage_of("check", &self.program().body_name(owner));
            if let BodyOwner::InitialValue(variable) = owner
                && let Some(body) = self.tuple_part_body(variable)
            {
                return Some(body);
            }
            let mut body = crate::body::check_body(self, owner)?;
            match owner {
                BodyOwner::Decl(decl) => self.initialize_wrapped_properties(decl, &mut body),
                BodyOwner::Main => self.register_tests(&mut body),
                BodyOwner::InitialValue(_) | BodyOwner::DefaultArgument(..) => {}
            }
            Some(body)
        };
        self.bodies.get_or_compute(owner, compute)?.as_ref()
    }

    fn user_types(&self) -> Vec<DeclId> {
        let mut types = Vec::new();
        for module in self.module_ids().filter(|&module| !self.module(module).is_library) {
            self.for_each_decl(module, &mut |decl| {
                use apus_types::DeclKind::{Class, Enum, Struct};
                types.extend(matches!(self.decl(decl).kind, Struct | Enum | Class).then_some(decl));
            });
        }
        types
    }

    fn bodies_of_module(&self, module: ModuleId) -> Vec<BodyOwner> {
        let has_main = self.main_scope().is_some_and(|scope| self.scope_module(scope) == module);
        let mut bodies = Vec::from_iter(has_main.then_some(BodyOwner::Main));
        self.for_each_decl(module, &mut |decl| bodies.extend(self.bodies_of(decl)));
        bodies
    }

    fn bodies_of_type(&self, nominal: DeclId) -> Vec<BodyOwner> {
        self.value_members(nominal).all.iter().flat_map(|&member| self.bodies_of(member)).collect()
    }

    fn is_named_early(&self, variable: DeclId) -> bool {
        self.name_precedes_value(variable)
    }

    fn user_bodies(&self) -> Vec<BodyOwner> {
        let modules = self.module_ids().filter(|&module| !self.module(module).is_library);
        modules.flat_map(|module| self.bodies_of_module(module)).collect()
    }
}
