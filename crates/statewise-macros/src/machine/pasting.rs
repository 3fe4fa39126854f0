//! Writes `Machine::rust`, which gives a sequence as code to paste.

use super::Machine;
use super::method::{Method, Role};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Method {
    /// Its return type where that can be named. Any that cannot is a `Result`, or is refused elsewhere.
    fn nameable_output(&self) -> TokenStream {
        let output = self.output.to_token_stream();
        let text = output.to_string();
        if text.contains("impl ") || text.replace("'static", "").replace("'_", "").contains('\'') {
            quote!(::core::result::Result<(), ()>)
        } else {
            output
        }
    }
}

impl Machine<'_> {
    /// An expression for the text of a call of `callee`, which is an expression for text too.
    fn pasted_call(&self, method: &Method, callee: TokenStream) -> TokenStream {
        let arguments = (0..method.parameters.len()).map(|index| method.pasted_argument(index));
        let layout = self.pasted_layout(
            method.asyncness.is_some(),
            &format!("{{}}{}({})", method.name, vec!["{}"; arguments.len()].join(", ")),
        );
        quote!(::std::format!(#layout, #callee, #(#arguments),*))
    }

    fn pasted_layout(&self, is_async: bool, call: &str) -> String {
        match self.options.runtime {
            Some(_) if is_async => format!("runtime.run({call})"),
            Some(_) => format!("runtime.run(async {{{{ {call} }}}})"),
            None => call.to_owned(),
        }
    }

    pub fn pasting(&self) -> TokenStream {
        let statement = |method: &Method| {
            let (meaning, call) = (
                method.meaning(&method.nameable_output()),
                self.pasted_call(method, quote!("machine.")),
            );
            method.conditional(if matches!(method.role, Role::Measure | Role::State) {
                quote!(#call + ";")
            } else {
                quote!(#meaning::statement(#call))
            })
        };
        let path = quote!(::std::format!(
            "{}::",
            ::statewise::__private::short_name::<Self>().replacen('<', "::<", 1)
        ));
        let made = match self.with(Role::Init).next() {
            Some(init) => {
                let (call, output) = (self.pasted_call(init, path), init.nameable_output());
                let meaning = init.meaning(&output);
                let is_named = output.to_string() == init.output.to_token_stream().to_string();
                if is_named {
                    quote!(#call + #meaning::SUFFIX)
                } else {
                    quote!(#call + ".unwrap()")
                }
            }
            None => {
                let layout = self.pasted_layout(false, "{}default()");
                quote!(::std::format!(#layout, #path))
            }
        };
        let runtime = self.options.runtime.is_some().then(|| {
            quote!(::std::format!(
                "let runtime = <{} as statewise::Machine>::runtime();",
                ::statewise::__private::short_name::<Self>()
            ),)
        });
        let ops = self.with(Role::Op).map(|op| {
            let (index, statement) = (op.index(), statement(op));
            op.conditional(quote!(::statewise::Phase::Apply(#index, args) => [#statement].into(),))
        });
        let (invariants, measures, finals) = (
            self.with(Role::Invariant).map(statement),
            self.with(Role::Measure).map(statement),
            self.finals().map(statement),
        );
        let drops = self.options.runtime.is_some() && !self.finals().any(|method| method.consumes);
        let finals =
            finals.chain(drops.then(|| quote!("runtime.run(async { drop(machine) });".into())));
        let predicates = self.with(Role::State).map(statement);
        quote! {
            fn rust(phase: ::statewise::Phase, drifts: bool) -> ::std::vec::Vec<::std::string::String> {
                match phase {
                    ::statewise::Phase::Init(args) => [#runtime ::std::format!("let mut machine = {};", #made)].into(),
                    #(#ops)*
                    ::statewise::Phase::Apply(..) => ::core::unreachable!(),
                    ::statewise::Phase::Check => [#(#invariants),*].into(),
                    ::statewise::Phase::Measure => [#(#measures),*].into(),
                    ::statewise::Phase::Predicates => [#(#predicates),*].into(),
                    ::statewise::Phase::Finish => [#(#finals),*].into(),
                }
            }
        }
    }
}
