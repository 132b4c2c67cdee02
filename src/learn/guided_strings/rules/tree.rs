//! Derivations, and how to grow one that passes through a given link.

use std::ops::Range;

use fastrand::Rng;

use super::{Hypothesis, Link, Part, Sentence, Slot};

const UNREACHED: u32 = u32::MAX / 2;

/// A filled slot in a derivation.
#[derive(Clone, Debug)]
pub struct Node {
    /// The slot.
    pub slot: Slot,
    /// What fills it.
    pub part: Part,
    /// The index of the node whose rule has the slot.
    pub parent: Option<usize>,
    /// The tokens that it derives.
    pub span: Range<usize>,
}

/// A derivation in preorder, with its sentence.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The nodes.
    pub nodes: Vec<Node>,
    /// The tokens.
    pub sentence: Sentence,
    /// The index of the node that the tree was grown to show.
    pub focus: usize,
}

impl Tree {
    /// Derives a sentence. `choose` is given each slot and its parent node, in preorder.
    pub fn grow(rules: &Hypothesis, mut choose: impl FnMut(Slot, Option<usize>) -> Part) -> Self {
        let mut tree = Self {
            nodes: Vec::with_capacity(32),
            sentence: Vec::with_capacity(16),
            focus: 0,
        };
        let mut open = vec![(Slot::START, None)];
        while let Some((slot, parent)) = open.pop() {
            let (part, start) = (choose(slot, parent), tree.sentence.len());
            if rules.is_token(part) {
                tree.sentence.push(part);
            }
            let node = Some(tree.nodes.len());
            open.extend(rules.body(part).iter().rev().map(|&inner| (inner, node)));
            tree.nodes.push(Node {
                slot,
                part,
                parent,
                span: start..tree.sentence.len(),
            });
        }
        for at in (0..tree.nodes.len()).rev() {
            if let Some(parent) = tree.nodes[at].parent {
                tree.nodes[parent].span.end =
                    tree.nodes[parent].span.end.max(tree.nodes[at].span.end);
            }
        }
        tree
    }

    /// The tokens of the node in focus.
    pub fn span(&self) -> Range<usize> {
        self.nodes[self.focus].span.clone()
    }

    /// The children of a node.
    pub fn children(&self, node: usize) -> impl Iterator<Item = &Node> {
        let later = self.nodes[node + 1..].iter();
        later.filter(move |child| child.parent == Some(node))
    }
}

/// Shortest derivations, by part.
#[derive(Clone, Debug)]
pub(super) struct Routes {
    /// The fewest tokens that the part derives.
    lengths: Vec<u32>,
    /// The slot that puts the rule in its shortest context.
    entries: Vec<Option<Slot>>,
}

impl Routes {
    fn new(rules: &Hypothesis) -> Self {
        let mut routes = Self {
            lengths: vec![UNREACHED; rules.part_count()],
            entries: vec![None; rules.part_count()],
        };
        routes.lengths[..rules.root.index()].fill(1);
        while routes.shorten(rules) {}
        let mut contexts = vec![UNREACHED; rules.part_count()];
        contexts[rules.root.index()] = 0;
        let mut queue = std::collections::VecDeque::from([rules.root]);
        while let Some(rule) = queue.pop_front() {
            let whole = contexts[rule.index()] + routes.length(rule);
            for &slot in rules.body(rule) {
                let context = whole - routes.slot_length(rules, slot);
                for part in rules.solid_fillers(slot).filter(|&p| rules.is_rule(p)) {
                    if context < contexts[part.index()] && routes.length(part) < UNREACHED {
                        contexts[part.index()] = context;
                        routes.entries[part.index()] = Some(slot);
                        queue.push_back(part);
                    }
                }
            }
        }
        routes
    }

    fn shorten(&mut self, rules: &Hypothesis) -> bool {
        let mut changed = false;
        for rule in rules.rules().chain([rules.root]) {
            let slots = rules.body(rule).iter();
            let lengths = slots.map(|&slot| self.slot_length(rules, slot));
            let length = lengths.fold(0, u32::saturating_add);
            if length < self.length(rule) {
                self.lengths[rule.index()] = length;
                changed = true;
            }
        }
        changed
    }

