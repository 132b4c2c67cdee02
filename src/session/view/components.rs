//! The list of components, and one component from close up.

use std::ops::Range;

use itertools::Itertools;
use petgraph::graph::{NodeIndex, UnGraph};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lens::Moment;
use super::{Change, Lens, Query, Shown};
use crate::grammar::{Occurrence, Piece};
use crate::model::{Control, Result, Sample};

/// Some rows of the list of components, with what a change did to each.
#[derive(Clone, PartialEq)]
pub struct ComponentList {
    /// The change.
    pub change: Change,
    /// The rows on screen.
    pub rows: Range<usize>,
}

/// See [`ComponentList`].
pub struct ComponentRows {
    /// The components before the change, and after.
    pub counts: [usize; 2],
    /// The pieces after it.
    pub pieces: usize,
    first: usize,
    rows: Vec<Row>,
}

/// One component.
pub struct Row {
    /// Its oldest member.
    pub piece: Piece,
    /// Its name.
    pub name: String,
    /// Its members.
    pub size: usize,
    /// How many of them it has just gained; all, if it is new.
    pub gained: usize,
    /// The names of the first older components that it has just absorbed.
    pub absorbed: Vec<String>,
}

impl ComponentRows {
    /// The component in this row, if it was asked for.
    pub fn get(&self, row: usize) -> Option<&Row> {
        self.rows.get(row.checked_sub(self.first)?)
    }
}

impl<L: Shown> Query<L> for ComponentList {
    type View = ComponentRows;
    const COSTLY: bool = false;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<ComponentRows> {
        let earlier = lens.at(self.change.before, control)?.counts();
        let moment = lens.at(self.change.read, control)?;
        let count = moment.graph.component_count();
        let wanted = self.rows.start.min(count)..self.rows.end.min(count);
        let pieces = moment.graph.components(wanted.clone());
        let mut rows: Vec<Row> = pieces.iter().map(|&piece| row(&moment, piece)).collect();
        let at: FxHashMap<Piece, usize> = pieces.iter().copied().zip(0..).collect();
        let is_old = |piece: Piece| (piece.0 as usize) < earlier.pieces;
        for merge in moment.merges_since(earlier) {
            let [kept, absorbed] = merge.components;
            let Some(&at) = at.get(&moment.graph.component(kept)) else {
                continue;
            };
            let row = &mut rows[at];
            if kept == row.piece {
                row.gained += merge.sizes[1] as usize;
            }
            if is_old(absorbed) && row.absorbed.len() < 4 {
                row.absorbed.push(moment.name(absorbed));
            }
        }
        for row in rows.iter_mut().filter(|row| !is_old(row.piece)) {
            row.gained = row.size;
        }
        Ok(ComponentRows {
            counts: [earlier.pieces - earlier.merges, count],
            pieces: moment.graph.piece_count(),
            first: wanted.start,
            rows,
        })
    }
}

fn row<L: Shown>(moment: &Moment<L>, piece: Piece) -> Row {
    Row {
        piece,
        name: moment.name(piece),
        size: moment.graph.size(piece),
        gained: 0,
        absorbed: Vec::new(),
    }
}

/// The row of the component that has this name, or holds this piece.
#[derive(Clone, PartialEq)]
pub struct RowOf {
    /// The samples in the graph.
    pub read: usize,
    /// A name, or a piece's text.
    pub text: String,
}

impl<L: Shown> Query<L> for RowOf {
    type View = Option<usize>;
    const COSTLY: bool = false;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Option<usize>> {
        let moment = lens.at(self.read, control)?;
        let piece = moment
            .named(&self.text)
            .or_else(|| moment.graph.find(&self.text));
        let component = piece.map(|piece| moment.graph.component(piece));
        Ok(component.map(|component| moment.graph.row(component)))
    }
}

/// A component as a graph: all of it if it is small, else one member and its neighbours.
#[derive(Clone, PartialEq)]
pub struct Neighbourhood {
    /// The samples in the graph.
    pub read: usize,
    /// A piece of the component.
    pub component: Piece,
    /// The member at the centre, by age.
    pub centre: usize,
}

/// See [`Neighbourhood`].
#[derive(Default)]
pub struct NeighbourhoodView {
    /// Members and links. The links of the newest shared context weigh `true`.
    pub graph: UnGraph<String, bool>,
    /// The member at the centre.
    pub centre: NodeIndex,
    /// The newest shared context.
    pub newest: Option<String>,
    /// The members of the whole component.
    pub size: usize,
}

