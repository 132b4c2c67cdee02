//! A session's file: locked while open, only ever appended to, and safe to kill at any moment.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::IgnoredAny;

use super::Kind;
use super::history::{Event, History, Number};
use super::record::{Header, Line, Record, VERSION};
use crate::model::{Control, Error, Place, Result};

/// How every journal begins.
const OPENING: &[u8] = br#"{"subgram-session":"#;

#[derive(Debug)]
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// Why the file could be opened only for reading.
    read_only: Option<ErrorKind>,
    /// The number of bytes that hold whole entries.
    length: u64,
    /// Whether anything may follow them: the torn end of a write.
    torn: bool,
    /// Whether the last entry lacks its line break.
    unended: bool,
    /// The number of entries in the file.
    written: usize,
}

/// The text of a journal that has a header.
pub(super) struct Contents {
    pub kind: String,
    name: String,
    bytes: Vec<u8>,
}

impl Journal {
    /// Takes a file that is missing or holds nothing.
    pub fn create(path: &Path) -> Result<Self> {
        let mut options = File::options();
        let file = options.read(true).write(true).create(true);
        let file = file.open(path).map_err(Error::io(path))?;
        let (journal, None) = Self::take(path, file, None).map_err(|error| match error {
            Error::Input { .. } => in_the_way(path),
            other => other,
        })?
        else {
            return Err(in_the_way(path));
        };
        sync_folder(path);
        Ok(journal)
    }

    /// Takes a file that exists. It has no contents if not even a header was written.
    pub fn open(path: &Path) -> Result<(Self, Option<Contents>)> {
        match File::options().read(true).write(true).open(path) {
            Ok(file) => Self::take(path, file, None),
            Err(refusal) => {
                let file = File::open(path).map_err(Error::io(path))?;
                Self::take(path, file, Some(refusal.kind()))
            }
        }
    }

    fn take(
        path: &Path,
        file: File,
        read_only: Option<ErrorKind>,
    ) -> Result<(Self, Option<Contents>)> {
        if is_in_use(&file) {
            let busy = "another subgram has this session open: close it first";
            return Err(Error::io(path)(io::Error::new(ErrorKind::WouldBlock, busy)));
        }
        let (contents, size) = Contents::read(path, &file)?;
        let whole = contents.as_ref().map_or(&[][..], |whole| &whole.bytes);
        let journal = Self {
            path: path.to_owned(),
            file,
            read_only,
            length: whole.len() as u64,
            torn: whole.len() < size,
            unended: whole.last().is_some_and(|&last| last != b'\n'),
            written: 0,
        };
        Ok((journal, contents))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn written(&self) -> usize {
        self.written
    }

    /// Notes that the file already holds this many entries.
    pub fn holding(mut self, written: usize) -> Self {
        self.written = written;
        self
    }

    /// Appends the entries that the file lacks, so a failed write is made good by the next.
    pub fn catch_up<L: Kind>(
        &mut self,
        entries: &[(Number, Event<L::Sample>)],
        durable: bool,
    ) -> Result<()> {
        if self.read_only.is_some() && self.written == entries.len() {
            return Ok(());
        }
        let appended = self.spell::<L>(&entries[self.written..]);
        let appended = appended.and_then(|bytes| self.append(&bytes, durable));
        appended.map_err(Error::io(&self.path))?;
        self.written = entries.len();
        Ok(())
    }

    fn spell<L: Kind>(&self, entries: &[(Number, Event<L::Sample>)]) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.length == 0 {
            let header = Header {
                version: VERSION,
                kind: L::NAME.to_owned(),
            };
            serde_json::to_writer(&mut bytes, &header)?;
        }
        if self.length == 0 || self.unended {
            bytes.push(b'\n');
        }
        for (n, event) in entries {
            let record = Record::of::<L>(event);
            serde_json::to_writer(&mut bytes, &Line { n: *n, record })?;
            bytes.push(b'\n');
        }
        Ok(bytes)
    }

