//! Writing a file so that nothing is lost, whatever happens on the way.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::model::{Error, Result};

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail with an [`Error::Io`] of the kind `AlreadyExists`, so that the user can be asked.
    Keep,
    /// Put the new file in its place, once that is complete.
    Replace,
}

/// Writes a whole file, or leaves things as they were.
pub fn save_file(path: &Path, contents: &[u8], existing: Existing) -> Result<()> {
    write_then_rename(path, contents, existing).map_err(Error::io(path))
}

fn write_then_rename(path: &Path, contents: &[u8], existing: Existing) -> io::Result<()> {
    // A link stays a link, and a device or a pipe is written to, not replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let permissions = old.map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut file = tempfile::Builder::new()
        .permissions(permissions)
        .tempfile_in(folder_of(&target))
        // The name of the temporary file would only confuse.
        .map_err(|error| io::Error::from(error.kind()))?;
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    match existing {
        Existing::Keep => file.persist_noclobber(&target)?,
        Existing::Replace => file.persist(&target)?,
    };
    Ok(())
}

pub(super) fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}
