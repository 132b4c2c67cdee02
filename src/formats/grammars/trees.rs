//! Derivations of either kind of grammar, as text and as a picture.

use std::fmt::Write;

use super::Notation;
use super::drawing::label;
use crate::grammar::{Derivation, Language};
use crate::strings::spelling::printable;

/// Deeper steps are not indented further, but numbered.
const DEEPEST_INDENT: usize = 32;

/// One rule a line, each indented under the rule that uses it.
pub fn outline<L: Language>(grammar: &L, derivation: &Derivation) -> String {
    let mut text = String::new();
    for (depth, step) in derivation.walk(grammar.rules()) {
        text += &"  ".repeat(depth.min(DEEPEST_INDENT));
        if depth > DEEPEST_INDENT {
            let _ = write!(text, "({depth}) ");
        }
        let body = grammar.body_text(step.body(grammar.rules()));
        let rule = format!("{} -> {body}", grammar.head_text(step.head));
        let _ = writeln!(text, "{}", printable(rule.trim_end()));
    }
    text
}

/// The tree in DOT.
pub fn dot<L: Notation>(grammar: &L, derivation: &Derivation) -> String {
    let mut text = String::from("digraph tree {\n  ordering=out;\n  node [shape=plaintext];\n");
    text += "  edge [arrowhead=none];\n";
    let mut steps = derivation.0.iter();
    // Each child with its parent's number.
    let mut pending: Vec<(Option<usize>, Option<String>)> = vec![(None, None)];
    for number in 0_usize.. {
        let Some((parent, leaf)) = pending.pop() else {
            break;
        };
        let attributes = if let Some(leaf) = leaf {
            format!("{}, shape=box", label(&leaf))
        } else if let Some(step) = steps.next() {
            let children = grammar.children(step.body(grammar.rules()));
            pending.extend(
                children
                    .into_iter()
                    .rev()
                    .map(|child| (Some(number), child)),
            );
            label(&grammar.head_text(step.head))
        } else {
            break;
        };
        let _ = writeln!(text, "  {number} [label={attributes}];");
        if let Some(parent) = parent {
            let _ = writeln!(text, "  {parent} -> {number};");
        }
    }
    text + "}\n"
}
