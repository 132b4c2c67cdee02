//! Graphviz's DOT language. Of the attributes, only `label` and `charset` have a meaning here.

mod lexer;
mod statements;

pub use lexer::{Id, Lexer, Token};

use super::{Encoding, SampleSet, Source};
use crate::graphs::Graph;
use crate::model::{Control, Place, Result};
use statements::Statements;

pub(super) fn read(source: &Source) -> Result<SampleSet<Graph>> {
    let mut set = SampleSet::new(source.name);
    let mut lexer = Lexer::new(source.name, source.text)?;
    let mut find_line = source.line_finder();
    while *lexer.peek() != Token::End {
        let line = find_line(lexer.offset());
        let (name, graph) = wrapped(&mut lexer, source.control)?;
        set.push(line, name.as_ref().map(|name| &*name.text), graph)?;
        lexer.eat(';')?;
    }
    Ok(set)
}

/// Reads exactly one graph, whose wrapper is optional: `a -- b -- c -- a` is a triangle.
///
/// Without a wrapper the first edge says whether it is directed; with no edge either,
/// `directed` does. Errors name `file`.
pub fn parse_graph(file: &str, text: &str, directed: bool) -> Result<Graph> {
    let control = Control::default();
    let mut lexer = Lexer::new(file, text)?;
    let graph = if starts_with_wrapper(lexer.clone())? {
        wrapped(&mut lexer, &control)?.1
    } else {
        let directed = first_edge(lexer.clone())?.unwrap_or(directed);
        Statements::new(&mut lexer, directed, false).until(&Token::End, &control)?
    };
    match lexer.peek() {
        Token::End => Ok(graph),
        _ => Err(lexer.expected("nothing after the graph")),
    }
}

fn wrapped<'a>(lexer: &mut Lexer<'a>, control: &Control) -> Result<(Option<Id<'a>>, Graph)> {
    let strict = lexer.eat_keyword("strict")?;
    let directed = lexer.eat_keyword("digraph")?;
    if !directed && !lexer.eat_keyword("graph")? {
        return Err(lexer.expected("`graph` or `digraph`"));
    }
    let name = lexer.eat_id()?;
    lexer.expect('{')?;
    let graph = Statements::new(lexer, directed, strict).until(&Token::Mark('}'), control)?;
    Ok((name, graph))
}

fn starts_with_wrapper(mut lexer: Lexer) -> Result<bool> {
    Ok(lexer.eat_keyword("strict")?
        || lexer.eat_keyword("digraph")?
        || lexer.eat_keyword("graph")? && !lexer.eat('[')?)
}

fn first_edge(mut lexer: Lexer) -> Result<Option<bool>> {
    loop {
        match lexer.advance()? {
            Token::Edge { directed } => return Ok(Some(directed)),
            Token::End => return Ok(None),
            _ => {}
        }
    }
}

/// The encoding that a `charset` attribute declares. DOT's own syntax is ASCII, so the
/// attribute can be found before the text is decoded.
pub(super) fn charset(file: &str, bytes: &[u8]) -> Result<Option<Encoding>> {
    let text = String::from_utf8_lossy(bytes);
    if !text.contains("charset") {
        return Ok(None);
    }
    let find = || -> Result<Option<(usize, Id)>> {
        let mut lexer = Lexer::new(file, &text)?;
        while *lexer.peek() != Token::End {
            if matches!(lexer.advance()?, Token::Id(id) if id.text == "charset")
                && lexer.eat('=')?
            {
                return Ok(Some(lexer.offset()).zip(lexer.eat_id()?));
            }
        }
        Ok(None)
    };
    // The reader proper reports a fault of syntax.
    let Ok(Some((at, name))) = find() else {
        return Ok(None);
    };
    let encoding = Encoding::declared(&name.text).map(Some);
    encoding.map_err(|cause| Place::offset(file, &text, at).error(cause))
}
