//! What the panes of a tab share: what it is about, and what one pane selects for the others.

use std::ops::Range;
use std::sync::Arc;

use crate::grammar::{Form, Piece, Step};
use crate::session::view::{Pair, Snapshot};
use crate::tui::figures::Drawn;

#[derive(Default)]
pub struct LearnTab {
    /// The selected sample, by its index in the session.
    pub sample: Option<usize>,
    /// The text last looked for among the samples.
    pub sought: String,
    /// The selected component, and its name.
    pub component: Option<(Piece, String)>,
    /// A component to select as soon as its row is known.
    pub wanted_component: Option<String>,
    /// The row that was last found so, and the text that it was found by.
    pub found_component: Option<(usize, String)>,
    pub visible_components: Range<usize>,
    /// The piece of the rebuild that the walk through Algorithm 1 has reached.
    pub walked: usize,
}

pub struct GrammarTab<L> {
    pub form: Form,
    /// Only the rules that hold this text are listed.
    pub filter: String,
    /// The selected rule, and its grammar.
    pub rule: Option<(Arc<L>, Step)>,
    /// A nonterminal to select as soon as its row is known.
    pub wanted_rule: Option<String>,
    /// The seed of the generated members; without one they are the shortest.
    pub seed: Option<u64>,
}

impl<L> Default for GrammarTab<L> {
    fn default() -> Self {
        Self {
            form: Form::Readable,
            filter: String::new(),
            rule: None,
            wanted_rule: None,
            seed: None,
        }
    }
}

/// What the Why tab explains.
#[derive(Clone)]
pub enum Why<L> {
    /// The latest merge, at whichever step is shown.
    Latest,
    /// The latest merge into the nonterminal with this name.
    Nonterminal(String),
    Pair(Pair),
    /// The merge that lets this text in.
    Accepted(String),
    /// The same, for text that has just been marked as wrong.
    Mistake(String),
    /// The growth of the largest component.
    Growth,
    /// The samples and answers behind a rule.
    Rule(Arc<L>, Step),
    /// The answers most likely to be wrong.
    Suspects,
}

pub struct WhyTab<L: Drawn> {
    pub subject: Why<L>,
    /// The two pieces that the subject has led to.
    pub pair: Option<Pair>,
    /// The two samples of the selected link.
    pub link: Option<[usize; 2]>,
    /// The session whose answers are being weighed.
    pub snapshot: Option<Snapshot<L>>,
}

impl<L: Drawn> Default for WhyTab<L> {
    fn default() -> Self {
        Self {
            subject: Why::Latest,
            pair: None,
            link: None,
            snapshot: None,
        }
    }
}

impl<L: Drawn> WhyTab<L> {
    /// Stays on the same two pieces, whatever merges come and go.
    pub fn pin_pair(&mut self) {
        use Why::{Accepted, Latest, Mistake, Nonterminal};
        let drifts = matches!(
            self.subject,
            Latest | Nonterminal(_) | Accepted(_) | Mistake(_)
        );
        if let Some(pair) = self.pair.as_ref().filter(|_| drifts) {
            self.subject = Why::Pair(pair.clone());
        }
    }
}
