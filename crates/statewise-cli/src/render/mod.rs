//! Reports for browsers and dashboards. Each is made from the JSON result alone, which may have come
//! from a file: `read` checks it, `summary` words its verdict, and `page` and `junit` set it out.

mod files;
mod junit;
mod page;
pub mod read;
mod summary;
#[cfg(test)]
mod tests;

pub use files::Reports;
pub use summary::Summary;

use read::Report;
use statewise_engine::Value;

/// One page that needs no other file and runs no script.
pub fn html(result: &Value) -> Result<String, String> {
    Ok(page::page(&Report::read(result)?))
}

/// JUnit XML.
pub fn junit(result: &Value) -> Result<String, String> {
    junit::document(&Report::read(result)?)
}
