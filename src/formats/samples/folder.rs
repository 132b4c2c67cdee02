//! A folder: each file is one exact string, or holds graphs.

use std::fs;
use std::path::{Path, PathBuf};

use super::{ReadOptions, SampleFormat, SampleSet, Samples, read_file, require_some};
use crate::formats::text::{decode, file_name, read_bytes};
use crate::model::{Control, Error, Place, Result};

pub(super) fn read(folder: &Path, options: &ReadOptions, control: &Control) -> Result<Samples> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(Error::io(folder))?;
    entries.sort();
    let (files, others): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .partition(|path| path.is_file() && !is_hidden(path));

    control.begin("reading samples", files.len());
    let parts = files.iter().enumerate().map(|(done, path)| {
        control.reach(done)?;
        if options.from.is_some()
            || SampleFormat::of_extension(path).is_some_and(SampleFormat::holds_graphs)
        {
            require_some(&file_name(path), read_file(path, options, control)?)
        } else {
            read_whole(path, options).map(Samples::Strings)
        }
    });
    let mut samples = Samples::concat(parts)?
        .ok_or_else(|| Place::file(file_name(folder)).error("there are no files in this folder"))?;
    samples.notes_mut().extend(others.iter().map(|path| {
        let name = path.display();
        format!("{name}: left out, because it is hidden or is not a file")
    }));
    Ok(samples)
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

fn read_whole(path: &Path, options: &ReadOptions) -> Result<SampleSet<String>> {
    let name = file_name(path);
    let mut set = SampleSet::new(&name);
    match decode(&name, &read_bytes(path)?, options.encoding) {
        Ok(text) => set.push(0, Some(&name), text.into_owned())?,
        Err(Error::Input { place, cause }) => set.reject(place.line.unwrap_or(0), cause)?,
        Err(other) => return Err(other),
    }
    Ok(set)
}
