//! Keys become actions through one table, so a key has one meaning on every screen.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// What a key asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Help,
    Tab(usize),
    NextPane,
    PreviousPane,
    Up,
    Down,
    PageUp,
    PageDown,
    Top,
    Bottom,
    Enter,
    Back,
    Find,
    Zoom,
    Pan(i32, i32),
    View,
    Why,
    Undo,
    Redo,
    Open,
    Export,
    Quit,
    Left,
    Right,
    PreviousLine,
    NextLine,
    PreviousRebuild,
    NextRebuild,
    First,
    Last,
    Play,
    Slower,
    Faster,
    Add,
    LeaveOut,
    Refuse,
    Learner,
    Choose,
    Rename,
    Delete,
    Generate,
    Score,
    PreviousTree,
    NextTree,
    Answer(bool),
    Later,
    HandOver,
    Doubt,
}

/// One row of the key map.
pub struct Binding {
    /// The keys as help shows them.
    pub label: &'static str,
    pub meaning: &'static str,
    keys: &'static [(KeyCode, Action)],
}

const fn bind(
    label: &'static str,
    meaning: &'static str,
    keys: &'static [(KeyCode, Action)],
) -> Binding {
    Binding {
        label,
        meaning,
        keys,
    }
}

/// The key map, in the groups that help shows.
#[rustfmt::skip]
pub const KEY_MAP: [(&str, &[Binding]); 4] = {
    use Action as A;
    use KeyCode::{self as K, Char};
    [
        ("Everywhere", &[
            bind("?", "help for this screen", &[(Char('?'), A::Help)]),
            bind("1 2 3 4", "Learn, Grammar, Why, Try", &[(Char('1'), A::Tab(0)), (Char('2'), A::Tab(1)), (Char('3'), A::Tab(2)), (Char('4'), A::Tab(3))]),
            bind("Tab Shift-Tab", "next pane, previous pane", &[(K::Tab, A::NextPane), (K::BackTab, A::PreviousPane)]),
            bind("↑ ↓ k j", "move in the focused pane", &[(K::Up, A::Up), (K::Down, A::Down), (Char('k'), A::Up), (Char('j'), A::Down)]),
            bind("PgUp PgDn", "move by a page", &[(K::PageUp, A::PageUp), (K::PageDown, A::PageDown)]),
            bind("K J", "move to the top, to the bottom", &[(Char('K'), A::Top), (Char('J'), A::Bottom)]),
            bind("Enter", "open or keep what is selected", &[(K::Enter, A::Enter)]),
            bind("Esc", "back, or stop the work in progress", &[(K::Esc, A::Back)]),
            bind("/", "find in the focused pane", &[(Char('/'), A::Find)]),
            bind("z", "zoom the pane; Shift with an arrow pans a drawing", &[(Char('z'), A::Zoom)]),
            bind("v", "another view of the same thing", &[(Char('v'), A::View)]),
            bind("w", "why: explain what is selected", &[(Char('w'), A::Why)]),
            bind("u U", "undo, redo", &[(Char('u'), A::Undo), (Char('U'), A::Redo)]),
            bind("o e", "open a file, export", &[(Char('o'), A::Open), (Char('e'), A::Export)]),
            bind("q Ctrl-C", "quit; the session is kept", &[(Char('q'), A::Quit)]),
        ]),
        ("Time", &[
            bind("← →", "previous sample, next sample; change a ‹ choice ›", &[(K::Left, A::Left), (K::Right, A::Right)]),
            bind(", .", "previous line, next line of the algorithm", &[(Char(','), A::PreviousLine), (Char('.'), A::NextLine)]),
            bind("< >", "previous rebuild, next rebuild", &[(Char('<'), A::PreviousRebuild), (Char('>'), A::NextRebuild)]),
            bind("Home End", "first sample, last sample", &[(K::Home, A::First), (K::End, A::Last)]),
            bind("Space", "play or pause", &[(Char(' '), A::Play)]),
            bind("- +", "slower, faster", &[(Char('-'), A::Slower), (Char('+'), A::Faster), (Char('='), A::Faster)]),
        ]),
        ("Samples and grammar", &[
            bind("a", "add a sample", &[(Char('a'), A::Add)]),
            bind("x", "leave the selected sample out, or put it back", &[(Char('x'), A::LeaveOut)]),
            bind("!", "mark the selected or tried sample as a non-member", &[(Char('!'), A::Refuse)]),
            bind("l", "choose the learner and the tokens", &[(Char('l'), A::Learner)]),
            bind("c", "in Why, choose the other piece", &[(Char('c'), A::Choose)]),
            bind("r", "rename a nonterminal, or a saved session", &[(Char('r'), A::Rename)]),
            bind("Delete", "delete a saved session", &[(K::Delete, A::Delete)]),
            bind("g", "generate from the grammar", &[(Char('g'), A::Generate)]),
            bind("t", "score against a test set or your own grammar", &[(Char('t'), A::Score)]),
            bind("[ ]", "previous parse tree, next parse tree", &[(Char('['), A::PreviousTree), (Char(']'), A::NextTree)]),
        ]),
        ("Questions", &[
            bind("y n", "yes, no", &[(Char('y'), A::Answer(true)), (Char('n'), A::Answer(false))]),
            bind("s", "ask this one later", &[(Char('s'), A::Later)]),
            bind("h", "hand over to a teacher, a grammar or a command", &[(Char('h'), A::HandOver)]),
            bind("d", "doubt: find the answer most likely to be wrong", &[(Char('d'), A::Doubt)]),
        ]),
    ]
};

impl Action {
    /// The action of a key pressed outside a text field.
    pub fn of(key: KeyEvent) -> Option<Self> {
        let shift = key.modifiers.contains(KeyModifiers::SHIFT);
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::PageUp | KeyCode::Home if control => Some(Self::Top),
            KeyCode::PageDown | KeyCode::End if control => Some(Self::Bottom),
            KeyCode::Char(_) if !(key.modifiers - KeyModifiers::SHIFT).is_empty() => None,
            KeyCode::Left if shift => Some(Self::Pan(-4, 0)),
            KeyCode::Right if shift => Some(Self::Pan(4, 0)),
            KeyCode::Up if shift => Some(Self::Pan(0, -2)),
            KeyCode::Down if shift => Some(Self::Pan(0, 2)),
            code => KEY_MAP
                .iter()
                .flat_map(|(_, bindings)| bindings.iter().flat_map(|binding| binding.keys))
                .find_map(|&(key, action)| (key == code).then_some(action)),
        }
    }
}