    fn append(&mut self, bytes: &[u8], durable: bool) -> io::Result<()> {
        if let Some(refusal) = self.read_only {
            return Err(refusal.into());
        }
        if self.torn {
            self.file.set_len(self.length)?;
        }
        self.torn = true;
        self.file.write_all_at(bytes, self.length)?;
        if durable {
            self.file.sync_data()?;
        }
        self.length += bytes.len() as u64;
        (self.torn, self.unended) = (false, false);
        Ok(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // Closing is not enough while an oracle that is being started shares the descriptor.
        let _ = self.file.unlock();
    }
}

impl Contents {
    /// Reads a journal up to a torn last line. Also returns the size of the whole file.
    pub fn read(path: &Path, file: &File) -> Result<(Option<Self>, usize)> {
        let name = path.display().to_string();
        let foreign = || Place::file(&name).error("this is not a subgram session");
        if !file.metadata().map_err(Error::io(path))?.is_file() {
            return Err(foreign());
        }
        let mut bytes = Vec::new();
        let mut read = |most| {
            file.take(most)
                .read_to_end(&mut bytes)
                .map_err(Error::io(path))
        };
        // A large file that is no session is refused without reading it all.
        read(HEADER_BYTES)?;
        let first = bytes.split(|&byte| byte == b'\n').next().unwrap_or(&[]);
        let header: Header = match serde_json::from_slice(first) {
            Ok(header) => header,
            Err(cut) if cut.is_eof() && first.len() == bytes.len() && begins_header(first) => {
                return Ok((None, bytes.len()));
            }
            Err(_) => return Err(foreign()),
        };
        if header.version > VERSION {
            return Err(Place::line(&name, 1).error(format!(
                "a newer subgram wrote this session (format version {}; this one reads {VERSION}): \
                 upgrade to open it",
                header.version
            )));
        }
        (&*file).read_to_end(&mut bytes).map_err(Error::io(path))?;
        let size = bytes.len();
        let last = bytes.iter().rposition(|&byte| byte == b'\n');
        let last = last.map_or(0, |at| at + 1);
        if serde_json::from_slice::<IgnoredAny>(&bytes[last..]).is_err() {
            bytes.truncate(last);
        }
        let kind = header.kind;
        Ok((Some(Self { kind, name, bytes }), size))
    }

    /// The entries. Damage is an error, as what follows it may depend on what was lost.
    pub fn history<L: Kind>(&self, control: &Control) -> Result<History<L::Sample>> {
        let mut history = History::default();
        let lines = self.bytes.split(|&byte| byte == b'\n');
        control.begin("reading the session", lines.clone().count());
        for (at, text) in lines.enumerate().skip(1) {
            control.reach(at)?;
            if text.trim_ascii().is_empty() {
                continue;
            }
            let damaged = |why: String| {
                Place::line(&self.name, at + 1).error(format!(
                    "line {} of the session is damaged ({why}). The file is unchanged: \
                     mend or delete that line, and everything else is kept",
                    at + 1
                ))
            };
            let line: Line = serde_json::from_slice(text).map_err(|why| damaged(cause(&why)))?;
            if line.n <= history.last_number() || line.n > Number::from(u32::MAX) {
                return Err(damaged(format!("entry {} is out of order", line.n)));
            }
            let event = line.record.into_event::<L>();
            history.push(line.n, event.map_err(|why| damaged(why.to_string()))?);
        }
        Ok(history)
    }

    /// The error for a kind of session that this program does not know.
    pub fn unknown_kind(&self) -> Error {
        let cause = format!("{:?} is not a kind of session", self.kind);
        Place::line(&self.name, 1).error(cause)
    }
}

/// More than any header takes.
const HEADER_BYTES: u64 = 4096;

/// Locks the file, unless another program has. One that was killed while it started an oracle
/// leaves its lock with that child for a moment, so this is tried for a while.
fn is_in_use(file: &File) -> bool {
    (0..50).all(|_| {
        // On a file system with no locks, it is better to go on than to keep no journal.
        let busy = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if busy {
            std::thread::sleep(Duration::from_millis(10));
        }
        busy
    })
}

fn begins_header(bytes: &[u8]) -> bool {
    OPENING.starts_with(bytes) || bytes.starts_with(OPENING)
}

/// The parser's complaint, without its idea of a line number.
fn cause(error: &serde_json::Error) -> String {
    error.to_string().replace("at line 1 column", "at column")
}

fn in_the_way(path: &Path) -> Error {
    Error::io(path)(io::Error::new(
        ErrorKind::AlreadyExists,
        "the file exists: choose another name",
    ))
}

/// Makes a new file's name durable, where the file system allows it.
fn sync_folder(path: &Path) {
    let folder = File::open(super::save::folder_of(path));
    let _ = folder.and_then(|folder| folder.sync_all());
}
