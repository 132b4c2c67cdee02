//! Where white space may and must stand between tokens, and what it is made of.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::prober::{Place, Prober};
use super::scan::is_blank;
use super::{Lexicon, Shape};
use crate::learn::guided_strings::rules::{Part, Slot};
use crate::model::Result;
use crate::strings::{CharClass, Tokens};

/// How many refusals of a space show that a language without any in its samples has none.
const PATIENCE: usize = 6;

type Pair = (Part, Part);

/// The place between two slots of a rule, or between the start slot and an end of the sentence.
pub type Joint = (Option<Slot>, Option<Slot>);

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
    /// The marks that it must part from a word before them, as if they were words.
    pub(super) wordlike: Vec<Shape>,
}

impl Layout {
    pub(super) fn new(comments: Vec<Comment>) -> Self {
        Self {
            blanks: vec![' '],
            comments,
            repeats: false,
            open_ended: false,
            parts_words: false,
            wordlike: Vec::new(),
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
}

/// White space, by the tokens on its two sides.
#[derive(Debug, Default)]
pub struct Spacing {
    pairs: FxHashMap<Pair, Seen>,
    /// The tokens that some sample has with no space before them, and those with none after.
    clinging: [FxHashSet<Part>; 2],
    /// By sample and position: whether layout was taken out there.
    pub(super) gaps: Vec<Vec<bool>>,
    /// Whether white space may stand at a joint, once the rules are final.
    joints: FxHashMap<Joint, bool>,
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

    /// The white space at some joints, which have one of these tokens before them and one of those
    /// after. Until the joints are probed, it goes by the tokens.
    pub fn gap(&self, joints: impl Iterator<Item = Joint>, before: &[Part], after: &[Part]) -> Gap {
        let pairs = || {
            before
                .iter()
                .copied()
                .cartesian_product(after.iter().copied())
        };
        if pairs().any(|pair| self.needs_space(pair)) {
            let tight = pairs().filter(|&pair| self.spacing.is_ever_tight(pair));
            return match tight.map(|pair| self.are_words(pair)).max() {
                None => Gap::Required,
                Some(false) => Gap::BetweenWords,
                Some(true) => Gap::Optional,
            };
        }
        let known = joints.filter_map(|joint| self.spacing.joints.get(&joint).copied());
        let is_spaced = || pairs().any(|pair| self.spacing.seen(pair).spaced);
        if known.max().unwrap_or_else(is_spaced) {
            return Gap::Optional;
        }
        Gap::Closed
    }

    /// Opens those joints of a sample's derivation at which it has white space.
    pub fn note_joints(&mut self, sample: usize, joints: Vec<(Joint, usize)>) {
        let Spacing {
            gaps,
            joints: known,
            ..
        } = &mut self.spacing;
        let open = joints.into_iter().filter(|&(_, at)| gaps[sample][at]);
        known.extend(open.map(|(joint, _)| (joint, true)));
    }

    /// Tries a space at each joint that is not known to take one, then finds what else may stand
    /// where a space may.
    pub fn probe_layout(&mut self, places: &[(Joint, Place)], prober: &mut Prober) -> Result<()> {
        let Spacing {
            joints,
            layout: Some(layout),
            ..
        } = &mut self.spacing
        else {
            return Ok(());
        };
        let unknown = places
            .iter()
            .filter(|(joint, _)| !joints.contains_key(joint))
            .collect_vec();
        let (first, rest) = unknown.split_at(unknown.len().min(PATIENCE));
        for batch in [first, rest] {
            let answers = prober.ask(batch.iter().map(|(_, place)| (*place, " ")))?;
            joints.extend(batch.iter().map(|(joint, _)| *joint).zip(answers));
            if !joints.values().any(|&open| open) {
                return Ok(());
            }
        }
        let open = places
            .iter()
            .filter(|(joint, _)| joints[joint])
            .collect_vec();
        let spread = open.iter().rev().step_by(open.len() / 4 + 1);
        let spread = spread.map(|(_, place)| *place).collect_vec();
        layout.repeats = layout.repeats || prober.fits_everywhere(&spread, "  ")?;
        for c in ['\t', '\n', '\r'] {
            if !layout.blanks.contains(&c) && prober.fits_everywhere(&spread, &String::from(c))? {
                layout.blanks.push(c);
            }
        }
        Ok(())
    }
}
