//! Reads `profile`, and leads a mistake in it back to its line.

use super::node::{Data, Node};
use super::{ModelFile, read_source, yaml};
use statewise_engine::{Effect, Operation, Signature, System};
use statewise_model::{Alone, ModelError, Place, Source};
use statewise_reliability::{Profile, ProfileError};
use std::path::Path;

/// A profile with the text that it was read from.
pub struct WrittenProfile {
    pub profile: Profile,
    node: Node,
    source: Source,
}

impl WrittenProfile {
    pub(super) fn read(node: Node, source: &Source) -> Result<Option<WrittenProfile>, String> {
        if node.given().is_none() || node.is_null() {
            return Ok(None);
        }
        let value = node.literal().map_err(|error| source.render(&error))?;
        let profile = Profile::from_value(&value).map_err(|error| render(&error, &node, source))?;
        Ok(Some(WrittenProfile { profile, node, source: source.clone() }))
    }

    /// Reads the `profile` key of another file.
    pub fn load(path: &Path) -> Result<WrittenProfile, String> {
        let source = read_source(path)?;
        let layout = yaml::parse(&source.text).map_err(|error| source.render(&error))?;
        WrittenProfile::read(layout.profile, &source)?
            .ok_or_else(|| format!("{} has no `profile`", path.display()))
    }

    /// Finds the first mistake, for a system with this signature and these named `states`.
    pub fn check(&self, signature: &Signature, states: &[String]) -> Result<(), String> {
        let checked = self.profile.check(signature, states);
        checked.map_err(|error| render(&error, &self.node, &self.source))
    }
}

impl ModelFile {
    /// Checks the profile for any run, so it may name the laws and the upgrade.
    pub fn check_profile(&self) -> Result<(), String> {
        let Some(written) = &self.profile else { return Ok(()) };
        let (model, _) = self.with_laws();
        let alone = Alone::new(&model).map_err(|error| model.source.render(&error))?;
        let mut signature = alone.signature();
        signature.operations.extend(written.profile.names("upgrade").then(|| Operation {
            name: "upgrade".into(),
            weight: 0.0,
            effect: Effect::Any,
            parameters: Vec::new(),
        }));
        written.check(&signature, &alone.all_state_names())
    }
}

/// The path is that of the plainest spelling, so a key may lie deeper here, or not be written at all.
fn render(error: &ProfileError, profile: &Node, source: &Source) -> String {
    let (place, _) = error.path.iter().fold((&profile.place, profile), |(place, node), key| {
        let inner = || key.split('.').try_fold((place, node), |(_, node), key| child(node, key));
        child(node, key).or_else(inner).or_else(|| descendant(node, key)).unwrap_or((place, node))
    });
    source.render(&ModelError::new(place, format!("in the profile, {}", error.message)))
}

fn child<'a>(node: &'a Node, key: &str) -> Option<(&'a Place, &'a Node)> {
    match (&node.data, key.parse::<usize>()) {
        (Data::List(items), Ok(index)) => items.get(index).map(|item| (&item.place, item)),
        // An index stands for a bar of a histogram, and never for a key that looks like it.
        (Data::Map(fields), Ok(index)) => fields.get(index).map(|(name, it)| (&name.place, it)),
        (Data::Map(fields), Err(_)) => {
            fields.iter().find(|(name, _)| name.value == key).map(|(name, it)| (&name.place, it))
        }
        _ => None,
    }
}

fn descendant<'a>(node: &'a Node, key: &str) -> Option<(&'a Place, &'a Node)> {
    let Data::Map(fields) = &node.data else { return None };
    fields.iter().find_map(|(_, inner)| child(inner, key).or_else(|| descendant(inner, key)))
}
