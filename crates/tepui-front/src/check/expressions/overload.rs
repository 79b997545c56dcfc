//! Choosing among overloads by their implicit conversions, for the shader's functions and the
//! built-in ones alike.

use std::iter::zip;

use smallvec::SmallVec;
use tepui_ir::{Direction, FunctionId, Scalar, Type};
use tepui_source::{Diagnostic, Span};

use super::conversion::RANKED_CONVERSIONS;
use crate::builtins::{BuiltinFunction, Overload, Parameter};
use crate::check::Checker;
use crate::language::sized;
use crate::token::Token;

/// The most candidates that a message lists.
const MAX_LISTED: usize = 8;

#[derive(Clone)]
pub(super) enum Candidate {
    Own(FunctionId),
    Builtin(BuiltinFunction, Overload),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Conversion {
    None,
    FloatToDouble,
    IntegerToFloat,
    IntegerToDouble,
    SignedToUnsigned,
    /// From or to a type that only an extension has, with its [`Conversion::rank`].
    Sized(u8),
}

impl Conversion {
    /// Promotions come first, then integers before floats, and of those the narrowest.
    fn sized(from: Scalar, to: Scalar) -> Conversion {
        let is_float = |scalar| Type::scalar(scalar).is_float();
        Conversion::Sized(match to {
            Scalar::I32 => 1,
            Scalar::F64 if is_float(from) => 1,
            _ => to as u8 + 1,
        })
    }

    fn rank(self) -> u8 {
        match self {
            Conversion::None => 0,
            Conversion::FloatToDouble => 1,
            Conversion::SignedToUnsigned => Scalar::U32 as u8 + 1,
            Conversion::IntegerToFloat => Scalar::F32 as u8 + 1,
            Conversion::IntegerToDouble => Scalar::F64 as u8 + 1,
            Conversion::Sized(rank) => rank,
        }
    }

    fn is_better_than(self, other: Conversion) -> bool {
        use Conversion::*;
        match (self, other) {
            (_, None) => false,
            (None, _) => true,
            (Sized(_), _) | (_, Sized(_)) => self.rank() < other.rank(),
            (_, FloatToDouble) => false,
            (FloatToDouble, _) | (IntegerToFloat, IntegerToDouble) => true,
            _ => false,
        }
    }
}

type Conversions = SmallVec<[Conversion; 8]>;
type Signature = SmallVec<[(Type, Direction); 8]>;

/// Whether one fit is nowhere worse than another, and somewhere better.
fn is_better(fit: &Conversions, other: &Conversions) -> bool {
    zip(fit, other).any(|(a, &b)| a.is_better_than(b))
        && !zip(other, fit).any(|(a, &b)| a.is_better_than(b))
}

impl Checker<'_> {
    /// The candidate that the arguments fit best, though none fits exactly. Reports if there is none.
    #[inline(never)]
    pub(super) fn best_overload(
        &mut self,
        name: Token,
        own: &[FunctionId],
        builtin: Option<BuiltinFunction>,
        arguments: &[Type],
    ) -> Option<Candidate> {
        let candidates = self.candidates(own, builtin, arguments);
        let fits: Vec<(&Candidate, Conversions)> = (candidates.iter())
            .filter_map(|candidate| {
                Some((candidate, self.fit(&self.signature(candidate), arguments)?))
            })
            .collect();
        let Some(best) = fits.iter().reduce(|best, next| {
            if is_better(&next.1, &best.1) {
                next
            } else {
                best
            }
        }) else {
            if let Some(function) = builtin
                && let Some(overload) =
                    function.tolerated(&self.language, &mut self.module.types, arguments)
            {
                let reason = overload.availability.why_not(&self.language);
                self.warning(
                    name.span,
                    format!("`{}` {reason}", self.spell_call(name, arguments)),
                );
                return Some(Candidate::Builtin(function, overload));
            }
            self.report_no_overload(name, own, builtin, arguments);
            return None;
        };
        let ranks = self.language.allows(&RANKED_CONVERSIONS)
            || self.language.allows(sized::EXPLICIT_TYPES);
        let beats = |other: &(&Candidate, Conversions)| {
            std::ptr::eq(other, best) || (ranks && is_better(&best.1, &other.1))
        };
        if fits.iter().all(beats) {
            return Some(best.0.clone());
        }
        let message = format!(
            "the call `{}` is ambiguous",
            self.spell_call(name, arguments)
        );
        let tied = fits.iter().map(|fit| fit.0.clone()).collect();
        self.report(self.list_candidates(Diagnostic::error(name.span, message), name, tied));
        None
    }

