//! Drawing the start screen: the two lists, and a preview of what is selected.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::{Entry, OWN_DATA, Start};
use crate::formats::samples::Samples;
use crate::graphs::GraphGrammar;
use crate::model::wording::count;
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::text::{self, Row, span};
use crate::tui::widgets::{Chrome, Cursor, Keys, Panel, progress_text};

const OPEN: &str = "Learn from a file or a folder of strings or graphs. You see how it will be \
                    read before learning starts.";
const TYPE_STRINGS: &str = "Type or paste samples, and watch the grammar change with each one.";
const TYPE_GRAPHS: &str = "Type graphs such as a -- b -- c -- a, and see each one drawn as you \
                           type. Then answer the learner's questions.";

impl Start {
    pub(super) fn draw_screen(&mut self, buffer: &mut Buffer) {
        let chrome = Chrome::new(buffer.area);
        chrome.title(buffer, "watch a grammar being learned");
        let widths = [Fill(1), Fill(u16::from(!chrome.is_small()))];
        let [left, right] = Layout::horizontal(widths).areas(chrome.body);
        self.draw_lists(buffer, left);
        if !chrome.is_small() {
            self.draw_preview(&mut Panel::new(buffer, right, false));
        }
        if let Some(field) = &self.renaming {
            let [_, area] = Layout::vertical([Fill(1), Length(3)]).areas(chrome.body);
            let mut panel = Panel::new(buffer, area, true);
            panel.title("Rename the session");
            field.draw(panel.buffer, panel.padded(), true);
        }
        let (sentence, keys) = self.guidance();
        match &self.error {
            Some(error) => chrome.sentence(buffer, error, theme::BAD),
            None => chrome.sentence(buffer, &sentence, theme::PLAIN),
        }
        chrome.keys(buffer, &keys, self.renaming.is_none());
    }

    fn draw_lists(&mut self, buffer: &mut Buffer, area: Rect) {
        let own = (self.lists[OWN_DATA].entries.len() as u16 + 2).min(7.max(area.height / 3));
        let areas: [Rect; 2] = Layout::vertical([Fill(1), Length(own)]).areas(area);
        for (list, title) in ["Lessons", "Your own data"].into_iter().enumerate() {
            let (entries, mut cursor) = (&self.lists[list].entries, self.lists[list].cursor);
            let mut panel = Panel::new(buffer, areas[list], self.focus == list);
            panel.title(title);
            panel.pointer = self.focus == list;
            let width = panel.inner.width.into();
            panel.list(&mut cursor, entries.len(), |row| {
                self.row(entries[row], width)
            });
            (self.lists[list].cursor, self.lists[list].area) = (cursor, areas[list]);
        }
    }

    #[rustfmt::skip]
    fn guidance(&self) -> (String, Keys) {
        match (self.entry(), &self.renaming, &self.opening) {
            (_, Some(_), _) => (String::new(), vec![("Enter", "done"), ("Esc", "back")]),
            (.., Some(task)) => (progress_text(task.control.progress()), vec![("Esc", "stop")]),
            _ if self.deleting => (
                "Delete this session and all its answers, for good?".into(),
                vec![("Enter", "delete"), ("Esc", "keep it")],
            ),
            (Entry::Saved(_), ..) => ("It opens where you left it.".into(), vec![
                ("↑↓", "choose"), ("Enter", "resume"), ("r", "rename"), ("Delete", "delete"),
                ("q", "quit"),
            ]),
            _ => ("New here? Press Enter, then → to feed one sample at a time.".into(), vec![
                ("↑↓", "choose"), ("Enter", "start"), ("o", "open a file"), ("a", "type samples"),
                ("q", "quit"),
            ]),
        }
    }

    fn row(&self, entry: Entry, width: usize) -> Row {
        let (name, remark) = match entry {
            Entry::Heading(heading) => return span(heading, theme::ACCENT).into(),
            Entry::Lesson(at) => (
                self.lessons[at].title.clone(),
                self.lessons[at].summary.clone(),
            ),
            Entry::Open => ("Open a file…".into(), "o".into()),
            Entry::TypeStrings => ("Type strings".into(), "a".into()),
            Entry::TypeGraphs => ("Type graphs".into(), String::new()),
            Entry::Saved(at) => match &self.saved[at] {
                (_, Ok(summary)) if summary.answers > 0 => (
                    format!("Resume {}", summary.title),
                    count(summary.answers, "answer"),
                ),
                (_, Ok(summary)) => (
                    format!("Resume {}", summary.title),
                    count(summary.samples, "sample"),
                ),
                (path, Err(_)) => (
                    path.file_name()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into(),
                    "cannot be read".into(),
                ),
            },
        };
        let name = format!(" {} ", text::pad(&name, 19.max(width / 2)));
        Row::from(vec![name.into(), span(remark, theme::MUTED)])
    }

    fn draw_preview(&mut self, panel: &mut Panel) {
        let prose = match self.entry() {
            Entry::Lesson(at) => return self.draw_lesson(panel, at),
            Entry::Open => OPEN.into(),
            Entry::TypeGraphs => TYPE_GRAPHS.into(),
            Entry::TypeStrings | Entry::Heading(_) => TYPE_STRINGS.into(),
            Entry::Saved(at) => match &self.saved[at] {
                (path, Ok(summary)) => format!(
                    "{}: {} of {}, {}.\n\n{}",
                    summary.title,
                    count(summary.samples, "sample"),
                    summary.kind,
                    count(summary.answers, "answer"),
                    path.display()
                ),
                (_, Err(error)) => error.clone(),
            },
        };
        panel.title("Your own data");
        panel.prose(&prose, theme::PLAIN);
    }

    fn draw_lesson(&mut self, panel: &mut Panel, at: usize) {
        let lesson = &self.lessons[at];
        panel.title(&lesson.title);
        panel.footer(&lesson.credit);
        let mut rows = text::wrap(&lesson.text, panel.padded().width, theme::PLAIN);
        rows.extend([Row::default(), span("Samples", theme::STRONG).into()]);
        panel.begin_with(&rows);
        match &lesson.samples {
            Samples::Strings(set) => panel.prose(&set.members.join(" · "), theme::ACCENT),
            Samples::Graphs(set) => {
                let graphs: Vec<_> = set.members.iter().map(|it| (it.clone(), false)).collect();
                GraphGrammar::gallery(panel, &mut self.figures, &graphs, &mut Cursor::default());
            }
        }
    }
}
