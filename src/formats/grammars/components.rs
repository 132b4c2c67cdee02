//! The components of a substitution graph, as a list or a picture.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::drawing::label;
use super::notation::output;
use crate::grammar::{Language, Piece, SubstitutionGraph};
use crate::model::{Control, Result};
use crate::strings::spelling::printable;

/// Components are fetched this many at a time, so that a million need no list.
const ROWS: usize = 4096;

/// Up to this many pieces in one context are all linked in the picture. More are linked to the
/// first few alone, or the links would grow with the square of their number.
const LARGEST_CLIQUE: usize = 6;

/// A notation for components.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each component's name and size, with its members indented below
    #[default]
    Text,
    /// A list of components, each a list of its members
    Json,
    /// For Graphviz: a box for each component, and a link for a shared context
    Dot,
}

/// Writes every component, oldest first.
pub fn write<L: Language>(
    graph: &mut (impl SubstitutionGraph<L> + ?Sized),
    format: Format,
    out: &mut dyn Write,
    control: &Control,
) -> Result<()> {
    let (opening, closing) = match format {
        Format::Text => ("", ""),
        Format::Json => ("[", "\n]\n"),
        Format::Dot => ("graph components {\n  node [shape=box];\n", "}\n"),
    };
    let count = graph.component_count();
    control.begin("writing components", count);
    out.write_all(opening.as_bytes()).map_err(output)?;
    for first in (0..count).step_by(ROWS) {
        let components = graph.components(first..count.min(first + ROWS));
        for (row, component) in (first..).zip(components) {
            let members = graph.members(component, usize::MAX);
            open(graph, component, row, format, out).map_err(output)?;
            for (index, &piece) in members.iter().enumerate() {
                control.reach(row)?;
                member(graph, piece, index, format, out).map_err(output)?;
            }
            if format == Format::Dot && members.len() > 1 {
                for [from, to] in links(graph, &members, control)? {
                    writeln!(out, "    {} -- {};", from.0, to.0).map_err(output)?;
                }
            }
            let end = match format {
                Format::Text => "",
                Format::Json => "]",
                Format::Dot => "  }\n",
            };
            out.write_all(end.as_bytes()).map_err(output)?;
        }
    }
    out.write_all(closing.as_bytes()).map_err(output)
}

fn open<L: Language>(
    graph: &(impl SubstitutionGraph<L> + ?Sized),
    component: Piece,
    row: usize,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => writeln!(out, "{} ({})", graph.name(component), graph.size(component)),
        Format::Json => out.write_all(if row == 0 { b"\n  [" } else { b",\n  [" }),
        Format::Dot => {
            let name = label(&graph.name(component));
            writeln!(out, "  subgraph cluster_{row} {{\n    label={name};")
        }
    }
}

fn member<L: Language>(
    graph: &(impl SubstitutionGraph<L> + ?Sized),
    piece: Piece,
    index: usize,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let text = graph.piece_text(piece);
    match format {
        Format::Text => writeln!(out, "  {}", printable(&text)),
        Format::Json => {
            out.write_all(if index == 0 { b"" } else { b", " })?;
            Ok(serde_json::to_writer(out, &text)?)
        }
        Format::Dot => writeln!(out, "    {} [label={}];", piece.0, label(&text)),
    }
}

/// The pairs of members that share a context.
fn links<L: Language>(
    graph: &(impl SubstitutionGraph<L> + ?Sized),
    members: &[Piece],
    control: &Control,
) -> Result<BTreeSet<[Piece; 2]>> {
    let mut links = BTreeSet::new();
    for &piece in members {
        for occurrence in graph.occurrences(piece, usize::MAX) {
            control.check()?;
            let others = graph.sharing(occurrence, LARGEST_CLIQUE - 1).into_iter();
            let others = others
                .map(|other| other.piece)
                .filter(|&other| other != piece);
            links.extend(others.map(|other| [piece.min(other), piece.max(other)]));
        }
    }
    Ok(links)
}
