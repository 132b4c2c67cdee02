//! A string whose membership is asked, with what the graph knows of its parts.

use crate::strings::index::graph::{Class, Graph};
use crate::strings::index::text::{Side, Span, Token};

/// One token of a [`Sentence`].
#[derive(Clone, Copy)]
pub struct Word {
    pub token: Token,
    pub class: Class,
    /// Its [`Graph::border`] on each side.
    pub borders: [Token; 2],
    /// The longest run of the sentence from here on that is a piece.
    pub known: Span,
}

/// That the class of `member` derives the part `from..to` of a sentence, by way of that member.
#[derive(Clone, Copy)]
pub struct Claim {
    pub member: Span,
    pub from: u32,
    pub to: u32,
}

/// A non-empty string of tokens that have all been read.
pub struct Sentence<'a> {
    pub graph: &'a Graph,
    pub words: Vec<Word>,
    /// A member of the start component.
    pub start: Span,
}

impl<'a> Sentence<'a> {
    /// A sample of the text; none if it has a token that has not been read.
    pub fn sample(graph: &'a Graph, sample: Span) -> Option<Self> {
        let known = |position| graph.substrings.longest_known(position, graph.horizon());
        Self::new(graph, (sample.start..sample.end()).map(known))
    }

    /// Any tokens; none if one has not been read.
    pub fn foreign(graph: &'a Graph, tokens: &[Token]) -> Option<Self> {
        let known =
            |from| (graph.substrings).longest_prefix(&graph.text, &tokens[from..], graph.horizon());
        Self::new(graph, (0..tokens.len()).map(known)).filter(|_| !tokens.is_empty())
    }

    fn new(graph: &'a Graph, known: impl ExactSizeIterator<Item = Span>) -> Option<Self> {
        let mut words = Vec::with_capacity(known.len());
        for known in known {
            let token = (known.len > 0).then(|| graph.text.at(known.start))?;
            words.push(Word {
                token,
                class: graph.class(graph.debut(token)),
                borders: [Side::Left, Side::Right].map(|side| graph.border(side, token)),
                known,
            });
        }
        let start = graph.start()?;
        Some(Self {
            graph,
            words,
            start,
        })
    }

    pub fn len(&self) -> u32 {
        self.words.len() as u32
    }

    /// Whether what lies on this side of `edge` in the text could derive something that lies on
    /// this side of `place` in the sentence, to judge by the nearest token of each.
    #[inline]
    pub fn may_continue(&self, edge: u32, place: u32, side: Side) -> bool {
        let (edge, place, facing) = match side {
            Side::Left => (edge - 1, place.wrapping_sub(1), Side::Right),
            Side::Right => (edge, place, Side::Left),
        };
        self.words.get(place as usize).is_some_and(|word| {
            word.borders[facing as usize] == self.graph.border(facing, self.graph.text.at(edge))
        })
    }
}
