//! Reading graph grammars: DOT statements, plus nonterminals applied to vertices.
//!
//! ```
//! use subgram::formats::graph_grammar;
//! use subgram::grammar::{Language, Sampling};
//!
//! let text = "S -> { a -- b; P(a, b) }
//!             P(a, b) -> { a -- m -- b } | { a -- m; P(m, b) }";
//! let cycles = graph_grammar::read("cycles", text)?;
//! let smallest = cycles.generate(2, Sampling::Shortest, &Default::default())?;
//! assert_eq!([smallest[0].edge_count(), smallest[1].edge_count()], [3, 4]);
//! # Ok::<(), subgram::Error>(())
//! ```

#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::samples::dot::{Id, Lexer, Token};
use crate::grammar::{Nonterminal, Rules};
use crate::graphs::{Call, Edge, GraphBody, GraphGrammar, Label, MOST_PORTS};
use crate::model::Result;

/// Reads a grammar, whose first head is the start. Errors name `file`.
pub fn read(file: &str, text: &str) -> Result<GraphGrammar> {
    let mut reader = Reader {
        lexer: Lexer::new(file, text)?,
        heads: IndexMap::default(),
        directed: None,
    };
    let mut bodies = reader.rule()?;
    while *reader.lexer.peek() != Token::End {
        bodies.extend(reader.rule()?);
    }
    let mut rules = Rules::default();
    for name in reader.heads.keys() {
        rules.declare(name);
    }
    for (head, body) in bodies {
        rules.add(head, reader.resolve(body)?);
    }
    Ok(GraphGrammar {
        rules,
        directed: reader.directed.unwrap_or(false),
    })
}

/// A name, and the byte where it stands.
struct Name {
    text: String,
    at: usize,
}

/// A body whose calls may name nonterminals that come later in the file.
#[derive(Default)]
struct Draft {
    rank: usize,
    /// Ports first.
    vertices: IndexMap<String, Label, FxBuildHasher>,
    edges: Vec<Edge>,
    calls: Vec<(Name, Vec<usize>)>,
    /// Statements that are just a name: a vertex, or a nonterminal with no ports.
    lone: Vec<Name>,
}

impl Draft {
    fn vertex(&mut self, name: &Name) -> usize {
        let entry = self.vertices.entry(name.text.clone());
        let vertex = entry.index();
        entry.or_default();
        vertex
    }
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    /// The rank of each head.
    heads: IndexMap<String, usize, FxBuildHasher>,
    directed: Option<bool>,
}