    fn length(&self, part: Part) -> u32 {
        self.lengths.get(part.index()).copied().unwrap_or(0)
    }

    fn slot_length(&self, rules: &Hypothesis, slot: Slot) -> u32 {
        let lengths = rules.fillers(slot).iter().map(|&part| self.length(part));
        lengths.min().unwrap_or(UNREACHED)
    }
}

impl Hypothesis {
    fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(self))
    }

    /// Whether some sentence uses a rule.
    pub(super) fn is_used(&self, rule: Part) -> bool {
        self.entry(rule).is_some()
    }

    /// The slot that puts a rule in its shortest context.
    pub fn entry(&self, rule: Part) -> Option<Slot> {
        self.routes().entries[rule.index()]
    }

    /// The fewest tokens that a part derives.
    pub fn length(&self, part: Part) -> usize {
        self.routes().length(part) as usize
    }

    /// The oldest of a slot's shortest fillers.
    pub fn plainest(&self, slot: Slot) -> Part {
        let fillers = self.fillers(slot).iter().copied();
        let shortest = fillers.min_by_key(|&part| self.length(part));
        shortest.unwrap_or(Part::NOTHING)
    }

    /// The shortest sequence of tokens that a part derives.
    pub fn example(&self, part: Part) -> Sentence {
        self.witness((Slot::START, part)).sentence
    }

    /// The shortest derivation with this filler in this slot, which need not hold it yet.
    pub fn witness(&self, link: Link) -> Tree {
        self.along(&self.path(vec![link]), |slot, _| self.plainest(slot))
    }

    /// The same for two links, where `inner` is in the rule that `outer` places.
    pub fn witness_under(&self, outer: Link, inner: Link) -> Tree {
        self.along(&self.path(vec![inner, outer]), |slot, _| {
            self.plainest(slot)
        })
    }

    /// A random derivation through a link, in which about `choices` slots are filled at random.
    pub fn wander(&self, link: Link, mut choices: usize, rng: &mut Rng) -> Tree {
        let mut path = vec![link];
        for _ in 0..rng.usize(..=choices.min(3)) {
            let rule = self.owner(path[path.len() - 1].0);
            path.extend(rng.choice(self.uses(rule)).map(|&slot| (slot, rule)));
        }
        self.along(&self.path(path), |slot, distance| {
            let fillers = self.fillers(slot);
            // A link that is right once may be wrong twice, so it is often used again.
            if slot == link.0 && choices > 0 && rng.bool() {
                choices /= 2;
                return link.1;
            }
            if fillers.len() > 1 && choices > 0 && rng.usize(..5) >= distance {
                choices -= 1;
                return fillers[rng.usize(..fillers.len())];
            }
            self.plainest(slot)
        })
    }

    /// Continues a chain of links, innermost first, up to the start slot by the shortest way.
    fn path(&self, mut links: Vec<Link>) -> Vec<Link> {
        loop {
            let rule = self.owner(links[links.len() - 1].0);
            match self.entry(rule) {
                Some(slot) => links.push((slot, rule)),
                None => return links,
            }
        }
    }

    /// The derivation that follows a path. `choose` fills the other slots, and is told how many
    /// levels each lies below the path.
    fn along(&self, mut path: &[Link], mut choose: impl FnMut(Slot, usize) -> Part) -> Tree {
        let (mut tip, mut distances) = (None, Vec::with_capacity(32));
        let mut tree = Tree::grow(self, |slot, parent| match path.split_last() {
            Some((&(next, part), inner)) if next == slot && parent == tip => {
                (path, tip) = (inner, Some(distances.len()));
                distances.push(0);
                part
            }
            _ => {
                let distance = parent.map_or(0, |parent| distances[parent]) + 1;
                distances.push(distance);
                choose(slot, distance)
            }
        });
        tree.focus = tip.unwrap_or(0);
        tree
    }
}
