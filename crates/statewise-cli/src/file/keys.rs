//! The keys of the maps inside a model file. The reader and the schema for editors both go by these.

/// What a value looks like.
#[derive(Clone, Copy)]
pub enum Form {
    Anything,
    /// An expression or a template, which YAML may take for any scalar.
    Scalar,
    Flag,
    Number,
    Word(&'static [&'static str]),
    /// One of the schema's definitions.
    Named(&'static str),
    /// A map with these keys.
    Keys(&'static [Key]),
    List(&'static Form),
    /// A map whose keys the model chooses.
    Map(&'static Form),
    Either(&'static [Form]),
}

/// A name, what belongs under it, and what that means.
pub type Key = (&'static str, Form, &'static str);

use Form::{Anything, Either, Flag, Keys, List, Map, Named, Number, Scalar, Word};

pub const SCALARS: Form = Either(&[Scalar, List(&Scalar)]);
pub const ARGS: Form = Map(&Named("kind"));
pub const STATES: Form = Map(&Named("state"));
pub const A_STEP: Form = Either(&[Scalar, Keys(&STEP)]);
pub const STEPS: Form = Either(&[A_STEP, List(&A_STEP)]);
pub const READY: Form = Either(&[Scalar, Keys(&REQUEST), Keys(&READY_COMMAND)]);
pub const A_LAW: Form = Either(&[List(&STEPS), Keys(&LAW)]);
const A_TRANSITION: Form = Either(&[Scalar, Keys(&TRANSITION)]);
const TRANSITIONS: Form = Either(&[A_TRANSITION, List(&A_TRANSITION)]);

/// The forms that hold themselves.
pub const DEFINITIONS: [(&str, Form); 2] = [
    ("kind", Either(&[Word(&["int", "float", "bool", "text"]), List(&Anything), Keys(&KIND)])),
    ("state", Keys(&STATE)),
];

pub const KIND: [Key; 5] = [
    ("min", Scalar, "The least number, or the least length of a list. An expression."),
    ("max", Scalar, "The greatest number, or the greatest length of a list. An expression."),
    ("regex", Scalar, "Text that this pattern matches as a whole."),
    ("from", Scalar, "An expression for a list, of which one item is chosen."),
    ("list", Named("kind"), "A list whose items are of this kind."),
];

pub const STEP: [Key; 2] = [
    ("op", Scalar, "The name of an operation."),
    ("args", Map(&Anything), "Its arguments, by name."),
];

pub const WRITE: [Key; 2] =
    [("path", Scalar, "A file in the program's folder."), ("text", Scalar, "What to write there.")];

pub const PRELOAD: [Key; 2] = [
    ("steps", Number, "How many steps it has."),
    ("weights", Map(&Number), "The weight of each operation in it."),
];

pub const REQUEST: [Key; 4] = [
    ("request", Scalar, "A method and a path, as in `POST /items/${id}`."),
    ("headers", Map(&Scalar), "The request's headers, by name."),
    ("json", Anything, "The body, as JSON."),
    ("body", Anything, "The body as text, or a map that goes as a form."),
];

pub const READY_COMMAND: [Key; 1] =
    [("command", SCALARS, "It exits with 0 once the server is up.")];

pub const LAW: [Key; 5] = [
    ("left", STEPS, "The first sequence."),
    ("right", STEPS, "The second sequence."),
    ("args", ARGS, "The law's own arguments."),
    ("when", Scalar, "Where the law applies."),
    ("expect", Scalar, "A relation between `left` and `right`, in place of the same state."),
];

pub const STATE: [Key; 10] = [
    (
        "holds",
        Either(&[Scalar, Map(&Scalar)]),
        "A condition on the program's real state, or several by name.",
    ),
    ("on", Map(&TRANSITIONS), "The transitions, by operation."),
    ("always", TRANSITIONS, "Transitions that are taken as soon as they can be."),
    ("entry", Scalar, "Statements that run when it is entered."),
    ("exit", Scalar, "Statements that run when it is left."),
    ("states", STATES, "The states inside it. The first is the initial one."),
    ("parallel", STATES, "Regions that are all active at once."),
    ("initial", Scalar, "The state inside it that is entered first."),
    (
        "history",
        Either(&[Flag, Word(&["shallow", "deep"])]),
        "Whether it goes back to where it was left.",
    ),
    ("final", Flag, "Whether it is meant to be an end."),
];

pub const TRANSITION: [Key; 6] = [
    ("when", Scalar, "Its guard."),
    ("to", SCALARS, "The state that it leads to."),
    ("do", Scalar, "Statements that update the variables."),
    ("status", SCALARS, "The accepted statuses, in place of the operation's."),
    ("output", Scalar, "The one right output, in place of the operation's."),
    ("expect", Scalar, "A condition on the result."),
];
