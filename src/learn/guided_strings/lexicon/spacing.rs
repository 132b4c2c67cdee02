//! Where white space may and must stand between tokens, and what it is made of.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lexicon;
use super::prober::{Place, Prober};
use super::scan::is_blank;
use crate::learn::guided_strings::rules::Part;
use crate::model::Result;
use crate::strings::{CharClass, Tokens};

/// How many refusals of a space show that a language without any in its samples has none.
const PATIENCE: usize = 6;

type Pair = (Part, Part);

/// Free text between fixed marks, which counts as white space.
#[derive(Clone, Debug)]
pub struct Comment {
    /// The marks that open it.
    pub open: String,
    /// The characters of its text.
    pub inside: CharClass,
    /// The marks that close it, or a line break.
    pub close: String,
}

impl Comment {
    /// The length of the comment that a text starts with. The end of the text also ends a line.
    pub(super) fn length(&self, text: &str) -> Option<usize> {
        let rest = text.strip_prefix(&self.open)?;
        let closed = rest
            .find(&self.close)
            .map(|at| self.open.len() + at + self.close.len());
        closed.or((self.close == "\n").then_some(text.len()))
    }
}

/// What the ignorable white space of a language is made of.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Its characters.
    pub blanks: Vec<char>,
    /// Its comments.
    pub comments: Vec<Comment>,
    /// Whether there may be more than one of those in a row.
    pub repeats: bool,
    /// Whether a comment may be ended by the end of the text.
    pub open_ended: bool,
    /// Whether it is needed between two words.
    pub(super) parts_words: bool,
}

impl Layout {
    pub(super) fn new(comments: Vec<Comment>) -> Self {
        Self {
            blanks: vec![' '],
            comments,
            repeats: false,
            open_ended: false,
            parts_words: false,
        }
    }

    /// Takes in the layout of a sample at one place.
    pub(super) fn observe(&mut self, mut text: &str, parts_words: bool) {
        self.parts_words |= parts_words;
        self.repeats |= parts_words || text.len() > 1;
        while let Some(c) = text.chars().next() {
            let comment = self
                .comments
                .iter()
                .find_map(|c| Some((c, c.length(text)?)));
            if let Some((comment, length)) = comment {
                self.open_ended |= !text[..length].ends_with(&comment.close);
            } else if is_blank(c) && !self.blanks.contains(&c) {
                self.blanks.push(c);
            }
            text = &text[comment.map_or(c.len_utf8(), |found| found.1)..];
        }
    }
}

/// What is known of white space between two tokens.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    tight: bool,
    spaced: bool,
    /// The answer to a probe with a space.
    probed: Option<bool>,
}

/// White space, by the tokens on its two sides.
#[derive(Debug, Default)]
pub struct Spacing {
    pairs: FxHashMap<Pair, Seen>,
    /// The tokens that some sample has with no space before them, and those with none after.
    clinging: [FxHashSet<Part>; 2],
    /// Nothing if all white space is tokens, or is skipped by the given tokens.
    layout: Option<Layout>,
}

impl Spacing {
    pub(super) fn new(layout: Option<Layout>) -> Self {
        Self {
            layout,
            ..Self::default()
        }
    }

    pub(super) fn observe(&mut self, pair: Pair, spaced: bool) {
        let seen = self.pairs.entry(pair).or_default();
        seen.spaced |= spaced;
        seen.tight |= !spaced;
        if !spaced && pair.0 != Part::NOTHING && pair.1 != Part::NOTHING {
            self.clinging[0].insert(pair.1);
            self.clinging[1].insert(pair.0);
        }
    }

    pub(super) fn is_ever_tight(&self, pair: Pair) -> bool {
        self.seen(pair).tight
    }

    fn seen(&self, pair: Pair) -> Seen {
        self.pairs.get(&pair).copied().unwrap_or_default()
    }
}

/// The white space between two slots of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// There is none.
    Closed,
    /// There may be some.
    Optional,
    /// There must be some.
    Required,
    /// There must be some if words would meet, and may be some otherwise.
    BetweenWords,
}

