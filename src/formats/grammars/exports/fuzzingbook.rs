//! The Fuzzing Book's grammars: a JSON object from `<name>` to a list of texts.

use std::io::{self, Write};

use itertools::Itertools;

use super::{StringRules, classes, spacing};
use crate::formats::grammars::names;
use crate::formats::grammars::notation::{Format, output};
use crate::grammar::Nonterminal;
use crate::model::Result;
use crate::strings::{StringGrammar, Symbol};

pub fn write(grammar: &StringGrammar, out: &mut dyn Write) -> Result<()> {
    let mut rules = spacing::exact_text(grammar, Format::Fuzzingbook)?;
    classes::list(&mut rules, Format::Fuzzingbook);
    isolate_angles(&mut rules);
    names::respell(&mut rules, &["start"], |name| {
        names::restrict(name, char::is_alphanumeric, '-', |_| true, 'N')
    });
    write_rules(&rules, out).map_err(output)
}

/// There is no escape, so each `<` gets a nonterminal to itself, where no `>` can follow it.
fn isolate_angles(rules: &mut StringRules) {
    let angle = rules.declare("left-angle");
    rules.rewrite(|symbol, body| match symbol {
        Symbol::Terminal(text) => {
            let runs = text.split('<').map(|run| Symbol::Terminal(run.into()));
            body.extend(Itertools::intersperse(runs, Symbol::Nonterminal(angle)));
        }
        other => body.push(other),
    });
    rules.add(angle, vec![Symbol::Terminal("<".into())]);
    rules.prune();
}

fn write_rules(rules: &StringRules, out: &mut dyn Write) -> io::Result<()> {
    let name = |head: Nonterminal| format!("<{}>", rules.name(head));
    let spell = |symbol: &Symbol| match symbol {
        Symbol::Nonterminal(used) => name(*used),
        Symbol::Terminal(text) => text.to_string(),
        Symbol::Class(_) => unreachable!("classes were listed"),
    };
    let json = serde_json::Value::String;
    write!(
        out,
        "{{\n  \"<start>\": [{}]",
        json(name(Nonterminal::START))
    )?;
    for head in rules.nonterminals() {
        let bodies = rules.bodies(head).iter();
        let texts = bodies.map(|body| json(body.iter().map(spell).collect()));
        write!(out, ",\n  {}: [{}]", json(name(head)), texts.format(", "))?;
    }
    writeln!(out, "\n}}")
}
