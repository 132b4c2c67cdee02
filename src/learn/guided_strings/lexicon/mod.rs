//! The tokens: given by the settings, or learned by changing the samples a little at a time.

mod alphabet;
mod frames;
mod layout;
mod prober;
mod scan;
mod shape;
mod spacing;
mod text;
mod words;

use std::ops::Range;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::rules::{Part, Sentence};
use crate::model::{Control, Result};
use crate::strings::Tokens;
pub use alphabet::{DIGITS, LOWER, UPPER, class_of};
pub use prober::{Place, Prober};
pub use shape::{Quoted, Run, Shape};
use spacing::Spacing;
pub use spacing::{Comment, Gap, Joint};

const BRACKETS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")];
/// How many different spellings of a class are kept for questions.
const SPELLINGS: usize = 24;

/// A token of a sample, and whether ignorable white space comes before it. The end of the sample
/// is a last one with no shape.
type Lexeme = (Option<Shape>, bool);

/// The tokens, and how sentences of them are written.
#[derive(Debug)]
pub struct Lexicon {
    tokens: Tokens,
    shapes: IndexSet<Shape, FxBuildHasher>,
    /// By token: texts to ask with.
    spellings: Vec<Vec<String>>,
    /// By token: how many of those it takes to test it.
    varieties: Vec<usize>,
    /// By token: the classes that hold all its texts.
    readings: Vec<Vec<Part>>,
    /// By token: which family it is of, if any. Tokens of a family are tried in each other's slots.
    families: Vec<Option<u8>>,
    /// By token: 1 or -1 if it opens or closes brackets that are balanced in every sample, else 0.
    brackets: Vec<i8>,
    spacing: Spacing,
    has_free_text: bool,
    /// The line break, if it is a token and ends most samples.
    terminator: Option<Part>,
    /// Whether sentences without the terminator are worth asking about for now.
    pub allows_open_line: bool,
}

/// Which brackets are open at each position of a sentence.
#[derive(Debug)]
pub struct Nesting(Vec<usize>);

impl Nesting {
    /// Whether a span closes exactly the brackets that it opens.
    pub fn is_balanced(&self, span: &Range<usize>) -> bool {
        self.0[span.start] == self.0[span.end]
    }
}

impl Lexicon {
    /// The tokens that the samples split into, and the samples as sentences.
    pub fn given(
        tokens: Tokens,
        samples: &[String],
        control: &Control,
    ) -> Result<(Self, Vec<Sentence>)> {
        let mut lexicon = Self::empty(tokens, Spacing::default());
        let mut sentences = Vec::new();
        for sample in samples {
            control.check()?;
            let mut end = 0;
            let lexemes = tokens.spans(sample).map(|span| {
                let spaced = std::mem::replace(&mut end, span.end) < span.start;
                (Some(Shape::Literal(sample[span].into())), spaced)
            });
            sentences.push(lexicon.admit(lexemes.chain([(None, false)])));
        }
        lexicon.relate(&sentences);
        Ok((lexicon, sentences))
    }

    /// The tokens that probing finds in the samples, and the samples as sentences.
    pub fn learn(samples: &[String], mut prober: Prober) -> Result<(Self, Vec<Sentence>)> {
        let scanned = scan::scan(samples, &mut prober)?;
        let (spacing, mut lexemes) = layout::separate(samples, scanned, &mut prober)?;
        frames::absorb_spaces(&mut lexemes, &mut prober)?;
        let mut lexicon = Self::empty(Tokens::Text, spacing);
        let sentences = lexemes.into_iter().map(|l| lexicon.admit(l)).collect_vec();
        // A digit that no class fits is bounded, as in a date; the samples will not show them all.
        if lexicon.shapes.iter().any(Shape::is_lone_digit) {
            let digits = ('0'..='9').map(|digit| Shape::Literal(digit.into()));
            lexicon.shapes.extend(digits);
        }
        lexicon.relate(&sentences);
        Ok((lexicon, sentences))
    }

    fn empty(tokens: Tokens, spacing: Spacing) -> Self {
        Self {
            tokens,
            shapes: IndexSet::default(),
            spellings: Vec::new(),
            varieties: Vec::new(),
            readings: Vec::new(),
            families: Vec::new(),
            brackets: Vec::new(),
            spacing,
            has_free_text: false,
            terminator: None,
            allows_open_line: false,
        }
    }

    fn admit(&mut self, lexemes: impl IntoIterator<Item = Lexeme>) -> Sentence {
        let (mut sentence, mut before) = (Vec::new(), Part::NOTHING);
        let mut gaps = Vec::new();
        for (shape, spaced) in lexemes {
            gaps.push(spaced);
            let token = shape.map(|shape| Part(self.shapes.insert_full(shape).0 as u32));
            sentence.extend(token);
            let token = token.unwrap_or(Part::NOTHING);
            self.spacing.observe((before, token), spaced);
            before = token;
        }
        if self.has_layout() {
            self.spacing.gaps.push(gaps);
        }
        sentence
    }

