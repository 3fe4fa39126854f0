//! The attribute `#[from(…)]`, on a parameter or a field.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Meta, Result, Type};

pub struct Source {
    expr: Expr,
    /// As it was written.
    text: String,
}

/// Splits `text` into words and what lies between them.
fn pieces(text: &str) -> Vec<String> {
    let chars: Vec<_> = text.chars().collect();
    let is_word = |c: &char| c.is_alphanumeric() || *c == '_';
    chars.chunk_by(|a, b| is_word(a) == is_word(b)).map(String::from_iter).collect()
}

impl Source {
    pub fn find(attributes: &[Attribute]) -> Result<Option<Source>> {
        let mut found = attributes.iter().filter(|attribute| attribute.path().is_ident("from"));
        let Some(attribute) = found.next() else { return Ok(None) };
        if let Some(second) = found.next() {
            return Err(Error::new_spanned(second, "there can be only one `#[from]` here"));
        }
        match &attribute.meta {
            Meta::List(list) if !list.tokens.is_empty() => {
                Ok(Some(Source { expr: list.parse_args()?, text: list.tokens.to_string() }))
            }
            _ => Err(Error::new_spanned(
                attribute,
                "say where the value comes from, as in `#[from(0..10)]`",
            )),
        }
    }

    /// Whether `name` stands in it as a variable might. It may be inside a format string.
    pub fn mentions(&self, name: &str) -> bool {
        let pieces = pieces(&self.text);
        let is_field = |index: usize| {
            index > 0
                && pieces[index - 1].trim_end().ends_with('.')
                && !pieces[index - 1].trim_end().ends_with("..")
        };
        (0..pieces.len()).any(|index| pieces[index] == name && !is_field(index))
    }

    /// A field cannot be moved out of the machine, so it is borrowed.
    fn is_borrowed(&self) -> bool {
        let mut expr = &self.expr;
        while let Expr::Group(group) = expr {
            expr = &group.expr;
        }
        matches!(expr, Expr::Field(_) | Expr::Index(_)) && self.mentions("self")
    }

    /// An expression that gives its text, for pasting where the machine is a variable.
    pub fn pasted(&self) -> TokenStream {
        let start = if self.is_borrowed() { "&" } else { "" };
        let pieces =
            pieces(&self.text.replace('\n', " ")).into_iter().map(|piece| match piece.as_str() {
                "self" => quote!("machine"),
                "Self" => {
                    quote!(&::std::format!("<{}>", ::statewise::__private::short_name::<Self>()))
                }
                _ => quote!(#piece),
            });
        quote!([#start, #(#pieces),*].concat())
    }

    /// An expression that answers `question` for a value of type `ty`.
    pub fn answer(&self, ty: &Type, question: &TokenStream) -> TokenStream {
        let (expr, span) = (&self.expr, self.expr.span());
        let borrow = self.is_borrowed().then(|| quote_spanned!(span=> &));
        let argue = argue(ty);
        quote_spanned!(span=> {
            use ::statewise::__private::{ByChoice as _, ByGenerator as _};
            let answer = ::statewise::__private::Offer::<#ty, _>::new(#borrow #expr).answer(#question, || #argue);
            answer
        })
    }
}

/// An expression that says what can be done with a value of type `ty`.
pub fn argue(ty: &Type) -> TokenStream {
    quote!({
        use ::statewise::__private::{ViaDebug as _, ViaDraw as _, ViaNothing as _};
        ::statewise::__private::Probe::<#ty>::new().argue()
    })
}
