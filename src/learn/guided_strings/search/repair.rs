//! The ways to stop one derivation.

use itertools::Itertools;

use crate::learn::guided_strings::rules::{Hypothesis, Link, Part, Slot, Tree};

/// A change that takes something from the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repair {
    /// A slot loses a filler.
    Cut(Link),
    /// Two rules nest the other way: `(return a) < b` becomes `return (a < b)`.
    Rotate { cut: Link, added: Link },
    /// One slot gets its own version of a rule, without one link: the `-` of an exponent takes a
    /// number, though any other takes an expression.
    Specialise { outer: Link, inner: Link },
    /// Two links of one rule may no longer be used together, as with a singular and a plural.
    Separate(Link, Link),
}

impl Repair {
    /// The repairs for a derivation, those that keep the rules small first.
    pub fn all(rules: &Hypothesis, tree: &Tree) -> Vec<Self> {
        let link = |at: usize| (tree.nodes[at].slot, tree.nodes[at].part);
        let has_rival = |&at: &usize| rules.fillers(link(at).0).len() > 1;
        // The plainest fillers are only there to complete the sentence.
        let is_chosen = |&at: &usize| link(at).1 != rules.plainest(link(at).0);
        let mut suspects = (0..tree.nodes.len()).rev().filter(is_chosen).collect_vec();
        if suspects.is_empty() {
            suspects.extend((0..tree.nodes.len()).rev());
        }
        let mut repairs = suspects.iter().map(|&at| Self::Cut(link(at))).collect_vec();
        repairs.extend(
            suspects
                .iter()
                .filter_map(|&at| Self::rotation(rules, link(at))),
        );
        for at in suspects.into_iter().filter(has_rival) {
            let Some(parent) = tree.nodes[at].parent else {
                continue;
            };
            if link(parent).0 != Slot::START {
                repairs.push(Self::Specialise {
                    outer: link(parent),
                    inner: link(at),
                });
            }
            let is_sibling =
                |&other: &usize| other != at && tree.nodes[other].parent == Some(parent);
            let siblings = (0..tree.nodes.len()).filter(is_sibling).filter(has_rival);
            repairs.extend(siblings.map(|other| Self::Separate(link(at), link(other))));
        }
        let mut repairs = repairs.into_iter().unique().collect_vec();
        repairs
            .sort_by_key(|repair| matches!(repair, Self::Specialise { .. } | Self::Separate(..)));
        repairs
    }

    fn rotation(rules: &Hypothesis, cut @ (slot, inner): Link) -> Option<Self> {
        let facing = match slot {
            Slot::START => None,
            _ if rules.is_outermost(slot, false) => rules.body(inner).last(),
            _ if rules.is_outermost(slot, true) => rules.body(inner).first(),
            _ => None,
        };
        let added = (*facing?, rules.owner(slot));
        let is_open = rules
            .solid_fillers(added.0)
            .any(|part| rules.holds(slot, part));
        (is_open && !rules.holds(added.0, added.1)).then_some(Self::Rotate { cut, added })
    }

    /// Makes the change, and returns the links that must not come back.
    pub fn apply(self, rules: &mut Hypothesis) -> Vec<Link> {
        match self {
            Self::Cut(link) => {
                rules.unlink(link);
                vec![link]
            }
            Self::Rotate { cut, added } => {
                rules.link(added);
                Self::Cut(cut).apply(rules)
            }
            Self::Specialise { outer, inner } => {
                let (version, missing) = without(rules, inner);
                rules.unlink(outer);
                rules.link((outer.0, version));
                vec![outer, missing]
            }
            Self::Separate(one, other) => {
                let (version, missing) = without(rules, other);
                for slot in rules.uses(rules.owner(one.0)).to_vec() {
                    rules.link((slot, version));
                }
                rules.unlink(one);
                vec![one, missing]
            }
        }
    }
}

/// A version of a link's rule that lacks the link, and the link as that version would have it.
fn without(rules: &mut Hypothesis, (slot, part): Link) -> (Part, Link) {
    let others = rules
        .fillers(slot)
        .iter()
        .copied()
        .filter(|&filler| filler != part);
    let version = rules.variant(slot, &others.collect_vec());
    (version, (rules.body(version)[rules.position(slot)], part))
}
