//! When everything merges, or next to nothing does: the largest component and who grew it.

use super::PaneState;
use crate::learn::Verdict;
use crate::model::wording::{count, grouped, listed};
use crate::session::view::{Growth, Joins, LargestWithout};
use crate::tui::explorer::follow::Alarm;
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::text::{self, Row, span};
use crate::tui::widgets::{Panel, chart};

impl<L: Drawn> Explorer<L> {
    fn growth(&self) -> Growth {
        Growth {
            read: self.graph_change().read,
        }
    }

    pub(super) fn draw_growth(&mut self, panel: &mut Panel, _: &mut PaneState) {
        let Some(change) = self
            .following
            .change
            .clone()
            .filter(|change| change.merges > 0 || change.components < change.pieces)
        else {
            panel.title("The largest component");
            return panel.prose("Nothing has merged at this step.", theme::MUTED);
        };
        let (size, pieces) = (change.largest.0, count(change.pieces, L::PIECE));
        let percent = (100 * size + change.pieces / 2) / change.pieces;
        panel.title(&match self.alarm() {
            Some(Alarm::Collapsed) => {
                format!("! One component now holds {percent}% of all {}s", L::PIECE)
            }
            Some(Alarm::BarelyMerged) => format!(
                "! Little has merged: {pieces} make {}",
                count(change.components, "component")
            ),
            None => format!(
                "The largest component holds {percent}% of all {}s",
                L::PIECE
            ),
        });
        let Some(view) = self.fetch(panel, self.growth()) else {
            return;
        };
        let quoted = |text: &str| text::quote(text, 30);
        let members: Vec<String> = view.members.iter().map(|member| quoted(member)).collect();
        let made: Vec<String> = view
            .consequences
            .iter()
            .take(3)
            .map(|made| quoted(&L::brief(made)))
            .collect();
        let first = format!(
            "{} has {} of {}, among them {}.",
            view.name,
            grouped(size),
            grouped(change.pieces),
            listed(&members)
        );
        let last = match self.alarm() {
            Some(Alarm::BarelyMerged) => {
                "Few samples differ in just one place. Add more, or let an oracle help (l).".into()
            }
            _ if made.is_empty() || self.timeline.asks() => String::new(),
            _ => format!("G now accepts {}.", listed(&made)),
        };
        let (width, height) = (
            panel.padded().width.into(),
            usize::from(panel.inner.height).saturating_sub(2),
        );
        let top = view.shares.iter().copied().fold(0.01, f64::max);
        let mut rows = vec![Row::from(first)];
        rows.extend(chart(&view.shares, top, self.growth().read, width, height));
        rows.push(last.into());
        panel.rows(&rows);
    }

    pub(super) fn draw_culprits(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Samples that grew it most");
        self.why.link = None;
        let Some(view) = self.fetch(panel, self.growth()) else {
            return;
        };
        let samples = &self.run.evidence().samples;
        let is_parsed =
            |read: &usize| self.timeline.verdicts().get(*read) == Some(&Verdict::Parsed);
        if view.culprits.iter().map(|(read, _)| read).any(is_parsed) {
            panel.footer("✓ parsed on arrival, merged at the next rebuild");
        }
        let (digits, width) = (
            self.session.samples().len().to_string().len(),
            usize::from(panel.inner.width),
        );
        panel.list(&mut state.cursor, view.culprits.len(), |row| {
            let (read, [before, after]) = view.culprits[row];
            let growth = format!(
                " {:>15} {:>7}",
                format!("{} → {}", grouped(before), grouped(after)),
                format!("+{}", grouped(after - before))
            );
            let sample = text::pad(
                &L::brief(&samples[read]),
                width.saturating_sub(digits + 6 + text::width(&growth)),
            );
            let number = span(format!(" {:>digits$} ", self.number_at(read)), theme::MUTED);
            Row::from(vec![
                number,
                self.verdict_mark(Some(read)),
                format!(" {sample}{growth}").into(),
            ])
        });
        let (Some(&(read, _)), Some(&(worst, [before, after]))) = (
            view.culprits.get(state.cursor.selected),
            view.culprits.first(),
        ) else {
            return;
        };
        self.why.link = Some([read; 2]);
        self.selected = Selected::Sample(self.run.order()[read]);
        let size = self.following.largest();
        self.caption = Some(match 2 * (after - before) >= size {
            _ if self.alarm() == Some(Alarm::BarelyMerged) => {
                "These samples did merge something. More that are like them would help.".into()
            }
            true => format!(
                "Sample {} caused most of the growth.",
                grouped(self.number_at(worst))
            ),
            false => format!(
                "No single sample is the cause: the worst adds {} of {}.",
                grouped(after - before),
                grouped(size)
            ),
        });
    }

    pub(super) fn draw_joins(&mut self, panel: &mut Panel, state: &mut PaneState) {
        let read = self.growth().read;
        let Some([sample, _]) = self.why.link.filter(|[sample, _]| *sample < read) else {
            return panel.title("What it did");
        };
        panel.title(&format!(
            "What sample {} did",
            grouped(self.number_at(sample))
        ));
        let query = Joins { read, sample };
        let Some(view) = self.fetch(panel, query.clone()) else {
            return;
        };
        let (sizes, link) = &*view;
        let mut groups: Vec<String> = sizes.iter().take(4).map(|&size| grouped(size)).collect();
        groups.extend((sizes.len() > 4).then(|| format!("{} more", sizes.len() - 4)));
        let mut rows = vec![Row::from(format!(
            "It joined groups of {}. The link to the second:",
            listed(&groups)
        ))];
        if let Some(link) = link {
            rows.extend(self.link_rows(link, panel.padded().width.into()));
            self.why.pair = Some(link.each_ref().map(|cut| cut.piece.clone()));
        }
        let size = self.following.largest();
        if self.alarm() != Some(Alarm::BarelyMerged)
            && let Some(without) = self.viewer.get(LargestWithout(query)).ready()
        {
            let sentence = match 10 * *without >= 8 * size {
                true => format!(
                    "Leaving it out does not help: other samples bring the component to {}.",
                    grouped(*without)
                ),
                false => format!(
                    "Leaving it out (x) helps: the largest component then has {}.",
                    grouped(*without)
                ),
            };
            rows.extend([Row::default(), sentence.into()]);
        }
        panel.scroll(&mut state.cursor, &rows);
    }
}
