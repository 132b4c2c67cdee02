//! Lessons: a plain file with a few headers, a text, samples and perhaps a teacher.

use std::path::Path;

use crate::formats::samples::{self, ReadOptions, SampleFormat, SampleSet, Samples};
use crate::formats::text::{file_name, read_text};
use crate::grammar::Parser;
use crate::graphs::GraphGrammar;
use crate::learn::{Algorithm, Settings};
use crate::model::{Control, Place, Result};
use crate::session::Kind;
use crate::strings::StringGrammar;

macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, include_str!(concat!("../../", $folder, "/", $name)))),*]
    };
}

const LESSONS: &[(&str, &str)] = &files!("assets/lessons":
    "letter.txt" "tail.txt" "pairs.txt" "pets.txt" "sums.txt" "robot.txt"
    "anbn.txt" "brackets.txt" "agreement.txt"
    "paths.txt" "cycles.txt" "ladders.txt" "triangles.txt" "trees.txt" "spelling.txt" "alkanes.txt"
);

const SAMPLES: &[(&str, &str)] = &files!("samples":
    "letter.txt" "tail.txt" "pairs.txt" "pets.txt" "sums.txt" "robot.txt"
    "anbn.txt" "anbn.cfg" "brackets.txt" "brackets.cfg" "agreement.txt" "agreement.cfg"
    "paths.dot" "paths.fgs" "cycles.dot" "cycles.fgs" "ladders.dot" "ladders.fgs"
    "triangles.dot" "triangles.fgs" "trees.dot" "trees.fgs" "spelling.dot" "spelling.fgs"
    "alkanes.dot" "alkanes.fgs"
);

/// A named text: a file that a lesson refers to, or a section of the lesson itself.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Lesson {
    /// What a session remembers it by: a built-in lesson's name, or a file's path.
    pub id: String,
    pub title: String,
    pub summary: String,
    pub credit: String,
    /// How its questions are put, such as `is this graph a ladder?`.
    pub question: Option<String>,
    pub text: String,
    pub settings: Settings,
    pub samples: Samples,
    /// A grammar that can answer in the student's place.
    pub teacher: Option<Part>,
}

impl Lesson {
    /// The lessons compiled into the program, in the order of the start screen.
    pub fn built_in() -> Result<Vec<Self>> {
        let sample = |path: &str| {
            let found = SAMPLES
                .iter()
                .find(|(name, _)| Path::new(path).ends_with(name));
            let (name, text) = found.ok_or_else(|| Place::file(path).error("not built in"))?;
            Ok(Part::new(name, text))
        };
        let lesson =
            |(name, text): &(&str, &str)| Self::parse(name.trim_end_matches(".txt"), text, &sample);
        LESSONS.iter().map(lesson).collect()
    }

    /// A lesson file, or else the built-in lesson of that name.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.is_file() {
            let built_in = Self::built_in()?;
            if let Some(lesson) = built_in.iter().find(|lesson| path == Path::new(&lesson.id)) {
                return Ok(lesson.clone());
            } else if !path.exists() && path != Path::new("-") {
                let names = itertools::join(built_in.iter().map(|lesson| &lesson.id), ", ");
                let cause = format!("there is no such file, and the built-in lessons are {names}");
                return Err(Place::file(file_name(path)).error(cause));
            }
        }
        let beside = |name: &str| {
            let path = path.with_file_name(name);
            Ok(Part::new(&file_name(&path), &read_text(&path, None)?))
        };
        let mut lesson = Self::parse(&file_name(path), &read_text(path, None)?, &beside)?;
        match (&lesson.teacher, &lesson.samples) {
            (Some(teacher), Samples::Strings(set)) => teacher.check::<StringGrammar>(set)?,
            (Some(teacher), Samples::Graphs(set)) => teacher.check::<GraphGrammar>(set)?,
            (None, _) => {}
        }
        if let Ok(whole) = path.canonicalize() {
            lesson.id = whole.to_string_lossy().into_owned();
        }
        Ok(lesson)
    }

    fn parse(name: &str, text: &str, file: &dyn Fn(&str) -> Result<Part>) -> Result<Self> {
        let mut draft = Draft::default();
        let mut lines = text
            .lines()
            .zip(1..)
            .skip_while(|(line, _)| line.trim().is_empty())
            .peekable();
        while let Some((line, number)) =
            lines.next_if(|(line, _)| !line.trim().is_empty() && section(line).is_none())
        {
            draft
                .header(line, file)
                .map_err(|cause| Place::line(name, number).error(cause))?;
        }
        let mut current = None;
        for (line, number) in lines {
            let opened = section(line);
            let is_heading = opened.is_some();
            current = opened.or(current);
            let part = match current.as_deref() {
                Some("samples") => &mut draft.samples,
                Some("teacher") => &mut draft.teacher,
                Some(other) => {
                    let cause = format!("there is no section {other:?}: use samples or teacher");
                    return Err(Place::line(name, number).error(cause));
                }
                None => {
                    draft.text.extend([line, "\n"]);
                    continue;
                }
            };
            match part.as_mut().filter(|_| !is_heading) {
                Some(part) => part.text.extend([line, "\n"]),
                // Blank lines in front keep the line numbers of errors true.
                None => *part = Some(Part::new(name, &"\n".repeat(number))),
            }
        }
        draft.finish(name)
    }
}

