//! Telling a molecule from any other labelled graph.

use super::figure::Stroke;
use crate::graphs::Graph;

/// The elements of organic chemistry. The whole table would make molecules of the graphs that
/// are labelled U, V and W.
const ELEMENTS: [&str; 14] = [
    "C", "N", "O", "S", "P", "F", "Cl", "Br", "I", "B", "Si", "Se", "As", "H",
];

/// Whether the edges are bonds, all vertices could be atoms, most are common ones, and some is
/// C, N or O.
pub fn is_molecule(graph: &Graph) -> bool {
    let elements = || graph.labels().map(|label| &**label);
    let common = elements().filter(|symbol| ELEMENTS.contains(symbol));
    !graph.is_directed()
        && graph.edges().all(|edge| bond(&edge.label).is_some())
        && elements().all(|symbol| symbol.len() <= 2 && symbol.starts_with(char::is_uppercase))
        && elements().any(|symbol| matches!(symbol, "C" | "N" | "O"))
        && 3 * common.count() > 2 * graph.vertex_count()
}

/// How the bond with this label is drawn.
pub fn bond(label: &str) -> Option<Stroke> {
    match label {
        "" => Some(Stroke::Single),
        "=" => Some(Stroke::Double),
        "#" => Some(Stroke::Triple),
        ":" => Some(Stroke::Dashed),
        _ => None,
    }
}
