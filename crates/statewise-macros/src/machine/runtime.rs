//! The code that builds a machine's runtime.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

/// Whether the crate that is being compiled can name tokio. Only tokio can say whose task a thread
/// is running, and depending on it here would put it in every user's build.
fn has_tokio() -> bool {
    let names_it = |argument: &str| argument.trim_start_matches("--extern=").starts_with("tokio=");
    std::env::args().any(|argument| match argument.strip_prefix('@') {
        Some(file) => {
            std::fs::read_to_string(file).is_ok_and(|arguments| arguments.lines().any(names_it))
        }
        None => names_it(&argument),
    })
}

pub fn build(runtime: &Expr) -> TokenStream {
    let block_on = quote_spanned!(runtime.span()=> runtime.block_on(future));
    let bind = quote_spanned!(runtime.span()=> let runtime = #runtime;);
    let future = quote_spanned!(runtime.span()=> future);
    let watch = has_tokio().then(|| {
        quote!(.watch_tasks(id, || ::tokio::task::try_id().and_then(|_| id()), || {
            let handle = ::tokio::runtime::Handle::current();
            let metrics = handle.metrics();
            // A worker has parked once more than it has woken while it is at rest.
            handle.runtime_flavor() == ::tokio::runtime::RuntimeFlavor::CurrentThread
                || metrics.global_queue_depth() == 0
                    && (0..metrics.num_workers()).all(|worker| metrics.worker_park_unpark_count(worker) % 2 == 1)
        }))
    });
    let id = watch.is_some().then(|| {
        quote! {
            fn id() -> ::core::option::Option<u64> {
                ::tokio::runtime::Handle::try_current().ok().map(|handle| ::statewise::__private::hash_of(&handle.id()))
            }
        }
    });
    quote! {
        fn runtime() -> ::statewise::Runtime {
            #bind
            {
                #id
                ::statewise::Runtime::new(move |#future| { #block_on; }) #watch
            }
        }
    }
}
