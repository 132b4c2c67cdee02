//! Writing a sentence as a text.

use std::ops::Range;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Alphabet, Kind, LOWER, NONZERO, Shape, Symbol, Token, Unit};
use crate::strings::Tokens;

/// Where the samples have white space between given tokens.
#[derive(Debug, Default)]
pub(super) struct Spacing {
    /// Whether two tokens had a space between them every time.
    is_spaced: FxHashMap<(Token, Token), bool>,
    /// The tokens that some sample has with no space after them, and those with none before.
    clinging: [FxHashSet<Token>; 2],
}

impl Spacing {
    pub(super) fn observe(&mut self, pair: (Token, Token), is_spaced: bool) {
        *self.is_spaced.entry(pair).or_insert(true) &= is_spaced;
        if !is_spaced {
            self.clinging[0].insert(pair.0);
            self.clinging[1].insert(pair.1);
        }
    }
}

impl Alphabet {
    /// The units of a sentence. No two words begin alike and only one quoted text is empty, since many
    /// formats forbid a name to be defined twice. With `rng`, the rest of a word is drawn at random.
    pub fn spell(&self, sentence: &[Symbol], mut rng: Option<&mut Rng>) -> Vec<Unit> {
        let (mut units, mut words) = (Vec::with_capacity(2 * sentence.len()), [0; 2]);
        let (mut is_in_word, mut has_empty) = (false, false);
        for (at, &symbol) in sentence.iter().enumerate() {
            let is_empty = matches!(
                (sentence.get(at.wrapping_sub(1)), symbol),
                (Some(Symbol::Open(_)), Symbol::Close(_))
            ) && matches!(self.kind(symbol), Some(Kind::Quoted(_)));
            let filler = (is_empty && std::mem::replace(&mut has_empty, true))
                .then(|| self.find(&Shape::Group(LOWER)));
            for token in filler.flatten().into_iter().chain(self.written(symbol)) {
                let own = &self.units[token.0 as usize];
                let Shape::Group(group) = self.shape(token) else {
                    units.extend(own);
                    is_in_word = false;
                    continue;
                };
                let is_digit = *group == NONZERO;
                // Outside words a digit may be bounded, and the highest is the best test.
                let is_first = !is_in_word
                    && !group.is_hex()
                    && !group.is_part()
                    && (!is_digit || at > 0 && self.is_lexical(sentence[at - 1]));
                let nth = match rng.as_mut() {
                    _ if is_first => {
                        words[usize::from(is_digit)] += 1;
                        words[usize::from(is_digit)] - 1
                    }
                    Some(rng) => rng.usize(..),
                    None => usize::from(!is_digit),
                };
                units.push(own[nth % own.len()]);
                is_in_word = !is_digit && !group.is_part();
            }
        }
        units
    }

    /// The units that the first symbols of a sentence take.
    pub fn width(&self, symbols: &[Symbol]) -> usize {
        self.spell(symbols, None).len()
    }

    /// The text of some units, and the bytes of a span of them.
    pub fn write(&self, units: &[Unit], span: Range<usize>) -> (String, Range<usize>) {
        let (mut text, mut bytes) = (String::new(), 0..0);
        for (at, &unit) in units.iter().enumerate() {
            if at > 0 && self.needs_space((Token(units[at - 1]), Token(unit))) {
                text.push(' ');
            }
            let start = text.len();
            match self.is_text() {
                true => text.extend(char::from_u32(unit)),
                false => text.extend(self.text(Token(unit))),
            }
            if at < span.start {
                bytes = text.len()..text.len();
            } else if at < span.end {
                bytes = if at == span.start { start } else { bytes.start }..text.len();
            }
        }
        (text, bytes)
    }

    fn needs_space(&self, pair @ (left, right): (Token, Token)) -> bool {
        let Spacing {
            is_spaced,
            clinging,
        } = &self.spacing;
        match self.tokens {
            Tokens::Chars | Tokens::Text => false,
            Tokens::Words => true,
            Tokens::Lexical => {
                let clings = || clinging[0].contains(&left) || clinging[1].contains(&right);
                self.is_wordy(Symbol::Token(left)) && self.is_wordy(Symbol::Token(right))
                    || is_spaced.get(&pair).copied().unwrap_or_else(|| !clings())
            }
        }
    }
}
