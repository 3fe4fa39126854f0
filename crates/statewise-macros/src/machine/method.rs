//! One marked method.

use super::arguments::Parameter;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, FnArg, Ident, ImplItemFn, Meta, Result, ReturnType, Signature, Token,
    Type, parse_quote_spanned,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Op,
    Init,
    Invariant,
    Measure,
    Finally,
    State,
    Fingerprint,
}

const ROLES: [(&str, Role); 7] = [
    ("op", Role::Op),
    ("init", Role::Init),
    ("invariant", Role::Invariant),
    ("measure", Role::Measure),
    ("finally", Role::Finally),
    ("state", Role::State),
    ("fingerprint", Role::Fingerprint),
];

pub struct Method {
    pub role: Role,
    pub name: Ident,
    /// Its `#[cfg]` attributes, which the code that calls it needs too.
    pub conditions: Vec<Attribute>,
    /// The user's own `self`, since hygiene may tie the expressions in its attributes to it.
    pub this: Token![self],
    pub consumes: bool,
    /// The `mut` of `&mut self`.
    pub mutability: Option<Token![mut]>,
    pub asyncness: Option<Token![async]>,
    pub parameters: Vec<Parameter>,
    pub output: Type,
    pub when: Option<Expr>,
    pub weight: Option<Expr>,
    pub is_preference: bool,
    pub group: Option<String>,
    /// The design state that a predicate stands for.
    pub of: Option<String>,
}

fn role_of(attribute: &Attribute) -> Option<(&'static str, Role)> {
    ROLES.into_iter().find(|(name, _)| attribute.path().is_ident(name))
}

impl Method {
    /// Takes our attributes off `function`, and reads them.
    pub fn take(function: &mut ImplItemFn) -> Result<Option<Method>> {
        let marks: Vec<_> =
            function.attrs.extract_if(.., |attribute| role_of(attribute).is_some()).collect();
        let signature = function.sig.clone();
        let mut sources = Vec::new();
        for input in &mut function.sig.inputs {
            if let FnArg::Typed(input) = input {
                sources.extend(
                    input.attrs.extract_if(.., |attribute| attribute.path().is_ident("from")),
                );
            }
        }
        let (mark, (label, role)) = match (&marks[..], sources.first()) {
            ([], None) => return Ok(None),
            ([], Some(source)) => {
                return Err(Error::new_spanned(
                    source,
                    "`#[from]` belongs to an operation: mark this method with `#[op]`",
                ));
            }
            ([mark], _) => (mark, role_of(mark).expect("it was taken for having one")),
            ([_, second, ..], _) => {
                return Err(Error::new_spanned(
                    second,
                    "a method can have only one role: call it from a second method",
                ));
            }
        };
        check_signature(&signature, label, role)?;
        let inputs = signature
            .inputs
            .iter()
            .filter_map(|input| if let FnArg::Typed(input) = input { Some(input) } else { None });
        let mut method = Method {
            role,
            conditions: function
                .attrs
                .iter()
                .filter(|attribute| attribute.path().is_ident("cfg"))
                .cloned()
                .collect(),
            this: signature
                .receiver()
                .map_or_else(Default::default, |receiver| receiver.self_token),
            consumes: signature
                .receiver()
                .is_some_and(|receiver| !matches!(*receiver.ty, Type::Reference(_))),
            mutability: signature.receiver().and_then(|receiver| {
                if let Type::Reference(reference) = &*receiver.ty {
                    reference.mutability
                } else {
                    None
                }
            }),
            asyncness: signature.asyncness,
            parameters: inputs
                .enumerate()
                .map(|(index, input)| Parameter::new(index, input))
                .collect::<Result<_>>()?,
            output: match &signature.output {
                ReturnType::Default => parse_quote_spanned!(signature.ident.span()=> ()),
                ReturnType::Type(_, output) => (**output).clone(),
            },
            name: signature.ident,
            when: None,
            weight: None,
            is_preference: false,
            group: None,
            of: None,
        };
        method.read_options(mark, label).map(|()| Some(method))
    }

