//! One string a line, plain or as JSON.

use super::{SampleSet, Source};
use crate::model::Result;

pub(super) fn read(source: &Source) -> Result<SampleSet<String>> {
    let mut set = SampleSet::new(source.name);
    for line in source.lines() {
        let (number, line) = line?;
        set.push(number, None, line.to_owned())?;
    }
    Ok(set)
}

pub(super) fn read_json(source: &Source) -> Result<SampleSet<String>> {
    let mut set = SampleSet::new(source.name);
    for line in source.lines() {
        let (number, line) = line?;
        set.push_parsed(number, None, json_string(line))?;
    }
    Ok(set)
}

fn json_string(line: &str) -> Result<String, String> {
    if !line.trim_start().starts_with('"') {
        return Err("expected one JSON string, in double quotes".to_owned());
    }
    serde_json::from_str(line).map_err(|error| {
        let cause = error.to_string().replace("at line 1 column", "at byte");
        format!("not one JSON string: {cause}")
    })
}
