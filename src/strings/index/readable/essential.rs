//! The shared classes that the language cannot do without.
//!
//! If `cat` and `dog` share `the _ runs`, then `the cat` and `the dog` share `_ runs`, and so on
//! for every wider hole. The wider classes add nothing: when all members of a class are one token
//! followed by members of one other class, that token and that class derive all that it does. The
//! exception is a member that begins with a piece of an essential class, which the cut would
//! break. The same holds from the right.

use fixedbitset::FixedBitSet;

use crate::model::{Control, Result};
use crate::strings::index::graph::{Class, Graph};
use crate::strings::index::text::{Side, Span};

const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// The least set of classes that leaves no such exception.
pub struct Essential {
    /// By label.
    labels: FixedBitSet,
    /// For each side and position, the length of the shortest essential piece of several tokens
    /// that has that end there.
    shortest: [Vec<u16>; 2],
    /// For each position, the length of the longest essential piece that first starts there.
    longest: Vec<u16>,
}

impl Essential {
    pub fn new(graph: &Graph, start: Span, control: &Control) -> Result<Self> {
        let (labels, positions) = (graph.components.label_count(), graph.horizon() as usize);
        let mut essential = Self {
            labels: FixedBitSet::with_capacity(labels),
            shortest: [(); 2].map(|()| vec![u16::MAX; positions]),
            longest: vec![0; positions],
        };
        essential.longest[start.start as usize] = start.len as u16;
        control.begin("sorting components", labels);
        let mut doubtful = Vec::new();
        for label in 0..labels as u32 {
            control.reach(label as usize)?;
            if members(graph, label).next().is_none() {
                continue;
            }
            let peels = SIDES.map(|side| can_peel(graph, label, side));
            if peels == [false; 2] || graph.class(start).label() == Some(label) {
                essential.insert(graph, label, control)?;
            } else {
                doubtful.push((label, peels));
            }
        }
        loop {
            let mut remaining = Vec::with_capacity(doubtful.len());
            for &(label, peels) in &doubtful {
                control.check()?;
                let is_safe = |side: Side| {
                    peels[side as usize] && !members(graph, label).any(|m| essential.ends(m, side))
                };
                if SIDES.into_iter().any(is_safe) {
                    remaining.push((label, peels));
                } else {
                    essential.insert(graph, label, control)?;
                }
            }
            if remaining.len() == doubtful.len() {
                return Ok(essential);
            }
            doubtful = remaining;
        }
    }

    #[inline]
    pub fn contains(&self, class: Class) -> bool {
        (class.label()).is_some_and(|label| self.labels.contains(label as usize))
    }

    /// Whether this end of a span is also that of a shorter essential piece of several tokens.
    #[inline]
    pub fn ends(&self, span: Span, side: Side) -> bool {
        u32::from(self.shortest[side as usize][span.outermost(side) as usize]) < span.len
    }

    /// The longest essential piece that first starts at a position; empty if none does.
    pub fn longest(&self, start: u32) -> Span {
        let len = self.longest[start as usize].into();
        Span { start, len }
    }

    fn insert(&mut self, graph: &Graph, label: u32, control: &Control) -> Result<()> {
        self.labels.insert(label as usize);
        for member in members(graph, label) {
            control.check()?;
            let longest = &mut self.longest[member.start as usize];
            *longest = (member.len as u16).max(*longest);
            if member.len == 1 {
                continue;
            }
            let _ = graph.substrings.visit(member, graph.horizon(), |span| {
                for side in SIDES {
                    let shortest = &mut self.shortest[side as usize][span.outermost(side) as usize];
                    *shortest = (span.len as u16).min(*shortest);
                }
                std::ops::ControlFlow::<()>::Continue(())
            });
        }
        Ok(())
    }
}

fn members(graph: &Graph, label: u32) -> impl Iterator<Item = Span> {
    let pieces = graph.components.labelled(label).iter();
    pieces.map(|&piece| graph.substrings.span(piece))
}

/// Whether the members all have a token of one class at this end, and a rest of one class.
fn can_peel(graph: &Graph, label: u32, side: Side) -> bool {
    let mut halves = members(graph, label).map(|member| {
        let len = if side == Side::Left {
            1
        } else {
            member.len - 1
        };
        let (left, right) = member.split(len);
        (member.len > 1).then(|| (graph.class(left), graph.class(right)))
    });
    let first = halves.next().flatten();
    first.is_some() && halves.all(|other| other == first)
}
