//! The chart: every part of one graph that has been recognised, named by its boundary.

use std::collections::BinaryHeap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::plan::{Move, Operand, State};
use super::tables::{Side, Tables, Use};
use super::tally::{Closing, Tallies, Tally};
use crate::grammar::Step;
use crate::graphs::adjacency::{Adjacency, Way};
use crate::graphs::{Fragment, Link};
use crate::model::{Control, Error, Result};

/// The most edges at a vertex of a graph that is parsed.
pub(super) const MOST_DEGREE: usize = 40;
/// The most vertices in a graph that is parsed.
pub(super) const MOST_VERTICES: usize = (1 << (64 - MOST_DEGREE)) - 1;
/// Under a gigabyte.
const MOST_ITEMS: usize = 7_000_000;
const MOST_TRIES: usize = 1_000_000_000;

/// An open vertex, with a bit for each of its edges that lies inside the item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Dock(u64);

impl Dock {
    const EMPTY: Self = Self(u64::MAX);

    fn new(vertex: u32, edges: u64) -> Self {
        Self(u64::from(vertex) << MOST_DEGREE | edges)
    }

    pub(super) fn vertex(self) -> u32 {
        (self.0 >> MOST_DEGREE) as u32
    }

    fn edges(self) -> u64 {
        self.0 & ((1 << MOST_DEGREE) - 1)
    }
}

type Registers = SmallVec<[Dock; 8]>;

/// Adds a dock to a register. Fails if an edge is used twice, or a vertex would be in two
/// registers, or two in one.
fn merge(registers: &mut [Dock], register: usize, dock: Dock) -> bool {
    let held = registers[register];
    if held == Dock::EMPTY {
        let is_new = registers
            .iter()
            .all(|other| other.vertex() != dock.vertex());
        registers[register] = dock;
        return is_new;
    }
    registers[register].0 |= dock.0;
    held.vertex() == dock.vertex() && held.edges() & dock.edges() == 0
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Item {
    pub(super) state: State,
    tally: Tally,
    pub(super) docks: SmallVec<[Dock; 4]>,
}

/// An item's place in the chart. The first item is the empty one.
pub(super) type ItemId = u32;
pub(super) const EMPTY_ITEM: ItemId = 0;

#[derive(Clone, Copy)]
struct Notes {
    edges: u32,
    /// The number of items when this one was extended, or 0 before that.
    horizon: ItemId,
}

/// One way in which an item was made.
#[derive(Clone, Copy)]
pub(super) struct Inference<'a> {
    pub(super) result: ItemId,
    pub(super) parts: [ItemId; 2],
    pub(super) by: &'a Move,
    pub(super) completes: Option<Step>,
}

pub(super) struct Chart<'a> {
    tables: &'a Tables,
    graph: &'a Fragment,
    adjacency: &'a Adjacency,
    tallies: Tallies,
    whole: Item,
    items: IndexSet<Item, FxBuildHasher>,
    notes: Vec<Notes>,
    /// Items to extend, largest first: a member is then often found long before the chart is full.
    agenda: BinaryHeap<(u32, ItemId)>,
    /// By shelf and the hash of the vertices that it looks at, the newest of a list in `shelved`.
    shelves: FxHashMap<(u32, u64), u32>,
    shelved: Vec<(ItemId, Option<u32>)>,
    /// Kept only when a derivation is wanted.
    inferences: Option<Vec<Inference<'a>>>,
    goal: Option<ItemId>,
    tries: usize,
}

impl<'a> Chart<'a> {
    pub(super) fn new(
        tables: &'a Tables,
        graph: &'a Fragment,
        adjacency: &'a Adjacency,
        explain: bool,
    ) -> Self {
        let (tallies, tally) = Tallies::new(graph);
        let docks = SmallVec::new();
        let mut chart = Self {
            tables,
            graph,
            adjacency,
            tallies,
            whole: Item {
                state: tables.goal,
                tally,
                docks: docks.clone(),
            },
            items: IndexSet::default(),
            notes: Vec::new(),
            agenda: BinaryHeap::new(),
            shelves: FxHashMap::default(),
            shelved: Vec::new(),
            inferences: explain.then(Vec::new),
            goal: None,
            tries: 0,
        };
        chart.insert(
            Item {
                state: State::NOTHING,
                tally: Tally::default(),
                docks,
            },
            0,
        );
        chart
    }

