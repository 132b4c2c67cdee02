//! How samples, contexts and derivations of each kind are put into words.

use std::borrow::Cow;

use itertools::Itertools;

use crate::formats::samples::smiles;
use crate::model::wording::count;

use crate::formats::text::compose;
use crate::grammar::{Derivation, Language, Nonterminal, Step};
use crate::graphs::{self, Graph, GraphGrammar, Label};
use crate::model::{Result, Sample};
use crate::session::Kind;
use crate::strings::{StringGrammar, Symbol};

/// One node of a tree in preorder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeNode {
    /// The root's is 0.
    pub depth: usize,
    /// A nonterminal's name, or a token.
    pub label: String,
    /// Whether it is a token.
    pub terminal: bool,
}

/// A kind of language that can be looked at.
pub trait Shown: Kind + PartialEq {
    /// What a piece is called.
    const PIECE: &'static str;
    /// Whether samples are read as text rather than drawn.
    const IS_TEXT: bool;

    /// The sample that a person means by this text.
    fn typed(text: &str) -> Result<Self::Sample> {
        Self::read_sample(&compose(Cow::Borrowed(text)))
    }

    /// A sample in a few characters, for a narrow list.
    fn label(sample: &Self::Sample) -> String;

    /// A rule's right side, which is `ε` if it is empty.
    fn body_shown(&self, body: &Self::Body) -> String {
        let text = self.body_text(body);
        if text.is_empty() { "ε".into() } else { text }
    }

    /// The same where its text has no room.
    fn body_label(&self, body: &Self::Body) -> String {
        self.body_shown(body)
    }

    /// What stands before and after a piece.
    fn context(sample: &Self::Sample, mark: &<Self::Sample as Sample>::Mark) -> [String; 2];

    /// The sample with another piece, given as text, in the marked place.
    fn fill(
        sample: &Self::Sample,
        mark: &<Self::Sample as Sample>::Mark,
        piece: &str,
    ) -> Option<Self::Sample>;

    /// Each way to write a piece as two, where pieces are text.
    fn splits(&self, piece: &str) -> Vec<[String; 2]>;

    /// The piece that these leaves of a tree spell, where pieces are text.
    fn spell(&self, leaves: &[&str]) -> Option<String>;

    /// A derivation as a tree.
    fn tree(&self, derivation: &Derivation, sample: &Self::Sample) -> Vec<TreeNode>;

    /// A rule on one line.
    fn rule_text(&self, head: Nonterminal, body: &Self::Body) -> String {
        format!("{} → {}", self.head_text(head), self.body_shown(body))
    }
}

impl Shown for StringGrammar {
    const PIECE: &'static str = "substring";
    const IS_TEXT: bool = true;

    fn label(sample: &String) -> String {
        if sample.is_empty() { "(empty)" } else { sample }.into()
    }

    fn context(sample: &String, mark: &std::ops::Range<usize>) -> [String; 2] {
        [
            sample[..mark.start].to_owned(),
            sample[mark.end..].to_owned(),
        ]
    }

    fn fill(sample: &String, mark: &std::ops::Range<usize>, piece: &str) -> Option<String> {
        Some(Self::context(sample, mark).join(piece))
    }

    fn splits(&self, piece: &str) -> Vec<[String; 2]> {
        let tokens: Vec<&str> = self.tokens.split(piece).collect();
        let join = |part: &[&str]| self.tokens.join(part.iter().copied());
        (1..tokens.len())
            .map(|at| [join(&tokens[..at]), join(&tokens[at..])])
            .collect()
    }

    fn spell(&self, leaves: &[&str]) -> Option<String> {
        Some(self.tokens.join(leaves.iter().copied()))
    }