    fn relate(&mut self, sentences: &[Sentence]) {
        self.brackets = vec![0; self.len()];
        let classes = self
            .all()
            .filter(|&token| self.is_class(token))
            .collect_vec();
        for (at, shape) in self.shapes.iter().enumerate() {
            // The same text in other quotes would still be the same key.
            let first = if matches!(shape, Shape::Quoted(_)) {
                at * SPELLINGS
            } else {
                0
            };
            let count = if shape.literal().is_some() {
                1
            } else {
                SPELLINGS
            };
            self.spellings.push(
                (first..first + count)
                    .map(|nth| shape.example(nth))
                    .collect(),
            );
            let wider =
                |class: &&Part| class.index() != at && self.shapes[class.index()].includes(shape);
            self.readings
                .push(classes.iter().filter(wider).copied().collect());
            self.varieties.push(shape.variety());
            self.families.push(shape.family(self.tokens));
        }
        let ends_most = |token: &Part| {
            2 * sentences.iter().filter(|s| s.last() == Some(token)).count() > sentences.len()
        };
        self.terminator = self.find("\n").filter(ends_most);
        self.has_free_text = self.shapes.iter().any(Shape::is_free_text);
        for (open, close) in BRACKETS {
            let step = |shape: &Shape| match shape.literal().map(str::trim) {
                Some(text) => i8::from(text == open) - i8::from(text == close),
                None => 0,
            };
            let steps = self.shapes.iter().map(step).collect_vec();
            if sentences.iter().all(|sentence| is_nested(sentence, &steps)) {
                self.brackets
                    .iter_mut()
                    .zip(steps)
                    .for_each(|(all, step)| *all += step);
            }
        }
    }

    fn find(&self, literal: &str) -> Option<Part> {
        let index = self.shapes.get_index_of(&Shape::Literal(literal.into()))?;
        Some(Part(index as u32))
    }

    /// A text as a sentence of given tokens, unless it has a token that no sample has.
    pub fn read(&self, text: &str) -> Option<Sentence> {
        self.tokens
            .split(text)
            .map(|token| self.find(token))
            .collect()
    }

    /// How the grammar splits text.
    pub fn tokens(&self) -> Tokens {
        self.tokens
    }

    /// Whether the tokens were learned.
    pub fn is_learned(&self) -> bool {
        self.tokens == Tokens::Text
    }

    /// The number of tokens.
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    /// Every token.
    pub fn all(&self) -> impl Iterator<Item = Part> + Clone + use<> {
        (0..self.len() as u32).map(Part)
    }

    /// The texts of a token.
    pub fn shape(&self, token: Part) -> &Shape {
        &self.shapes[token.index()]
    }

    /// Whether a part is a token with many texts.
    pub fn is_class(&self, part: Part) -> bool {
        let shape = self.shapes.get_index(part.index());
        shape.is_some_and(|shape| shape.literal().is_none())
    }

    /// Whether a token is punctuation or white space.
    pub fn is_mark(&self, token: Part) -> bool {
        !self.spellings[token.index()][0].contains(char::is_alphanumeric)
    }

    /// Whether a token is a mark other than a bracket.
    pub fn is_operator(&self, token: Part) -> bool {
        self.is_mark(token) && self.brackets[token.index()] == 0
    }

    /// By token: the classes that hold all its texts.
    pub fn readings(&self) -> &[Vec<Part>] {
        &self.readings
    }

