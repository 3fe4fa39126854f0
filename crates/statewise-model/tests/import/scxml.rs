use crate::support::{check, fails, refuses};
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
