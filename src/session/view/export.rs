//! The text of a file that is about to be saved.

use super::trial::grammar_for;
use super::{Lens, Query, Shown, Source, Trial};
use crate::formats::grammars::{Format, components, trees};
use crate::grammar::{Analysis, Form, Parser};
use crate::model::{Control, Error, Result};

/// What to write.
#[derive(Clone, PartialEq)]
pub enum Export<L> {
    /// A grammar in one notation.
    Grammar(Source<L>, Format),
    /// The components of this many samples, in DOT.
    Components(usize),
    /// A derivation, in DOT.
    Tree(Trial<L>),
}

/// See [`Export`].
pub struct ExportView {
    /// The whole file.
    pub text: String,
    /// The number of its lines.
    pub lines: usize,
    /// The start of each of its first lines.
    pub preview: Vec<String>,
    /// What the notation loses.
    pub caveats: Vec<String>,
}

impl<L: Shown> Query<L> for Export<L> {
    type View = ExportView;
    const COSTLY: bool = true;

    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<ExportView> {
        let mut caveats = Vec::new();
        let text = match self {
            Self::Grammar(source, format) => {
                let form = if *format == Format::Raw {
                    Form::Raw
                } else {
                    Form::Readable
                };
                let grammar = lens.grammar(source, form, control)?;
                caveats = grammar.caveats(*format);
                grammar.export(*format)?
            }
            Self::Components(read) => {
                let mut bytes = Vec::new();
                components::write(
                    lens.at(*read, control)?.graph,
                    components::Format::Dot,
                    &mut bytes,
                    control,
                )?;
                String::from_utf8_lossy(&bytes).into_owned()
            }
            Self::Tree(trial) => {
                let sample = L::typed(&trial.text)?;
                let grammar = grammar_for(lens, &trial.source, &sample, control)?;
                match grammar
                    .prepare(control)?
                    .analyse(&sample, trial.nth, control)?
                {
                    Analysis::Derived { derivation, .. } => trees::dot(&*grammar, &derivation),
                    Analysis::Rejected(reason) => {
                        return Err(Error::Settings(format!("there is no tree: {reason}")));
                    }
                }
            }
        };
        let preview = text
            .lines()
            .take(500)
            .map(|line| line.chars().take(300).collect());
        Ok(ExportView {
            lines: text.lines().count(),
            preview: preview.collect(),
            caveats,
            text,
        })
    }
}
