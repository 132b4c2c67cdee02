//! Molecules in OpenSMILES. Only the skeleton is kept: elements, and the bonds between them.
//!
//! The parser is our own because the crates recurse on branches, and stop short of the nesting
//! that every reader here allows.

use petgraph::graph::UnGraph;
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{MAX_GRAPH, MAX_NESTING, excerpt};
use super::{SampleSet, Source};
use crate::graphs::Graph;
use crate::model::Result;

const ELEMENTS: &str = "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni \
    Cu Zn Ga Ge As Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd \
    Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U \
    Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og \
    b c n o p s se as te *";
/// The atoms that need no brackets, the longer first.
const BARE: [&str; 17] = [
    "Cl", "Br", "C", "c", "N", "n", "O", "o", "S", "s", "P", "p", "F", "I", "B", "b", "*",
];

/// A molecule a line, and after a space its name.
pub(super) fn read(source: &Source) -> Result<SampleSet<Graph>> {
    let mut set = SampleSet::new(source.name);
    for line in source.statements() {
        let (number, line) = line?;
        let (smiles, name) = line.split_once(char::is_whitespace).unwrap_or((line, line));
        if set.is_empty() && smiles.eq_ignore_ascii_case("smiles") {
            set.notes.push(source.note(number, "read as a header"));
        } else {
            set.push_parsed(number, Some(name.trim()), parse(smiles))?;
        }
    }
    Ok(set)
}

pub(crate) fn parse(smiles: &str) -> Result<Graph, String> {
    let mut parser = Parser::default();
    let mut rest = smiles;
    let fault = |rest: &str, cause: &str| {
        let at = smiles.len() - rest.len() + 1;
        format!(
            "{} is not SMILES: {cause} at character {at}",
            excerpt(smiles)
        )
    };
    while !rest.is_empty() {
        rest = parser.step(rest).map_err(|cause| fault(rest, cause))?;
    }
    let cause = match parser {
        Parser {
            last: Last::Dot | Last::Bond,
            ..
        } => "an atom is missing",
        _ if !parser.branches.is_empty() => "a `)` is missing",
        _ if !parser.rings.is_empty() => "a ring is still open",
        _ => return parser.skeleton(),
    };
    Err(fault(rest, cause))
}

/// The kind of the token before.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Last {
    /// Also the start.
    #[default]
    Dot,
    Atom,
    Bond,
    Open,
}

#[derive(Default)]
struct Parser<'a> {
    atoms: Vec<&'a str>,
    /// The two atoms, and the symbol if one is written.
    bonds: Vec<(usize, usize, Option<u8>)>,
    bonded: FxHashSet<(usize, usize)>,
    /// The atom that the next is bonded to.
    current: Option<usize>,
    bond: Option<u8>,
    last: Last,
    branches: Vec<Option<usize>>,
    rings: FxHashMap<&'a str, (usize, Option<u8>)>,
}

impl<'a> Parser<'a> {
    /// Reads one token, and returns the rest.
    fn step(&mut self, text: &'a str) -> Result<&'a str, &'static str> {
        let first = text.as_bytes()[0];
        self.last = match (first, self.last) {
            (b'(', Last::Atom) if self.branches.len() == MAX_NESTING => {
                return Err("branches nest past the limit of 1000");
            }
            (b'(', Last::Atom) => {
                self.branches.push(self.current);
                Last::Open
            }
            (b')', Last::Atom) => {
                self.current = self.branches.pop().ok_or("this `)` closes nothing")?;
                Last::Atom
            }
            (b'.', Last::Atom | Last::Open) => {
                self.current = None;
                Last::Dot
            }
            (b'-' | b'/' | b'\\' | b'=' | b'#' | b'$' | b':', Last::Atom | Last::Open) => {
                // The slashes are single bonds that also give a geometry.
                self.bond = Some(if b"/\\".contains(&first) { b'-' } else { first });
                Last::Bond
            }
            (b'0'..=b'9' | b'%', Last::Atom | Last::Bond) => return self.ring(text),
            _ => return self.atom(text),
        };
        Ok(&text[1..])
    }

