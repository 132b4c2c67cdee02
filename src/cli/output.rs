//! Standard output for results, and standard error for messages.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use itertools::Itertools;

use crate::model::{Error, Result};

use crate::tui::drawing::visible;

const BUFFER_BYTES: usize = 1 << 16;

/// Prints a message on standard error.
pub fn tell(message: impl Display) {
    let message = message.to_string();
    let lines = message.split('\n').map(visible).join("\nsubgram: ");
    // With standard error gone, there is nowhere to complain.
    let _ = writeln!(io::stderr(), "subgram: {lines}");
}

/// Lets `write` fill standard output. A terminal is sent no control character of a user's text.
pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let stdout = io::stdout().lock();
    let sink: Box<dyn Write> = if stdout.is_terminal() {
        Box::new(Harmless(Vec::new(), stdout))
    } else {
        Box::new(stdout)
    };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, sink);
    write(&mut out)?;
    out.flush().map_err(failed)
}

/// For `map_err` on a write to standard output.
pub fn failed(error: impl Into<io::Error>) -> Error {
    Error::io(Path::new("standard output"))(error.into())
}

/// Whether nobody reads the output any more, which is no fault.
pub fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
}

/// Whether some reader of lines would break a text in two here.
fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The text itself if it is one line, and else as a JSON string.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if text.contains(is_line_break) {
        json_line(text).into()
    } else {
        text.into()
    }
}

/// A JSON string with every kind of line break escaped.
pub fn json_line(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.chars().fold(String::new(), |mut line, c| {
        if is_line_break(c) {
            line += &format!("\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
        line
    })
}

/// Passes on whole lines, with each control character but the tab made visible.
struct Harmless<W>(Vec<u8>, W);

impl<W: Write> Harmless<W> {
    fn pass_on(&mut self, length: usize) -> io::Result<()> {
        let bytes = self.0.drain(..length).collect_vec();
        for part in String::from_utf8_lossy(&bytes).split_inclusive(['\n', '\t']) {
            let text = part.trim_end_matches(['\n', '\t']);
            write!(self.1, "{}{}", visible(text), &part[text.len()..])?;
        }
        Ok(())
    }
}

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let waiting = self.0.len();
        self.0.extend_from_slice(bytes);
        if let Some(last) = bytes.iter().rposition(|&byte| byte == b'\n') {
            self.pass_on(waiting + last + 1)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on(self.0.len())?;
        self.1.flush()
    }
}
