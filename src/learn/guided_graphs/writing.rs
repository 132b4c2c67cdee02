//! From the best draft and the habits to the grammar that the user gets.

use itertools::Itertools;

use super::compile::{Compiled, MOST_TRIES, compile};
use super::draft::Draft;
use super::inquiry::Inquiry;
use super::prune::pruned;
use super::spelling::Spelling;
use super::store::{Id, Store};
use crate::grammar::{Form, Language, Nonterminal, Parser, Rules, Sampling};
use crate::graphs::{Call, GraphBody, GraphGrammar};
use crate::model::{Control, Result};

/// Unfolding is not tried in a grammar with more rules than this.
const MOST_UNFOLDED: usize = 400;
/// A pruned grammar must accept this many random graphs of the whole, of up to this many edges.
const CHECKS: usize = 200;
const MOST_CHECKED_EDGES: usize = 50;
/// How often pruning starts again with the graphs that it lost.
const MOST_ATTEMPTS: usize = 3;
/// The work of one attempt, for a grammar to keep and for one that is only shown for a while.
const FINAL_WORK: usize = 80_000_000;
const PASSING_WORK: usize = 1_500_000;

/// Writes down what an inquiry has found.
pub struct Writer<'a> {
    /// The inquiry's own store is left alone, so that watching does not change what is asked.
    store: Store,
    spelling: &'a Spelling,
    control: &'a Control,
    compiled: Compiled,
    /// Graphs that pruning must not lose.
    members: Vec<Id>,
}

impl<'a> Writer<'a> {
    /// If the habits take too many rules, the grammar is the list of the members.
    pub fn new(inquiry: &'a Inquiry, control: &'a Control) -> Result<Self> {
        let (mut store, spelling) = (Store::new(control), &inquiry.spelling);
        let members = inquiry
            .members
            .iter()
            .map(|&graph| store.add(inquiry.store[graph].clone()));
        let members = members.collect_vec();
        let draft = inquiry.best.moved(&inquiry.store, &mut store);
        let compiled = compile(
            &store,
            &draft,
            &inquiry.habits,
            spelling,
            MOST_TRIES,
            control,
        )?
        .unwrap_or_else(|| Compiled::of_listing(&store, &members, spelling));
        Ok(Self {
            store,
            spelling,
            control,
            compiled,
            members,
        })
    }

    /// The grammar with every rule.
    pub fn whole(&self) -> Result<GraphGrammar> {
        self.readable(&self.compiled.draft)
    }

    /// The grammar to show between two samples or two questions, pruned in haste.
    pub fn passing(mut self) -> Result<GraphGrammar> {
        self.pruned(PASSING_WORK)
    }

    /// The grammar to keep. It is pruned only if a second test finds nothing lost.
    pub fn lasting(mut self) -> Result<GraphGrammar> {
        let whole = self.whole()?;
        for attempt in 0..MOST_ATTEMPTS {
            let pruned = self.pruned(FINAL_WORK)?;
            if pruned.rules.len() >= whole.rules.len() {
                break;
            }
            let (parser, known) = (pruned.prepare(self.control)?, self.members.len());
            let graphs = whole.generate(CHECKS, Sampling::Random(attempt as u64), self.control)?;
            for graph in graphs
                .iter()
                .filter(|graph| graph.edge_count() <= MOST_CHECKED_EDGES)
            {
                if self.members.len() < known + MOST_ATTEMPTS
                    && !parser.accepts(graph, self.control)?
                {
                    self.members
                        .extend(self.spelling.shape(graph).map(|lost| self.store.add(lost)));
                }
            }
            if self.members.len() == known {
                return Ok(pruned);
            }
        }
        Ok(whole)
    }

    fn pruned(&mut self, work: usize) -> Result<GraphGrammar> {
        let draft = pruned(
            &mut self.store,
            &self.compiled.draft,
            &self.members,
            work,
            self.control,
        )?;
        self.readable(&draft)
    }

    /// Some of the compiled rules as a grammar, with few rules and few nonterminals.
    fn readable(&self, draft: &Draft) -> Result<GraphGrammar> {
        let mut rules = Rules::default();
        for _ in 0..draft.names() {
            rules.declare("");
        }
        for rule in draft.rules() {
            let body = rule.body(&self.store);
            let calls = body.calls().map(|call| Call {
                nonterminal: Nonterminal(call.name.into()),
                arguments: call.ends().iter().map(|&end| end.into()).collect(),
            });
            let body = GraphBody {
                rank: body.rank.into(),
                labels: self.compiled.labels[rule].clone(),
                edges: self.spelling.edges(&body).collect(),
                calls: calls.collect(),
            };
            rules.add(Nonterminal(rule.head.into()), body);
        }
        rules.tidy(self.control)?;
        while rules.len() <= MOST_UNFOLDED && rules.unfold_one() {
            rules.tidy(self.control)?;
        }
        for head in rules.nonterminals() {
            rules.rename(head, name(head));
            rules
                .bodies_mut(head)
                .sort_by_key(|body| (body.calls.len(), body.edges.len()));
        }
        let directed = self.spelling.directed;
        Ok(GraphGrammar { rules, directed })
    }
}

/// `S`, then the other letters, then the same with numbers.
fn name(nonterminal: Nonterminal) -> String {
    const LETTERS: &[u8] = b"SABCDEFGHJKLMNPQRTUVWXYZ";
    let letter = char::from(LETTERS[nonterminal.index() % LETTERS.len()]);
    match nonterminal.index() / LETTERS.len() {
        0 => letter.into(),
        round => format!("{letter}{round}"),
    }
}

/// Either form of a grammar. The readable one is made at most once, and kept in `written`.
pub fn in_form(
    form: Form,
    written: &mut Option<GraphGrammar>,
    write: impl FnOnce() -> Result<GraphGrammar>,
) -> Result<GraphGrammar> {
    let readable = match written {
        Some(readable) => readable,
        None => written.insert(write()?),
    };
    Ok(match form {
        Form::Readable => readable.clone(),
        Form::Raw => readable.normal_form(),
    })
}
