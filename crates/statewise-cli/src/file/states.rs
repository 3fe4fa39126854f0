//! Reads the chart that a model file writes under `states` or `parallel`.

use super::keys;
use super::model::each;
use super::node::{Data, Node};
use statewise_engine::Value;
use statewise_model::{
    Chart, Expr, ModelError, Name, ROOT, Source, StateKind, Transition, suggest,
};

struct Reader<'a> {
    source: &'a Source,
    chart: Chart,
    /// Each state's name as it is written, which several may share.
    written: Vec<String>,
    /// Each state with its `on`, `always` and `initial`, which name states that may come later.
    links: Vec<(usize, [Option<&'a Node>; 3])>,
}

pub fn read(
    states: Option<&Node>,
    parallel: Option<&Node>,
    source: &Source,
) -> Result<Chart, ModelError> {
    let mut reader =
        Reader { source, chart: Chart::default(), written: vec![String::new()], links: Vec::new() };
    reader.substates(ROOT, states, parallel)?;
    reader.qualify_shared_names();
    for (state, [on, always, initial]) in std::mem::take(&mut reader.links) {
        if let Some(initial) = initial {
            let target = reader.target(initial, state)?;
            if !reader.chart.is_inside(target, state) {
                return Err(initial.error("the initial state must be one of this state's own"));
            }
            // With history, it is where that leads at first.
            let first = reader.chart.states[state].initial.first().copied().unwrap_or(state);
            reader.chart.states[first].initial = vec![target];
        }
        for (event, node) in on.map_or(Ok(&[][..]), |on| on.entries("operations"))? {
            node.items().iter().try_for_each(|node| reader.transition(state, Some(event), node))?;
        }
        always
            .iter()
            .flat_map(|always| always.items())
            .try_for_each(|node| reader.transition(state, None, node))?;
    }
    Ok(reader.chart)
}

impl<'a> Reader<'a> {
    fn expr(&self, node: Option<&Node>) -> Result<Option<Expr>, ModelError> {
        node.map(|node| node.expr(self.source)).transpose()
    }

    fn add(&mut self, name: Name, parent: usize, kind: StateKind) -> usize {
        self.written.push(name.value.clone());
        self.chart.add_state(name, parent, kind)
    }

    fn substates(
        &mut self,
        parent: usize,
        states: Option<&'a Node>,
        parallel: Option<&'a Node>,
    ) -> Result<(), ModelError> {
        if let Some(parallel) = parallel {
            if states.is_some() {
                return Err(parallel.error("there can be `states` or `parallel`, but not both"));
            }
            self.chart.states[parent].kind = StateKind::Parallel;
        }
        let Some(children) = states.or(parallel) else { return Ok(()) };
        children
            .entries("states")?
            .iter()
            .try_for_each(|(name, node)| self.state(name, node, parent))
    }

    fn state(&mut self, name: &Name, node: &'a Node, parent: usize) -> Result<(), ModelError> {
        let state = self.add(name.clone(), parent, StateKind::Plain);
        if node.is_null() {
            return Ok(());
        }
        let [holds, on, always, entry, exit, states, parallel, initial, history, last] =
            node.fields(&keys::STATE)?;
        let holds = match holds.map(|holds| (holds, &holds.data)) {
            Some((_, Data::Map(named))) => each(named, |node| node.expr(self.source))?,
            Some((holds, _)) => vec![(name.clone(), holds.expr(self.source)?)],
            None => Vec::new(),
        };
        let (entry, exit) = (self.expr(entry)?, self.expr(exit)?);
        let declared = &mut self.chart.states[state];
        (declared.holds, declared.entry, declared.exit) = (holds, entry, exit);
        self.substates(state, states, parallel)?;
        let is_leaf = self.chart.states[state].children.is_empty();
        if let Some(last) = last
            && last.flag(false)?
        {
            if !is_leaf {
                return Err(last.error("a final state has no states inside it"));
            }
            self.chart.states[state].kind = StateKind::Final;
        }
        if let Some(history) = history
            && let Some(deep) = depth(history)?
        {
            if is_leaf {
                return Err(history.error("only a state with states inside it has a history"));
            }
            let name =
                Name { value: format!("{}.history", name.value), place: history.place.clone() };
            self.chart.states[state].initial =
                vec![self.add(name, state, StateKind::History { deep })];
        }
        self.links.push((state, [on, always, initial]));
        Ok(())
    }

    /// States that are written with one name become `Parent.Name`.
    fn qualify_shared_names(&mut self) {
        let mut counts = std::collections::HashMap::<_, usize>::new();
        self.written.iter().for_each(|name| *counts.entry(name).or_default() += 1);
        for state in (1..self.written.len()).filter(|state| counts[&self.written[*state]] > 1) {
            let parent = self.chart.states[state].parent;
            if parent != ROOT {
                let name = format!("{}.{}", self.chart.name(parent), self.written[state]);
                let state = &mut self.chart.states[state];
                state
                    .holds
                    .iter_mut()
                    .filter(|(label, _)| *label == state.name)
                    .for_each(|(label, _)| label.value.clone_from(&name));
                state.name.value = name;
            }
        }
    }

    /// Whether `path` is the name of `state`, or that with those of its parents before it.
    fn answers_to(&self, state: usize, path: &str) -> bool {
        match path.strip_suffix(&self.written[state]) {
            _ if state == ROOT => false,
            Some("") => true,
            outer => outer
                .and_then(|outer| outer.strip_suffix('.'))
                .is_some_and(|outer| self.answers_to(self.chart.states[state].parent, outer)),
        }
    }

    /// The state that `node` names. Of several, it is the one nearest to `from`.
    fn target(&self, node: &Node, from: usize) -> Result<usize, ModelError> {
        let path = node.text(self.source, "the name of a state")?.value;
        let named: Vec<_> =
            (1..self.written.len()).filter(|state| self.answers_to(*state, &path)).collect();
        for scope in std::iter::once(from).chain(self.chart.ancestors(from)) {
            let children: Vec<_> =
                named.iter().filter(|state| self.chart.states[**state].parent == scope).collect();
            let inside: Vec<_> =
                named.iter().filter(|state| self.chart.is_inside(**state, scope)).collect();
            match (&children[..], &inside[..]) {
                ([only], _) | (_, [only]) => return Ok(**only),
                (_, []) => {}
                (_, [first, ..]) => {
                    return Err(node.error(format!("several states are called `{path}`")).hint(
                        format!("name its parent too, as in `{}`", self.chart.name(**first)),
                    ));
                }
            }
        }
        Err(node
            .error(format!("there is no state `{path}`"))
            .hints(suggest(&path, self.written.iter().map(String::as_str))))
    }

    fn transition(
        &mut self,
        source: usize,
        event: Option<&Name>,
        node: &Node,
    ) -> Result<(), ModelError> {
        let [when, to, action, status, output, expect] = match node.data {
            _ if node.is_null() => [None; 6],
            Data::Scalar(_) => [None, Some(node), None, None, None, None],
            _ => node.fields(&keys::TRANSITION)?,
        };
        let targets: Vec<_> = to
            .iter()
            .flat_map(|to| to.items())
            .map(|to| self.target(to, source))
            .collect::<Result<_, _>>()?;
        if let Some(to) = to.filter(|_| !self.chart.can_be_active_together(&targets)) {
            return Err(
                to.error("several targets must lie in different regions of one parallel state")
            );
        }
        let place = when
            .map(|when| &when.place)
            .or(event.filter(|_| node.is_null()).map(|event| &event.place))
            .unwrap_or(&node.place);
        self.chart.transitions.push(Transition {
            events: event.into_iter().cloned().collect(),
            when: self.expr(when)?,
            targets,
            action: self.expr(action)?,
            status: status
                .map_or(Ok(Vec::new()), |status| super::model::statuses(status, self.source))?,
            output: self.expr(output)?,
            expect: self.expr(expect)?,
            ..Transition::new(source, place.clone())
        });
        Ok(())
    }
}

/// Whether a history is deep, if there is one.
fn depth(history: &Node) -> Result<Option<bool>, ModelError> {
    match &history.data {
        Data::Scalar(Value::Bool(remembers)) => Ok(remembers.then_some(false)),
        Data::Scalar(Value::Text(depth)) if depth == "shallow" || depth == "deep" => {
            Ok(Some(depth == "deep"))
        }
        _ => Err(history.error("`shallow` or `deep` belongs here")),
    }
}
