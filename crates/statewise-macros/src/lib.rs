//! The macros of statewise. Use them through the `statewise` crate.

mod derive;
mod machine;
mod source;

use proc_macro::TokenStream;

/// Makes a type a `Machine`, from the marked methods of one `impl` block.
///
/// The attributes are listed in the documentation of the `statewise` crate.
#[proc_macro_attribute]
pub fn machine(options: TokenStream, item: TokenStream) -> TokenStream {
    machine::expand(options.into(), item.into()).into()
}

/// Lets a struct or an enum be an argument. A field may have a constant `#[from(…)]`.
#[proc_macro_derive(Draw, attributes(from))]
pub fn draw(item: TokenStream) -> TokenStream {
    syn::parse(item).and_then(derive::expand).unwrap_or_else(syn::Error::into_compile_error).into()
}
