//! Standard output and standard error.

use std::io::Write;

/// `text` with its control characters spelt out, so that a program's output cannot drive the terminal.
fn harmless(text: &str) -> String {
    let spell = |c: char| {
        if c.is_control() && c != '\n' && c != '\t' {
            c.escape_debug().collect()
        } else {
            c.to_string()
        }
    };
    text.chars().map(spell).collect()
}

// A reader that has gone away is no reason to stop before cleaning up, so write errors are dropped.

pub fn print(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", harmless(text));
}

pub fn print_json(json: &statewise_engine::Value) {
    let _ = writeln!(std::io::stdout(), "{}", json.to_spaced_json(2));
}

pub fn complain(error: &str) {
    inform(&format!("error: {error}"));
}

/// Says something beside the output, which may be piped elsewhere.
pub fn inform(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", harmless(&text.replace("\r\n", "\n")));
}

pub fn warn(warning: &str) {
    inform(&format!("warning: {warning}"));
}
