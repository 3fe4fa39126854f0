use crate::support::{check, fails, load, outcome, refuses};
use statewise_model::Format::Scxml;

#[test]
fn states_and_transitions_keep_their_structure() {
    let text = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" initial="a b">
      <parallel id="both">
        <state id="left">
          <initial><transition target="h"><raise event="go"/></transition></initial>
          <history id="h" type="deep"><transition target="a"/></history>
          <state id="a"/><final/>
          <transition event="x y.* *" type="internal" target="a"/>
        </state>
        <state id="right"><state id="b"><transition cond="In('a') &amp;&amp; 'In(' != ''"/></state></state>
      </parallel>
    </scxml>"#;
    check(
        Scxml,
        text,
        &[
            "chart has both starts a b",
            "both is Parallel has left right",
            "left has h a final starts h with raise('go')",
            "h is History { deep: true } starts a",
            "final is Final",
            "right has b",
            "left inside to a on x.*,y.*,*",
            "b if inState('a') && 'In(' != ''",
        ],
    );
}

#[test]
fn executable_content_becomes_javascript() {
    let text = r#"<scxml datamodel="ecmascript">
      <datamodel><data id="n" expr="1"/><data id="m" expr="n + 1"/><data id="all">[1, 2]</data></datamodel>
      <state id="a">
        <onentry><log expr="n"/>
          <if cond="n"><raise event="p"/><elseif cond="m"/><script>n++</script><else/></if>
        </onentry>
        <onexit><foreach array="all" item="x" index="i"><assign location="n" expr="x"/></foreach></onexit>
        <onexit><assign location="m">some  text</assign></onexit>
      </state>
    </scxml>"#;
    check(
        Scxml,
        text,
        &[
            "var n = 1",
            "var m = null",
            "var all = [1,2]",
            "var i = null",
            "var x = null",
            "chart has a entry m = n + 1",
            r#"a entry if (n) { raise('p') } else if (m) { n++ } else {  } exit for ([i, x] of [...all].entries()) { n = x }; m = "some text""#,
        ],
    );
}

#[test]
fn what_cannot_be_run_is_named() {
    let text = r#"<scxml datamodel="xpath" xmlns:v="vendor">
      <datamodel><data id="n" src="n.json"/></datamodel>
      <state id="a"><invoke/>
        <onentry><send event="x"/><cancel/><v:beep/></onentry>
        <transition event="x" cond="_event.data" taget="a"/>
        <transition event="error.execution" cond="n ge 1"/>
        <onexit><script>var n = 1</script></onexit>
      </state>
      <final><donedata/></final>
    </scxml>"#;
    refuses(
        Scxml,
        text,
        &[
            (1, "`xpath`"),
            (2, "`src`"),
            (3, "`<invoke>`"),
            (4, "`<send>`"),
            (4, "`<cancel>`"),
            (4, "`<v:beep>`"),
            (5, "`_event`"),
            (5, "`taget`"),
            (6, "never raised"),
            (6, "`n ge 1`"),
            (7, "`n` again"),
            (9, "`<donedata>`"),
        ],
    );
}

#[test]
fn mistakes_are_errors() {
    let chart = |body: &str| format!("<scxml><state id='a'/><state id='b'/>\n{body}</scxml>");
    fails(Scxml, &chart("<state id='a'/>"), 2, "two states");
    fails(Scxml, &chart("<state initial='a'/>"), 2, "a state inside");
    fails(Scxml, &chart("<state><transition target='c'/></state>"), 2, "no state `c`");
    fails(Scxml, &chart("<state><transition target='a b'/></state>"), 2, "different regions");
    fails(Scxml, &chart("<datamodel><data id='n' expr='1'>2</data></datamodel>"), 2, "not both");
    fails(Scxml, &chart("<state>"), 2, "not valid XML");
    fails(Scxml, &chart(&("<state>".repeat(5000) + &"</state>".repeat(5000))), 2, "nested more");
    fails(Scxml, "<graphml/>", 1, "expected `<scxml>`");
}

#[test]
fn a_document_type_may_declare_no_entities() {
    let chart = "<scxml><state id='a'/></scxml>";
    check(Scxml, &format!("<!DOCTYPE scxml SYSTEM 'scxml.dtd'>\n{chart}"), &["chart has a"]);
    fails(Scxml, &format!("<!DOCTYPE scxml [\n<!ENTITY e 'a'>]>{chart}"), 2, "entities");
}

