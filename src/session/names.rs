//! The names that a user gave to nonterminals.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::grammar::{Language, SubstitutionGraph};
use crate::model::{Error, Result};
use crate::strings::is_name;

/// Chosen names by generated name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    /// The name to show for a generated one.
    pub fn shown<'a>(&'a self, generated: &'a str) -> &'a str {
        self.0.get(generated).map_or(generated, String::as_str)
    }

    /// The same, but a generated name gives way to the same chosen one.
    pub fn distinct(&self, generated: &str) -> String {
        match self.0.get(generated) {
            None if self.is_chosen(generated) => format!("{generated}_"),
            _ => self.shown(generated).to_owned(),
        }
    }

    fn is_chosen(&self, name: &str) -> bool {
        self.0.values().any(|chosen| chosen == name)
    }

    /// The generated name behind a shown one.
    pub fn generated<'a>(&'a self, shown: &'a str) -> &'a str {
        let found = self.0.iter().find(|(_, chosen)| *chosen == shown);
        let yielded = shown.strip_suffix('_').filter(|name| self.is_chosen(name));
        found.map_or(yielded.unwrap_or(shown), |(generated, _)| generated)
    }

    /// These names, where a component that absorbed a renamed one takes over its name, unless
    /// it has a chosen name of its own.
    pub fn inherited<L: Language>(&self, graph: &dyn SubstitutionGraph<L>) -> Self {
        let heir = |generated| Some(graph.name(graph.component(graph.named(generated)?)));
        let mut names = self.clone();
        for (generated, chosen) in &self.0 {
            if let Some(heir) = heir(generated).filter(|heir| !names.0.contains_key(heir)) {
                names.0.remove(generated);
                names.0.insert(heir, chosen.clone());
            }
        }
        names
    }

    /// Renames a grammar's nonterminals. A generated name gives way to the same chosen one.
    pub fn apply<L: Language>(&self, grammar: &mut L) {
        if self.0.is_empty() {
            return;
        }
        let rules = grammar.rules_mut();
        let (chosen, others): (Vec<_>, Vec<_>) =
            (rules.nonterminals()).partition(|&head| self.0.contains_key(rules.name(head)));
        let mut taken = FxHashSet::default();
        for head in chosen.into_iter().chain(others) {
            let mut name = self.distinct(rules.name(head));
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            rules.rename(head, name);
        }
    }

    /// Fails unless a grammar file can spell the name, and no other nonterminal was given it.
    pub(super) fn check(&self, generated: &str, chosen: &str) -> Result<()> {
        let spelled = is_name(chosen)
            && chosen.starts_with(char::is_alphabetic)
            && chosen.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !spelled {
            return Err(Error::Settings(format!(
                "{chosen:?} is no name: use a letter, then letters, digits and _"
            )));
        }
        let taken = |(other, name): (&String, &String)| name == chosen && other != generated;
        if self.0.iter().any(taken) {
            return Err(Error::Settings(format!("the name {chosen} is in use")));
        }
        Ok(())
    }

    pub(super) fn choose(&mut self, generated: &str, chosen: &str) {
        if generated == chosen {
            self.0.remove(generated);
        } else {
            self.0.insert(generated.to_owned(), chosen.to_owned());
        }
    }
}