impl Part {
    /// Fails unless this is a grammar that derives the samples.
    pub fn check<L: Kind>(&self, samples: &SampleSet<L::Sample>) -> Result<()> {
        let parser = L::read_grammar(&self.name, &self.text, None)?.parser();
        for record in (0..samples.members.len()).map(|at| samples.member(at)) {
            if !parser.accepts(record.sample, &Control::default())? {
                return Err(record
                    .place()
                    .error("the lesson's teacher rejects this sample"));
            }
        }
        Ok(())
    }

    fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
        }
    }
}

/// The name in a line such as `== samples ==`.
fn section(line: &str) -> Option<String> {
    let name = line.trim().strip_prefix("== ")?.strip_suffix(" ==")?;
    Some(name.trim().to_lowercase())
}

#[derive(Default)]
struct Draft {
    title: Option<String>,
    summary: String,
    credit: String,
    question: Option<String>,
    format: Option<SampleFormat>,
    text: String,
    settings: Settings,
    samples: Option<Part>,
    teacher: Option<Part>,
}

impl Draft {
    fn header(&mut self, line: &str, file: &dyn Fn(&str) -> Result<Part>) -> Result<(), String> {
        let (key, value) = line
            .split_once(':')
            .ok_or("expected `key: value`; a blank line must come before the lesson's text")?;
        let value = value.trim();
        let part = || file(value).map(Some).map_err(|error| error.to_string());
        match key.trim().to_lowercase().as_str() {
            "title" => self.title = Some(value.to_owned()),
            "summary" => value.clone_into(&mut self.summary),
            "credit" => value.clone_into(&mut self.credit),
            "question" => self.question = Some(value.to_owned()),
            "format" => self.format = Some(value.parse()?),
            "tokens" => self.settings.tokens = Some(named(value)?),
            "learner" => self.settings.learner = Some(named(value)?),
            "samples" => self.samples = part()?,
            "teacher" => self.teacher = part()?,
            other => {
                return Err(format!(
                    "there is no header {other:?}: use title, summary, credit, question, format, \
                     tokens, learner, samples or teacher"
                ));
            }
        }
        Ok(())
    }

    fn finish(mut self, name: &str) -> Result<Lesson> {
        let missing =
            "it has no samples: add `samples: FILE`, or a line `== samples ==` and the samples";
        let part = self
            .samples
            .ok_or_else(|| Place::file(name).error(missing))?;
        let options = ReadOptions {
            from: self.format,
            ..ReadOptions::default()
        };
        let samples = samples::read_str(&part.name, &part.text, &options, &Control::default())?;
        samples.require_readable()?;
        if self.teacher.is_some() {
            self.settings.learner.get_or_insert(Algorithm::Guided);
        }
        Ok(Lesson {
            id: name.to_owned(),
            title: self.title.unwrap_or_else(|| name.to_owned()),
            summary: self.summary,
            credit: self.credit,
            question: self.question,
            text: self.text.trim().to_owned(),
            settings: self.settings,
            samples,
            teacher: self.teacher,
        })
    }
}

/// A setting by the name that a journal gives it.
fn named<T: serde::de::DeserializeOwned>(name: &str) -> Result<T, String> {
    serde_json::from_value(name.to_lowercase().into()).map_err(|error| error.to_string())
}
