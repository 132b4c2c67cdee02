//! A worker's means of looking at a session: the substitution graph and the grammar at any step.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shown;
use crate::grammar::{Form, Merge, Occurrence, Piece, SubstitutionGraph};
use crate::learn::Settings;
use crate::model::{Control, Result, Sample};
use crate::session::{Names, Scorer};

/// A grammar that a learner held, in both forms.
#[derive(Debug)]
pub struct Hypothesis<L> {
    /// The readable form.
    pub readable: L,
    /// The raw form.
    pub raw: L,
}

/// Where the grammar of a step comes from.
#[derive(Clone, Debug)]
pub enum Source<L> {
    /// Algorithm 1 on this many samples. It is read from the index, so no step needs storing.
    Substitution(usize),
    /// A learner that asks.
    Learned(Arc<Hypothesis<L>>),
}

impl<L> PartialEq for Source<L> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Substitution(a), Self::Substitution(b)) => a == b,
            (Self::Learned(a), Self::Learned(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// The samples, and an index of them that is built when first needed.
pub struct Lens<L: Shown> {
    pub(super) samples: Arc<[L::Sample]>,
    pub(super) settings: Settings,
    pub(super) scorer: Option<(Vec<PathBuf>, Scorer<L>)>,
    graph: Option<Box<dyn SubstitutionGraph<L>>>,
    names: Arc<Names>,
    /// The last grammar built in each form: the readable one of a corpus is costly.
    grammars: [Option<(Source<L>, Arc<L>)>; 2],
}

/// The substitution graph at one step, with the user's names.
pub(super) struct Moment<'a, L: Shown> {
    pub graph: &'a mut dyn SubstitutionGraph<L>,
    pub samples: &'a [L::Sample],
    names: Names,
}

/// The size of the grammar and the graph at a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub pieces: usize,
    pub merges: usize,
}

impl<L: Shown> Lens<L> {
    /// A lens on these samples, in reading order.
    pub fn new(samples: Arc<[L::Sample]>, settings: Settings) -> Self {
        Self {
            samples,
            settings,
            scorer: None,
            graph: None,
            names: Arc::default(),
            grammars: [None, None],
        }
    }

    pub(super) fn set_names(&mut self, names: Arc<Names>) {
        if !Arc::ptr_eq(&self.names, &names) {
            (self.names, self.grammars) = (names, [None, None]);
        }
    }

    /// A lens on the first `read` samples with one of them, and its repeats, left out.
    pub(super) fn without(&self, read: usize, sample: usize) -> Self {
        let key = self.samples[sample].key();
        let others = self.samples[..read]
            .iter()
            .filter(|other| other.key() != key);
        Self::new(others.cloned().collect(), self.settings.clone())
    }

    pub(super) fn at(&mut self, read: usize, control: &Control) -> Result<Moment<'_, L>> {
        let graph = match &mut self.graph {
            Some(graph) => graph,
            empty => empty.insert(L::substitution_graph(
                self.samples.clone(),
                &self.settings,
                control,
            )?),
        };
        graph.seek(read, control)?;
        Ok(Moment {
            names: self.names.inherited(graph.as_ref()),
            graph: graph.as_mut(),
            samples: &self.samples,
        })
    }

    /// The whole grammar, with the user's names.
    pub(super) fn grammar(
        &mut self,
        source: &Source<L>,
        form: Form,
        control: &Control,
    ) -> Result<Arc<L>> {
        if let Some((_, grammar)) = self.grammars[form as usize]
            .as_ref()
            .filter(|g| g.0 == *source)
        {
            return Ok(grammar.clone());
        }
        let grammar = Arc::new(match source {
            Source::Substitution(read) => {
                let moment = self.at(*read, control)?;
                let grammar = moment.graph.grammar(form, control)?;
                moment.renamed(grammar)
            }
            Source::Learned(hypothesis) => {
                let grammar = match form {
                    Form::Readable => &hypothesis.readable,
                    Form::Raw => &hypothesis.raw,
                };
                let mut grammar = grammar.clone();
                self.names.apply(&mut grammar);
                grammar
            }
        });
        self.grammars[form as usize] = Some((source.clone(), grammar.clone()));
        Ok(grammar)
    }

    /// The grammar that the Learn tab shows, if it is small enough to build at every step.
    pub(super) fn small_grammar(
        &mut self,
        source: &Source<L>,
        control: &Control,
    ) -> Result<Option<Arc<L>>> {
        const MOST_PIECES: usize = 300;
        let form = match source {
            Source::Learned(_) => Form::Readable,
            Source::Substitution(read) => {
                if self.at(*read, control)?.graph.piece_count() > MOST_PIECES {
                    return Ok(None);
                }
                Form::Raw
            }
        };
        self.grammar(source, form, control).map(Some)
    }
}

impl<L: Shown> Moment<'_, L> {
    pub fn counts(&self) -> Counts {
        Counts {
            pieces: self.graph.piece_count(),
            merges: self.graph.merges().len(),
        }
    }

    /// The merges made after an earlier step.
    pub fn merges_since(&self, earlier: Counts) -> &[Merge] {
        &self.graph.merges()[earlier.merges..]
    }

    /// The name of a component, or of one that has been absorbed.
    pub fn name(&self, component: Piece) -> String {
        self.names.distinct(&self.graph.name(component))
    }

    /// The component that is shown with this name.
    pub fn named(&self, name: &str) -> Option<Piece> {
        let piece = self.graph.named(self.names.generated(name))?;
        Some(self.graph.component(piece))
    }

    pub fn renamed(&self, mut grammar: L) -> L {
        self.names.apply(&mut grammar);
        grammar
    }

    /// The earliest occurrence in the same context, which stands for that context; `None` if no
    /// other piece has been seen in it.
    pub fn context(&self, occurrence: Occurrence) -> Option<Occurrence> {
        let other = self.graph.sharing(occurrence, 1).pop()?;
        Some(std::cmp::min_by_key(occurrence, other, |o| {
            (o.sample, o.cut)
        }))
    }

    /// The contexts that a piece shares, each with the piece's own occurrence in it.
    pub fn contexts(&self, piece: Piece, limit: usize) -> Vec<(Occurrence, Occurrence)> {
        let occurrences = self.graph.occurrences(piece, limit).into_iter();
        occurrences
            .filter_map(|own| Some((self.context(own)?, own)))
            .collect()
    }

    /// An occurrence of each of two pieces in the first context that they came to share.
    pub fn shared_context(&self, pieces: [Piece; 2], limit: usize) -> Option<[Occurrence; 2]> {
        let first: FxHashMap<_, _> = self.contexts(pieces[0], limit).into_iter().collect();
        let second = self.contexts(pieces[1], limit).into_iter();
        let shared = second.filter_map(|(context, own)| Some([*first.get(&context)?, own]));
        shared.min_by_key(|pair| pair[0].sample.max(pair[1].sample))
    }

    /// An occurrence's context, as `the _ runs`.
    pub fn context_text(&self, occurrence: Occurrence) -> String {
        let cut = self.cut(occurrence);
        format!("{}_{}", cut.left, cut.right)
    }

    pub fn cut(&self, occurrence: Occurrence) -> super::Cut {
        let sample = occurrence.sample as usize;
        let [left, right] = L::context(&self.samples[sample], &self.graph.mark(occurrence));
        super::Cut {
            left,
            piece: self.graph.piece_text(occurrence.piece),
            right,
            sample,
        }
    }
}
