//! The parameters of an operation: where each comes from, how it is read, and how it is printed.

use super::method::{Method, Role};
use crate::source::{Source, argue};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Ident, Pat, PatType, Result, Type, parse_quote_spanned};

pub struct Parameter {
    ident: Ident,
    /// The type that is drawn. A parameter that borrows gets a reference to it.
    pub ty: Type,
    /// `&`, `&mut` or nothing.
    borrow: TokenStream,
    /// The type as far as inference needs it, since a borrow may coerce.
    hint: &'static str,
    pub source: Option<Source>,
}

/// A type that came through a declarative macro is wrapped in an invisible group.
fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

impl Parameter {
    pub fn new(index: usize, input: &PatType) -> Result<Parameter> {
        let (ty, borrow, hint) = match ungrouped(&input.ty) {
            Type::ImplTrait(ty) => {
                return Err(Error::new_spanned(ty, "statewise cannot choose a type: name one"));
            }
            Type::Reference(reference)
                if reference
                    .lifetime
                    .as_ref()
                    .is_none_or(|lifetime| lifetime.ident != "static") =>
            {
                let (span, mutability) = (reference.span(), reference.mutability);
                let (ty, hint) = match ungrouped(&reference.elem) {
                    Type::Path(path) if path.path.is_ident("str") => {
                        (parse_quote_spanned!(span=> ::std::string::String), "::<String, _>")
                    }
                    Type::Path(path)
                        if path.path.segments.last().is_some_and(|last| {
                            last.ident == "Path" && last.arguments.is_empty()
                        }) =>
                    {
                        (
                            parse_quote_spanned!(span=> <#path as ::std::borrow::ToOwned>::Owned),
                            "::<std::path::PathBuf, _>",
                        )
                    }
                    Type::Slice(syn::TypeSlice { elem, .. }) => {
                        (parse_quote_spanned!(span=> ::std::vec::Vec<#elem>), "::<Vec<_>, _>")
                    }
                    other => (other.clone(), ""),
                };
                (ty, quote!(&#mutability), hint)
            }
            other => (other.clone(), quote!(), ""),
        };
        let ident = if let Pat::Ident(pattern) = &*input.pat {
            pattern.ident.clone()
        } else {
            format_ident!("argument_{}", index + 1)
        };
        let source = Source::find(&input.attrs)?;
        if borrow.to_string().contains("mut")
            && source.as_ref().is_some_and(|source| source.mentions("self"))
        {
            return Err(Error::new_spanned(
                &input.ty,
                "this would borrow a clone, and changes to it would be lost: draw an index or a key instead",
            ));
        }
        Ok(Parameter { ident, ty, borrow, hint, source })
    }

    fn name(&self) -> String {
        self.ident.unraw().to_string()
    }
}

impl Method {
    /// The earlier parameters that the source of the one at `index` reads.
    fn dependencies(&self, index: usize) -> impl Iterator<Item = usize> {
        let source = self.parameters[index].source.as_ref();
        (0..index).filter(move |earlier| {
            source.is_some_and(|source| source.mentions(&self.parameters[*earlier].name()))
        })
    }

    fn is_constant(&self, index: usize) -> bool {
        let reads_self =
            self.parameters[index].source.as_ref().is_some_and(|source| source.mentions("self"));
        !reads_self && self.dependencies(index).next().is_none()
    }

    fn needs_machine(&self, index: usize) -> bool {
        self.role == Role::Op && !self.is_constant(index)
    }

    fn helper(&self, index: usize) -> Ident {
        format_ident!("__statewise_from_{}_{index}", self.name.unraw())
    }

    /// An expression that puts `question` to the source of a parameter. `args` must be in scope.
    pub fn ask(&self, index: usize, machine: &TokenStream, question: TokenStream) -> TokenStream {
        let (helper, machine) =
            (self.helper(index), self.needs_machine(index).then(|| quote!(#machine,)));
        quote!(Self::#helper(#machine args, ::statewise::__private::Question::#question))
    }

    /// The methods that evaluate each `#[from]`.
    pub fn helpers(&self) -> TokenStream {
        let helper = |(index, parameter): (usize, &Parameter)| {
            let (this, name, ty, conditions) =
                (self.this, self.helper(index), &parameter.ty, &self.conditions);
            let answer = parameter.source.as_ref()?.answer(ty, &quote!(__question));
            let receiver = self.needs_machine(index).then(|| quote!(&#this,));
            let (idents, values): (Vec<_>, Vec<_>) = self
                .dependencies(index)
                .map(|earlier| {
                    (&self.parameters[earlier].ident, self.argument(earlier, &quote!(#this)))
                })
                .unzip();
            Some(quote! {
                #(#conditions)*
                fn #name(#receiver __args: &[::statewise::parts::Value], __question: ::statewise::__private::Question) -> ::statewise::__private::Answer<#ty> {
                    let (#(#idents,)*) = { let args = __args; (#(#values,)*) };
                    #answer
                }
            })
        };
        self.parameters.iter().enumerate().filter_map(helper).collect()
    }

    /// An expression for what is passed for the parameter at `index`. `args` must be in scope.
    pub fn argument(&self, index: usize, machine: &TokenStream) -> TokenStream {
        let Parameter { ty, borrow, source, .. } = &self.parameters[index];
        let (decoded, otherwise) = match source {
            None => {
                let draw = quote_spanned!(ty.span()=> <#ty as ::statewise::Draw>);
                (
                    quote!(#draw::from_value(&args[#index])),
                    quote!(::statewise::__private::Answer::Taken(::core::option::Option::None)),
                )
            }
            Some(_) => (
                quote!({
                    use ::statewise::__private::{ViaDraw as _, ViaPick as _};
                    ::statewise::__private::Probe::<#ty>::new().decode(&args[#index])
                }),
                self.ask(index, machine, quote!(Take(&args[#index]))),
            ),
        };
        quote!(#borrow { match #decoded { ::core::option::Option::Some(value) => value, _ => #otherwise.taken() } })
    }

    /// An expression for the parameter at `index` in the signature.
    pub fn describe(&self, index: usize) -> TokenStream {
        let parameter = &self.parameters[index];
        let (name, ty) = (parameter.name(), &parameter.ty);
        // An unused parameter is still the same value as those of its name.
        let name = Some(name.trim_start_matches('_'))
            .filter(|bare| {
                !bare.is_empty() && self.parameters.iter().all(|other| other.name() != *bare)
            })
            .unwrap_or(&name);
        let fixed = match &parameter.source {
            None => {
                quote_spanned!(ty.span()=> ::core::option::Option::Some(<#ty as ::statewise::Draw>::domain()))
            }
            Some(_) if self.is_constant(index) => {
                let answer = self.ask(index, &quote!(), quote!(Constant));
                quote!({ let args = &[]; #answer.fixed() })
            }
            Some(_) => quote!(::core::option::Option::None),
        };
        let traceable = self.needs_machine(index) && self.dependencies(index).next().is_none();
        quote!(::statewise::parts::Parameter { name: #name.into(), fixed: #fixed, traceable: #traceable })
    }

    /// An expression for the text of the argument at `index`. `args` and `drifts` must be in scope.
    pub fn pasted_argument(&self, index: usize) -> TokenStream {
        let Parameter { ty, borrow, hint, source, .. } = &self.parameters[index];
        let by_position = source.as_ref().map_or(quote!(::std::string::String::new()), |source| {
            let choices = source.pasted();
            let bindings: Vec<_> = self.dependencies(index).map(|earlier| {
                let (Parameter { ident, ty, borrow, .. }, value) = (&self.parameters[earlier], self.pasted_argument(earlier));
                let layout = format!("let {ident}: {borrow}{{}} = {{}}; ");
                quote!(::std::format!(#layout, ::statewise::__private::short_name::<#ty>(), #value))
            }).collect();
            let (open, close) = if bindings.is_empty() { ("", "") } else { ("{ ", " }") };
            quote!({
                let position = args[#index].choice().map_or(0, |choice| choice.position);
                [#open.into(), #(#bindings,)* ::std::format!("statewise::nth{}({}, {}){}", #hint, #choices, position, #close)].concat()
            })
        });
        let (argue, borrow) =
            (argue(ty), borrow.to_string().replace(' ', "").replace("mut", "mut "));
        quote!(::statewise::__private::borrowed(#borrow, #argue.literal(&args[#index], drifts).unwrap_or_else(|| #by_position)))
    }
}
