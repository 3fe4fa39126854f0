//! Writes the implementation of `Machine`.

use super::method::{Method, Role};
use super::{Machine, runtime};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, ItemImpl, Type, parse_quote};

/// Stands in after an error, so that each use of the machine does not add one of its own.
pub fn placeholder(item: &ItemImpl) -> TokenStream {
    let ((generics, _, bounds), ty) = (item.generics.split_for_impl(), &item.self_ty);
    let (value, fault) =
        (quote!(::statewise::parts::Value), quote!(::std::boxed::Box<::statewise::Fault>));
    quote! {
        impl #generics ::statewise::Machine for #ty #bounds {
            fn signature() -> ::statewise::parts::Signature { ::core::unreachable!() }
            fn init(_: &[#value], _: &::statewise::Runtime) -> ::core::result::Result<Self, #fault> { ::core::unreachable!() }
            fn apply(&mut self, _: usize, _: &[#value], _: &::statewise::Runtime) -> ::core::result::Result<(), #fault> { ::core::unreachable!() }
            fn rust(_: ::statewise::Phase, _: bool) -> ::std::vec::Vec<::std::string::String> { ::core::unreachable!() }
        }
    }
}

impl Method {
    fn label(&self) -> String {
        self.name.unraw().to_string()
    }

    /// The constant that holds its index among the operations.
    pub fn index(&self) -> Ident {
        format_ident!("__op_{}", self.name.unraw())
    }

    /// Keeps `code` only where the method is compiled.
    pub fn conditional(&self, code: TokenStream) -> TokenStream {
        let conditions = &self.conditions;
        quote!(#(#conditions)* #code)
    }

    /// The trait that says what its return value means.
    pub fn meaning(&self, output: &TokenStream) -> TokenStream {
        match self.role {
            Role::Op => {
                quote_spanned!(output.span()=> <#output as ::statewise::__private::Returned>)
            }
            Role::Init => {
                quote_spanned!(output.span()=> <#output as ::statewise::__private::Constructed<Self>>)
            }
            _ => quote_spanned!(output.span()=> <#output as ::statewise::__private::Holds>),
        }
    }
}

impl Machine<'_> {
    /// The methods that are steps: the operations, and a constructor that has arguments.
    fn steps(&self) -> impl Iterator<Item = &Method> {
        self.with(Role::Init).filter(|init| !init.parameters.is_empty()).chain(self.with(Role::Op))
    }

    /// `code` inside the runtime, if there is one. Even code that is not async may start tasks.
    fn within(&self, code: TokenStream) -> TokenStream {
        if self.options.runtime.is_some() { quote!(runtime.run(async { #code })) } else { code }
    }

    /// Calls `method` on `machine`, and gives its verdict.
    fn call(&self, method: &Method, machine: &TokenStream) -> TokenStream {
        let (name, label, meaning) = (
            &method.name,
            method.label(),
            method.meaning(&quote_spanned!(method.output.span()=> _)),
        );
        let locals: Vec<_> =
            (0..method.parameters.len()).map(|index| format_ident!("__argument_{index}")).collect();
        let values = (0..locals.len()).map(|index| method.argument(index, machine));
        // Called by path, since a method call could find one of `Machine`'s own of that name.
        let mutability = method.mutability;
        let receiver = match method.role {
            Role::Init => quote!(),
            Role::Finally if method.consumes => quote!(self,),
            Role::Finally => quote!(&#mutability self,),
            _ => quote!(&#mutability *self,),
        };
        let wait = method.asyncness.map(|_| quote!(.await));
        let call = self.within(quote!(Self::#name(#receiver #(#locals),*) #wait));
        quote!({ #(let #locals = #values;)* #meaning::verdict(#call, #label) })
    }

    /// Calls each of `methods` until one fails.
    fn call_each<'m>(
        &self,
        methods: impl Iterator<Item = &'m Method>,
        machine: &TokenStream,
    ) -> TokenStream {
        let check = |method: &Method| {
            let call = self.call(method, machine);
            method.conditional(quote!({ if let ::core::result::Result::Err(fault) = #call { return ::core::result::Result::Err(fault); } }))
        };
        methods.map(check).collect()
    }

    pub fn finals(&self) -> impl Iterator<Item = &Method> {
        let finals =
            |consuming| self.with(Role::Finally).filter(move |method| method.consumes == consuming);
        finals(false).chain(finals(true))
    }

    fn signature(&self) -> TokenStream {
        let operation = |method: &Method| {
            let (name, parameters) =
                (method.label(), (0..method.parameters.len()).map(|index| method.describe(index)));
            let weight = method
                .weight
                .as_ref()
                .map_or(quote!(1.0), |weight| quote_spanned!(weight.span()=> (#weight) as f64));
            let has_preferences = self.methods.iter().any(|method| method.is_preference);
            let effect = match method.role {
                _ if method.is_preference => quote!(Preference),
                Role::Op if has_preferences || method.mutability.is_none() => quote!(Readonly),
                _ => quote!(Any),
            };
            method.conditional(quote!(::statewise::parts::Operation { name: #name.into(), weight: #weight, effect: ::statewise::parts::Effect::#effect, parameters: ::std::vec![#(#parameters),*] }))
        };
        let kind = |method: &Method| match &method.output {
            Type::ImplTrait(_) => {
                method.conditional(quote!(::statewise::parts::MeasureKind::Label))
            }
            output => {
                method.conditional(quote!(::statewise::__private::Probe::<#output>::new().kind()))
            }
        };
        let (operations, kinds) = (self.steps().map(operation), self.with(Role::Measure).map(kind));
        let has_final_checks = self.finals().next().is_some();
        let has_init = self.steps().any(|method| method.role == Role::Init);
        quote! {
            fn signature() -> ::statewise::parts::Signature {
                ::statewise::parts::Signature { operations: [#(#operations),*].into(), init: #has_init.then_some(0), designed: false, has_final_checks: #has_final_checks, measures: [#(#kinds),*].into() }
            }
        }
    }

    fn choosing(&self) -> TokenStream {
        let (mut guarded, mut guards, mut domains, mut things) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for method in self.steps() {
            let index = method.index();
            if method.when.is_some() {
                let guard = format_ident!("__statewise_when_{}", method.label());
                guarded.push(method.conditional(quote!(#index => true,)));
                guards.push(method.conditional(quote!(#index => self.#guard(),)));
            }
            for parameter in (0..method.parameters.len())
                .filter(|parameter| method.parameters[*parameter].source.is_some())
            {
                let ask = |question| {
                    method.ask(parameter, &quote!(::statewise::__private::made(machine)), question)
                };
                let (domain, listed) = (ask(quote!(Domain)), ask(quote!(Things(positions))));
                domains.push(method.conditional(quote!((#index, #parameter) => #domain.domain(),)));
                things.push(method.conditional(quote!((#index, #parameter) => #listed.things(),)));
            }
        }
        let (value, machine) =
            (quote!(::statewise::parts::Value), quote!(machine: ::core::option::Option<&Self>));
        quote! {
            #[inline(always)]
            fn is_guarded(op: usize) -> bool {
                match op { #(#guarded)* _ => false }
            }

            fn enabled(&self, op: usize) -> bool {
                match op { #(#guards)* _ => true }
            }

            fn domain(#machine, op: usize, args: &[#value]) -> ::statewise::parts::Domain {
                match (op, args.len()) { #(#domains)* _ => ::statewise::parts::Domain::empty() }
            }

            fn things(#machine, op: usize, parameter: usize, args: &[#value], positions: ::core::ops::Range<usize>) -> ::std::vec::Vec<#value> {
                match (op, parameter) { #(#things)* _ => ::std::vec::Vec::new() }
            }
        }
    }

    fn running(&self) -> TokenStream {
        let (ty, this) = (&self.item.self_ty, quote!(self));
        let init = match self.with(Role::Init).next() {
            Some(init) => self.call(init, &quote!()),
            None => {
                let start =
                    self.within(quote_spanned!(ty.span()=> ::statewise::__private::start::<#ty>()));
                quote!(::core::result::Result::Ok(#start))
            }
        };
        let ops = self.with(Role::Op).map(|op| {
            let (index, call) = (op.index(), self.call(op, &this));
            op.conditional(quote!(#index => #call,))
        });
        let measures = self.with(Role::Measure).map(|method| {
            let name = &method.name;
            let value = quote_spanned!(method.output.span()=> value);
            let read = quote_spanned!(method.output.span()=> ::statewise::__private::Probe::of(&#value).read(#value));
            method.conditional(quote!({ let #value = self.#name(); measures[next] = #read; next += 1; }))
        });
        let (invariants, finals) = (
            self.call_each(self.with(Role::Invariant), &this),
            self.call_each(self.finals(), &this),
        );
        let dropped = (!self.finals().any(|method| method.consumes))
            .then(|| self.within(quote!(::core::mem::drop(self))));
        let duplicate = self.options.clone.then(|| {
            let clone = quote_spanned!(ty.span()=> <#ty as ::core::clone::Clone>::clone);
            quote!(fn duplicate(&self) -> ::core::option::Option<Self> { ::core::option::Option::Some(#clone(self)) })
        });
        let (args, runtime) =
            (quote!(args: &[::statewise::parts::Value]), quote!(runtime: &::statewise::Runtime));
        let result =
            |ok| quote!(::core::result::Result<#ok, ::std::boxed::Box<::statewise::Fault>>);
        let (made, verdict) = (result(quote!(Self)), result(quote!(())));
        quote! {
            fn init(#args, #runtime) -> #made { #init }

            fn apply(&mut self, op: usize, #args, #runtime) -> #verdict {
                match op { #(#ops)* _ => ::core::unreachable!() }
            }

            #[inline(always)]
            fn check(&self, #runtime) -> #verdict { #invariants ::core::result::Result::Ok(()) }

            #[inline(always)]
            fn measure(&self, measures: &mut [i64]) { let mut next = 0; #(#measures)* }

            fn finish(mut self, #runtime) -> #verdict { #finals #dropped; ::core::result::Result::Ok(()) }

            #duplicate
        }
    }

    /// What a design and the check of the representation states read.
    fn describing(&self) -> TokenStream {
        let each = |role, code: &dyn Fn(&Method) -> TokenStream| {
            let items = self.with(role).map(|method| method.conditional(code(method)));
            quote!([#(#items),*].into())
        };
        let names = each(Role::Measure, &|method| method.label().to_token_stream());
        let readings = each(Role::Measure, &|Method { name, .. }| {
            quote!({
                use ::statewise::__private::{ViaDebug as _, ViaDraw as _, ViaNothing as _};
                let value = self.#name();
                ::statewise::__private::Probe::of(&value).argue().reading(&value)
            })
        });
        let predicates = each(Role::State, &|method| {
            let (name, group) = (method.label(), method.group.clone().unwrap_or_default());
            let state = method.of.as_ref().unwrap_or(&name);
            quote!(::statewise::Predicate { name: #name, group: #group, state: #state })
        });
        let holding = each(
            Role::State,
            &|Method { name, .. }| quote!(::core::convert::identity::<bool>(self.#name())),
        );
        let fingerprint = self.with(Role::Fingerprint).map(|method| {
            let name = &method.name;
            let hash = quote_spanned!(method.output.span()=> ::statewise::__private::fingerprint_of(&self.#name()));
            method.conditional(quote!(fn fingerprint(&self) -> ::core::option::Option<u64> { ::core::option::Option::Some(#hash) }))
        });
        quote! {
            #(#fingerprint)*
            fn measure_names() -> ::std::vec::Vec<&'static str> { #names }
            fn readings(&self) -> ::std::vec::Vec<::statewise::parts::Value> { #readings }
            fn predicates() -> ::std::vec::Vec<::statewise::Predicate> { #predicates }
            fn holding(&self) -> ::std::vec::Vec<bool> { #holding }
        }
    }

    /// The block's generics, with what a generic machine must be able to do added to them.
    fn generics(&self) -> syn::Generics {
        let mut generics = self.item.generics.clone();
        if !generics.params.is_empty() {
            let bounds = &mut generics.make_where_clause().predicates;
            let drawn = self
                .steps()
                .flat_map(|method| &method.parameters)
                .filter(|parameter| parameter.source.is_none());
            bounds.extend(
                drawn
                    .map(|parameter| &parameter.ty)
                    .map(|ty| -> syn::WherePredicate { parse_quote!(#ty: ::statewise::Draw) }),
            );
            if self.with(Role::Init).next().is_none() {
                bounds.push(parse_quote!(Self: ::core::default::Default));
            }
            if self.options.clone {
                bounds.push(parse_quote!(Self: ::core::clone::Clone));
            }
        }
        generics
    }

    pub fn emit(&self) -> TokenStream {
        let (ty, generics) = (&self.item.self_ty, self.generics());
        let (generics, _, bounds) = generics.split_for_impl();
        // An enum numbers the operations, since `#[cfg]` may remove some of them.
        let (variants, indices): (Vec<_>, Vec<_>) = self
            .steps()
            .map(|method| {
                let index = method.index();
                (
                    method.conditional(quote!(#index)),
                    method
                        .conditional(quote!(const #index: usize = __Operations::#index as usize;)),
                )
            })
            .unzip();
        let guards = self.steps().filter_map(|method| {
            let (name, this, when) = (
                format_ident!("__statewise_when_{}", method.label()),
                method.this,
                method.when.as_ref()?,
            );
            Some(method.conditional(quote!(fn #name(&#this) -> bool { #when })))
        });
        let describing = self.describing();
        let helpers = self.steps().map(Method::helpers);
        let runtime = self.options.runtime.as_ref().map(runtime::build);
        let (signature, choosing, running, pasting) =
            (self.signature(), self.choosing(), self.running(), self.pasting());
        quote! {
            #[allow(unused_variables, unused_mut, unused_imports, unused_assignments, unused_braces, unused_parens, dead_code, unreachable_code, unreachable_patterns, non_camel_case_types, non_snake_case, non_upper_case_globals, clippy::all, clippy::pedantic, clippy::nursery)]
            const _: () = {
                use ::statewise::__private::{ByLabel as _, ByNumber as _};

                enum __Operations { #(#variants),* }
                #(#indices)*

                impl #generics #ty #bounds { #(#guards)* #(#helpers)* }

                impl #generics ::statewise::Machine for #ty #bounds { #signature #runtime #choosing #running #describing #pasting }
            };
        }
    }
}
