//! A drawing on the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Offset, Rect, Size};
use ratatui::style::Style;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::{Drawing, Role};

/// Paints a drawing in the middle of its area. Of one that is too large it shows the top left,
/// until it is panned.
pub struct DrawingView<'a, F> {
    drawing: &'a Drawing,
    style: F,
    pan: Offset,
}

impl Drawing {
    /// A widget that paints each role in a style.
    pub fn view<F: Fn(Role) -> Style>(&self, style: F) -> DrawingView<'_, F> {
        DrawingView {
            drawing: self,
            style,
            pan: Offset::default(),
        }
    }

    /// The nearest pan that keeps the drawing in an area of this size.
    pub fn clamp_pan(&self, pan: Offset, size: Size) -> Offset {
        let clamp = |pan: i32, extent: i32, room: u16| pan.min(extent - i32::from(room)).max(0);
        Offset {
            x: clamp(pan.x, self.extent.x, size.width),
            y: clamp(pan.y, self.extent.y, size.height),
        }
    }
}

impl<F> DrawingView<'_, F> {
    /// Leaves out so many columns on the left and rows at the top, if it does not all fit.
    pub fn pan(self, pan: Offset) -> Self {
        Self { pan, ..self }
    }
}

impl<F: Fn(Role) -> Style> Widget for DrawingView<'_, F> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        let (width, height) = (i32::from(area.width), i32::from(area.height));
        let pan = self.drawing.clamp_pan(self.pan, area.as_size());
        let left = (width - self.drawing.extent.x).max(0) / 2 - pan.x;
        let top = (height - self.drawing.extent.y).max(0) / 2 - pan.y;
        for cell in self.drawing.cells() {
            let (x, y) = (left + cell.x, top + cell.y);
            if x >= 0 && x + cell.symbol.width() as i32 <= width && (0..height).contains(&y) {
                let style = (self.style)(cell.role);
                buffer.set_string(area.x + x as u16, area.y + y as u16, &cell.symbol, style);
            }
        }
    }
}
