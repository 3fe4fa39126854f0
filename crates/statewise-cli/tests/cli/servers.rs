//! HTTP servers, both started and running already.

use crate::support::{Project, Run};
use std::io::ErrorKind;
use std::net::TcpListener;

const NOTES: &str = r#"
vars: { notes: [] }
ops:
  add:
    args: { text: text }
    request: POST /notes
    json: { text: "${text}" }
    do: "notes.push({ place: out.headers.Location, text })"
  get:
    args: { note: { from: notes } }
    request: GET ${note.place}
    output: note.text
  count: { request: GET /count, readonly: true, output: notes.length }
"#;

fn project(faults: &str, model: &str) -> Project {
    let system = format!(
        "system:\n  server: python3 ${{here}}/server.py ${{port}} {faults}\n  ready: GET /count\n  timeout: 1s\n"
    );
    Project::new("", &format!("{system}{model}")).with_fixture("server.py")
}

fn with_restart(faults: &str, halt: &str) -> Run {
    project(faults, &format!("{NOTES}  again: {{ restart: {halt} }}\n")).test(60)
}

fn port_of(listener: &TcpListener) -> u16 {
    listener.local_addr().unwrap().port()
}

#[test]
#[ignore = "needs Python"]
fn captured_addresses_carry_through_shrinking_and_the_transcript() {
    let project = project("mixes-up", NOTES);
    let run = project.test(200).exits(1);
    assert_eq!(run.ops(), ["add", "add", "get"]);
    let port = port_of(&TcpListener::bind("127.0.0.1:0").unwrap());
    let script = format!("port={port}\n{}", run.json()["failures"][0]["script"].as_str().unwrap());
    assert_eq!(project.shell(&script).stdout.matches("(20").count(), 3, "{script}");
    project.run("replay model.yaml").exits(1);
}