impl<L: Shown> Query<L> for Neighbourhood {
    type View = NeighbourhoodView;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<NeighbourhoodView> {
        const MOST: usize = 9;
        const OCCURRENCES: usize = 20_000;
        let moment = lens.at(self.read, control)?;
        if self.component.0 as usize >= moment.graph.piece_count() {
            return Ok(NeighbourhoodView::default());
        }
        let size = moment.graph.size(self.component);
        let mut members = moment
            .graph
            .members(self.component, MOST.max(self.centre + 1));
        let centre = members[self.centre.min(members.len() - 1)];
        if size > MOST {
            let own = moment.graph.occurrences(centre, OCCURRENCES).into_iter();
            let others = own.flat_map(|own| moment.graph.sharing(own, MOST));
            let pieces = std::iter::once(centre).chain(others.map(|other| other.piece));
            members = pieces.unique().take(MOST).collect();
        }
        let mut fillers: FxHashMap<Occurrence, Vec<(NodeIndex, u32)>> = FxHashMap::default();
        let mut view = NeighbourhoodView {
            size,
            ..NeighbourhoodView::default()
        };
        for &member in &members {
            control.check()?;
            let node = view.graph.add_node(moment.graph.piece_text(member));
            if member == centre {
                view.centre = node;
            }
            for (context, own) in moment.contexts(member, OCCURRENCES) {
                fillers.entry(context).or_default().push((node, own.sample));
            }
        }
        let shared = fillers.iter().filter(|(_, nodes)| nodes.len() > 1);
        let age = |nodes: &[(NodeIndex, u32)]| nodes.iter().map(|node| node.1).max();
        let by_age =
            shared.sorted_by_key(|(context, nodes)| (age(nodes), context.sample, context.cut));
        let by_age: Vec<_> = by_age.collect();
        for (index, (context, nodes)) in by_age.iter().enumerate() {
            let newest = index + 1 == by_age.len();
            for (a, b) in nodes.iter().tuple_combinations() {
                let heavy = newest && Some(a.1.max(b.1)) == age(nodes);
                view.graph.update_edge(a.0, b.0, heavy);
            }
            view.newest = newest.then(|| moment.context_text(**context));
        }
        Ok(view)
    }
}

/// One member of a component, where it first occurs.
#[derive(Clone, PartialEq)]
pub struct Member(pub Neighbourhood);

impl<L: Shown> Query<L> for Member {
    /// The component's size, the sample's index, and the member's place in it.
    type View = Option<(usize, usize, <L::Sample as Sample>::Mark)>;
    const COSTLY: bool = false;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        let Neighbourhood {
            read,
            component,
            centre,
        } = self.0;
        let graph = lens.at(read, control)?.graph;
        let exists = (component.0 as usize) < graph.piece_count();
        let member = exists
            .then(|| graph.members(component, centre + 1).pop())
            .flatten();
        let place = member.and_then(|member| graph.occurrences(member, 1).pop());
        Ok(place.map(|place| {
            (
                graph.size(component),
                place.sample as usize,
                graph.mark(place),
            )
        }))
    }
}

/// The members and contexts of the nonterminal with this name.
#[derive(Clone, PartialEq)]
pub struct Members {
    /// The samples in the graph.
    pub read: usize,
    /// The nonterminal's name.
    pub name: String,
}

/// See [`Members`].
pub struct MembersView {
    /// The number of members.
    pub size: usize,
    /// The oldest members.
    pub members: Vec<String>,
    /// Their first contexts, shared ones first.
    pub contexts: Vec<String>,
}

impl<L: Shown> Query<L> for Members {
    /// `None` for a nonterminal that is no component.
    type View = Option<MembersView>;
    const COSTLY: bool = false;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View> {
        const MOST: usize = 200;
        let moment = lens.at(self.read, control)?;
        let Some(component) = moment.named(&self.name) else {
            return Ok(None);
        };
        let members = moment.graph.members(component, MOST);
        let occurrences = members
            .iter()
            .flat_map(|&m| moment.graph.occurrences(m, 20));
        let mut seen = FxHashSet::default();
        let contexts = occurrences
            .take(2 * MOST)
            .sorted_by_cached_key(|&own| moment.context(own).is_none())
            .map(|own| moment.context_text(own))
            .filter(|context| seen.insert(context.clone()));
        Ok(Some(MembersView {
            size: moment.graph.size(component),
            contexts: contexts.collect(),
            members: members
                .iter()
                .map(|&m| moment.graph.piece_text(m))
                .collect(),
        }))
    }
}
