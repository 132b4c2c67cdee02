//! Graphs as a kind.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Kind, other_kind, substitution};
use crate::formats::grammars::AnyGrammar;
use crate::formats::samples::dot::parse_graph;
use crate::formats::samples::{SampleFormat, SampleSet, Samples};
use crate::grammar::SubstitutionGraph;
use crate::graphs::{Bounds, FragmentIndex, Graph, GraphGrammar};
use crate::learn::exhaustive::Exhaustive;
use crate::learn::guided_graphs::GuidedGraphs;
use crate::learn::{Algorithm, Evidence, Learner, Settings};
use crate::model::{Control, Result};
use crate::strings::Tokens;

impl Kind for GraphGrammar {
    const NAME: &'static str = "graphs";
    const FORMAT: SampleFormat = SampleFormat::Dot;
    const ASKS_PERSON: bool = true;
    const ORACLE_TOKENS: Option<Tokens> = None;

    fn resolve(settings: &mut Settings, _: &[Graph]) {
        // The learners raise the rank and the degree as the samples demand.
        settings.tokens = None;
    }

    fn size(sample: &Graph, _: &Settings) -> usize {
        sample.edge_count()
    }

    fn rank(body: &Self::Body) -> usize {
        body.rank
    }

    fn refusals(
        samples: &[Graph],
        settings: &Settings,
        control: &Control,
    ) -> Result<Vec<(usize, String)>> {
        let Settings { rank, degree, .. } = *settings;
        Bounds { rank, degree }.refusals(samples, control)
    }

    fn learner(
        evidence: Evidence<Graph>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Box<dyn Learner<Self>>> {
        match settings.learner {
            None | Some(Algorithm::Substitution) => substitution(evidence, settings, control),
            Some(Algorithm::Guided) => Ok(Box::new(GuidedGraphs::new(evidence, settings)?)),
            Some(Algorithm::Exhaustive) => Ok(Box::new(Exhaustive::new(evidence, settings)?)),
        }
    }

    fn substitution_graph(
        samples: Arc<[Graph]>,
        settings: &Settings,
        _: &Control,
    ) -> Result<Box<dyn SubstitutionGraph<Self>>> {
        Ok(Box::new(FragmentIndex::new(samples, settings.rank)))
    }

    fn read_sample(text: &str) -> Result<Graph> {
        parse_graph("the graph", text, false)
    }

    fn write_sample(sample: &Graph) -> Cow<'_, str> {
        Cow::Owned(sample.named_text())
    }

    fn brief(sample: &Graph) -> Cow<'_, str> {
        Cow::Owned(sample.one_line())
    }

    fn sample_set(samples: Samples) -> Result<SampleSet<Graph>> {
        match samples {
            Samples::Graphs(set) => Ok(set),
            Samples::Strings(set) => Err(other_kind::<Self, _>(&set)),
        }
    }

    fn of_grammar(grammar: AnyGrammar) -> Option<Self> {
        match grammar {
            AnyGrammar::Graphs(grammar) => Some(grammar),
            AnyGrammar::Strings(_) => None,
        }
    }
}
