//! The output is not the time that the magnetron should have run. One press of stop shows it.

use super::specification::{Class, Specification};
use super::{Signal::*, WAITS, oven::Oven};
use crate::subject::subject;

subject! {
    "microwave";
    model: Specification;
    real: Oven = Oven::default();
    restore by clone;

    op add(wait: u32 in (WAITS))
        { model.send(wait, AddTenSeconds) } == { real.send(wait, AddTenSeconds) }
    op start(wait: u32 in (WAITS))
        { model.send(wait, Start) } == { real.send(wait, Start) }
    op stop(wait: u32 in (WAITS))
        { model.send(wait, StopOrClear) } == { real.send(wait, StopOrClear) }
    op door(wait: u32 in (WAITS))
        { model.send(wait, MoveDoor) } == { real.send(wait, MoveDoor) }
    op await_timer() when (model.class == Class::Run)
        { model.await_timer() } == { real.await_timer() }

    measure class: Class { model.class }
    measure is_open: bool { model.is_open }
    witness { stop(0); }
}