    /// The item of the whole graph, if the grammar derives it.
    pub(super) fn find_goal(&mut self, control: &Control) -> Result<Option<ItemId>> {
        while self.goal.is_none() && self.extend_next(control)? {}
        Ok(self.goal)
    }

    /// Goes on for about this many tries, and says whether the chart is then full.
    pub(super) fn fill(&mut self, tries: usize, control: &Control) -> Result<bool> {
        let end = self.tries + tries;
        while self.tries < end {
            match self.extend_next(control) {
                Ok(true) => {}
                Err(Error::Limit(_)) => break,
                done => return done.map(|_| true),
            }
        }
        Ok(false)
    }

    /// Each item with its number of edges, oldest first.
    pub(super) fn items(&self) -> impl Iterator<Item = (&Item, u32)> {
        self.items
            .iter()
            .zip(self.notes.iter().map(|notes| notes.edges))
    }

    /// Every inference, in the order made.
    pub(super) fn into_inferences(self) -> Vec<Inference<'a>> {
        self.inferences.unwrap_or_default()
    }

    /// False when no item is left.
    fn extend_next(&mut self, control: &Control) -> Result<bool> {
        let Some((_, id)) = self.agenda.pop() else {
            return Ok(false);
        };
        self.notes[id as usize].horizon = self.items.len() as ItemId;
        let tables = self.tables;
        for usage in &tables.uses[self.items[id as usize].state.index()] {
            let by = &tables.plan.moves[usage.by];
            match &by.operand {
                Operand::Nothing => self.conclude(by, [id, EMPTY_ITEM], &self.load(id, by)),
                Operand::Edge(link) => self.add_edge(id, by, *link),
                Operand::Call { registers, .. } => self.add_calls(id, usage, registers, control)?,
            }
            control.check()?;
            self.check_limits()?;
        }
        Ok(true)
    }

    fn check_limits(&self) -> Result<()> {
        let extras = self.shelved.len() / 4
            + self.tallies.entries() / 8
            + self.inferences.as_ref().map_or(0, Vec::len) / 3;
        if self.items.len() + extras <= MOST_ITEMS && self.tries <= MOST_TRIES {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "parsing a graph of {} edges passed the limit of {MOST_ITEMS} parts or {MOST_TRIES} steps: \
             use a smaller graph, or a grammar with fewer ports",
            self.graph.links.len()
        )))
    }

    fn load(&self, id: ItemId, by: &Move) -> Registers {
        let docks = &self.items[id as usize].docks;
        let mut registers = smallvec![Dock::EMPTY; by.registers];
        registers[..docks.len()].copy_from_slice(docks);
        registers
    }

    fn add_edge(&mut self, id: ItemId, by: &'a Move, link: Link) {
        let loaded = self.load(id, by);
        let (near, far, way) = match link.ends() {
            [from, to] if from == to => (from, to, Way::Loop),
            [from, to] if loaded[from] != Dock::EMPTY => (from, to, Way::Out),
            [from, to] if self.graph.directed => (to, from, Way::In),
            [from, to] => (to, from, Way::Out),
        };
        let vertices = match loaded[near] {
            Dock::EMPTY => 0..self.graph.labels.len() as u32,
            dock => dock.vertex()..dock.vertex() + 1,
        };
        let adjacency = self.adjacency;
        for vertex in vertices {
            let edges = adjacency.at(vertex).iter().enumerate();
            for (bit, edge) in edges.filter(|(_, edge)| (edge.label, edge.way) == (link.label, way))
            {
                self.tries += 1;
                let mut registers = Registers::from_slice(&loaded);
                let far_dock = || {
                    let bit = adjacency
                        .at(edge.other)
                        .partition_point(|back| back.edge < edge.edge);
                    Dock::new(edge.other, 1 << bit)
                };
                if merge(&mut registers, near, Dock::new(vertex, 1 << bit))
                    && (way == Way::Loop || merge(&mut registers, far, far_dock()))
                {
                    self.conclude(by, [id, EMPTY_ITEM], &registers);
                }
            }
        }
    }

    /// Joins an item with each that shares the right vertices. A pair is tried once: by the first
    /// of the two to be extended while the other exists.
    fn add_calls(
        &mut self,
        id: ItemId,
        usage: &Use,
        targets: &[usize],
        control: &Control,
    ) -> Result<()> {
        let by = &self.tables.plan.moves[usage.by];
        let key = (
            usage.partners,
            self.tables.shelf_key(usage.own, &self.items[id as usize]),
        );
        let horizon = self.notes[id as usize].horizon;
        let mut next = self.shelves.get(&key).copied();
        while let Some(at) = next {
            let partner;
            (partner, next) = self.shelved[at as usize];
            self.tries += 1;
            let is_repeat = match partner == id {
                true => usage.side == Side::Right,
                false => self.notes[partner as usize].horizon > id,
            };
            if partner >= horizon || is_repeat {
                continue;
            }
            let parts = if usage.side == Side::Left {
                [id, partner]
            } else {
                [partner, id]
            };
            let mut registers = self.load(parts[0], by);
            let mut docks = targets.iter().zip(&self.items[parts[1] as usize].docks);
            if docks.all(|(&register, &dock)| merge(&mut registers, register, dock)) {
                self.conclude(by, parts, &registers);
                control.check()?;
            }
        }
        Ok(())
    }

    /// The number of a vertex's edges that are not yet inside.
    fn lacking(&self, dock: Dock) -> usize {
        self.adjacency.at(dock.vertex()).len() - dock.edges().count_ones() as usize
    }

    /// Closes what the move closes, and adds its results.
    fn conclude(&mut self, by: &'a Move, parts: [ItemId; 2], registers: &[Dock]) {
        let mut closed = SmallVec::<[u32; 8]>::new();
        for &(register, label) in &by.closes {
            let dock = registers[register];
            if self.lacking(dock) != 0 || self.graph.labels[dock.vertex() as usize] != label {
                return;
            }
            closed.push(dock.vertex());
        }
        let docks: SmallVec<[Dock; 4]> = by
            .keeps
            .iter()
            .map(|&register| registers[register])
            .collect();
        let open: SmallVec<[u32; 8]> = docks.iter().map(|dock| dock.vertex()).collect();
        let closing = Closing {
            closed: &closed,
            isolated: &by.isolated,
            open: &open,
        };
        let tallies = parts.map(|part| self.items[part as usize].tally);
        let Some(tally) = self.tallies.add(tallies, &closing) else {
            return;
        };
        let [left, right] = parts.map(|part| self.notes[part as usize].edges);
        let edges = left + right + u32::from(matches!(by.operand, Operand::Edge(_)));
        for &(state, completes) in &by.results {
            let mut outside = self.tables.outside(state).iter().zip(&docks);
            if outside.all(|(counts, &dock)| counts.contains(self.lacking(dock))) {
                let result = self.insert(
                    Item {
                        state,
                        tally,
                        docks: SmallVec::from_slice(&docks),
                    },
                    edges,
                );
                if let Some(inferences) = &mut self.inferences {
                    inferences.push(Inference {
                        result,
                        parts,
                        by,
                        completes,
                    });
                }
            }
        }
    }

    fn insert(&mut self, item: Item, edges: u32) -> ItemId {
        let (at, is_new) = self.items.insert_full(item);
        let (id, item) = (at as ItemId, &self.items[at]);
        if is_new {
            self.notes.push(Notes { edges, horizon: 0 });
            self.agenda.push((edges, id));
            for &shelf in &self.tables.shelves_of[item.state.index()] {
                let key = (shelf, self.tables.shelf_key(shelf, item));
                let earlier = self.shelves.insert(key, self.shelved.len() as u32);
                self.shelved.push((id, earlier));
            }
            if *item == self.whole {
                self.goal = Some(id);
            }
        }
        id
    }
}
