//! Strings as a kind.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Kind, other_kind, substitution};
use crate::formats::grammars::AnyGrammar;
use crate::formats::samples::{SampleFormat, SampleSet, Samples};
use crate::grammar::SubstitutionGraph;
use crate::learn::guided_strings::GuidedStrings;
use crate::learn::{Algorithm, Evidence, Learner, Settings};
use crate::model::{Control, Error, Result};
use crate::strings::index::{SubstringIndex, first_excess};
use crate::strings::{StringGrammar, Tokens};

impl Kind for StringGrammar {
    const NAME: &'static str = "strings";
    const FORMAT: SampleFormat = SampleFormat::Lines;
    const ASKS_PERSON: bool = false;
    const ORACLE_TOKENS: Option<Tokens> = Some(Tokens::Text);

    fn resolve(settings: &mut Settings, samples: &[String]) {
        settings
            .tokens
            .get_or_insert_with(|| Tokens::guess(samples));
    }

    fn size(sample: &String, settings: &Settings) -> usize {
        tokens(settings).spans(sample).count()
    }

    fn rank(_: &Self::Body) -> usize {
        0
    }

    fn refusals(
        samples: &[String],
        settings: &Settings,
        _: &Control,
    ) -> Result<Vec<(usize, String)>> {
        if settings.learner == Some(Algorithm::Exhaustive) {
            return Err(for_graphs_only());
        }
        let each = samples.chunks(1).enumerate();
        let refused = each.filter_map(|(at, one)| Some((at, first_excess(one, tokens(settings))?)));
        Ok(refused.map(|(at, excess)| (at, excess.cause)).collect())
    }

    fn learner(
        evidence: Evidence<String>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Box<dyn Learner<Self>>> {
        match settings.learner {
            None | Some(Algorithm::Substitution) => substitution(evidence, settings, control),
            Some(Algorithm::Guided) => Ok(Box::new(GuidedStrings::new(evidence, settings)?)),
            Some(Algorithm::Exhaustive) => Err(for_graphs_only()),
        }
    }

    fn substitution_graph(
        samples: Arc<[String]>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Box<dyn SubstitutionGraph<Self>>> {
        let index = SubstringIndex::build(samples, tokens(settings), control)?;
        Ok(Box::new(index))
    }

    fn read_sample(text: &str) -> Result<String> {
        Ok(text.to_owned())
    }

    fn brief(sample: &String) -> Cow<'_, str> {
        Cow::Borrowed(sample)
    }

    fn sample_set(samples: Samples) -> Result<SampleSet<String>> {
        match samples {
            Samples::Strings(set) => Ok(set),
            Samples::Graphs(set) => Err(other_kind::<Self, _>(&set)),
        }
    }

    fn of_grammar(grammar: AnyGrammar) -> Option<Self> {
        match grammar {
            AnyGrammar::Strings(grammar) => Some(grammar),
            AnyGrammar::Graphs(_) => None,
        }
    }
}

fn for_graphs_only() -> Error {
    Error::Settings(
        "the exhaustive learner is for graphs: for strings choose --learner guided".into(),
    )
}

fn tokens(settings: &Settings) -> Tokens {
    settings.tokens.unwrap_or(Tokens::Text)
}
