//! A graph worth asking about, and how the question is put.

use super::exchange::Exchange;
use super::likeness::Oddity;
use crate::graphs::{Cut, Graph};
use crate::learn::Question;
use crate::learn::guided_graphs::spelling::{Spelling, seam};
use crate::learn::guided_graphs::store::{Id, Store};

/// What a question is to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Which of two short grammars is right.
    Dispute,
    /// Whether the smallest new graph of the grammar is a member.
    Smallest,
    /// Whether a vertex may have edges that no member shows.
    NewStar,
    /// Whether a vertex may have more edges than any member shows.
    NewDegree,
    /// Whether a vertex with no edge is a member.
    LoneVertex,
    /// Whether the grammar leaves out a graph that looks like the members.
    Gap(Oddity),
    /// Whether a grammar that makes more is right.
    Wider,
    /// Whether the grammar is right to put a vertex in new surroundings.
    Novelty,
    /// Whether the grammar holds for larger graphs.
    Large,
}

pub struct Probe {
    pub graph: Id,
    pub purpose: Purpose,
    /// Whether the grammar makes the graph.
    pub expected: bool,
    /// The substitution that made the graph, if one did.
    pub exchange: Option<Exchange>,
}

impl Probe {
    pub fn question(&self, store: &Store, spelling: &Spelling) -> Question<Graph> {
        let (shape, mark, origin) = match &self.exchange {
            Some(Exchange { context, whole }) => (
                whole,
                seam(context, whole),
                "This is a member with one piece replaced by another piece of a member. ",
            ),
            None => (&store[self.graph], Cut::default(), ""),
        };
        let reason = format!("{origin}{}", self.reason());
        Question {
            sample: spelling.graph(shape),
            mark,
            reason: reason.into(),
        }
    }

    fn reason(&self) -> &'static str {
        match (self.purpose, self.expected) {
            (Purpose::Dispute, true) => {
                "The grammar makes this graph, and another that fits all answers does not. \
                 A yes drops the other. A no drops this one."
            }
            (Purpose::Dispute, false) | (Purpose::Wider, _) => {
                "The grammar does not make this graph, and another that fits all answers does. \
                 A yes drops this one. A no drops the other."
            }
            (Purpose::Smallest, _) => {
                "This is the smallest new graph that the grammar makes. \
                 A yes supports the grammar. A no makes it narrower."
            }
            (Purpose::NewStar, _) => {
                "In its label or its edges, a vertex here is like none in the members so far. \
                 A yes allows such vertices. A no keeps them out."
            }
            (Purpose::NewDegree, _) => {
                "A vertex here has more edges than any in the members so far. \
                 A yes raises the limit. A no keeps it."
            }
            (Purpose::LoneVertex, _) => {
                "No member so far is a single vertex. A yes adds this one. A no keeps it out."
            }
            (Purpose::Gap(_), _) => {
                "It looks like the members, but the grammar does not make it. \
                 A yes makes the grammar wider. A no supports it."
            }
            (Purpose::Novelty, _) => {
                "The grammar makes this graph, in which a vertex has surroundings that no member \
                 shows. A yes supports the grammar. A no makes it narrower."
            }
            (Purpose::Large, _) => {
                "This is a larger graph that the grammar makes, as a last check. \
                 A yes supports the grammar. A no makes it narrower."
            }
        }
    }
}
