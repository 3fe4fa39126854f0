use crate::support::{check, fails, refuses};
use statewise_model::Format::GraphWalker;

#[test]
fn models_are_joined_at_shared_states() {
    let text = r#"{"models": [
      {"startElementId": "e0", "actions": ["n = 0;", "var m = n + 1;", "global.paid = false;"],
       "vertices": [{"id": "a", "name": "Shop", "sharedState": "S"}, {"id": "b", "name": "Shop"},
                    {"id": "c", "properties": {"blocked": true}}],
       "edges": [{"id": "e0", "name": "open", "targetVertexId": "a", "actions": ["seen_it = true;", "n++"]},
                 {"name": "go", "sourceVertexId": "a", "targetVertexId": "b", "guard": "n < 3", "properties": []},
                 {"name": "fall", "sourceVertexId": "a", "targetVertexId": "c"}]},
      {"vertices": [{"id": "a", "sharedState": "S"}, {"id": "Till", "actions": ["global.paid = true"]}],
       "edges": [{"name": "pay", "sourceVertexId": "a", "targetVertexId": "Till", "guard": ""}]}
    ]}"#;
    check(
        GraphWalker,
        text,
        &[
            "var n = 0",
            "var m = null",
            "var global = {}",
            "var seen_it = null",
            "chart has Shop Shop_2 Till start starts start entry m = n + 1; global.paid = false;",
            "Till entry global.paid = true",
            "Shop to Shop_2 on go if n < 3",
            "Shop to Till on pay",
            "start to Shop on open do seen_it = true; n++",
        ],
    );
}

#[test]
fn what_is_left_to_chance_is_refused() {
    let text = r#"{"models": [{"actions": ["n = 0"], "vertices": [{"id": "a"}, {"id": "b"}], "edges": [
      {"name": "go", "sourceVertexId": "a", "targetVertexId": "a"},
      {"name": "go", "sourceVertexId": "a", "targetVertexId": "b"},
      {"sourceVertexId": "b", "targetVertexId": "a", "gaurd": "n"},
      {"name": "lost", "targetVertexId": "a"}]},
      {"actions": ["n = 1"]}]}"#;
    refuses(
        GraphWalker,
        text,
        &[
            (1, "where to start"),
            (3, "at random"),
            (4, "nothing says when"),
            (4, "`gaurd`"),
            (5, "from nowhere"),
            (6, "two models"),
        ],
    );
}

#[test]
fn mistakes_are_errors() {
    fails(GraphWalker, "{\"models\": [\n{\"startElementId\": \"x\"}]}", 2, "no vertex `x`");
    fails(GraphWalker, "{\"models\": [\n{,}]}", 2, "not valid JSON");
    fails(GraphWalker, &"[".repeat(10_000), 1, "nesting");
}
