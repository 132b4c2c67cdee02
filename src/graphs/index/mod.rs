//! The substitution graph of graph samples: their fragments, joined when they share a context.

mod dissection;
mod listing;
mod look;
mod novelty;
mod recogniser;
mod store;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use dissection::Dissection;
use listing::Listing;
use recogniser::{Pieces, Recogniser, Recognition};
use store::Store;

use super::{
    Alphabet, Bounds, Cut, Fragment, Graph, GraphBody, GraphGrammar, MOST_ATOMS, Notation,
};
use crate::grammar::{Form, Occurrence, SubstitutionGraph};
use crate::model::{Components, Control, Error, Merge, Piece, Result};

/// The first whole sample. All the others share its empty context.
const START: Piece = Piece(0);
/// With no more pieces than this, the whole grammar is quick to list.
const FEW_PIECES: usize = 2_000;

/// Every piece of some graphs, connected or not and under each numbering of its ports.
#[derive(Debug)]
pub struct FragmentIndex {
    samples: Arc<[Graph]>,
    bounds: Bounds,
    /// For each sample, the first by which all its stars have been seen.
    stars_seen_by: Vec<usize>,
    /// Known once the samples have been admitted.
    rank: Option<usize>,
    /// The first sample that needs that rank, if it is above the usual one and was not set.
    densest: Option<usize>,
    alphabet: Alphabet,
    /// May run ahead of `read`, after a step back.
    store: Store,
    read: usize,
    components: Components,
    recogniser: Recogniser,
}

impl FragmentIndex {
    /// The graph of none of these samples yet. The default rank is the least, from 2 up, at which
    /// all of them come apart.
    pub fn new(samples: Arc<[Graph]>, rank: Option<usize>) -> Self {
        Self {
            stars_seen_by: novelty::stars_seen_by(&samples),
            samples,
            bounds: Bounds { rank, degree: None },
            rank: None,
            densest: None,
            alphabet: Alphabet::default(),
            store: Store::default(),
            read: 0,
            components: Components::default(),
            recogniser: Recogniser::default(),
        }
    }

    fn is_directed(&self) -> bool {
        self.samples.first().is_some_and(Graph::is_directed)
    }

    fn rank(&mut self, control: &Control) -> Result<usize> {
        if let Some(rank) = self.rank {
            return Ok(rank);
        }
        let (mut rank, directed) = (0, self.is_directed());
        for (index, sample) in self.samples.iter().enumerate() {
            let graph = Fragment::from_graph(sample, &mut self.alphabet);
            let needed = self.bounds.admit(index, &graph, directed, control)?;
            if needed > rank.max(2) && self.bounds.rank.is_none() {
                self.densest = Some(index);
            }
            rank = rank.max(needed);
        }
        Ok(*self.rank.insert(rank))
    }

    /// Lays a limit that a sample passed at its door, or at that of the one that raised the rank.
    fn blame(&self, index: usize, error: Error) -> Error {
        let Error::Limit(cause) = error else {
            return error;
        };
        let (index, cause) = match self.densest.zip(self.rank) {
            Some((densest, rank)) if densest != index => (
                densest,
                format!("this graph needs rank {rank}, and {cause}"),
            ),
            _ => (index, cause),
        };
        Error::Sample { index, cause }
    }

    fn plan(&mut self, read: usize, control: &Control) -> Result<()> {
        for index in self.store.planned_count()..read {
            control.check()?;
            let rank = self.rank(control)?;
            let graph = Fragment::from_graph(&self.samples[index], &mut self.alphabet);
            let planned = self.store.plan(graph, rank, control);
            planned.map_err(|error| self.blame(index, error))?;
        }
        Ok(())
    }

    fn read_next(&mut self, control: &Control) -> Result<()> {
        control.reach(self.read)?;
        if self.store.sample_count() == self.read {
            self.store.add_planned(control)?;
        }
        let store = &self.store;
        for at in store.sighting_count(self.read)..store.sighting_count(self.read + 1) {
            let sighting = &store.sightings[at as usize];
            let earliest = &store.sightings[store.of_context(sighting.context)[0] as usize];
            self.components
                .join(self.read as u32, [earliest.piece, sighting.piece]);
        }
        self.read += 1;
        Ok(())
    }

    fn recognise(&mut self, sample: &Graph, control: &Control) -> Result<Recognition> {
        if self.read == 0 {
            return Ok(Recognition::default());
        }
        let rank = self.rank(control)?;
        let graph = Dissection::new(
            Fragment::from_graph(sample, &mut self.alphabet.clone()),
            rank,
            control,
        )?;
        let (store, components, count) = (&self.store, &self.components, self.piece_count());
        let pieces = Pieces {
            store,
            components,
            count,
        };
        // An interrupted update is dropped whole.
        self.recogniser = std::mem::take(&mut self.recogniser).updated(pieces, control)?;
        self.recogniser.recognise(&graph, pieces, control)
    }