    fn atom(&mut self, text: &'a str) -> Result<&'a str, &'static str> {
        let (symbol, rest) = match text.strip_prefix('[') {
            Some(inside) => {
                let (inside, rest) = inside.split_once(']').ok_or("a `]` is missing")?;
                (bracketed(inside).ok_or("no such atom")?, rest)
            }
            None => (BARE.into_iter())
                .find_map(|symbol| Some((symbol, text.strip_prefix(symbol)?)))
                .ok_or("expected an atom")?,
        };
        if self.atoms.len() == MAX_GRAPH {
            return Err("past the limit of a million atoms");
        }
        self.atoms.push(symbol);
        let bond = self.bond.take();
        if let Some(before) = self.current.replace(self.atoms.len() - 1) {
            self.join(before, self.atoms.len() - 1, bond)?;
        }
        self.last = Last::Atom;
        Ok(rest)
    }

    /// A ring number: `1`, `%12`, or the common extension `%(123)`.
    fn ring(&mut self, text: &'a str) -> Result<&'a str, &'static str> {
        let parts = match text.as_bytes() {
            [b'%', b'(', ..] => text[2..].split_once(')'),
            [b'%', ..] => text[1..].split_at_checked(2),
            _ => text.split_at_checked(1),
        };
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let (number, rest) = parts
            .filter(|parts| is_number(parts.0))
            .ok_or("a bad ring number")?;
        let number = number.trim_start_matches('0');
        let (here, bond) = (self.current.ok_or("expected an atom")?, self.bond.take());
        match self.rings.remove(number) {
            None => drop(self.rings.insert(number, (here, bond))),
            Some((_, other)) if bond.zip(other).is_some_and(|(a, b)| a != b) => {
                return Err("the two ends of a ring name different bonds");
            }
            Some((there, other)) => self.join(there, here, bond.or(other))?,
        }
        self.last = Last::Atom;
        Ok(rest)
    }

    fn join(&mut self, one: usize, other: usize, bond: Option<u8>) -> Result<(), &'static str> {
        if one == other || !self.bonded.insert((one.min(other), one.max(other))) {
            return Err("a ring of fewer than three atoms closes");
        }
        self.bonds.push((one, other, bond));
        Ok(())
    }

    fn skeleton(&self) -> Result<Graph, String> {
        let mut graph = Graph::new(false);
        let vertices = self.atoms.iter().map(|&symbol| {
            let element = || symbol[..1].to_uppercase() + &symbol[1..];
            (symbol != "H").then(|| graph.add_vertex(element()))
        });
        let vertices: Vec<_> = vertices.collect();
        if graph.vertex_count() == 0 {
            return Err("this molecule has only hydrogens, which are left out".to_owned());
        }
        let is_aromatic = |atom: usize| self.atoms[atom].starts_with(char::is_lowercase);
        // An unwritten bond between two rings, as in biphenyl, is single.
        let ends = self.bonds.iter().map(|&(a, b, _)| (a as u32, b as u32));
        let whole = UnGraph::<(), ()>::from_edges(ends);
        let bridges = petgraph::algo::bridges(&whole).map(|edge| edge.id().index());
        let bridges: FxHashSet<usize> = bridges.collect();
        for (number, &(one, other, bond)) in self.bonds.iter().enumerate() {
            let label = match bond {
                None if is_aromatic(one) && is_aromatic(other) && !bridges.contains(&number) => ":",
                None | Some(b'-') => "",
                Some(symbol) => &char::from(symbol).to_string(),
            };
            if let Some((one, other)) = vertices[one].zip(vertices[other]) {
                graph.add_edge(one, other, label);
            }
        }
        Ok(graph)
    }
}

/// The symbol in `[13CH3+:2]`: isotope, symbol, chirality, hydrogens, charge and class.
fn bracketed(inside: &str) -> Option<&str> {
    fn past_digits(text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    }
    let text = past_digits(inside);
    let mut splits = [2, 1]
        .into_iter()
        .filter_map(|length| text.split_at_checked(length));
    let (symbol, mut rest) =
        splits.find(|split| ELEMENTS.split(' ').any(|known| known == split.0))?;
    let optional: [&[&str]; 4] = [
        &["@TH", "@AL", "@SP", "@TB", "@OH", "@@", "@"],
        &["H"],
        &["+++", "---", "++", "--", "+", "-"],
        &[":"],
    ];
    for marks in optional {
        let after = marks.iter().find_map(|mark| rest.strip_prefix(mark));
        rest = after.map_or(rest, past_digits);
    }
    rest.is_empty().then_some(symbol)
}
