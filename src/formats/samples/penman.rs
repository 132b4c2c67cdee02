//! PENMAN, the notation of Abstract Meaning Representation:
//! `(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))`.
//!
//! A variable is a vertex labelled with its concept, a constant is a vertex of its own, and a
//! role is an arrow, which `-of` turns round.

use rustc_hash::FxHashMap;

use super::source::{MAX_NESTING, excerpt};
use super::{SampleSet, Source};
use crate::graphs::Graph;
use crate::model::Result;
use crate::strings::tokens::quoted_length;

/// AMR's roles that end in `-of` and are no inverses.
const NOT_INVERSE: [&str; 3] = ["consist-of", "prep-on-behalf-of", "prep-out-of"];

pub(super) fn read(source: &Source) -> Result<SampleSet<Graph>> {
    let mut set = SampleSet::new(source.name);
    let mut line = source.line_finder();
    let mut tokens = Tokens {
        text: source.text,
        rest: source.text,
    };
    loop {
        let comments = tokens.skip_space();
        let start = tokens.offset();
        source.control.reach(start)?;
        if tokens.rest.is_empty() {
            return Ok(set);
        }
        match graph(&mut tokens) {
            Ok(graph) => set.push(line(start), name(comments), graph)?,
            Err(cause) => {
                // At the end of the text, the graph that was left open is the better place.
                let at = if tokens.rest.is_empty() {
                    start
                } else {
                    tokens.offset()
                };
                set.reject(line(at), cause)?;
                tokens.recover(start);
            }
        }
    }
}

/// The value of `::id`, else of `::snt`.
fn name(comments: &str) -> Option<&str> {
    let value = |key| {
        comments
            .split_once(key)?
            .1
            .lines()
            .next()?
            .split(" ::")
            .next()
    };
    value("::id ").or_else(|| value("::snt ")).map(str::trim)
}

enum Target<'a> {
    Vertex(usize),
    /// A variable, which may be introduced later, or a constant.
    Atom(&'a str),
}

fn graph<'a>(tokens: &mut Tokens<'a>) -> Result<Graph, String> {
    let mut graph = Graph::new(true);
    let mut variables = FxHashMap::default();
    let mut open_vertex = |tokens: &mut Tokens<'a>| {
        tokens.take("`(`", |token| token == "(")?;
        let variable = tokens.take("a variable", is_atom)?;
        let concept = match tokens.eat("/") {
            true => tokens.take("a concept", is_atom)?,
            false => "",
        };
        let vertex = graph.add_vertex(constant(concept));
        match variables.insert(variable, vertex) {
            Some(_) => Err(format!(
                "the variable {} is introduced twice",
                excerpt(variable)
            )),
            None => Ok(vertex),
        }
    };
    let mut open = vec![open_vertex(tokens)?];
    let mut roles = Vec::new();
    while let Some(&vertex) = open.last() {
        if tokens.eat(")") {
            open.pop();
            continue;
        }
        let role = tokens.take("a role such as `:ARG0`, or `)`", |token| {
            token.starts_with(':')
        })?;
        let target = if tokens.peek() != "(" {
            Target::Atom(tokens.take("the role's value", is_atom)?)
        } else if open.len() > MAX_NESTING {
            return Err(format!("the graph nests past the limit of {MAX_NESTING}"));
        } else {
            open.push(open_vertex(tokens)?);
            Target::Vertex(open[open.len() - 1])
        };
        roles.push((vertex, &role[1..], target));
    }

    for (from, role, target) in roles {
        let to = match target {
            Target::Vertex(vertex) => vertex,
            Target::Atom(atom) => {
                (variables.get(atom).copied()).unwrap_or_else(|| graph.add_vertex(constant(atom)))
            }
        };
        match role
            .strip_suffix("-of")
            .filter(|_| !NOT_INVERSE.contains(&role))
        {
            Some(role) => graph.add_edge(to, from, role),
            None => graph.add_edge(from, to, role),
        }
    }
    Ok(graph)
}

fn is_atom(token: &str) -> bool {
    !token.is_empty() && token != "\"" && !token.starts_with(['(', ')', '/', ':', '~'])
}

fn constant(token: &str) -> String {
    match token
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    {
        Some(quoted) => quoted.replace("\\\"", "\"").replace(r"\\", r"\"),
        None => token.to_owned(),
    }
}

struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Skips space and comments, and returns them.
    fn skip_space(&mut self) -> &'a str {
        let start = self.offset();
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n').trim_start();
        }
        &self.text[start..self.offset()]
    }

    /// The next token; empty at the end.
    fn peek(&mut self) -> &'a str {
        self.skip_space();
        let length = match self.rest.chars().next() {
            None => 0,
            Some('(' | ')' | '/') => 1,
            Some('"') => quoted_length(self.rest, '"').max(1),
            Some(first) => first.len_utf8() + symbol_length(&self.rest[first.len_utf8()..]),
        };
        &self.rest[..length]
    }

    fn take(&mut self, what: &str, fits: impl Fn(&str) -> bool) -> Result<&'a str, String> {
        let token = match self.peek() {
            token if fits(token) => token,
            "" => return Err("this graph is never closed: a `)` is missing".to_owned()),
            token => return Err(format!("expected {what}, found {}", excerpt(token))),
        };
        self.rest = &self.rest[token.len()..];
        // An alignment to the sentence, such as `~e.2`, is no part of the graph.
        if let Some(alignment) = self.rest.strip_prefix('~') {
            self.rest = &alignment[symbol_length(alignment)..];
        }
        Ok(token)
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.peek() == mark && self.take(mark, |_| true).is_ok()
    }

    /// Goes on, after the graph that began at `start`, to a line that begins a graph or a comment.
    fn recover(&mut self, start: usize) {
        let from = start.max(self.offset().saturating_sub(1));
        let mut pairs = self.text.as_bytes()[from..].windows(2);
        let next = pairs.position(|pair| matches!(pair, b"\n(" | b"\n#"));
        self.rest = next.map_or("", |at| &self.text[from + at + 1..]);
    }
}

fn symbol_length(text: &str) -> usize {
    let end = text.find(|c: char| c.is_whitespace() || "()\"/:~".contains(c));
    end.unwrap_or(text.len())
}