    fn body(&self, piece: Piece) -> GraphBody {
        self.store
            .fragment(piece)
            .in_reading_order()
            .to_body(&self.alphabet)
    }

    /// The start's component, once there is one.
    fn start(&self) -> Option<Piece> {
        (self.read > 0).then_some(START)
    }

    fn pieces(&self) -> impl Iterator<Item = Piece> + use<> {
        (0..self.piece_count() as u32).map(Piece)
    }

    /// Those of these sightings that are in samples read so far.
    fn visible<'a>(&'a self, sightings: &'a [u32]) -> impl Iterator<Item = Occurrence> {
        let end = self.store.sighting_count(self.read);
        sightings
            .iter()
            .take_while(move |&&at| at < end)
            .map(|&at| {
                let sighting = &self.store.sightings[at as usize];
                Occurrence {
                    piece: sighting.piece,
                    sample: sighting.sample,
                    cut: at,
                }
            })
    }
}

impl SubstitutionGraph<GraphGrammar> for FragmentIndex {
    fn seek(&mut self, read: usize, control: &Control) -> Result<()> {
        self.components.roll_back(read);
        self.read = self.read.min(read);
        let read = read.min(self.samples.len());
        self.plan(read, control)?;
        while self.read < read {
            self.read_next(control)?;
        }
        Ok(())
    }

    fn piece_count(&self) -> usize {
        self.store.piece_count(self.read)
    }

    fn merges(&self) -> &[Merge] {
        self.components.merges()
    }

    fn components(&mut self, rows: Range<usize>) -> Vec<Piece> {
        let numbers = self.components.select(rows.start).0..self.piece_count() as u32;
        self.components.among(numbers).take(rows.len()).collect()
    }

    fn row(&mut self, component: Piece) -> usize {
        self.components.rank(component)
    }

    fn component(&self, piece: Piece) -> Piece {
        self.components.component(piece)
    }

    fn size(&self, piece: Piece) -> usize {
        self.components.size(piece)
    }

    fn members(&self, piece: Piece, limit: usize) -> Vec<Piece> {
        let members = self.components.members(&piece);
        members
            .iter()
            .copied()
            .k_smallest(limit.min(members.len()))
            .collect()
    }

    fn name(&self, piece: Piece) -> String {
        match piece {
            START => "S".into(),
            Piece(number) => format!("P{number}"),
        }
    }

    fn named(&self, name: &str) -> Option<Piece> {
        let number = name
            .strip_prefix('P')
            .and_then(|digits| digits.parse().ok());
        let piece = number.map_or(START, Piece);
        ((piece.0 as usize) < self.piece_count() && self.name(piece) == name).then_some(piece)
    }

    fn piece_text(&self, piece: Piece) -> String {
        Notation::lettered(self.is_directed()).piece(&self.body(piece))
    }

    fn find(&self, text: &str) -> Option<Piece> {
        self.pieces().find(|&piece| self.piece_text(piece) == text)
    }

    fn occurrences(&self, piece: Piece, limit: usize) -> Vec<Occurrence> {
        self.visible(self.store.of_piece(piece))
            .take(limit)
            .collect()
    }

    fn sharing(&self, occurrence: Occurrence, limit: usize) -> Vec<Occurrence> {
        let context = self.store.sightings[occurrence.cut as usize].context;
        let all = self.visible(self.store.of_context(context));
        all.filter(|other| *other != occurrence)
            .take(limit)
            .collect()
    }

    fn mark(&self, occurrence: Occurrence) -> Cut {
        let sighting = &self.store.sightings[occurrence.cut as usize];
        self.store
            .dissection(sighting.sample)
            .cut(sighting.part as usize, &sighting.ports)
    }

    fn derives(&mut self, index: usize, control: &Control) -> Result<bool> {
        if index < self.read || self.stars_seen_by[index] >= self.read {
            return Ok(index < self.read);
        }
        let recognition = self.recognise(&self.samples.clone()[index], control);
        Ok(recognition.map_err(|e| self.blame(index, e))?.derived)
    }

    fn last_novelty(&self) -> Option<usize> {
        self.stars_seen_by.iter().copied().max()
    }

    fn grammar(&mut self, form: Form, control: &Control) -> Result<GraphGrammar> {
        match form {
            Form::Raw => Listing::new(self, self.pieces()).raw_grammar(|_| true, control),
            Form::Readable => Listing::new(self, self.start())
                .readable_grammar(control)?
                .simplified(control),
        }
    }

    fn rules_of(&mut self, components: &[Piece], limit: usize) -> GraphGrammar {
        Listing::new(self, components.iter().copied()).excerpt(limit)
    }

    fn rules_for(&mut self, sample: &Graph, control: &Control) -> Result<GraphGrammar> {
        if self.piece_count() <= FEW_PIECES
            || sample.edge_count() + sample.vertex_count() > MOST_ATOMS
        {
            return self.grammar(Form::Raw, control);
        }
        let useful = self.recognise(sample, control)?.pieces;
        Listing::new(self, self.start()).restricted(&useful, control)
    }
}