#[test]
fn what_keeps_its_meaning_is_not_refused() {
    for cond in ["blank !== undefined &amp;&amp; blank !== null", "blank || blank.x === undefined"]
    {
        let data = "<datamodel><data id='blank'/></datamodel>";
        refuses(
            Scxml,
            &format!("<scxml>{data}<state><transition cond='{cond}'/></state></scxml>"),
            &[],
        );
    }
}

#[test]
fn what_would_get_another_meaning_is_refused() {
    for (body, words) in [
        ("<transition event='error.platform.fetch'/>", "never raised"),
        ("<transition event='key*'/>", "describes no event"),
        ("<transition cond='blank === undefined'/>", "`blank` is null"),
        (r#"<transition cond='typeof blank == "undefined"'/>"#, "`blank` is null"),
        ("<parallel><final/></parallel>", "`<final>`"),
        ("<history/>", "no states to remember"),
        ("<onentry><raise event='e'><param/></raise></onentry>", "`<param>`"),
    ] {
        let data = "<datamodel><data id='blank'/></datamodel>";
        refuses(Scxml, &format!("<scxml>{data}<state>\n{body}</state></scxml>"), &[(2, words)]);
    }
}

#[test]
fn attributes_of_other_namespaces_have_no_meaning() {
    let text = "<scxml xmlns:e='editor'><state e:id='box' id='a'>
        <transition e:cond='false' e:type='curve' event='go'/></state></scxml>";
    check(Scxml, text, &["chart has a", "a on go.*"]);
}

#[test]
fn a_condition_may_have_any_value() {
    let text = r#"<scxml><state>
      <transition cond="0" target="wrong"/><transition cond="[].length;" target="wrong"/>
      <transition cond="'text'" target="right"/>
    </state><final id="wrong"/><final id="right"/></scxml>"#;
    assert_eq!(outcome(Scxml, text), "right");
}

#[test]
fn an_expression_stays_whole_within_its_statement() {
    let text = r#"<scxml><datamodel><data id="n" expr="1, 2"/></datamodel><state id="a"><onentry>
      <if cond="n > 1 // many"><foreach array="[5], [7]" item="x"><script>n += x</script></foreach></if>
    </onentry></state></scxml>"#;
    assert_eq!(outcome(Scxml, text), "a 9 7");
}

#[test]
fn an_outermost_final_state_is_left_as_the_chart_ends() {
    let text = r#"<scxml><datamodel><data id="n" expr="1"/></datamodel><final id="end">
      <onexit><script>n *= 10</script></onexit><onentry><script>n++</script></onentry>
    </final></scxml>"#;
    assert_eq!(outcome(Scxml, text), "end 20");
}

#[test]
fn a_history_may_default_to_one_further_in() {
    let text = r#"<scxml initial="outer"><datamodel><data id="log" expr="''"/></datamodel><state>
      <history id="outer" type="deep"><transition target="inner"><script>log += 'o'</script></transition></history>
      <state id="first"/>
      <state>
        <history id="inner"><transition target="b"><script>log += 'i'</script></transition></history>
        <state id="a"/><state id="b"/>
      </state>
    </state></scxml>"#;
    assert_eq!(outcome(Scxml, text), r#"b "oi""#);
}

#[test]
fn done_is_an_operation_unless_a_state_can_be_done() {
    let inputs = |inside: &str| {
        let text = format!("<scxml><state><transition event='done'/>{inside}</state></scxml>");
        load(Scxml, &text).inputs(std::iter::empty()).len()
    };
    assert_eq!([inputs("<state/>"), inputs("<final/>")], [1, 0]);
}

#[test]
fn states_without_ids_are_named_in_good_time() {
    let start = std::time::Instant::now();
    let text = format!("<scxml>{}<state id='state_3'/></scxml>", "<state/>".repeat(30_000));
    let chart = load(Scxml, &text);
    assert_eq!(
        [1, 2, 3, 30_000].map(|it| chart.name(it)),
        ["state", "state_2", "state_4", "state_30001"]
    );
    assert!(start.elapsed().as_secs() < 30);
}
