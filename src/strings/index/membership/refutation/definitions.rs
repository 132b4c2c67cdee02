//! From the top down: the rules of a small class, read off its members.

use rustc_hash::FxHashMap;

use super::places::{Mask, bit};
use super::{Attempt, Entry, ROOM, Refuter, Run, Symbol, table};
use crate::strings::index::graph::Class;
use crate::strings::index::membership::sentence::Claim;
use crate::strings::index::text::{Side, Span};

/// A member costs about this many occurrences to read.
const MEMBER_COST: usize = 4;

/// What has been looked up in one attempt.
pub struct Definitions {
    /// None for a class whose rules are still being read.
    known: FxHashMap<Class, Option<Definition>>,
    bodies: Vec<Body>,
}

impl Definitions {
    pub fn new() -> Self {
        Self {
            known: table(),
            bodies: Vec::with_capacity(ROOM),
        }
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.bodies.clear();
    }
}

/// The rules of a class that could apply somewhere in the sentence, and where they could start.
#[derive(Clone, Copy)]
struct Definition {
    bodies: Run,
    starts: Mask,
}

/// A token or a shared piece, and the rest of a member; and where each could start.
#[derive(Clone, Copy)]
struct Body {
    left: Symbol,
    right: Symbol,
    starts: Mask,
    splits: Mask,
}

impl Refuter<'_> {
    #[inline]
    pub(super) fn is_small(&self, class: Class) -> bool {
        self.graph.size(class) <= self.limit / MEMBER_COST
    }

    pub(super) fn may_derive_by_definition(
        &mut self,
        symbol: &Symbol,
        from: u32,
        to: u32,
    ) -> Attempt<bool> {
        let Some(definition) = self.definition((symbol.class, symbol.member))? else {
            return Ok(true);
        };
        if definition.starts & bit(from) == 0 || !self.places.has_parity(symbol, from, to) {
            return Ok(false);
        }
        if let Some(&known) = self.answers.get(&(symbol.class, from, to)) {
            return Ok(known);
        }
        let answer = self.nested(|this| this.may_split(definition.bodies, from, to))?;
        self.answers.insert((symbol.class, from, to), answer);
        Ok(answer)
    }

    fn may_split(&mut self, bodies: Run, from: u32, to: u32) -> Attempt<bool> {
        self.spend(bodies.indices().len())?;
        for nth in bodies.indices() {
            let body = self.definitions.bodies[nth];
            if body.starts & bit(from) == 0 {
                continue;
            }
            let end = if body.left.class.is_shared() {
                to
            } else {
                from + 2
            };
            self.spend((end - from) as usize / 4)?;
            for split in (from + 1..end).filter(|&split| body.splits & bit(split) != 0) {
                if self.may_derive(&body.left, from, split)?
                    && self.may_derive(&body.right, split, to)?
                {
                    let member = Span::between(body.left.member.start, body.right.member.end());
                    self.claims.push(Claim { member, from, to });
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Where a string that the class derives could start.
    #[inline]
    fn starts(&mut self, (class, member): Entry) -> Attempt<Mask> {
        if member.len == 1 && !class.is_shared() {
            return Ok(self.places.of_class(class));
        }
        let rough = (self.places).of_border(Side::Left, self.graph.text.at(member.start));
        if rough == 0 || !self.is_small(class) {
            return Ok(rough);
        }
        let definition = self.definition((class, member))?;
        Ok(definition.map_or(rough, |definition| definition.starts))
    }

    fn definition(&mut self, entry: Entry) -> Attempt<Option<Definition>> {
        if let Some(&known) = self.definitions.known.get(&entry.0) {
            return Ok(known);
        }
        self.definitions.known.insert(entry.0, None);
        let definition = Some(self.nested(|this| this.read_definition(entry))?);
        self.definitions.known.insert(entry.0, definition);
        Ok(definition)
    }

    fn read_definition(&mut self, (class, member): Entry) -> Attempt<Definition> {
        let (graph, mut bodies) = (self.graph, Vec::new());
        for member in graph.member_spans(member) {
            self.spend(member.len as usize)?;
            if (self.places).of_border(Side::Right, graph.text.at(member.end() - 1)) == 0 {
                break;
            }
            for (len, piece) in graph.substrings.prefixes(member.split(member.len - 1).0) {
                let left_class = graph.class_of(piece);
                if len == 1 || left_class.is_shared() {
                    let (left, right) = member.split(len);
                    bodies.extend(self.body((left_class, left), right)?);
                }
            }
        }
        bodies.sort_unstable_by_key(|body| (body.left.class, body.right.class));
        bodies.dedup_by_key(|body| (body.left.class, body.right.class));
        let tokens = self.places.of_class(class);
        Ok(Definition {
            starts: bodies.iter().fold(tokens, |all, body| all | body.starts),
            bodies: Run::append(&mut self.definitions.bodies, bodies),
        })
    }

    /// The body of these two halves, unless it can apply nowhere in the sentence.
    fn body(&mut self, left: Entry, right: Span) -> Attempt<Option<Body>> {
        let mut starts = self.starts(left)?;
        if starts == 0 {
            return Ok(None);
        }
        let right = (self.graph.class(right), right);
        let splits = self.starts(right)?;
        if !left.0.is_shared() {
            starts &= splits.rotate_right(1);
        }
        Ok((starts != 0 && splits != 0).then(|| Body {
            left: Symbol::new(self.graph, left),
            right: Symbol::new(self.graph, right),
            starts,
            splits,
        }))
    }
}
