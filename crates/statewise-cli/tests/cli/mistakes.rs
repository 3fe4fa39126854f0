//! A mistake in the model is an error that points at it, and never a failure of the program.

use crate::support::{Project, counter, counter_model};

/// `keys` stand on line 4, in an operation.
fn mistaken(keys: &str) -> Project {
    Project::new(
        ": >\"$HERE/ran\"; echo 1",
        &format!("vars: {{ size: 0, open: true, items: [2, 1] }}\nops:\n  go:\n    {keys}"),
    )
}

#[test]
fn found_before_any_step() {
    for (keys, message) in [
        ("ouput: 1", "did you mean `output`?"),
        ("output: sise", "did you mean `size`?"),
        ("output: ok", "text needs quotes"),
        ("run: ${nothing}", "unknown name `nothing`"),
        ("run: ${size", "is not followed by"),
        ("run: a 'b", "a quote is not closed"),
        ("run: 'close #${size}'", "begins a comment"),
        ("do: total = 1", "unknown name `total`"),
        ("do: size = Date.now()", "no clock"),
        ("do: queueMicrotask(() => size++)", "unknown name `queueMicrotask`"),
        ("expect: out.txt == ''", "did you mean `text`?"),
        ("expect: out.ok = true", "must not assign"),
        ("when: open = true", "must not assign"),
        ("when: out.ok", "`out` is known only in"),
        ("when: size", "must be true or false"),
        ("when: items.pop() > 0", "only `do` and `before` may change"),
        ("when: Math.random() > 1", "no randomness"),
        ("when: size >", "SyntaxError"),
        ("when: items[5].x", "TypeError"),
        ("when: (() => { for (;;); })()", "loop for ever"),
        ("when: ! open", "put the value in quotes"),
        ("when: !open", "put the value in quotes"),
        ("output: [1, 2]", "put it in quotes"),
        ("output:", "missing"),
        ("run:\u{a0}a", "no-break space"),
        ("{ when: Math.max(1, size) > 0 }", "a comma ends a value"),
        ("output: open ? 1 : 2", "not valid YAML"),
        ("{ run: a, run: b }", "given twice"),
        ("args: { x: integer }", "did you mean `int`?"),
        ("args: { x: { mni: 1 } }", "did you mean `min`?"),
        ("args: { x: { regex: '(' } }", "regular expression"),
        ("args: { x: [9007199254740993] }", "beyond 2^53"),
        ("args: { size: int }", "is also a variable"),
        ("args: { new: int }", "cannot be a name"),
        ("weight: -1", "a weight must be"),
        ("readonly: yes", "`true` or `false`"),
        ("write: { path: ../x, text: a }", "not a file inside"),
        ("command: ./missing", "does not exist"),
        ("command: no-such-program", "not on the PATH"),
        ("command: ./model.yaml", "not executable"),
        ("command: sh -u program", "write `${here}/program`"),
        ("{ write: { path: a, text: b }, output: 1 }", "runs no program"),
        ("command: sh program", "write `${here}/program`"),
    ] {
        let project = mistaken(keys);
        let run = project.run("test model.yaml").exits(2).says("model.yaml:4:").says(message);
        assert!(!project.path("ran").exists() && run.stdout.is_empty(), "{keys}");
    }
}

#[test]
fn found_at_the_step_that_shows_it() {
    for (keys, message) in [
        ("do: size = items[7]", "this leaves `size` as undefined"),
        ("do: items.push(0 / 0)", "`items[2]` as NaN"),
        ("do: size = 2 ** 60", "beyond 2^53"),
        ("do: items = new Set()", "not plain data"),
        ("do: items.push(items)", "contains itself"),
        ("do: globalThis.hidden = 1", "TypeError"),
        ("do: throw new Error('mine')", "Error: mine"),
        ("do: (function again() { again() })()", "RangeError"),
        ("do: (async () => size++)()", "cannot wait"),
        ("do: import('fs')", "cannot wait"),
        ("do: Math.calls = 1", "not extensible"),
        ("do: Array.prototype.last = 1", "not extensible"),
        ("do: size = 1n", "a BigInt"),
        ("do: size = '\\ud800'", "half of a character"),
        ("do: size = { get a() { throw 1 } }", "a getter that throws"),
        ("do: size = { get a() { for (;;); } }", "loop for ever"),
        ("do: /(a*)*b/.test('a'.repeat(99))", "loop for ever"),
        ("output: items[7]", "is undefined"),
        ("output: items.sort()", "toSorted"),
        ("expect: open && (size = 1) > 0", "may assign to `size`"),
        ("status: \"'0'\"", "a status must be"),
    ] {
        let project = mistaken(keys);
        let run = project.test(9).exits(2).says("model.yaml:4:").says(message).says("1. go");
        assert!(
            run.failures().is_empty() && project.list("statewise-failures").is_empty(),
            "{keys}"
        );
    }
}

