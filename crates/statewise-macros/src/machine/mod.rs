//! `#[machine]`: reads the marked methods, and writes the `Machine` that calls them.

mod arguments;
mod emit;
mod method;
mod pasting;
mod runtime;

use method::{Method, Role};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Error, Expr, ImplItem, ItemImpl, Result};

#[derive(Default)]
struct Options {
    clone: bool,
    runtime: Option<Expr>,
}

struct Machine<'a> {
    item: &'a ItemImpl,
    options: Options,
    methods: Vec<Method>,
}

pub fn expand(options: TokenStream, input: TokenStream) -> TokenStream {
    let mut item = match syn::parse2::<ItemImpl>(input.clone()) {
        Ok(item) => item,
        Err(error) => {
            let error = Error::new(
                error.span(),
                "`#[machine]` belongs on the `impl` block that holds the operations",
            )
            .into_compile_error();
            return quote!(#error #input);
        }
    };
    // The attributes come off even after an error, so that it is the only one.
    let functions = item
        .items
        .iter_mut()
        .filter_map(|item| if let ImplItem::Fn(function) = item { Some(function) } else { None });
    let methods: Vec<_> = functions.map(Method::take).collect();
    let machine =
        methods.into_iter().filter_map(Result::transpose).collect::<Result<_>>().and_then(
            |methods| {
                let machine = Machine { item: &item, options: parse_options(options)?, methods };
                machine.validate().map(|()| machine.emit())
            },
        );
    let added = machine.unwrap_or_else(|error| {
        [error.into_compile_error(), emit::placeholder(&item)].into_iter().collect()
    });
    quote!(#item #added)
}

fn parse_options(tokens: TokenStream) -> Result<Options> {
    let mut options = Options::default();
    let parser = syn::meta::parser(|meta| {
        match meta.path.to_token_stream().to_string().as_str() {
            "clone" => options.clone = true,
            "runtime" => options.runtime = Some(meta.value()?.parse()?),
            _ => {
                return Err(
                    meta.error("the options of `#[machine]` are `clone` and `runtime = EXPR`")
                );
            }
        }
        if options.clone && options.runtime.is_some() {
            return Err(meta.error("a clone cannot outlive its runtime, which is built afresh for each sequence: remove `clone`"));
        }
        Ok(())
    });
    parser.parse2(tokens).map(|()| options)
}

impl Machine<'_> {
    fn with(&self, role: Role) -> impl Iterator<Item = &Method> {
        self.methods.iter().filter(move |method| method.role == role)
    }

    fn validate(&self) -> Result<()> {
        if let Some((_, path, _)) = &self.item.trait_ {
            return Err(Error::new_spanned(
                path,
                "`#[machine]` belongs on the type's own `impl` block, not on a trait's",
            ));
        }
        if self.with(Role::Op).next().is_none() {
            return Err(Error::new_spanned(
                &self.item.self_ty,
                "this machine has no operation: mark a method with `#[op]`",
            ));
        }
        if let Some(second) = self.with(Role::Init).nth(1) {
            return Err(Error::new_spanned(
                &second.name,
                "there can be only one `#[init]`: let an argument choose between the ways",
            ));
        }
        if let Some(second) = self.with(Role::Fingerprint).nth(1) {
            return Err(Error::new_spanned(
                &second.name,
                "there can be only one `#[fingerprint]`: return a tuple",
            ));
        }
        if let Some(setter) = self
            .methods
            .iter()
            .find(|method| method.is_preference && self.with(Role::Fingerprint).next().is_none())
        {
            return Err(Error::new_spanned(
                &setter.name,
                "settings are told apart by a `#[fingerprint]`, and this machine has none",
            ));
        }
        if let Some(second) = self.with(Role::Finally).filter(|method| method.consumes).nth(1) {
            return Err(Error::new_spanned(
                &second.name,
                "only one `#[finally]` can take `self` by value",
            ));
        }
        match self
            .methods
            .iter()
            .find_map(|method| method.asyncness)
            .filter(|_| self.options.runtime.is_none())
        {
            Some(token) => Err(Error::new_spanned(
                token,
                "an async method needs a runtime, as in `#[machine(runtime = tokio::runtime::Runtime::new().unwrap())]`",
            )),
            None => Ok(()),
        }
    }
}