#[test]
#[ignore = "needs Python"]
fn a_clean_stop_keeps_what_a_crash_loses() {
    assert_eq!(
        with_restart("saves-late", "stop").exits(0).json()["never_ran"],
        serde_json::json!([])
    );
    assert_eq!(with_restart("saves-late", "kill").exits(1).ops()[..2], ["add", "again"]);
    with_restart("", "kill").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_server_that_does_not_come_up_again_has_failed() {
    with_restart("fails-on-old-state", "stop")
        .fails("start", "add(a) again")
        .says("cannot read notes.json");
}

#[test]
#[ignore = "needs Python"]
fn a_5xx_a_hang_and_a_death_fail_under_any_status() {
    let model = "ops: { add: { request: POST /notes, json: { text: a }, status: any } }";
    project("breaks", model).test(20).fails("status", "add add").says(r#"status 500: \"broken\""#);
    project("hangs", model).test(20).fails("timeout", "add add");
    project("dies", model)
        .test(20)
        .fails("no reply", "add add")
        .says("ended with status 7")
        .says("out of luck");
}

#[test]
#[ignore = "needs Python"]
fn cookies_last_for_one_sequence() {
    let model = r#"
vars: { known: false }
ops:
  login: { request: POST /login, do: known = true, output: "'ann'" }
  me: { request: GET /me, status: "known ? 200 : 401" }
  again: { restart: stop, weight: 0.2 }
"#;
    project("", model).test(60).exits(0);
    project("", "ops: { login: { request: POST /login, status: 303 } }").test(5).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn values_stay_values_in_a_path_and_a_form() {
    let model = r#"
ops:
  echo:
    args: { t: { regex: '[a /?#&%é"]{1,5}' } }
    request: POST /echo/${t}
    body: { t: "${t}" }
    output: "[t, 't=' + t, 'application/x-www-form-urlencoded']"
"#;
    project("", model).test(100).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn nothing_is_sent_to_another_host() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = port_of(&other);
    project(
        "",
        &format!("ops: {{ go: {{ request: GET /away/{port}, expect: out.status == 302 }} }}"),
    )
    .test(5)
    .exits(0);
    project("", &format!("ops: {{ go: {{ request: 'GET http://127.0.0.1:{port}/' }} }}"))
        .test(5)
        .exits(2)
        .says("nothing was sent");
    other.set_nonblocking(true).unwrap();
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
#[ignore = "needs Python"]
fn random_ids_and_times_are_no_difference_between_servers() {
    let project = project("", &NOTES.replace("    output: note.text\n", ""));
    let against = |faults: &str| {
        let mut command =
            project.statewise("test model.yaml --json --seed 1 --jobs 1 --steps 60 --against");
        project.finish(
            command
                .arg(format!("python3 ${{here}}/server.py ${{port}} {faults}"))
                .output()
                .unwrap(),
        )
    };
    against("").exits(0).says("masked: `output.at`; `output.id`");
    assert_eq!(against("mixes-up").exits(1).ops(), ["add", "add", "get"]);
}

#[test]
#[ignore = "needs Python"]
fn a_server_that_runs_already_is_reset_by_a_request_in_one_job() {
    let port = port_of(&TcpListener::bind("127.0.0.1:0").unwrap());
    let system = format!("system: {{ url: 'http://127.0.0.1:{port}', reset: POST /reset }}");
    let project = Project::new("", &format!("{system}{NOTES}")).with_fixture("server.py");
    project.test(10).exits(2).says("`system.reset` failed at").says("refused");
    let mut server = project
        .command("python3")
        .args(["server.py", &port.to_string()])
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while std::net::TcpStream::connect(("127.0.0.1", port)).is_err()
        && server.try_wait().unwrap().is_none()
    {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let run = project.run("test model.yaml --json --jobs 2 --steps 200");
    server.kill().unwrap();
    server.wait().unwrap();
    assert_eq!(run.exits(0).json()["jobs"], 1);
}

#[test]
fn a_url_needs_a_reset() {
    Project::new("", &format!("system: {{ url: 'http://127.0.0.1:9' }}{NOTES}"))
        .test(10)
        .exits(2)
        .says("needs `system.reset`");
}

#[test]
fn a_server_that_ends_or_never_comes_up_is_no_failure() {
    let model = format!("system: {{ server: './program ${{port}}' }}{NOTES}");
    Project::new("echo bad setting >&2; exit 3", &model)
        .test(10)
        .exits(2)
        .says("ended with status 3")
        .says("bad setting");
    Project::new("exec sleep 60", &model).test(10).exits(2).says("did not come up within 10s");
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let model = format!(
        "system: {{ server: ./program, url: 'http://127.0.0.1:{}' }}{NOTES}",
        port_of(&taken)
    );
    Project::new("exec sleep 60", &model)
        .test(10)
        .exits(2)
        .says(&format!("port {} is in use", port_of(&taken)));
}

#[test]
#[ignore = "needs Python"]
fn a_body_is_read_in_its_own_coding_and_charset() {
    project("", "ops: { go: { request: GET /packed, output: \"'café'\" } }").test(2).exits(0);
}

/// It takes connections at once, and only later makes its file.
const SLOW_START: &str = "
import socket, sys, time
listener = socket.create_server(('127.0.0.1', int(sys.argv[1])))
time.sleep(0.2)
open('started', 'w').close()
time.sleep(600)
";

#[test]
#[ignore = "needs Python"]
fn what_a_server_does_as_it_starts_is_not_blamed_on_the_first_step() {
    let with = |program: &str, ready: &str| {
        let system =
            format!("command: ./program, server: 'python3 ${{here}}/slow.py ${{port}}'{ready}");
        let project = Project::new(
            program,
            &format!("system: {{ {system} }}\nops: {{ get: {{ readonly: true }} }}"),
        );
        project.write("slow.py", SLOW_START);
        project.test(4)
    };
    with("until [ -f started ]; do sleep 0.05; done", "").exits(0);
    with("test -f started", ", ready: { command: test -f started }").exits(0);
    with("true", ", ready: redis-cli ping").exits(2).says("ready: { command:");
}

/// It reads only the start of a request, and answers with as many headers as it is told.
const HASTY: &str = r"
import socket, sys
listener = socket.create_server(('127.0.0.1', int(sys.argv[1])))
while True:
    with listener.accept()[0] as client:
        if client.recv(1000):
            client.sendall(b'HTTP/1.1 413 No\r\n' + b'A: b\r\n' * int(sys.argv[2]) + b'Content-Length: 0\r\n\r\n')
";

#[test]
#[ignore = "needs Python"]
fn an_early_answer_and_a_long_head_are_not_held_against_the_server() {
    let with = |headers: u32| {
        let model = format!(
            "system: {{ server: 'python3 ${{here}}/hasty.py ${{port}} {headers}' }}
ops: {{ put: {{ request: PUT /, body: \"${{'x'.repeat(8e6)}}\", status: 413 }} }}"
        );
        let project = Project::new("", &model);
        project.write("hasty.py", HASTY);
        project.test(3)
    };
    with(1).exits(0);
    with(150).exits(2).says("too many headers");
}

/// A project whose server runs the Python `answer` for each request, with its `head` and its `client`.
fn answering(answer: &str, ops: &str) -> Project {
    let model = format!(
        "system: {{ server: 'python3 -S ${{here}}/raw.py ${{port}}', timeout: 3s }}\nops: {ops}"
    );
    let project = Project::new("", &model);
    let server = format!(
        r"
import socket, sys
listener = socket.create_server(('127.0.0.1', int(sys.argv[1])))
def reply(status, fields='', body=b''):
    client.sendall(f'HTTP/1.1 {{status}} X\r\n{{fields}}Content-Length: {{len(body)}}\r\n\r\n'.encode() + body)
kept = []
while True:
    client = listener.accept()[0]
    kept.append(client)
    stream = client.makefile('rb')
    head = b' '.join(iter(lambda: stream.readline().strip(), b''))
    if head:
        {answer}
"
    );
    project.write("raw.py", server);
    project
}

#[test]
#[ignore = "needs Python"]
fn a_request_that_cannot_be_sent_is_not_held_against_the_server() {
    for (request, cause) in [
        ("request: GET /, headers: { Authorization: é }", "authorization"),
        ("request: PUT /, body: abc, headers: { Content-Length: '9' }", "content-length"),
        ("request: GET /, headers: { A: \"${'x'.repeat(1e5)}\" }", "cannot send GET /"),
        ("args: { id: ['..'] }, request: 'DELETE /items/${id}'", "another resource"),
    ] {
        answering("reply(200)", &format!("{{ go: {{ {request} }} }}")).test(2).exits(2).says(cause);
    }
}

#[test]
#[ignore = "needs Python"]
fn any_method_may_have_a_body() {
    let ops =
        "{ go: { args: { m: [GET, DELETE] }, request: '${m} /', body: abc, output: \"'abc'\" } }";
    answering("reply(200, body=stream.read(3))", ops).test(8).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_body_is_sent_to_a_server_that_does_not_ask_for_it() {
    let ops = "{ go: { request: PUT /, headers: { Expect: 100-continue }, body: abc, output: \"'abc'\" } }";
    answering("reply(200, body=stream.read(3))", ops).test(1).exits(0);
}

const LARGE_PUT: &str = "{ go: { request: PUT /, body: \"${'x'.repeat(2e7)}\", status: 413 } }";

#[test]
#[ignore = "needs Python"]
fn a_refusal_ends_the_sending_though_the_connection_stays() {
    answering("reply(413)", LARGE_PUT).test(1).exits(0);
}

/// It accepts no connection, and has room for as many as it is told. Then it interrupts statewise.
const DEAF: &str = "
import os, select, signal, socket, sys, time
listener = socket.create_server(('127.0.0.1', int(sys.argv[1])), backlog=int(sys.argv[2]))
select.select([listener], [], [])
time.sleep(3)
os.kill(os.getppid(), signal.SIGINT)
time.sleep(15)
open(sys.path[0] + '/late', 'w').close()
";

#[test]
#[ignore = "needs Python"]
fn an_interruption_waits_neither_for_a_connection_nor_for_a_write() {
    for room in [0, 9] {
        let server = format!("python3 -S ${{here}}/deaf.py ${{port}} {room}");
        let model = format!("system: {{ server: '{server}', timeout: 60s }}\nops: {LARGE_PUT}");
        let project = Project::new("", &model);
        project.write("deaf.py", DEAF);
        // With several jobs, the signal reaches a thread other than those that wait.
        project.run("test model.yaml --jobs 2").exits(130);
        assert!(!project.path("late").exists(), "{room}");
    }
}

#[test]
#[ignore = "needs Python"]
fn interim_responses_and_lengths_without_a_body_are_passed_over() {
    let answer = r"client.sendall(b'HTTP/1.1 103 X\r\nA: b\r\n\r\nHTTP/1.1 %s X\r\nContent-Length: 5\r\n\r\n' % head.split()[1][1:])";
    let ops = "
  head: { request: HEAD /200, output: \"''\" }
  get: { args: { code: [204, 304] }, request: 'GET /${code}', status: code, output: \"''\" }";
    answering(answer, ops).test(12).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn what_follows_a_response_is_no_part_of_the_next() {
    let answer = r"client.sendall(b'HTTP/1.1 200 X\r\nContent-Length: 1\r\n\r\nabc')";
    answering(answer, "{ go: { request: GET /, output: \"'a'\" } }").test(9).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn cookies_stay_apart_and_may_name_any_local_host() {
    let answer = r"reply(200, 'Set-Cookie: a=1; Domain=localhost\r\nSet-Cookie: b=2\r\n', head)";
    let model = r#"
  first: { weight: 0, request: GET /, expect: "out.headers['set-cookie'].split('\\n').length == 2" }
  next: { request: GET /, expect: "out.text.includes('cookie: a=1; b=2')" }
setup: [first]"#;
    answering(answer, model).test(2).exits(0);
}

/// Its first start fails. If told to, it leaves a process of another group that holds its port for a while.
const UNLUCKY: &str = "
import os, socket, sys, time
listener = socket.socket()
listener.bind(('127.0.0.1', int(sys.argv[1])))
if not os.path.exists('tried'):
    open('tried', 'w').close()
    if sys.argv[2] == 'taken':
        holder = os.fork()
        if holder == 0:
            time.sleep(5)
            os._exit(0)
        os.setpgid(holder, holder)
    sys.exit('the lock is in use' if sys.argv[2] == 'free' else 1)
listener.listen()
time.sleep(600)
";

#[test]
#[ignore = "needs Python"]
fn a_server_gets_another_try_only_if_its_port_was_taken() {
    let with = |port: &str| {
        let system =
            format!("command: 'true', server: 'python3 ${{here}}/unlucky.py ${{port}} {port}'");
        let project = Project::new("", &format!("system: {{ {system} }}\nops: {{ go: }}"));
        project.write("unlucky.py", UNLUCKY);
        project.test(1)
    };
    with("free").exits(2).says("the lock is in use");
    with("taken").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_server_that_waits_for_the_terminal_has_not_timed_out() {
    let server = "
import os, signal, socket, sys
listener = socket.create_server(('127.0.0.1', int(sys.argv[1])))
while not (client := listener.accept()[0]).recv(1): pass
os.killpg(0, signal.SIGTTIN)
";
    let model = "
system: { server: 'python3 ${here}/server.py ${port}', timeout: 1s }
ops: { get: { request: GET / } }
";
    let project = Project::new("", model);
    project.write("server.py", server);
    project.test(1).exits(2).says("tried to use the terminal");
}