    fn candidates(
        &mut self,
        own: &[FunctionId],
        builtin: Option<BuiltinFunction>,
        arguments: &[Type],
    ) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = own.iter().map(|&id| Candidate::Own(id)).collect();
        if let Some(function) = builtin {
            let mut overloads =
                function.candidates(&self.language, &mut self.module.types, arguments);
            // Beside a `float`, a `float16_t` means the `float` overload, though `double` is a
            // promotion.
            let has = |scalar| arguments.iter().any(|ty| ty.component() == Some(scalar));
            if has(Scalar::F16) && !has(Scalar::F64) {
                let is_double =
                    |one: &Overload| one.parameters[0].ty.component() == Some(Scalar::F64);
                overloads.retain(|overload| !is_double(overload));
            }
            // The shader's own function takes the place of a built-in with its signature.
            let hidden: Vec<Signature> = candidates.iter().map(|own| self.signature(own)).collect();
            let overloads = overloads
                .into_iter()
                .map(|overload| Candidate::Builtin(function, overload));
            candidates
                .extend(overloads.filter(|overload| !hidden.contains(&self.signature(overload))));
        }
        candidates
    }

    fn signature(&self, candidate: &Candidate) -> Signature {
        match candidate {
            Candidate::Own(id) => {
                let params = self.module.function(*id).params.iter();
                params
                    .map(|param| (param.ty.pointee(), param.direction))
                    .collect()
            }
            Candidate::Builtin(_, overload) => {
                let direction = |parameter: &Parameter| match parameter.constraint.passes_pointer()
                {
                    true => Direction::InOut,
                    false => parameter.direction,
                };
                overload
                    .parameters
                    .iter()
                    .map(|parameter| (parameter.ty, direction(parameter)))
                    .collect()
            }
        }
    }

    fn fit(&self, signature: &Signature, arguments: &[Type]) -> Option<Conversions> {
        if signature.len() != arguments.len() {
            return None;
        }
        let conversion =
            |(&(parameter, direction), &argument): (&(Type, Direction), &Type)| match direction {
                _ if parameter == argument || parameter == Type::ERROR => Some(Conversion::None),
                Direction::In => self.conversion(argument, parameter),
                Direction::Out => self.conversion(parameter, argument),
                Direction::InOut => None,
            };
        zip(signature, arguments).map(conversion).collect()
    }

    /// Whether a subroutine's one signature takes these arguments. Reports if not.
    pub(super) fn check_fit(
        &mut self,
        function: FunctionId,
        arguments: &[Type],
        span: Span,
    ) -> bool {
        let candidate = Candidate::Own(function);
        let fits = self.fit(&self.signature(&candidate), arguments).is_some();
        if !fits {
            let name = Token::new(self.token.kind, self.module.function(function).name, span);
            self.report_no_overload(name, &[function], None, arguments);
        }
        fits
    }

    fn conversion(&self, from: Type, to: Type) -> Option<Conversion> {
        self.converts(from, to)
            .then(|| match (from.component(), to.component()) {
                (Some(from), Some(to))
                    if sized::arithmetic(from).or(sized::arithmetic(to)).is_some() =>
                {
                    Conversion::sized(from, to)
                }
                (Some(Scalar::F32), _) => Conversion::FloatToDouble,
                (_, Some(Scalar::F32)) => Conversion::IntegerToFloat,
                (_, Some(Scalar::F64)) => Conversion::IntegerToDouble,
                _ => Conversion::SignedToUnsigned,
            })
    }

    #[cold]
    fn report_no_overload(
        &mut self,
        name: Token,
        own: &[FunctionId],
        builtin: Option<BuiltinFunction>,
        arguments: &[Type],
    ) {
        let call = self.spell_call(name, arguments);
        let mut candidates: Vec<Candidate> =
            own.iter().rev().map(|&id| Candidate::Own(id)).collect();
        if let Some(function) = builtin {
            let types = &mut self.module.types;
            if let Some(needed) = function.needed_for(&self.language, types, arguments) {
                return self.error(
                    name.span,
                    format!("`{call}` {}", needed.why_not(&self.language)),
                );
            }
            let overloads = function.overloads(&self.language, types).into_iter();
            candidates.extend(overloads.map(|overload| Candidate::Builtin(function, overload)));
        }
        candidates.sort_by_cached_key(|candidate| {
            let signature = self.signature(candidate);
            let distance = |(&(ty, _), &argument): (&(Type, Direction), &Type)| match ty == argument
            {
                true => 0,
                false if !ty.is_numeric() => 4,
                false => 1 + usize::from(!self.converts(argument, ty)),
            };
            zip(&signature, arguments).map(distance).sum::<usize>()
                + 3 * signature.len().abs_diff(arguments.len())
        });
        let diagnostic =
            Diagnostic::error(name.span, format!("no function fits the call `{call}`"));
        self.report(self.list_candidates(diagnostic, name, candidates));
    }

    fn list_candidates(
        &self,
        mut diagnostic: Diagnostic,
        name: Token,
        candidates: Vec<Candidate>,
    ) -> Diagnostic {
        for candidate in candidates.iter().take(MAX_LISTED) {
            let (result, is_own) = match candidate {
                Candidate::Own(id) => (self.module.function(*id).result, true),
                Candidate::Builtin(_, overload) => (overload.result, false),
            };
            let spell = |&(ty, direction): &(Type, Direction)| match direction {
                Direction::Out => format!("out {}", self.spell(ty)),
                Direction::InOut if is_own => format!("inout {}", self.spell(ty)),
                _ => self.spell(ty),
            };
            let parameters: Vec<String> = self.signature(candidate).iter().map(spell).collect();
            let (result, name) = (self.spell(result), self.text(name.name));
            diagnostic = diagnostic.with_note(format!(
                "candidate: `{result} {name}({})`",
                parameters.join(", ")
            ));
        }
        match candidates.len().checked_sub(MAX_LISTED) {
            Some(more @ 1..) => diagnostic.with_note(format!("and {more} more")),
            _ => diagnostic,
        }
    }

    fn spell_call(&self, name: Token, arguments: &[Type]) -> String {
        let arguments: Vec<String> = arguments.iter().map(|&ty| self.spell(ty)).collect();
        format!("{}({})", self.text(name.name), arguments.join(", "))
    }
}
