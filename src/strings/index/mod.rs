//! The substring index: the substitution graph of strings, without storing a substring, a context
//! or a rule. `docs/strings.md` leads from the plain algorithm to this one.

mod contexts;
mod forest;
mod graph;
pub mod limits;
mod membership;
mod names;
mod raw;
mod readable;
mod substrings;
#[cfg(test)]
pub(crate) mod tests;
mod text;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use self::graph::Graph;
pub use self::limits::{Excess, first_excess};
use self::membership::Membership;
use self::names::Names;
use self::raw::Excerpt;
use self::text::{GAP, Span, Text, Token};
use super::{StringGrammar, Symbol, Tokens};
use crate::grammar::{Body, Form, Nonterminal, Occurrence, Rules, SubstitutionGraph};
use crate::model::{Control, Error, Merge, Piece, Result};

/// A raw grammar of up to this many pieces and rules is given whole to whoever wants to parse with it.
const SMALL_GRAMMAR: usize = 20_000;

/// Many members of a component give the same rules; this many are read for each rule wanted.
const MEMBERS_PER_RULE: usize = 64;

/// The substitution graph of a list of strings.
///
/// ```
/// use subgram::Control;
/// use subgram::grammar::SubstitutionGraph;
/// use subgram::strings::{Tokens, index::SubstringIndex};
///
/// let samples = ["a", "ab", "abb"].map(String::from);
/// let mut index = SubstringIndex::new(samples.into(), Tokens::Chars)?;
/// index.seek(2, &Control::default())?;
/// assert_eq!(index.component_count(), 2);
/// assert!(index.derives(2, &Control::default())?);
/// # Ok::<(), subgram::Error>(())
/// ```
pub struct SubstringIndex {
    samples: Arc<[String]>,
    tokens: Tokens,
    graph: Graph,
    /// The index of the first sample that has no token.
    first_empty: Option<usize>,
    membership: Membership,
    names: OnceLock<Names>,
    /// The components that came with the sample last looked at, until the graph changes.
    listed: Option<(usize, Vec<Piece>)>,
}

impl SubstringIndex {
    /// Indexes the samples and reads none of them yet. Fails past one of the [`limits`].
    pub fn new(samples: Arc<[String]>, tokens: Tokens) -> Result<Self> {
        Self::build(samples, tokens, &Control::default())
    }

    /// Like [`new`](Self::new), with progress and cancellation.
    pub fn build(samples: Arc<[String]>, tokens: Tokens, control: &Control) -> Result<Self> {
        let text = Text::new(&samples, tokens, control)?;
        Ok(Self {
            first_empty: text.samples().iter().position(|sample| sample.len == 0),
            graph: Graph::new(text, control)?,
            samples,
            tokens,
            membership: Membership::default(),
            names: OnceLock::new(),
            listed: None,
        })
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(&self.graph.text))
    }

    fn has_empty(&self) -> bool {
        (self.first_empty).is_some_and(|index| index < self.graph.read())
    }

    /// The tokens of any text, with a gap for each that is in no sample.
    fn split(&self, text: &str) -> Vec<Token> {
        let number = |spelling| self.graph.text.token(spelling).unwrap_or(GAP);
        self.tokens.split(text).map(number).collect()
    }

    /// The components that came with the same sample as `piece`: the row of the first, the index of
    /// the sample, and all of them.
    fn listing(&mut self, piece: Piece) -> (usize, usize, &[Piece]) {
        let (numbers, sample) = self.graph.siblings(piece);
        self.listed.take_if(|(listed, _)| *listed != sample);
        let list = || {
            (
                sample,
                self.graph
                    .components_from(self.graph.text.samples()[sample]),
            )
        };
        let (_, components) = self.listed.get_or_insert_with(list);
        (
            self.graph.components.rank(Piece(numbers.start)),
            sample,
            components,
        )
    }

    fn occurrence(&self, span: Span) -> Occurrence {
        let sample = self.graph.text.sample_at(span.start);
        let offset = span.start - self.graph.text.samples()[sample].start;
        Occurrence {
            piece: self.graph.substrings.piece(span),
            sample: sample as u32,
            cut: offset << 16 | span.len,
        }
    }

    fn hole(&self, occurrence: Occurrence) -> Span {
        let sample = self.graph.text.samples()[occurrence.sample as usize];
        Span {
            start: sample.start + (occurrence.cut >> 16),
            len: occurrence.cut & 0xffff,
        }
    }

    /// The grammar with these rules, and a fresh start if an empty sample has been read.
    fn complete(&self, mut inner: Rules<Vec<Symbol>>) -> StringGrammar {
        let tokens = self.tokens;
        if !self.has_empty() {
            let rules = inner;
            return StringGrammar { rules, tokens };
        }
        let mut rules = Rules::default();
        let start = rules.declare(names::OUTER_START);
        for old in inner.nonterminals() {
            let head = rules.declare(inner.name(old));
            for mut body in std::mem::take(inner.bodies_mut(old)) {
                body.renumber(|used| Nonterminal(used.0 + 1));
                rules.add(head, body);
            }
            if old == Nonterminal::START {
                rules.add(start, vec![Symbol::Nonterminal(head)]);
            }
        }
        rules.add(start, Vec::new());
        StringGrammar { rules, tokens }
    }
}

impl SubstitutionGraph<StringGrammar> for SubstringIndex {
    fn seek(&mut self, read: usize, control: &Control) -> Result<()> {
        let read = read.min(self.samples.len());
        if read != self.graph.read() {
            self.listed = None;
        }
        self.membership.roll_back(read);
        self.graph.seek(read, control)
    }