#[test]
fn an_error_shows_the_observations_that_it_read() {
    let model = "ops: { list: { readonly: true } }\nobserve: { all: probe('list') }\ninvariants: { positive: seen.all.every(n => n > 0) }";
    Project::new("echo oops", model)
        .run("test model.yaml")
        .exits(2)
        .says(r#"`seen.all` is "oops""#);
}

#[test]
fn an_error_in_a_guard_shows_no_secret_that_was_observed() {
    let model = "
system: { command: ./program, env: { TOKEN: '${env.TOKEN}' } }
ops: { get: { readonly: true }, put: { when: seen.all.every(n => n > 0) } }
observe: { all: probe('get') }";
    let project = Project::new("echo $TOKEN", model);
    let output = project.statewise("test model.yaml").env("TOKEN", "hunter2secret").output();
    project.finish(output.unwrap()).exits(2).says(r#"`seen.all` is "$TOKEN""#);
}

#[test]
fn an_integer_of_the_program_is_never_read_with_digits_lost() {
    let pair = "[9007199254740992, 9007199254740993]";
    let program = format!("echo '{pair}' | tee list; echo 9007199254740993 >one");
    let run = |model: &str| Project::new(&program, &format!("ops:\n  go:\n{model}")).test(3);
    for (model, name) in [
        ("    expect: out.json[0] < out.json[1]", "item 0"),
        ("    command: echo 9007199254740993\n    expect: out.json % 2 == 1", "the output"),
        ("observe:\n  odd: (json('list') ?? [1, 1])[1] % 2", "item 1"),
        ("observe:\n  odd: json('one') % 2", "the result of `json`"),
        ("observe:\n  all: json('list')", "item 0"),
        (
            "laws: { l: { left: [go], right: [go], expect: 'left.json[0] < right.json[1]' } }",
            "item 0",
        ),
    ] {
        run(model).exits(2).says(&format!("{name} is an integer beyond 2^53"));
    }
    run("    expect: out.json.length == 2").exits(0);
}

#[test]
fn names_that_an_expression_declares_are_not_taken_for_misspellings() {
    for action in [
        "const { a, b: [c] } = { a: 1, b: [2] }; size = a + c",
        "const { length } = items; size = length",
        "size = items.map(({ id = 0 }) => id)[0]",
        "for (const item of items) size = item",
        "size = items.filter((x, i) => /\\d+ word/.test(`${x} other`) && i).length // a remark",
        "try { size = helper(LIMIT) } catch (error) { size = 1e3 }",
        "outer: for (let $i = 0; ; ) { size = typeof size == 'no such' ? 0x1f : 0; break outer }",
    ] {
        let keys = format!(
            "do: |\n      {action}\nfunctions: 'const LIMIT = 3; function helper(n) {{ return n + items.length }}'"
        );
        mistaken(&keys).test(9).exits(0);
    }
}

#[test]
fn a_model_that_cannot_be_used_at_all() {
    let project = Project::new("", "");
    project.run("test nowhere.yaml").exits(2).says("cannot read nowhere.yaml");
    project.test(9).exits(2).says("no operations");
    for (model, message) in [
        (&b""[..], "no operations"),
        (b"ops: { go: }", "no program to run"),
        (b"ops: [go]", "a map"),
        (b"# a\n# caf\xe9", "line 2 is not UTF-8"),
        (b"system: { command: 'true', timeout: 5 }\nops: { go: }", "a unit"),
        (b"system: { command: 'true', prepare: 'false' }\nops: { go: }", "failed with status 1"),
        (b"system: { command: 'true' }\nops: { go: }\nsetup: [og]", "did you mean `go`?"),
    ] {
        project.write("model.yaml", model);
        assert_eq!(project.test(9).exits(2).says(message).json()["verdict"], "inconclusive");
    }
}

#[test]
fn a_missing_interpreter_is_no_failure_of_the_program() {
    for first_line in ["#!/no/such/shell", "#!/usr/bin/env no-such-shell"] {
        let project = Project::new("", "ops: { go: }");
        project.shell(&format!("echo '{first_line}' >program")).exits(0);
        project.test(9).exits(2).says("cannot start");
    }
}

#[test]
fn a_model_reads_the_same_however_it_was_saved() {
    let project = Project::new(&counter(""), &format!("# café\n{}", counter_model(3)));
    let (model, clean) = (project.read("model.yaml"), project.test(99).exits(0).stdout);
    let windows = format!("\u{feff}{}", model.replace('\n', "\r\n"));
    for bytes in
        [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        project.write("model.yaml", bytes);
        assert_eq!(project.test(99).stdout, clean);
    }
}

#[test]
fn functions_cannot_keep_state_that_no_reset_clears() {
    for (functions, action) in [
        ("let count = 0", "count++"),
        ("const store = { all: [] }", "store.all.push(1)"),
        ("const set = new Set()", "set.add(1)"),
        ("const map = new Map([[1, []]])", "map.get(1).push(1)"),
        ("const map = new Map()", "map.getOrInsert(1, 2)"),
        ("const store = Object.freeze([[]])", "store[0].push(1)"),
        ("function next() { return ++next.id }; next.id = 0", "next()"),
        ("const Ids = class { static last = 0 }", "Ids.last++"),
    ] {
        mistaken(&format!("do: {action}\nfunctions: '{functions}'")).test(9).exits(2);
    }
}

#[test]
fn an_error_that_only_a_known_result_causes_is_none() {
    let model = "vars: { last: '' }\nops: { go: { do: \"if (last == out.text) throw 'twice'; last = out.text\" } }";
    Project::new("od -An -N8 -tx8 /dev/urandom", model).test(30).exits(0);
}

#[test]
fn a_value_that_would_explode_when_it_is_copied_is_refused() {
    let model = "vars: { a: [] }\nops: { go: { do: \"a = 'x'.repeat(1e6); for (let i = 0; i < 40; i++) a = [a, a]\" } }";
    Project::new("", model).test(1).exits(2).says("larger than the limit");
}

#[test]
fn long_code_is_read_in_good_time() {
    let start = std::time::Instant::now();
    let table = format!("const row = 0; size = [{}].length", "1, row, ".repeat(10_000));
    mistaken(&format!("do: {table}\n    expect: size < 0")).test(1).exits(1);
    let holes = "${".repeat(20_000) + &"}".repeat(20_000);
    mistaken(&format!("run: {holes}")).test(1).exits(2).says("is not followed by");
    assert!(start.elapsed().as_secs() < 60);
}

#[test]
fn lists_within_a_list_count_against_its_limit() {
    let keys = "args: { rows: { list: { list: int, min: 400 }, min: 400 } }";
    mistaken(keys).test(1).exits(2).says("at most 100000 items");
}

#[test]
fn a_template_is_not_run_while_it_is_read() {
    let escape = "1) }) }); for (;;); (() => { (function() { return (1";
    mistaken(&format!("run: ${{{escape}}}")).test(1).exits(2).says("model.yaml:4:");
}

#[test]
fn a_long_chain_among_the_functions_is_frozen_to_its_end() {
    let functions = "const chain = Array(1e5).fill().reduce(inner => [inner], [[]])";
    let action = "let link = chain; while (link.length) link = link[0]; link.push(1)";
    let keys = format!("do: {action}\nfunctions: '{functions}'");
    mistaken(&keys).test(1).exits(2).says("not extensible");
}

#[test]
fn a_table_stores_any_key() {
    let model = "
vars: { table: {} }
ops:
  put:
    args: { key: [__proto__, constructor] }
    do: table[key] = 1
    expect: Object.keys(table).includes(key)";
    assert_eq!(Project::new("", model).test(20).exits(0).json()["exhausted"], true);
}

#[test]
fn a_broken_file_is_the_programs_fault_however_long_its_name() {
    let name = "n".repeat(250);
    let model = format!("ops: {{ go: }}\nobserve:\n  state: json('{name}')");
    Project::new(&format!("echo broken >{name}"), &model).test(9).fails("json file", "go");
}

#[test]
fn deep_yaml_is_past_a_limit_and_not_invalid() {
    for depth in [100, 1000] {
        let list = "[".repeat(depth) + &"]".repeat(depth);
        mistaken(&format!("run: {list}")).test(1).exits(2).says("past a limit");
    }
}

#[test]
fn a_pattern_among_the_functions_forgets_where_it_last_matched() {
    let keys = "expect: DIGIT.test(out.text)\nfunctions: 'const DIGIT = /[0-9]/g'\ninvariants: { again: DIGIT.test('1') }";
    mistaken(keys).test(9).exits(0);
}