    fn tree(&self, derivation: &Derivation, sample: &String) -> Vec<TreeNode> {
        let (mut steps, mut tokens) = (derivation.0.iter(), self.tokens.split(sample));
        let root = Symbol::Nonterminal(Nonterminal::START);
        let (mut to_come, mut nodes) = (vec![(0, Some(&root))], Vec::new());
        while let Some((depth, symbol)) = to_come.pop() {
            let (label, terminal) = match symbol {
                None => ("ε".to_owned(), true),
                Some(Symbol::Class(_)) => (tokens.next().unwrap_or_default().to_owned(), true),
                Some(Symbol::Terminal(text)) => {
                    self.tokens.split(text).zip(&mut tokens).for_each(drop);
                    (text.to_string(), true)
                }
                Some(Symbol::Nonterminal(head)) => {
                    let body = steps
                        .next()
                        .map_or(&[][..], |step| &step.body(&self.rules)[..]);
                    to_come.extend(body.is_empty().then_some((depth + 1, None)));
                    to_come.extend(body.iter().rev().map(|symbol| (depth + 1, Some(symbol))));
                    (self.rules.name(*head).to_owned(), false)
                }
            };
            nodes.push(TreeNode {
                depth,
                label,
                terminal,
            });
        }
        nodes
    }
}

impl Shown for GraphGrammar {
    const PIECE: &'static str = "fragment";
    const IS_TEXT: bool = false;

    /// DOT, or a molecule in SMILES. Only a lone name could be either, and a small letter is
    /// then a vertex.
    fn typed(text: &str) -> Result<Graph> {
        let is_vertex = matches!(text.trim().as_bytes(), [b'a'..=b'z']);
        let graph = match smiles::parse(text.trim()) {
            Ok(molecule) if !is_vertex => molecule,
            _ => Self::read_sample(&compose(Cow::Borrowed(text)))?,
        };
        if graph.names().is_some() {
            return Ok(graph);
        }
        // The reason for a no must call the vertices what the drawing does.
        let letters = (0..graph.vertex_count())
            .map(graphs::vertex_name)
            .collect_vec();
        Ok(graph.with_names(&letters))
    }

    /// `4 v  3 e  C3 O`.
    fn label(sample: &Graph) -> String {
        let (vertices, edges) = (sample.vertex_count(), sample.edge_count());
        let labels = (0..vertices).map(|vertex| sample.label(vertex).clone());
        let formula = formula(labels, sample.edges().map(|edge| edge.label));
        format!("{vertices:>2} v {edges:>2} e  {formula}")
    }

    /// `2 edges (C O), A`.
    fn body_label(&self, body: &Self::Body) -> String {
        let on_edges = body.edges.iter().map(|edge| edge.label.clone());
        let formula = formula(body.labels.iter().cloned(), on_edges);
        let mut own = count(body.edges.len(), "edge");
        own.extend((!formula.is_empty()).then(|| format!(" ({formula})")));
        let is_needed = !body.edges.is_empty() || !formula.is_empty() || body.calls.is_empty();
        let edges = is_needed.then_some(own);
        let calls = body
            .calls
            .iter()
            .map(|call| self.rules.name(call.nonterminal).to_owned());
        edges.into_iter().chain(calls).join(", ")
    }

    fn context(sample: &Graph, mark: &graphs::Cut) -> [String; 2] {
        let outside = sample.edge_count() - mark.edges.len();
        let edges = match outside {
            0 => String::new(),
            _ => count(outside, "edge") + " + ",
        };
        [edges, String::new()]
    }

    fn fill(_: &Graph, _: &graphs::Cut, _: &str) -> Option<Graph> {
        None
    }

    fn splits(&self, _: &str) -> Vec<[String; 2]> {
        Vec::new()
    }

    fn spell(&self, _: &[&str]) -> Option<String> {
        None
    }

    fn tree(&self, derivation: &Derivation, _: &Graph) -> Vec<TreeNode> {
        let node = |(depth, step): (usize, Step)| TreeNode {
            depth,
            label: self.rule_text(step.head, step.body(self.rules())),
            terminal: false,
        };
        derivation.walk(self.rules()).map(node).collect()
    }
}

/// The labels of the vertices or, if they have none, of the edges, counted as in `C3 O`.
fn formula(vertices: impl Iterator<Item = Label>, edges: impl Iterator<Item = Label>) -> String {
    let is_label = |label: &Label| !label.is_empty();
    let mut labels = vertices.filter(is_label).collect_vec();
    if labels.is_empty() {
        labels.extend(edges.filter(is_label));
    }
    let counted = labels.into_iter().sorted().dedup_with_count();
    let mut terms = counted.map(|(times, label)| match times {
        1 => label.to_string(),
        _ if label.ends_with(|c: char| c.is_ascii_digit()) => format!("{label}×{times}"),
        _ => format!("{label}{times}"),
    });
    terms.join(" ")
}