    fn piece_count(&self) -> usize {
        self.graph.piece_count() as usize
    }

    fn merges(&self) -> &[Merge] {
        self.graph.components.merges()
    }

    fn components(&mut self, rows: Range<usize>) -> Vec<Piece> {
        let wanted = rows
            .end
            .min(self.component_count())
            .saturating_sub(rows.start);
        if wanted == 0 {
            return Vec::new();
        }
        // The order of numbers differs from that of age only within a sample.
        let (first, sample, listed) = self.listing(self.graph.components.select(rows.start));
        let mut found = Vec::from_iter(listed[rows.start - first..].iter().take(wanted).copied());
        let mut later = self.graph.text.originals_from(sample + 1);
        while found.len() < wanted
            && let Some(sample) = later.next()
        {
            found.extend(self.graph.components_from(sample));
        }
        found.truncate(wanted);
        found
    }

    fn row(&mut self, component: Piece) -> usize {
        let component = self.component(component);
        let (first, _, listed) = self.listing(component);
        first + listed.iter().take_while(|&&c| c != component).count()
    }

    fn component(&self, piece: Piece) -> Piece {
        self.graph.components.component(piece)
    }

    fn size(&self, piece: Piece) -> usize {
        self.graph.components.size(piece)
    }

    fn members(&self, piece: Piece, limit: usize) -> Vec<Piece> {
        self.graph.members(piece, limit)
    }

    fn name(&self, piece: Piece) -> String {
        self.names().name(&self.graph, piece)
    }

    fn named(&self, name: &str) -> Option<Piece> {
        self.names().piece(&self.graph, name)
    }

    fn piece_text(&self, piece: Piece) -> String {
        let text = &self.graph.text;
        let tokens = text.slice(self.graph.substrings.span(piece)).iter();
        let spellings = tokens.map(|&token| &**text.spelling(token));
        let mut joined = String::with_capacity(spellings.clone().map(|s| s.len() + 1).sum());
        spellings.for_each(|spelling| self.tokens.push(&mut joined, spelling));
        joined
    }

    fn find(&self, text: &str) -> Option<Piece> {
        self.graph.find(&self.split(text))
    }

    fn occurrences(&self, piece: Piece, limit: usize) -> Vec<Occurrence> {
        let substrings = &self.graph.substrings;
        let spans = substrings.occurrences(substrings.span(piece), self.graph.horizon());
        spans.take(limit).map(|s| self.occurrence(s)).collect()
    }

    fn sharing(&self, occurrence: Occurrence, limit: usize) -> Vec<Occurrence> {
        let hole = self.hole(occurrence);
        let holes = self.graph.contexts.sharing(hole, self.graph.horizon());
        let others = holes.filter(|&other| other != hole).take(limit);
        others.map(|other| self.occurrence(other)).collect()
    }

    fn mark(&self, occurrence: Occurrence) -> Range<usize> {
        let (sample, hole) = (occurrence.sample as usize, self.hole(occurrence));
        let offset = hole.start - self.graph.text.samples()[sample].start;
        let spans = self.tokens.spans(&self.samples[sample]);
        let inside = spans.skip(offset as usize).take(hole.len as usize);
        (inside.reduce(|first, last| first.start..last.end)).unwrap_or_default()
    }

    fn derives(&mut self, index: usize, control: &Control) -> Result<bool> {
        let sample = self.graph.text.samples()[index];
        if sample.start < self.graph.horizon() || sample.len == 0 {
            return Ok(sample.start < self.graph.horizon());
        }
        self.membership.decide(&self.graph, sample, control)
    }

    fn last_novelty(&self) -> Option<usize> {
        let text = &self.graph.text;
        let last_token = text.debuts().last().map(|&debut| text.sample_at(debut));
        last_token.max(self.first_empty)
    }

    fn grammar(&mut self, form: Form, control: &Control) -> Result<StringGrammar> {
        let (graph, names) = (&self.graph, self.names());
        let rules = match form {
            Form::Readable => readable::rules(graph, names, control)?,
            Form::Raw => {
                Excerpt::whole(graph, limits::RULES, control)?.into_rules(names, control)?
            }
        };
        Ok(self.complete(rules))
    }

    fn rules_of(&mut self, components: &[Piece], limit: usize) -> StringGrammar {
        let mut excerpt = Excerpt::new(&self.graph, components.iter().copied());
        // Only a cancellation could fail this, and nobody else holds the control.
        let (control, members) = (Control::default(), limit.saturating_mul(MEMBERS_PER_RULE));
        let rules = (components.iter())
            .try_for_each(|&component| excerpt.add_component(component, limit, members, &control))
            .and_then(|()| excerpt.into_rules(self.names(), &control));
        StringGrammar {
            rules: rules.unwrap_or_default(),
            tokens: self.tokens,
        }
    }

    fn rules_for(&mut self, sample: &String, control: &Control) -> Result<StringGrammar> {
        let is_small = self.piece_count() <= SMALL_GRAMMAR;
        let excerpt = match is_small.then(|| Excerpt::whole(&self.graph, SMALL_GRAMMAR, control)) {
            None | Some(Err(Error::Limit(_))) => {
                membership::evidence(&self.graph, &self.split(sample), control)
            }
            Some(whole) => whole,
        };
        Ok(self.complete(excerpt?.into_rules(self.names(), control)?))
    }
}