impl Reader<'_> {
    fn rule(&mut self) -> Result<Vec<(Nonterminal, Draft)>> {
        let name = self.name("a rule, such as `S -> { a -- b }`")?;
        let ports = self.arguments()?.unwrap_or_default();
        let head = self.declare(name, ports.len())?;
        if *self.lexer.peek() != (Token::Edge { directed: true }) {
            return Err(self.lexer.expected("`->`"));
        }
        self.lexer.advance()?;
        let mut bodies = vec![(head, self.body(&ports)?)];
        while self.lexer.eat('|')? {
            bodies.push((head, self.body(&ports)?));
        }
        self.lexer.eat(';')?;
        Ok(bodies)
    }

    fn declare(&mut self, name: Name, rank: usize) -> Result<Nonterminal> {
        if self.heads.is_empty() && rank > 0 {
            return Err(self.lexer.error_at(
                name.at,
                "the first rule's head is the start, and can have no ports",
            ));
        }
        self.heads.entry(name.text.clone()).or_insert(rank);
        self.nonterminal(&name, rank)
    }

    fn nonterminal(&self, name: &Name, rank: usize) -> Result<Nonterminal> {
        let shown = name.text.escape_debug();
        let cause = match self.heads.get_full(&name.text) {
            Some((at, _, &known)) if known == rank => return Ok(Nonterminal(at as u32)),
            Some((_, _, known)) => {
                format!("`{shown}` has rank {known} in its first rule, but rank {rank} here")
            }
            None => format!("`{shown}` has no rule"),
        };
        Err(self.lexer.error_at(name.at, cause))
    }

    fn name(&mut self, what: &str) -> Result<Name> {
        let at = self.lexer.offset();
        Ok(Name {
            text: self.lexer.id(what)?.label().into_owned(),
            at,
        })
    }

    /// `(a, b)`, if a bracket comes next.
    fn arguments(&mut self) -> Result<Option<Vec<Name>>> {
        if !self.lexer.eat('(')? {
            return Ok(None);
        }
        let mut names: Vec<Name> = Vec::new();
        while !self.lexer.eat(')')? {
            if !names.is_empty() && !self.lexer.eat(',')? {
                return Err(self.lexer.expected("`,` or `)`"));
            }
            let name = self.name("a vertex")?;
            if names.iter().any(|earlier| earlier.text == name.text) {
                return Err(self
                    .lexer
                    .error_at(name.at, "this vertex is repeated: ports must be distinct"));
            } else if names.len() == MOST_PORTS {
                return Err(self.lexer.error_at(
                    name.at,
                    format!("a nonterminal may have at most {MOST_PORTS} ports"),
                ));
            }
            names.push(name);
        }
        Ok(Some(names))
    }

    fn body(&mut self, ports: &[Name]) -> Result<Draft> {
        let mut draft = Draft {
            rank: ports.len(),
            ..Draft::default()
        };
        for port in ports {
            draft.vertex(port);
        }
        self.lexer.expect('{')?;
        while !self.lexer.eat('}')? {
            if !self.lexer.eat(';')? {
                self.statement(&mut draft)?;
            }
        }
        Ok(draft)
    }

    fn statement(&mut self, draft: &mut Draft) -> Result<()> {
        let is_default = |id: &Id| {
            ["node", "edge", "graph", "subgraph"]
                .iter()
                .any(|word| id.is_keyword(word))
        };
        if matches!(self.lexer.peek(), Token::Id(id) if is_default(id)) {
            let cause =
                "a body can have no defaults or subgraphs: label each vertex and edge itself";
            return Err(self.lexer.error_at(self.lexer.offset(), cause));
        }
        let name = self.name("a vertex, a nonterminal or `}`")?;
        if let Some(arguments) = self.arguments()? {
            let arguments = arguments
                .iter()
                .map(|argument| draft.vertex(argument))
                .collect();
            draft.calls.push((name, arguments));
        } else if matches!(self.lexer.peek(), Token::Edge { .. }) {
            self.edges(&name, draft)?;
        } else if let Some(label) = self.label()? {
            let vertex = draft.vertex(&name);
            if vertex < draft.rank {
                let cause = "a port can have no label here: it has one where its vertex is new";
                return Err(self.lexer.error_at(name.at, cause));
            }
            draft.vertices[vertex] = label;
        } else {
            draft.lone.push(name);
        }
        Ok(())
    }

    fn edges(&mut self, first: &Name, draft: &mut Draft) -> Result<()> {
        let mut path = vec![draft.vertex(first)];
        while let Token::Edge { directed } = *self.lexer.peek() {
            if *self.directed.get_or_insert(directed) != directed {
                let cause = "a grammar cannot mix `--` and `->` edges; is a `}` missing, or is this the wrong kind?";
                return Err(self.lexer.error_at(self.lexer.offset(), cause));
            }
            self.lexer.advance()?;
            path.push(draft.vertex(&self.name("a vertex")?));
        }
        let label = self.label()?.unwrap_or_default();
        let edge = |ends: &[usize]| Edge {
            from: ends[0],
            to: ends[1],
            label: label.clone(),
        };
        draft.edges.extend(path.windows(2).map(edge));
        Ok(())
    }

    fn label(&mut self) -> Result<Option<Label>> {
        Ok(self.lexer.attributes()?.map(|label| label.label().into()))
    }

    fn resolve(&self, mut draft: Draft) -> Result<GraphBody> {
        for name in std::mem::take(&mut draft.lone) {
            if self.heads.contains_key(&name.text) && !draft.vertices.contains_key(&name.text) {
                draft.calls.push((name, Vec::new()));
            } else {
                draft.vertex(&name);
            }
        }
        let calls = draft.calls.into_iter().map(|(name, arguments)| {
            Ok(Call {
                nonterminal: self.nonterminal(&name, arguments.len())?,
                arguments,
            })
        });
        Ok(GraphBody {
            rank: draft.rank,
            labels: draft.vertices.into_values().skip(draft.rank).collect(),
            edges: draft.edges,
            calls: calls.collect::<Result<_>>()?,
        })
    }
}
