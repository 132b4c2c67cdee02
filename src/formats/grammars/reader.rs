//! Reads NLTK's notation for context-free grammars, and two additions that NLTK rejects:
//! `$'…'`, a terminal with backslash escapes, and `[…]`, a class of characters.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use unicode_normalization::char::is_combining_mark;

use super::header::Header;
use crate::formats::text::compose;
use crate::grammar::{Body, Nonterminal, Rules};
use crate::model::{Error, Place, Result};
use crate::strings::spelling::{continues_name, starts_name};
use crate::strings::tokens::is_word_char;
use crate::strings::{CharClass, StringGrammar, Symbol, Tokens};

struct Reader<'a> {
    file: &'a str,
    text: &'a str,
    /// The offset of what is read next.
    at: usize,
    /// Each name, with the offset of its first mention.
    names: IndexMap<&'a str, usize, FxBuildHasher>,
    terminals: FxHashSet<Arc<str>>,
    rules: Vec<(Nonterminal, Vec<Symbol>)>,
    start: Option<Nonterminal>,
}

pub fn read(
    file: &str,
    text: &str,
    header: Option<Header>,
    tokens: Option<Tokens>,
) -> Result<StringGrammar> {
    // What a person types is composed as samples are. What subgram wrote is exact.
    let text = if header.is_some() {
        text.into()
    } else {
        compose(text.into())
    };
    let mut reader = Reader {
        file,
        text: &text,
        at: 0,
        names: IndexMap::default(),
        terminals: FxHashSet::default(),
        rules: Vec::new(),
        start: None,
    };
    while reader.at < text.len() {
        reader.line()?;
    }
    let is_long = |terminal: &Arc<str>| Tokens::Chars.split(terminal).nth(1).is_some();
    let guess = if reader.terminals.iter().any(is_long) {
        Tokens::Words
    } else {
        Tokens::Chars
    };
    Ok(StringGrammar {
        rules: reader.finish()?,
        tokens: tokens
            .or(header.and_then(|header| header.tokens))
            .unwrap_or(guess),
    })
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn error(&self, at: usize, cause: impl Into<String>) -> Error {
        Place::offset(self.file, self.text, at).error(cause)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// The next character, unless the line has ended.
    fn peek(&self) -> Option<char> {
        self.rest().chars().next().filter(|&c| c != '\n')
    }

    /// Skips a backslash at the end of a line, and the next line's indentation.
    fn eat_continuation(&mut self) -> bool {
        let start = self.at;
        if self.eat("\\") {
            self.take_while(is_blank);
            if self.peek().is_none() {
                self.eat("\n");
                self.take_while(is_blank);
                return true;
            }
        }
        self.at = start;
        false
    }

    fn skip_space(&mut self) {
        self.take_while(is_blank);
        while self.eat_continuation() {}
    }

    fn line(&mut self) -> Result<()> {
        self.skip_space();
        match self.peek() {
            None => {}
            Some('#') => drop(self.take_while(|c| c != '\n')),
            Some('%') => self.directive()?,
            Some('|') => {
                let cause = "a line cannot start with `|` unless the one before it ends with `\\`";
                return Err(self.error(self.at, cause));
            }
            Some(_) => self.rule()?,
        }
        self.eat("\n");
        Ok(())
    }

    fn directive(&mut self) -> Result<()> {
        let start = self.at;
        self.eat("%");
        self.skip_space();
        if self.take_while(is_word_char) != "start" {
            return Err(self.error(start, "the only directive is `%start NAME`"));
        }
        self.skip_space();
        self.start = Some(self.nonterminal("the name of the start")?);
        match self.peek() {
            None => Ok(()),
            Some(_) => Err(self.unexpected("the end of the line")),
        }
    }

    fn rule(&mut self) -> Result<()> {
        let start = self.at;
        let head = self.nonterminal("a rule such as `S -> 'a' S | 'b'`")?;
        if !self.eat("->") {
            return Err(match self.text[start..self.at].find("->") {
                Some(arrow) => self.error(start + arrow, "put a space before `->`"),
                None => self.unexpected("`->`"),
            });
        }
        let mut body = Vec::new();
        loop {
            self.skip_space();
            let symbol = match self.peek() {
                None | Some('|') => {
                    self.rules.push((head, std::mem::take(&mut body)));
                    if self.eat("|") {
                        continue;
                    }
                    return Ok(());
                }
                Some(quote @ ('\'' | '"')) => self.plain_terminal(quote)?,
                Some('$') if self.rest().starts_with("$'") => self.escaped_terminal()?,
                Some('[') => self.class()?,
                Some('#') => return Err(self.error(self.at, "a comment needs a line of its own")),
                Some(_) => {
                    Symbol::Nonterminal(self.nonterminal("a name, a terminal in quotes or `|`")?)
                }
            };
            body.push(symbol);
        }
    }

    fn unexpected(&self, expected: &str) -> Error {
        let found = self
            .peek()
            .map_or("the end of the line".to_owned(), |c| format!("{c:?}"));
        self.error(self.at, format!("expected {expected}, found {found}"))
    }

    fn nonterminal(&mut self, expected: &str) -> Result<Nonterminal> {
        let start = self.at;
        if !self.peek().is_some_and(starts_name) {
            return Err(self.unexpected(expected));
        }
        let name = self.take_while(|c| continues_name(c) || is_combining_mark(c));
        self.skip_space();
        let entry = self.names.entry(name);
        let number = Nonterminal(entry.index() as u32);
        entry.or_insert(start);
        Ok(number)
    }

    fn terminal(&mut self, text: &str) -> Symbol {
        let shared = self.terminals.get(text).cloned().unwrap_or_else(|| {
            let new = Arc::<str>::from(text);
            self.terminals.insert(new.clone());
            new
        });
        Symbol::Terminal(shared)
    }

    fn plain_terminal(&mut self, quote: char) -> Result<Symbol> {
        let start = self.at;
        self.at += 1;
        let mut text = String::new();
        loop {
            text += self.take_while(|c| ![quote, '\n', '\\'].contains(&c));
            if self.eat_continuation() {
                text.truncate(text.trim_end().len());
                text.push(' ');
            } else if self.eat("\\") {
                text.push('\\');
            } else if self.peek().is_some() {
                self.at += 1;
                return Ok(self.terminal(&text));
            } else {
                return Err(self.unclosed(start, "quote"));
            }
        }
    }

    fn unclosed(&self, start: usize, what: &str) -> Error {
        self.error(start, format!("this {what} is not closed on its line"))
    }

    fn escaped_terminal(&mut self) -> Result<Symbol> {
        let start = self.at;
        self.eat("$'");
        let mut text = String::new();
        while !self.eat("'") {
            text.push(
                self.character()?
                    .ok_or_else(|| self.unclosed(start, "quote"))?,
            );
        }
        Ok(self.terminal(&text))
    }

    fn class(&mut self) -> Result<Symbol> {
        let start = self.at;
        self.eat("[");
        let negated = self.eat("^");
        let mut ranges = Vec::new();
        let next = |reader: &mut Self| {
            reader
                .character()?
                .ok_or_else(|| reader.unclosed(start, "bracket"))
        };
        while !self.eat("]") {
            let at = self.at;
            let low = next(self)?;
            let is_range = !self.rest().starts_with("-]") && self.eat("-");
            let high = if is_range { next(self)? } else { low };
            if high < low {
                return Err(self.error(at, format!("the range from {low:?} to {high:?} is empty")));
            }
            ranges.push(low..=high);
        }
        let inside = &self.text[start + 1..self.at - 1];
        if inside.len() > 1 && inside.contains('.') && inside.parse::<f64>().is_ok() {
            return Err(self.error(start, "rules have no probabilities here: remove this one"));
        }
        let class = CharClass::new(ranges);
        Ok(Symbol::Class(Arc::new(if negated {
            class.complement()
        } else {
            class
        })))
    }

    /// A character or an escape; `None` at the end of the line.
    fn character(&mut self) -> Result<Option<char>> {
        let start = self.at;
        let escaped = self.eat("\\");
        let Some(c) = self.peek() else {
            return Ok(None);
        };
        self.at += c.len_utf8();
        let meant = match c {
            _ if !escaped || c.is_ascii_punctuation() => Some(c),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'u' if self.eat("{") => {
                let number = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16);
                number
                    .ok()
                    .filter(|_| self.eat("}"))
                    .and_then(char::from_u32)
            }
            _ => None,
        };
        let cause = r"unknown escape: there are \n, \r, \t, \u{1b}, and \ before punctuation";
        meant.map(Some).ok_or_else(|| self.error(start, cause))
    }

    /// Numbers the nonterminals in the order of their first rules, after the start.
    fn finish(mut self) -> Result<Rules<Vec<Symbol>>> {
        if self.rules.is_empty() {
            return Err(
                Place::line(self.file, 1).error("there is no rule, such as `S -> 'a' S | 'b'`")
            );
        }
        let mut rules = Rules::default();
        let mut numbers = vec![Nonterminal::START; self.names.len()];
        let mut declared = vec![false; self.names.len()];
        let heads = self
            .start
            .into_iter()
            .chain(self.rules.iter().map(|rule| rule.0));
        for old in heads.map(Nonterminal::index).chain(0..self.names.len()) {
            if let Some((&name, _)) = self.names.get_index(old)
                && !std::mem::replace(&mut declared[old], true)
            {
                numbers[old] = rules.declare(name);
            }
        }
        for (head, mut body) in std::mem::take(&mut self.rules) {
            body.renumber(|used| numbers[used.index()]);
            rules.add(numbers[head.index()], body);
        }
        // NLTK allows a name with no rule. If nothing is derived without it, it is surely a slip.
        if let Some(undefined) = rules.undefined().next()
            && !rules.deriving(|_| true)[Nonterminal::START.index()]
        {
            let name = rules.name(undefined);
            let cause = format!(
                "{name} has no rule, and the grammar derives nothing; if it is a terminal, write '{name}'"
            );
            return Err(self.error(self.names[name], cause));
        }
        Ok(rules)
    }
}

fn is_blank(c: char) -> bool {
    c != '\n' && c.is_whitespace()
}
