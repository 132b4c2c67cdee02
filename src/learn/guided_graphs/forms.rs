//! A compiled draft as a grammar to be read.

use itertools::Itertools;

use super::compile::Compiled;
use super::spelling::Spelling;
use super::store::Store;
use crate::grammar::{Body, Nonterminal, Rules};
use crate::graphs::{Call, GraphBody, GraphGrammar};

/// Unfolding is not tried in a grammar with more rules than this.
const MAX_UNFOLDED: usize = 400;

/// The grammar with few rules and few nonterminals.
pub fn readable(store: &Store, compiled: &Compiled, spelling: &Spelling) -> GraphGrammar {
    let mut rules = Rules::default();
    for _ in 0..compiled.draft.names() {
        rules.declare("");
    }
    for rule in compiled.draft.rules() {
        let body = rule.body(store);
        let calls = body.calls().map(|call| Call {
            nonterminal: Nonterminal(call.name.into()),
            arguments: call.ends().iter().map(|&end| end.into()).collect(),
        });
        let body = GraphBody {
            rank: body.rank.into(),
            labels: compiled.labels[rule].clone(),
            edges: spelling.edges(&body).collect(),
            calls: calls.collect(),
        };
        rules.add(Nonterminal(rule.head.into()), body);
    }
    rules.tidy();
    while rules.len() <= MAX_UNFOLDED && unfold_one(&mut rules) {
        rules.tidy();
    }
    for head in rules.nonterminals() {
        rules.rename(head, name(head));
        rules
            .bodies_mut(head)
            .sort_by_key(|body| (body.calls.len(), body.edges.len()));
    }
    GraphGrammar {
        rules,
        directed: spelling.directed,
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

/// Puts the rules of some nonterminal that is used once in the place of that use.
fn unfold_one(rules: &mut Rules<GraphBody>) -> bool {
    let uses = rules.nonterminals().flat_map(|head| {
        rules
            .bodies(head)
            .iter()
            .enumerate()
            .flat_map(move |(at, body)| {
                body.nonterminals()
                    .enumerate()
                    .map(move |(nth, used)| (used, (head, at, nth)))
            })
    });
    let uses = uses.into_group_map();
    let once = rules
        .nonterminals()
        .skip(1)
        .find_map(|used| match uses.get(&used)?[..] {
            [place] => Some((used, place)),
            _ => None,
        });
    let Some((used, (head, at, nth))) = once else {
        return false;
    };
    let outer = rules.bodies_mut(head).remove(at);
    for inner in std::mem::take(rules.bodies_mut(used)) {
        rules.add(head, outer.substitute(nth, &inner));
    }
    true
}

//DEBUG
pub fn debug_shape(s: &super::shape::Shape) -> String {
    use super::shape::Kind::*;
    s.items
        .iter()
        .map(|i| {
            let e = i.ends();
            let l = if i.name == 0 {
                String::new()
            } else {
                ((b'a' + (i.name as u8 - 1) % 26) as char).to_string()
            };
            match i.kind {
                Edge => format!("{}-{l}{}", e[0], e[1]),
                Arc => format!("{}{l}>{}", e[0], e[1]),
                Tag => format!("{}:{l}", e[0]),
                Call => format!(
                    "{}({})",
                    name(Nonterminal(i.name.into())),
                    e.iter().join(",")
                ),
            }
        })
        .join(" ")
}
pub fn debug(store: &Store, d: &super::draft::Draft) -> String {
    d.rules()
        .iter()
        .take(30)
        .map(|r| {
            format!(
                "{}/{} = {}",
                name(Nonterminal(r.head.into())),
                store[r.skeleton].rank,
                debug_shape(&r.body(store))
            )
        })
        .join(" ; ")
}
