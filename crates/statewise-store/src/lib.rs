//! The formats that statewise stores: saved failures and results. Each carries a version, and a
//! file written by any release must open in every later one.

#[cfg(feature = "reports")]
mod checked;
#[cfg(feature = "reports")]
pub mod fields;
mod replace;
mod result;
mod saved;
mod shelf;

#[cfg(feature = "reports")]
pub use checked::{CheckResult, Remark};
pub use replace::{check_replaceable, replace, replace_with};
pub use result::{RESULT_VERSION, RunResult};
pub use saved::Saved;
pub use shelf::{FOLDER, Shelf, read};
