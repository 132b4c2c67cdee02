//! Writing the automaton as a grammar that accepts every sample and no known non-member.

mod arrange;
mod builder;
mod classes;
mod expression;
mod graph;
mod names;
mod subtract;
mod terminals;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use subtract::subtract;

use super::alphabet::Alphabet;
use super::automaton::Automaton;
use super::record::Record;
use crate::grammar::{Form, Language, Nonterminal, Parser};
use crate::model::{Control, Result};
use crate::strings::{StringGrammar, StringParser, Symbol, Tokens};

/// What a grammar is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// The tokens.
    pub alphabet: &'a Alphabet,
    /// What has been learned.
    pub automaton: &'a Automaton,
    /// What it must accept and reject.
    pub record: &'a Record,
}

impl Sources<'_> {
    /// The grammar. The automaton may be unfinished, so it is checked against the
    /// texts themselves, and corrected.
    pub fn grammar(&self, form: Form, control: &Control) -> Result<StringGrammar> {
        let mut grammar = builder::build(self, control)?;
        let mut parser = grammar.prepare(control)?;
        let leaks = self.leaks(&parser, grammar.tokens, control)?;
        if !leaks.is_empty() {
            subtract(&mut grammar, &leaks, control)?;
            parser = grammar.prepare(control)?;
        }
        let missed = select(&parser, &self.record.samples, false, control)?;
        list_samples(&mut grammar, &missed);
        if form == Form::Readable {
            terminals::list_small_classes(&mut grammar.rules);
        }
        Ok(arrange::arrange(grammar))
    }

    /// The non-members that a parser accepts.
    fn leaks(&self, parser: &StringParser, tokens: Tokens, control: &Control) -> Result<Vec<&str>> {
        let mut leaks = select(parser, &self.record.non_members, true, control)?;
        if !leaks.is_empty() {
            // A non-member with the tokens of a sample cannot be told from it.
            let samples = self.record.samples.iter();
            let samples: FxHashSet<String> =
                samples.map(|s| tokens.join(tokens.split(s))).collect();
            leaks.retain(|leak| !samples.contains(&tokens.join(tokens.split(leak))));
        }
        Ok(leaks)
    }
}

/// Adds samples word for word, apart from what has been learned.
fn list_samples(grammar: &mut StringGrammar, samples: &[&str]) {
    if samples.is_empty() {
        return;
    }
    let listed = grammar.rules.declare(names::UNLEARNED);
    grammar
        .rules
        .add(Nonterminal::START, vec![Symbol::Nonterminal(listed)]);
    for &sample in samples {
        let terminals = match grammar.tokens {
            Tokens::Text => vec![sample; usize::from(!sample.is_empty())],
            tokens => tokens.split(sample).collect(),
        };
        let body = terminals
            .into_iter()
            .map(|text| Symbol::Terminal(text.into()));
        grammar.rules.add(listed, body.collect());
    }
}

/// The distinct texts on which a parser gives this verdict.
fn select<'a>(
    parser: &StringParser,
    texts: &'a [String],
    verdict: bool,
    control: &Control,
) -> Result<Vec<&'a str>> {
    let mut selected = Vec::new();
    for text in texts.iter().unique() {
        if parser.accepts(text, control)? == verdict {
            selected.push(text.as_str());
        }
    }
    Ok(selected)
}
