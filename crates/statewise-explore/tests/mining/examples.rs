//! The whole output for some realistic programs.

use crate::{check, complete, shown};
use statewise_engine::Rng;
use statewise_explore::Miner;

fn stack() -> Miner {
    let mut states = Vec::new();
    for capacity in 2..=4 {
        for size in 0..=capacity {
            let state = match size {
                0 => "Empty",
                _ if size == capacity => "Full",
                _ => "NotFull",
            };
            for code in 0..3_u32.pow(size) {
                let items: Vec<_> = (0..size).map(|i| 10 + code / 3_u32.pow(i) % 3).collect();
                states.push(format!("{state} [{size}, {capacity}, {items:?}]"));
            }
        }
    }
    shown("size capacity items", states)
}

#[test]
fn a_bounded_stack() {
    let expected = [
        "size === items.length",
        "size <= capacity",
        "capacity <= 4",
        "items.every(item => item >= 10)",
        "items.every(item => item <= 12)",
        "!inState('NotFull') || size >= 1",
        "!inState('NotFull') || size <= 3",
        "!inState('Full') || size === capacity",
    ];
    check(&stack(), &expected);
}

#[test]
fn a_bounded_stack_in_all_its_states() {
    let expected = [
        "size === items.length",
        "size <= capacity",
        "capacity >= 2",
        "capacity <= 4",
        "items.every(item => item >= 10)",
        "items.every(item => item <= 12)",
        "!inState('Empty') || size === 0",
        "!inState('NotFull') || size < capacity",
        "!inState('NotFull') || size >= 1",
        "!inState('Full') || size === capacity",
    ];
    check(&complete(stack()), &expected);
}

#[test]
fn a_to_do_list_whose_file_is_absent_at_first() {
    let (mut rng, mut states) = (Rng::new(1, 0), vec!["[null, []]".to_owned()]);
    for _ in 0..200 {
        let (mut todos, mut next_id) = (Vec::<(u32, String, bool)>::new(), 1);
        for _ in 0..rng.below(30) {
            let chosen = rng.below(todos.len());
            match rng.below(4) {
                0 if !todos.is_empty() => drop(todos.remove(chosen)),
                1 if !todos.is_empty() => todos[chosen] = (todos[chosen].0, "tea".into(), true),
                _ => {
                    todos.push((next_id, rng.below(2000).to_string(), false));
                    next_id += 1;
                }
            }
            let todo = |(id, title, done): &(u32, String, bool)| {
                format!(r#"{{"id": {id}, "title": "{title}", "done": {done}}}"#)
            };
            let list = todos.iter().map(todo).collect::<Vec<_>>().join(",");
            let titles: Vec<_> = todos.iter().map(|todo| &todo.1).collect();
            states.push(format!(r#"[{{"next_id": {next_id}, "todos": [{list}]}}, {titles:?}]"#));
        }
    }
    let expected = [
        "db == null || db.todos.length === model_titles.length",
        "db == null || db.next_id > db.todos.length",
        "db == null || db.todos.every(item => db.next_id > item.id)",
        "db == null || db.next_id >= 2",
        "db == null || db.todos.every(item => item.id >= 1)",
        "db == null || db.todos.every((item, i, all) => i === 0 || all[i - 1].id < item.id)",
    ];
    check(&shown("db model_titles", states), &expected);
}

#[test]
fn a_bank_with_two_accounts() {
    let states = (0..=100).map(|a| format!(r#"[{{"alice": {a}, "bob": {}}}, 100]"#, 100 - a));
    let expected = [
        "accounts.alice + accounts.bob === 100",
        "total === 100",
        "accounts.alice >= 0",
        "accounts.bob >= 0",
    ];
    check(&shown("accounts total", states), &expected);
}

#[test]
fn a_counter_modulo_five() {
    let counter = shown("count", (0..100).map(|n| format!("[{}]", n % 5)));
    check(&counter, &[]);
    check(&complete(counter), &["count >= 0", "count <= 4"]);
}