    fn read_options(&mut self, mark: &Attribute, label: &str) -> Result<()> {
        match &mark.meta {
            Meta::Path(_) => Ok(()),
            _ if self.role == Role::State => mark.parse_nested_meta(|meta| {
                let option = match meta.path.to_token_stream().to_string().as_str() {
                    "group" => &mut self.group,
                    "of" => &mut self.of,
                    _ => {
                        return Err(meta.error(
                            "the options of `#[state]` are `group = NAME` and `of = STATE`",
                        ));
                    }
                };
                let value = meta.value()?;
                *option = Some(if value.peek(syn::LitStr) {
                    value.parse::<syn::LitStr>()?.value()
                } else {
                    value.parse::<Ident>()?.to_string()
                });
                Ok(())
            }),
            _ if self.role != Role::Op => {
                Err(Error::new_spanned(mark, format!("`#[{label}]` has no options")))
            }
            _ => mark.parse_nested_meta(|meta| {
                let option =
                    match meta.path.to_token_stream().to_string().as_str() {
                        "when" => &mut self.when,
                        "weight" => &mut self.weight,
                        "preference" => {
                            self.is_preference = true;
                            return Ok(());
                        }
                        _ => return Err(meta.error(
                            "the options of `#[op]` are `when = CONDITION`, `weight = NUMBER` and `preference`",
                        )),
                    };
                match option.replace(meta.value()?.parse()?) {
                    Some(_) => Err(meta.error("this option is given twice")),
                    None => Ok(()),
                }
            }),
        }
    }
}

fn check_signature(signature: &Signature, label: &str, role: Role) -> Result<()> {
    let borrowed = signature.receiver().map(|receiver| match &*receiver.ty {
        Type::Reference(reference) => Some(reference.mutability.is_some()),
        _ => None,
    });
    let receiver_span = signature.receiver().map_or(signature.ident.span(), Spanned::span);
    let wrong_receiver = |wanted: &str| {
        Err(Error::new(receiver_span, format!("a method with `#[{label}]` takes {wanted}")))
    };
    match (role, borrowed) {
        (Role::Init, Some(_)) => return wrong_receiver("no `self`, and returns the new machine"),
        (Role::Op, None | Some(None)) => return wrong_receiver("`&mut self` or `&self`"),
        (
            Role::Invariant | Role::Measure | Role::State | Role::Fingerprint,
            None | Some(None | Some(true)),
        ) => {
            return wrong_receiver("`&self`, as it must not disturb the state");
        }
        (Role::Finally, None) => return wrong_receiver("`self`, `&mut self` or `&self`"),
        _ => {}
    }
    if let Some(parameter) = signature.generics.type_params().next() {
        return Err(Error::new_spanned(
            parameter,
            "statewise cannot choose a type: name one, or make the `impl` block generic",
        ));
    }
    if let Some(extra) =
        signature.inputs.iter().nth(1).filter(|_| !matches!(role, Role::Op | Role::Init))
    {
        return Err(Error::new_spanned(
            extra,
            format!("a method with `#[{label}]` has no arguments: only `#[op]` and `#[init]` do"),
        ));
    }
    match (role, &signature.output, signature.asyncness) {
        (Role::Measure, ReturnType::Default, _) => {
            Err(Error::new_spanned(&signature.ident, "a measure returns a number or a label"))
        }
        (Role::Fingerprint, ReturnType::Default, _) => Err(Error::new_spanned(
            &signature.ident,
            "a fingerprint returns a value that implements `Hash`",
        )),
        (Role::Measure | Role::State | Role::Fingerprint, _, Some(token)) => Err(
            Error::new_spanned(token, "this cannot be async: keep what it reads in the machine"),
        ),
        _ => Ok(()),
    }
}
