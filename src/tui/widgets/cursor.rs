//! The selection and scroll position of a list. Lists reach millions of rows, so all is `usize`.

use std::ops::Range;

use crate::tui::action::Action;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub selected: usize,
    top: usize,
    /// The list's length and the rows on screen, as last drawn.
    length: usize,
    height: usize,
    centring: bool,
}

impl Cursor {
    /// Fits the cursor to a list, and gives the rows to show.
    pub fn window(&mut self, length: usize, height: usize) -> Range<usize> {
        (self.length, self.height) = (length, height);
        self.selected = self.selected.min(length.saturating_sub(1));
        if self.centring {
            self.top = self.selected.saturating_sub(height * 2 / 3);
        }
        let lowest = (self.selected + 1).saturating_sub(height.max(1));
        self.top = self.top.clamp(lowest, self.selected);
        self.top = self.top.min(length.saturating_sub(height));
        self.top..length.min(self.top + height)
    }

    /// The same for text that scrolls and has no selection.
    pub fn page(&mut self, length: usize, height: usize) -> Range<usize> {
        let positions = length.saturating_sub(height) + 1;
        self.window(positions, 1);
        self.height = height;
        self.selected..length.min(self.selected + height)
    }

    /// Takes the action if it is a movement.
    pub fn act(&mut self, action: Action) -> bool {
        let page = self.height.max(2) as isize - 1;
        self.shift(match action {
            Action::Up => -1,
            Action::Down => 1,
            Action::PageUp => -page,
            Action::PageDown => page,
            Action::Top => isize::MIN,
            Action::Bottom => isize::MAX,
            _ => return false,
        });
        true
    }

    /// Selects a row, and scrolls so that what is shown depends on that row alone. That holds
    /// until the user moves, since the list may first be drawn from an earlier step's rows.
    pub fn centre(&mut self, row: usize) {
        (self.selected, self.centring) = (row, true);
    }

    pub fn shift(&mut self, rows: isize) {
        self.centring = false;
        let last = self.length.saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(rows).min(last);
    }

    /// Selects the row at this distance from the top of the pane, if there is one.
    pub fn click(&mut self, row: usize) {
        if row < self.height && self.top + row < self.length {
            (self.selected, self.centring) = (self.top + row, false);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_centred_row_is_placed_alike_after_a_shorter_list() {
        let (mut fresh, mut late) = (Cursor::default(), Cursor::default());
        fresh.centre(7);
        late.centre(7);
        assert_eq!(late.window(10, 10), 0..10);
        assert_eq!(late.window(11, 10), 1..11);
        assert_eq!(fresh.window(11, 10), 1..11);
    }
}
