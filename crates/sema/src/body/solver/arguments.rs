//! Matches the arguments of a call to parameters by their labels, before any type is looked at.

use std::ops::Range;

use apus_source::{Name, Span};
use apus_types::{FunctionParam, Parameter};

use super::{Arg, expansion_parts};

/// The arguments that one parameter takes, by position.
#[derive(Clone, Debug)]
pub(crate) enum Matched {
    One(usize),
    Variadic(Range<usize>),
    Default,
}

impl Matched {
    pub(crate) fn positions(&self) -> Range<usize> {
        match self {
            Matched::One(index) => *index..index + 1,
            Matched::Variadic(range) => range.clone(),
            Matched::Default => 0..0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum LabelMistake {
    Missing(Option<Name>),
    Extra(Span),
    Wrong { span: Span, found: Option<Name>, expected: Option<Name> },
}

/// The parameters of a function value, which have no labels and no defaults.
pub(super) fn unlabelled(params: &[FunctionParam]) -> Vec<Parameter> {
    let parameter = |&passing: &FunctionParam| Parameter {
        label: None,
        name: Name::default(),
        span: Span::NONE,
        passing: FunctionParam {
            is_variadic: passing.is_variadic || expansion_parts(passing.ty).is_some(),
            ..passing
        },
        is_wrapped: false,
        has_default: false,
        is_implicitly_unwrapped: false,
    };
    params.iter().map(parameter).collect()
}

/// `takes_closure` tells whether a parameter is written as a function, perhaps an optional one.
pub(super) fn match_arguments(
    params: &[Parameter],
    args: &[Arg],
    takes_closure: impl Fn(&Parameter) -> bool,
) -> Result<Vec<Matched>, LabelMistake> {
    let is_optional = |param: &Parameter| param.has_default || param.passing.is_variadic;
    let mut matched = Vec::with_capacity(params.len());
    let mut next = 0;
    for (position, param) in params.iter().enumerate() {
        let takes = args.get(next).is_some_and(|arg| match arg.label {
            None if arg.is_trailing => {
                // An optional parameter leaves the closure to a later one that cannot do without it.
                let next_label = args.get(next + 1).map(|arg| arg.label);
                let mut later =
                    params[position + 1..].iter().take_while(|later| Some(later.label) != next_label);
                !is_optional(param) || (takes_closure(param) && later.all(is_optional))
            }
            Some(label) if param.is_wrapped && label.starts_with('$') => {
                param.label.is_none_or(|own| own == label[1..])
            }
            label => label == param.label,
        });
        if param.passing.is_variadic && (takes || !param.has_default) {
            let continues = |arg: &&Arg| arg.label.is_none() && arg.is_trailing == args[next].is_trailing;
            let count = if takes { 1 + args[next + 1..].iter().take_while(continues).count() } else { 0 };
            matched.push(Matched::Variadic(next..next + count));
            next += count;
        } else if takes {
            matched.push(Matched::One(next));
            next += 1;
        } else if param.has_default {
            matched.push(Matched::Default);
        } else {
            return Err(match args.get(next) {
                Some(arg)
                    if args.len() - next
                        >= params[position..].iter().filter(|param| !is_optional(param)).count() =>
                {
                    LabelMistake::Wrong { span: arg.span, found: arg.label, expected: param.label }
                }
                _ => LabelMistake::Missing(param.label),
            });
        }
    }
    args.get(next).map_or(Ok(matched), |extra| Err(LabelMistake::Extra(extra.span)))
}
