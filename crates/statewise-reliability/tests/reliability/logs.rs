//! Fitting a profile to a log.

use crate::shop::*;
use statewise_engine::{System, Verdict};
use statewise_reliability::{Fitted, LogError, fit, fit_on};

const LOG: &str = "sequence,op,item,with
1,add,7,
1,add,8,
1,pay,,card
2,add,7,
2,remove,7,
";

fn fitted(log: impl AsRef<[u8]>) -> Result<Fitted, LogError> {
    fit(log.as_ref(), &Shop::default().signature())
}

#[test]
fn a_log_gives_lengths_weights_and_arguments() {
    let Fitted { profile, notes } = fitted(LOG).unwrap();
    assert_eq!(
        profile.to_yaml(),
        "profile:
  logged:
    share: 1
    steps: [{ value: 2, weight: 1 }, { value: 3, weight: 1 }]
    weights: { add: 3, remove: 1, pay: 1 }
    first: { add: 2 }
    after:
      add: { add: 1, remove: 1, pay: 1 }
    args:
      add.item: [{ value: 7, weight: 2 }, { value: 8, weight: 1 }]
      pay.with: { value: card }
"
    );
    assert_eq!(
        notes,
        [
            "5 steps in 2 sequences, by the columns `sequence` and `op`, in the order of the rows",
            "operations that the log never shows: `open`, `roll`, `tip`, `note`",
            "arguments that are drawn uniformly, and not from the log: `remove.item`",
        ]
    );
    let profile = profile.kinds[0].clone().until("Paid");
    assert_eq!(Shop::default().run(profile, &trials(50)).reliability.verdict(), Verdict::Passed);
}

#[test]
fn other_exports_give_the_same_profile() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{LOG}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let texts = [
        LOG.replace(',', ";"),
        LOG.replace(',', "\t"),
        LOG.replace(',', " , "),
        LOG.replace(",7,", ",7.0,"),
        LOG.replace(",7,", ", \"7\","),
        LOG.replace('\n', "\r\n"),
        LOG.replace('\n', "\r"),
        LOG.replace('\n', "\n\n,,,\n"),
        LOG.replace("\n2,add", "\nsequence,op,item,with\n2,add"),
        LOG.replace("sequence,op", "\"Session ID\",Event_Name"),
        LOG.to_uppercase(),
        format!("\u{feff}{LOG}"),
        format!("sep=,\nExport of \"Monday\n\n{LOG}"),
        "id,action,args.item,case,with\n1,add,7,b\n2,add,7,a\n3,remove,7,b\n4,add,8,a\n5,pay,,a,card".into(),
        r#"{"session": 1, "op": "add", "args": {"item": 7}}
           {"session": "2", "op": "Add", "item": "7"}

           {"Session": 1, "op": "add", "args": {"item": 8}, "time": 3}
           {"session": 2, "op": "remove", "args": null}
           {"session": 1, "op": "pay", "args": "{\"with\": \"card\"}"}"#
            .into(),
    ];
    let logs = texts.map(String::into_bytes).into_iter();
    for log in logs.chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        let profile = fitted(&log).map(|it| it.profile);
        assert_eq!(profile, Ok(fitted(LOG).unwrap().profile), "{}", String::from_utf8_lossy(&log));
    }
}

#[test]
fn an_error_names_the_cause_and_the_line() {
    for (log, message) in [
        (&b" \n"[..], "the log has no steps"),
        (b"sequence,op\n", "the log has no steps"),
        (b"1,add\n1,pay", "line 1: expected JSON Lines, or a header that names a sequence id"),
        (b"title\r\n\r\ncase,op\r\n\r\n\r\n1,ad\r\n", "line 6: there is no operation `ad`"),
        (b"case,op\n1,add\n,add", "line 3: it has no `case`"),
        (b"case,op,remark\n1,add,\"5 inch\n1,pay,\n", "line 2: a quote is never closed"),
        (b"case,op,item\n1,add,1,5", "line 2: `5` is beyond the last column"),
        (
            b"case;op;item\n1;add;1,5",
            "line 2: \"1,5\" is not among the values of `add.item`; write",
        ),
        (b"case;op;item\n1;add;1.000", "without a separator"),
        (b"case;op;coins\n1;tip;1.200", "without a separator"),
        (b"case;op;coins\n1;tip;1 200", "without a separator"),
        (b"case,op,item\n1,add,501", "which are whole numbers from 1 to 500"),
        (b"case,op,with\n1,pay,gold", "which are [\"cash\", \"card\"]"),
        (b"case,op,args\n1,add,7", "line 2: its arguments must be a JSON object"),
        (b"case,op,text\n1,note,caf\xe9", "line 2: this is neither UTF-8"),
        (b"c\0a\0s\0e\0", "line 1: this is neither UTF-8"),
        (b"[\n {\"case\": 1}]", "line 1: this is a JSON array"),
        (
            b"{\"case\": 1, \"op\": \"add\"}\n{\"case\": 1,",
            "line 2: expected one JSON object a line",
        ),
        (b"{\"what\": \"add\"}", "line 1: expected a sequence id"),
    ] {
        assert_says(fitted(log).unwrap_err(), message);
    }
}

#[test]
fn many_numbers_become_ranges_and_rare_texts_are_left_out() {
    let rows = (1..=320).map(|n| format!("{n},add,{n},\n{n},add,1,\n{n},note,,t{n}\n"));
    let log = format!("case,op,item,text\n{}0,note,,../x", rows.collect::<String>());
    let Fitted { profile, notes } = fitted(log).unwrap();
    assert_says(
        profile.to_yaml(),
        "- { value: 1, weight: 321 }\n        - { min: 2, max: 21, weight: 20 }",
    );
    assert_says(notes.join("\n"), "`note.text` is without its 120 rarest values");
    assert_says(notes.join("\n"), "`note.text` is without 1 value that would never be drawn");
}

#[test]
fn a_rows_own_id_is_pointed_out() {
    assert_says(&fitted("id,op\n1,add\n2,add").unwrap().notes[1], "`id` may be a row's own id");
}

#[test]
fn a_walk_notes_the_states_never_shown_and_the_sequences_that_do_not_fit() {
    let shop = Shop { has_init: true, ..Shop::default() };
    let log = "case,op,size\n1,open,2\n1,add\n1,remove\n2,pay\n";
    let Fitted { profile, notes } = fit_on(log.as_bytes(), shop.clone()).unwrap();
    assert_eq!(profile.check(&shop.signature(), &[]), Ok(()));
    assert_says(profile.to_yaml(), "open.size: 2");
    assert_says(notes.join("\n"), "states that the log never shows: `Paid`\n");
    assert_says(
        notes.join("\n"),
        "1 sequence could not be followed to the end, the first at line 5",
    );
    let late = fit_on(b"case,op\n1,add\n1,open", shop).unwrap_err();
    assert_says(late, "line 3: the constructor can only begin a sequence");
}
