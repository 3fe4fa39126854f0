//! Reads a PostgreSQL database. One round trip tells what has changed, and a second fetches it.

use super::cell::{Json, results};
use super::layout::{Layout, row_count, stamp_from};
use super::link::{Failure, ends_connection};
use crate::database::table::{Table, TableBuilder};
use crate::database::{Columns, Content, within_row_limit};
use postgres::error::SqlState;
use postgres::{Client, Statement};
use std::rc::Rc;

/// The first try may find the schema changed, and a program may still be changing it.
const TRIES: usize = 5;

pub struct Reader {
    ignored: Columns,
    /// It outlives a reset, since stamps hold for copies too.
    known: Option<Known>,
    pub content: Rc<Content>,
}

struct Known {
    layout: Layout,
    /// For each of the layout's tables, its stamp and rows.
    tables: Vec<(String, Rc<Table>)>,
    probe: Option<Probe>,
}

struct Probe {
    /// Of the connection that it was prepared on.
    generation: u64,
    statement: Statement,
    /// While the server's snapshot stays, no transaction has ended, and no row has changed.
    snapshot: String,
}

impl Reader {
    pub fn new(ignored: Columns) -> Reader {
        Reader { ignored, known: None, content: Rc::default() }
    }

    pub fn read(&mut self, client: &mut Client, generation: u64) -> Result<Rc<Content>, Failure> {
        let mut failure = Failure::Other("its schema keeps changing".into());
        for _ in 0..TRIES {
            let mut known = match self.known.take() {
                Some(known) => known,
                None => Known::new(Layout::read(client, &self.ignored)?),
            };
            match known.read(client, generation, &self.content) {
                Ok(Some(content)) => {
                    self.known = Some(known);
                    if content.hash != self.content.hash {
                        self.content = Rc::new(content);
                    }
                    return Ok(self.content.clone());
                }
                Ok(None) => {}
                Err(Failure::Server(error)) if may_be_outdated(&error) => failure = error.into(),
                Err(failure) => return Err(failure),
            }
        }
        Err(failure)
    }
}

/// Whether the error can come from SQL that was written for an earlier schema.
fn may_be_outdated(error: &postgres::Error) -> bool {
    let timed_out = [SqlState::LOCK_NOT_AVAILABLE, SqlState::QUERY_CANCELED];
    !ends_connection(error) && !error.code().is_some_and(|code| timed_out.contains(code))
}

impl Known {
    fn new(layout: Layout) -> Known {
        Known { tables: vec![Default::default(); layout.tables.len()], layout, probe: None }
    }

    /// None if the layout no longer holds.
    fn read(
        &mut self,
        client: &mut Client,
        generation: u64,
        earlier: &Content,
    ) -> Result<Option<Content>, Failure> {
        let probe = match self.probe.take() {
            Some(probe) if probe.generation == generation => probe,
            _ => {
                let statement = client.prepare(&self.layout.probe)?;
                Probe { generation, statement, snapshot: String::new() }
            }
        };
        let answer = client.query_one(&probe.statement, &[&probe.snapshot])?;
        if let Some(stamps) = answer.try_get::<_, Option<Vec<String>>>(1)? {
            if stamps[0] != self.layout.stamp {
                return Ok(None);
            }
            self.fetch(client, &stamps[1..], earlier)?;
        }
        self.probe = Some(Probe { snapshot: answer.try_get(0)?, ..probe });

        let mut content = Content::new(&self.layout.schema, earlier);
        for (source, (_, table)) in self.layout.tables.iter().zip(&self.tables) {
            content.add_table(&source.name, table.clone(), earlier);
        }
        let values: Vec<&str> = answer.try_get(2)?;
        for ((name, ignored), value) in self.layout.counters.iter().zip(values) {
            content.add_counter(name, value.parse().unwrap_or_default(), *ignored);
        }
        Ok(Some(content))
    }

    /// Reads the tables whose stamps have changed.
    fn fetch(
        &mut self,
        client: &mut Client,
        stamps: &[String],
        earlier: &Content,
    ) -> Result<(), Failure> {
        within_row_limit(stamps.iter().map(|stamp| row_count(stamp)).sum())
            .map_err(Failure::Other)?;
        let changed: Vec<_> =
            (0..stamps.len()).filter(|&index| stamps[index] != self.tables[index].0).collect();
        if changed.is_empty() {
            return Ok(());
        }
        let sql: String = changed.iter().map(|&index| &*self.layout.tables[index].select).collect();
        for (index, rows) in changed.into_iter().zip(results(client.simple_query(&sql)?)) {
            let source = &self.layout.tables[index];
            let mut table =
                TableBuilder::new(source.shape.clone(), earlier.tables.get(&source.name));
            rows.iter().for_each(|row| table.push(|column| Json(row.get(column + 1))));
            // The probe's stamp would be wrong for these rows if the program has written since.
            self.tables[index] = (stamp_from(&rows), table.finish());
        }
        Ok(())
    }
}
