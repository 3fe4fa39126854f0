//! The keys of a model file. Values stay as nodes, which know their place and how they were written.

use super::keys::Form::{Anything, Either, Flag, Keys, List, Map, Number, Scalar, Word};
use super::keys::{A_LAW, ARGS, Key, PRELOAD, READY, SCALARS, STATES, STEPS, WRITE};
use super::node::{Entries, Node};
use serde::Deserialize;

/// Declares a struct to read a map into, and its `KEYS` for the schema.
macro_rules! keys {
    ($(#[$option:meta])* struct $name:ident { $(#[doc = $meaning:literal] $key:ident: $type:ty = $form:expr,)+ }) => {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        $(#[$option])*
        pub struct $name {
            $(pub $key: $type,)+
        }

        impl $name {
            pub const KEYS: &[Key] = &[$((stringify!($key), $form, $meaning),)+];
        }
    };
}

keys! {
    #[serde(expecting = "a map with `system` and `ops`")]
    struct Layout {
        /// How to run the program.
        system: Option<System> = Keys(System::KEYS),
        /// The model's variables, with their values at reset.
        vars: Entries<Node> = Map(&Anything),
        /// JavaScript for all expressions: declarations, or functions by name.
        functions: Node = Either(&[SCALARS, Map(&Scalar)]),
        /// The operations, by name.
        ops: Entries<Option<Op>> = Map(&Keys(Op::KEYS)),
        /// Named expressions over the program's real state. Elsewhere they are `seen.NAME`.
        observe: Entries<Node> = Map(&Scalar),
        /// Named conditions that hold after every step.
        invariants: Entries<Node> = Map(&Scalar),
        /// Steps that follow every reset.
        setup: Node = STEPS,
        /// A generated start for every sequence.
        preload: Node = Keys(&PRELOAD),
        /// Named pairs of sequences that must end in the same state.
        laws: Entries<Node> = Map(&A_LAW),
        /// Named kinds of use, for `statewise reliability`.
        profile: Node = Map(&Anything),
        /// The states of the design. The first is the initial one.
        states: Node = STATES,
        /// The design, as regions that are all active at once.
        parallel: Node = STATES,
        /// A file that holds the design: DOT, SCXML, Mermaid, PlantUML or GraphWalker JSON.
        chart: Node = Scalar,
        /// What becomes of an operation that has no enabled transition.
        otherwise: Node = Word(&["stay", "skip"]),
    }
}

keys! {
    struct System {
        /// The program, started once a step in a scratch folder.
        command: Node = SCALARS,
        /// A process that keeps running, and answers each line with a line.
        process: Node = SCALARS,
        /// An HTTP server to start, which listens on `${port}`.
        server: Node = SCALARS,
        /// The address of a server that runs already.
        url: Node = Scalar,
        /// A request, or a `command`, that succeeds once the server is up.
        ready: Node = READY,
        /// A line or a request that clears all of the state.
        reset: Node = Anything,
        /// The path of a SQLite database in the program's folder.
        sqlite: Node = Scalar,
        /// The URL of a PostgreSQL server, on which the program gets a database of its own.
        postgres: Node = Scalar,
        /// Commands that run before the program first starts, and again on an upgrade.
        prepare: Node = Either(&[Scalar, List(&SCALARS)]),
        /// Environment variables, filled in at each start.
        env: Entries<Node> = Map(&Scalar),
        /// Files or folders to copy into each new folder.
        files: Node = Either(&[SCALARS, Map(&Scalar)]),
        /// The time for one step, such as `300ms`. The default is `10s`.
        timeout: Node = Scalar,
        /// What comparisons leave out.
        ignore: Option<Ignore> = Keys(Ignore::KEYS),
        /// With `false`, every step really runs, and states are reached by replay.
        snapshots: Node = Flag,
    }
}

keys! {
    struct Ignore {
        /// Patterns of files, as in `.gitignore`.
        files: Node = SCALARS,
        /// Columns of the database, as `column` or `table.column`.
        columns: Node = SCALARS,
        /// Names of JSON fields, or regular expressions.
        output: Node = SCALARS,
    }
}

keys! {
    struct Op {
        /// A condition for sending it.
        when: Node = Scalar,
        /// How often it is chosen. With 0 it runs only where it is written.
        weight: Node = Number,
        /// Its arguments, by name.
        args: Entries<Node> = ARGS,
        /// Statements that run before the program does.
        before: Node = Scalar,
        /// Another program to run in the folder.
        command: Node = SCALARS,
        /// Words added to the command.
        run: Node = SCALARS,
        /// The command's standard input.
        stdin: Node = Scalar,
        /// The line for a process: text, or a map that goes as JSON.
        send: Node = Anything,
        /// A method and a path, as in `POST /items/${id}`.
        request: Node = Scalar,
        /// The request's body, as JSON.
        json: Node = Anything,
        /// The request's body as text, or a map that goes as a form.
        body: Node = Anything,
        /// The request's headers, by name.
        headers: Node = Map(&Scalar),
        /// Ends the process or the server, and starts it again on the same state.
        restart: Node = Word(&["stop", "kill"]),
        /// Whether the old version of an upgrade lacks it.
        new: Node = Flag,
        /// A file to write in the folder.
        write: Node = Keys(&WRITE),
        /// Real time to let pass, such as `1s`.
        wait: Node = Scalar,
        /// The accepted status, a list of them, or `any`.
        status: Node = SCALARS,
        /// Statements that update the variables. They may read `out`.
        r#do: Node = Scalar,
        /// An expression for the one right output.
        output: Node = Scalar,
        /// A condition on the result, where several outputs are right.
        expect: Node = Scalar,
        /// Whether it must leave the program's state as it was.
        readonly: Node = Flag,
        /// Whether it sets a preference. Then the other operations must change nothing.
        preference: Node = Flag,
    }
}

impl Layout {
    /// Each operation with its name. One that is written without keys has none.
    pub fn ops<'a>(
        &'a self,
        empty: &'a Op,
    ) -> impl Iterator<Item = (&'a statewise_model::Name, &'a Op)> {
        self.ops.0.iter().map(move |(name, op)| (name, op.as_ref().unwrap_or(empty)))
    }
}