    /// The fixed words that some class of names also holds.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        let shadowed = self
            .shapes
            .iter()
            .zip(&self.readings)
            .filter(|(_, r)| !r.is_empty());
        let literals = shadowed.filter_map(|(shape, _)| shape.literal());
        literals.filter(|text| text.starts_with(char::is_alphabetic))
    }

    /// The tokens that look like this one, such as other numbers. Rules have none.
    pub fn kin(&self, part: Part) -> impl Iterator<Item = Part> {
        let family = self.families.get(part.index()).copied().flatten();
        let candidates = self.all().take(family.map_or(0, |_| self.len()));
        candidates.filter(move |token| self.families[token.index()] == family)
    }

    /// The brackets of a sentence.
    pub fn nesting(&self, sentence: &[Part]) -> Nesting {
        let (mut open, mut levels) = (Vec::new(), vec![0]);
        for (at, token) in sentence.iter().enumerate() {
            match self.brackets[token.index()] {
                1 => open.push(at + 1),
                -1 => drop(open.pop()),
                _ => {}
            }
            levels.push(open.last().copied().unwrap_or(0));
        }
        Nesting(levels)
    }

    /// The text of a sentence, and the bytes of a span of it. A class is spelled differently each
    /// time, since many formats forbid a name to be defined twice.
    pub fn spell(
        &self,
        sentence: &[Part],
        span: Range<usize>,
        spelling: usize,
    ) -> (String, Range<usize>) {
        let (mut text, mut bytes, mut classes) = (String::new(), 0..0, Vec::new());
        for (at, &token) in sentence.iter().enumerate() {
            if at > 0 && self.needs_space((sentence[at - 1], token)) {
                text.push(' ');
            }
            let (start, spellings) = (text.len(), &self.spellings[token.index()]);
            let earlier = classes.iter().filter(|&&class| class == token).count();
            text.push_str(&spellings[(earlier + spelling) % spellings.len()]);
            classes.extend(self.is_class(token).then_some(token));
            if at < span.start {
                bytes = text.len()..text.len();
            } else if at < span.end {
                bytes = if at == span.start { start } else { bytes.start }..text.len();
            }
        }
        (text, bytes)
    }

    /// How many spellings it takes to test a piece: more than one if it has a class that can
    /// begin or end with several kinds of character.
    pub fn variety(&self, piece: &[Part]) -> usize {
        let each = piece.iter().map(|token| self.varieties[token.index()]);
        each.max().unwrap_or(1)
    }

    /// Every token at every place of a text, as its end, the token and its start, in that order.
    /// Keywords are not read as names, and the only layout skipped is a space between words.
    pub fn lattice(&self, text: &str) -> Vec<(usize, Part, usize)> {
        let (mut found, keywords) = (Vec::new(), self.keywords().collect_vec());
        let parts_words = self.layout().is_some_and(|layout| layout.parts_words);
        for (start, token) in text
            .char_indices()
            .map(|(at, _)| at)
            .cartesian_product(self.all())
        {
            for end in self
                .shape(token)
                .lengths(&text[start..])
                .map(|length| start + length)
            {
                if self.is_class(token) && keywords.contains(&&text[start..end]) && end - start > 1
                {
                    continue;
                }
                let goes_on = |rest: &str| {
                    self.is_wordy(token, true) && rest.starts_with(char::is_alphanumeric)
                };
                if !parts_words || !goes_on(&text[end..]) {
                    let space = parts_words && text[end..].strip_prefix(' ').is_some_and(goes_on);
                    found.push((end + usize::from(space), token, start));
                }
            }
        }
        found.sort_unstable();
        found
    }

    /// Whether a sentence lacks the line break that ends most samples. Lines are far easier to learn
    /// if each has its own, so such sentences come last.
    pub fn is_open_line(&self, sentence: &[Part]) -> bool {
        let ends = self.terminator.zip(sentence.last());
        ends.is_some_and(|(terminator, &last)| terminator != last)
    }

    /// Whether a yes to a sentence would teach the wrong thing.
    pub fn misleads(&self, sentence: &[Part]) -> bool {
        self.fuses(sentence) || !self.allows_open_line && self.is_open_line(sentence)
    }

    /// Whether two tokens of a sentence would be read as one, as no sample has them.
    fn fuses(&self, sentence: &[Part]) -> bool {
        let fuse = |(left, right): (Part, Part)| {
            let next = self.spellings[right.index()][0].chars().next();
            let runs_on = next.is_some_and(|c| self.shape(left).continues_with(c));
            let is_single = |token| self.shape(token).is_single();
            (runs_on || self.are_words((left, right)) && !is_single(left) && !is_single(right))
                && !self.spacing.is_ever_tight((left, right))
                && !self.needs_space((left, right))
        };
        self.is_learned() && sentence.iter().copied().tuple_windows().any(fuse)
    }

    /// Whether some token can hold nearly any character, and so the text of other tokens.
    pub fn has_free_text(&self) -> bool {
        self.has_free_text
    }

    /// Whether a token begins, or ends, like a word.
    pub fn is_wordy(&self, token: Part, at_end: bool) -> bool {
        let is_wordlike = |shape| self.layout().is_some_and(|l| l.wordlike.contains(shape));
        let shape = self.shapes.get_index(token.index());
        shape.is_some_and(|shape| shape.is_wordy(at_end) || !at_end && is_wordlike(shape))
    }

    fn are_words(&self, (left, right): (Part, Part)) -> bool {
        self.is_wordy(left, true) && self.is_wordy(right, false)
    }
}

fn is_nested(sentence: &[Part], steps: &[i8]) -> bool {
    let step = |depth: usize, token: &Part| depth.checked_add_signed(steps[token.index()].into());
    sentence.iter().try_fold(0, step) == Some(0)
}