impl Lexicon {
    /// What ignorable white space is made of, if the language has any.
    pub fn layout(&self) -> Option<&Layout> {
        self.spacing.layout.as_ref()
    }

    /// Whether white space may be ignorable.
    pub fn has_layout(&self) -> bool {
        self.layout().is_some()
    }

    /// Whether questions put a space between two tokens.
    pub(super) fn needs_space(&self, pair: Pair) -> bool {
        let spacing = &self.spacing;
        match self.tokens {
            Tokens::Chars => false,
            Tokens::Words => true,
            Tokens::Text => {
                self.layout().is_some_and(|layout| layout.parts_words)
                    && self.are_words(pair)
                    && !spacing.is_ever_tight(pair)
            }
            Tokens::Lexical => {
                let seen = spacing.seen(pair);
                let clings =
                    spacing.clinging[1].contains(&pair.0) || spacing.clinging[0].contains(&pair.1);
                self.are_words(pair) || !seen.tight && (seen.spaced || !clings)
            }
        }
    }

    /// The white space at a place that has one of these tokens before it and one of those after.
    pub fn gap(&self, before: &[Part], after: &[Part]) -> Gap {
        if !self.has_layout() {
            return Gap::Closed;
        }
        let pairs = || {
            before
                .iter()
                .copied()
                .cartesian_product(after.iter().copied())
        };
        let any = |test: fn(Seen) -> bool| pairs().any(|pair| test(self.spacing.seen(pair)));
        let is_spaced = any(|seen| seen.spaced);
        if pairs().any(|pair| self.needs_space(pair)) {
            let is_tight = |pair| self.spacing.is_ever_tight(pair);
            return match pairs()
                .filter(|&pair| is_tight(pair))
                .map(|pair| self.are_words(pair))
                .max()
            {
                None => Gap::Required,
                Some(false) => Gap::BetweenWords,
                Some(true) => Gap::Optional,
            };
        }
        if is_spaced
            || any(|seen| seen.probed == Some(true)) && !any(|seen| seen.probed == Some(false))
        {
            return Gap::Optional;
        }
        Gap::Closed
    }

    /// Tries a space at those of these places where no sample has one, then finds what else may
    /// stand where a space may.
    pub fn probe_layout(&mut self, places: &[(Pair, Place)], prober: &mut Prober) -> Result<()> {
        let is_spaced = |this: &Self, pair| {
            let seen = this.spacing.seen(pair);
            seen.spaced || seen.probed == Some(true)
        };
        let unknown =
            |(pair, _): &&(Pair, Place)| !is_spaced(self, *pair) && !self.needs_space(*pair);
        let unknown = places.iter().filter(unknown).collect_vec();
        let (first, rest) = unknown.split_at(unknown.len().min(PATIENCE));
        for batch in [first, rest] {
            let answers = prober.ask(batch.iter().map(|(_, place)| (*place, " ")))?;
            for ((pair, _), fits) in batch.iter().zip(answers) {
                self.spacing.pairs.entry(*pair).or_default().probed = Some(fits);
            }
            if !self.spacing.pairs.keys().any(|&pair| is_spaced(self, pair)) {
                return Ok(());
            }
        }
        let open = places
            .iter()
            .filter(|(pair, _)| is_spaced(self, *pair))
            .collect_vec();
        let spread = open
            .iter()
            .rev()
            .step_by(open.len() / 4 + 1)
            .map(|(_, place)| *place)
            .collect_vec();
        if let Some(layout) = &mut self.spacing.layout {
            layout.repeats = layout.repeats || prober.fits_everywhere(&spread, "  ")?;
            for c in ['\t', '\n', '\r'] {
                if !layout.blanks.contains(&c)
                    && prober.fits_everywhere(&spread, &String::from(c))?
                {
                    layout.blanks.push(c);
                }
            }
        }
        Ok(())
    }
}
