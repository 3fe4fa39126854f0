//! `#[derive(Draw)]`.

use crate::source::Source;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Result, parse_quote};

/// The code for the fields of a struct or of one variant.
struct Shape {
    /// Binds each field, after the path.
    pattern: TokenStream,
    domain: TokenStream,
    /// Reads each field from `value`, after the path.
    from_value: TokenStream,
    to_value: TokenStream,
    /// Gives the text that follows the path.
    to_rust: TokenStream,
}

fn shape(fields: &Fields) -> Result<Shape> {
    let members: Vec<_> = fields.members().collect();
    let bindings: Vec<_> = (0..fields.len()).map(|index| format_ident!("field_{index}")).collect();
    let names: Vec<_> = fields
        .iter()
        .map(|field| field.ident.as_ref().map_or(String::new(), |name| name.unraw().to_string()))
        .collect();
    let (mut domains, mut reads) = (Vec::new(), Vec::new());
    // A single field without a name is saved as itself.
    let transparent = matches!(fields, Fields::Unnamed(_)) && fields.len() == 1;
    for (index, (field, name)) in fields.iter().zip(&names).enumerate() {
        let ty = &field.ty;
        let draw = quote_spanned!(ty.span()=> <#ty as ::statewise::Draw>);
        domains.push(match Source::find(&field.attrs)? {
            Some(source) => {
                let answer = source.answer(ty, &quote!(::statewise::__private::Question::Nested));
                quote!(#answer.domain())
            }
            None => quote!(#draw::domain()),
        });
        let part = if transparent {
            quote!(value)
        } else {
            quote!(::statewise::__private::field(value, #name, #index)?)
        };
        reads.push(quote!(#draw::from_value(#part)?));
    }
    let values: Vec<_> =
        bindings.iter().map(|binding| quote!(::statewise::Draw::to_value(#binding))).collect();
    let (domain, to_value, layout) = match fields {
        Fields::Named(_) => (
            quote!(Domain::Record([#((#names.into(), #domains)),*].into())),
            quote!(Value::Map(::std::vec![#((#names.into(), #values)),*])),
            format!(
                " {{{{ {} }}}}",
                fields
                    .iter()
                    .flat_map(|field| &field.ident)
                    .map(|name| format!("{name}: {{}}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        ),
        _ if transparent => (quote!(#(#domains)*), quote!(#(#values)*), "({})".to_owned()),
        _ => (
            quote!(Domain::Tuple([#(#domains),*].into())),
            quote!(Value::List(::std::vec![#(#values),*])),
            if let Fields::Unit = fields {
                String::new()
            } else {
                format!("({})", vec!["{}"; fields.len()].join(", "))
            },
        ),
    };
    let parts = (!transparent).then(|| quote!(::statewise::parts::));
    Ok(Shape {
        pattern: quote!({ #(#members: #bindings),* }),
        domain: quote!(#parts #domain),
        from_value: quote!({ #(#members: #reads),* }),
        to_value: quote!(#parts #to_value),
        to_rust: quote!(::std::format!(#layout, #(::statewise::Draw::to_rust(#bindings)),*)),
    })
}

pub fn expand(mut input: DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let [domain, from_value, to_value, to_rust] = match &input.data {
        Data::Struct(data) => {
            let (Shape { pattern, domain, from_value, to_value, to_rust }, path) =
                (shape(&data.fields)?, name.to_string());
            [
                domain,
                quote!(::core::option::Option::Some(Self #from_value)),
                quote!(Self #pattern => #to_value),
                quote!(Self #pattern => [#path, &#to_rust].concat()),
            ]
        }
        Data::Enum(data) if data.variants.is_empty() => {
            return Err(Error::new_spanned(name, "an enum without variants has no value to draw"));
        }
        Data::Enum(data) => {
            let mut arms: [Vec<TokenStream>; 4] = Default::default();
            for variant in &data.variants {
                let Shape { pattern, domain, from_value, to_value, to_rust } =
                    shape(&variant.fields)?;
                let (ident, label) = (&variant.ident, variant.ident.unraw().to_string());
                let path = format!("{name}::{ident}");
                let payload = |code| {
                    if variant.fields.is_empty() {
                        quote!(::core::option::Option::None)
                    } else {
                        quote!(::core::option::Option::Some(#code))
                    }
                };
                let (domain, to_value) = (payload(domain), payload(to_value));
                arms[0].push(quote!((#label.into(), #domain),));
                arms[1].push(quote!((#label, value) => ::core::option::Option::Some(Self::#ident #from_value),));
                arms[2].push(quote!(Self::#ident #pattern => ::statewise::__private::variant(#label, #to_value),));
                arms[3].push(quote!(Self::#ident #pattern => [#path, &#to_rust].concat(),));
            }
            let [domain, from_value, to_value, to_rust] = arms.map(TokenStream::from_iter);
            let from_value = quote!(match ::statewise::__private::payload(value)? { #from_value _ => ::core::option::Option::None });
            [quote!(::statewise::parts::Domain::variants([#domain])), from_value, to_value, to_rust]
        }
        Data::Union(data) => {
            return Err(Error::new_spanned(
                data.union_token,
                "only a struct or an enum can derive `Draw`",
            ));
        }
    };
    input
        .generics
        .type_params_mut()
        .for_each(|parameter| parameter.bounds.push(parse_quote!(::statewise::Draw)));
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        #[allow(unused, clippy::all, clippy::pedantic)]
        impl #generics ::statewise::Draw for #name #arguments #bounds {
            fn domain() -> ::statewise::parts::Domain {
                ::statewise::__private::nested::<Self>(|| #domain)
            }

            fn from_value(value: &::statewise::parts::Value) -> ::core::option::Option<Self> {
                #from_value
            }

            fn to_value(&self) -> ::statewise::parts::Value {
                match self { #to_value }
            }

            fn to_rust(&self) -> ::std::string::String {
                match self { #to_rust }
            }
        }
    })
}
