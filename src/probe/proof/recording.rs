//! The file that `--record` writes. It holds answers as they were given, so a later release can compare them better.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::difference::{self, Place};
use super::interview::kind;
use super::normalize;
use crate::finding::Problem;
use crate::probe::calls::Call;
use crate::probe::secrets::differ_only_where_hidden;
use crate::probe::{Probe, Target, json_file};
use crate::wording::counted;

const VERSION: u64 = 1;

#[derive(Deserialize, Serialize)]
pub struct Recording {
    version: u64,
    pub(super) protocol_version: String,
    calls: Vec<Call>,
    answers: Map<String, Value>,
    /// The answers that were different the second time. Null for one that was absent.
    second_answers: Map<String, Value>,
    /// Empty unless it was read from a file.
    #[serde(skip)]
    pub(super) path: PathBuf,
}

impl Recording {
    pub(super) fn new(
        probe: &Probe,
        version: &str,
        answers: Map<String, Value>,
        mut second: Map<String, Value>,
    ) -> Self {
        for (subject, answer) in &answers {
            if *second.entry(subject).or_insert(Value::Null) == *answer {
                second.swap_remove(subject);
            }
        }
        Self {
            version: VERSION,
            protocol_version: probe.target.secrets.mask(version),
            calls: masked(probe.target, probe.calls),
            answers,
            second_answers: second,
            path: PathBuf::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Problem> {
        let content: Value = json_file::read(path)?;
        let fault = match content["version"].as_u64() {
            Some(version) if version > VERSION && content.get("answers").is_some() => {
                format!("it is a recording of version {version}; upgrade mcp-migrate, which reads version {VERSION}")
            }
            Some(VERSION) => match serde_json::from_value(content) {
                Ok(recording) => return Ok(Self { path: path.to_owned(), ..recording }),
                Err(error) => format!("it is not a whole recording: {error}"),
            },
            _ => "it is not a recording; make one with `--record`".to_owned(),
        };
        Err(Problem::new(path, fault))
    }

    /// Refuses, before any tool has run, a path that cannot be written or that holds something else.
    pub fn check_destination(path: &Path) -> Result<(), Problem> {
        if path.metadata().is_ok_and(|file| !file.is_file() || (file.len() > 0 && Self::read(path).is_err())) {
            return Err(Problem::new(path, "it exists and is not a recording, so it is left as it is"));
        }
        scratch_beside(path)
            .map(drop)
            .map_err(|error| Problem::new(path, format!("cannot write there: {}", error.kind())))
    }

    /// The calls are not taken from the recording, because only a list that the user names may run tools.
    pub fn check_calls(&self, target: &Target, calls: &[Call]) -> Result<(), Problem> {
        let (recorded, given) = (masked(target, &self.calls), masked(target, calls));
        let differs = |(recorded, given): (&Call, &Call)| {
            let (recorded, given) = (json!(recorded), json!(given));
            difference::places(&recorded, &given)
                != difference::places_where(&recorded, &given, differ_only_where_hidden)
        };
        let fault = match recorded.iter().zip(&given).position(differs) {
            Some(index) => format!("call {} is not the one that was recorded", index + 1),
            None if recorded.len() == given.len() => return Ok(()),
            None => format!("it holds {}, but `--calls` lists {}", counted(recorded.len(), "call"), given.len()),
        };
        Err(Problem::new(&self.path, format!("{fault}; pass the same `--calls` to `--record` and `--compare`")))
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let text = serde_json::to_string_pretty(self)? + "\n";
        if text.len() > json_file::MAX_BYTES {
            return Err(io::Error::other(format!("the answers pass {} MiB", json_file::MAX_BYTES >> 20)));
        }
        let mut scratch = scratch_beside(path)?;
        scratch.write_all(text.as_bytes())?;
        scratch.persist(path).map(drop).map_err(|failure| failure.error)
    }

    pub(super) fn subjects(&self) -> impl Iterator<Item = &str> {
        let only_second = self.second_answers.keys().filter(|subject| !self.answers.contains_key(*subject));
        self.answers.keys().chain(only_second).map(String::as_str)
    }

    pub(super) fn answer(&self, subject: &str) -> Option<&Value> {
        self.answers.get(subject)
    }

    /// An answer about this subject, less what the SDKs restyle.
    pub(super) fn normalized(&self, subject: &str, answer: Option<&Value>) -> Value {
        let Some(answer) = answer.filter(|answer| !answer.is_null()) else { return Value::Null };
        if self.is_invalid_call(subject) && normalize::is_failure(answer) {
            normalize::failure_only()
        } else {
            normalize::normalized(kind(subject), answer)
        }
    }

    /// The places in an answer at which the two runs disagreed.
    pub(super) fn unstable(&self, subject: &str) -> Vec<Place> {
        let Some(second) = self.second_answers.get(subject) else { return Vec::new() };
        difference::places(&self.normalized(subject, self.answer(subject)), &self.normalized(subject, Some(second)))
    }

    /// Names the answers that are not compared in full.
    pub fn unstable_note(&self) -> Option<String> {
        let subjects: Vec<_> = self.subjects().filter(|subject| !self.unstable(subject).is_empty()).collect();
        let answers = counted(subjects.len(), "answer");
        (!subjects.is_empty()).then(|| {
            format!(
                "What differed between the two recorded runs is not compared, in {answers}: {}.",
                subjects.join(", ")
            )
        })
    }

    pub fn tools(&self) -> impl Iterator<Item = &Value> {
        self.answers.iter().filter(|(subject, _)| kind(subject) == "tool").map(|(_, tool)| tool)
    }

    /// A call of an unknown tool, or without a required argument. It is the SDK that words that failure.
    fn is_invalid_call(&self, subject: &str) -> bool {
        let Some(call) = self.call(subject) else { return false };
        let Some(tool) = self.answer(&format!("tool {}", call.name)) else { return true };
        let required = tool["inputSchema"]["required"].as_array().into_iter().flatten();
        required.filter_map(Value::as_str).any(|name| !call.arguments.contains_key(name))
    }

    fn call(&self, subject: &str) -> Option<&Call> {
        let (number, _name) = subject.strip_prefix("call ")?.split_once(' ')?;
        self.calls.get(number.parse::<usize>().ok()?.checked_sub(1)?)
    }

    /// Such as `3 tools, 1 prompt, 0 resources and 2 calls`.
    pub fn contents(&self) -> String {
        let count = |kinds: &[&str]| {
            counted(self.answers.keys().filter(|subject| kinds.contains(&kind(subject))).count(), kinds[0])
        };
        let resources = count(&["resource", "template"]);
        format!("{}, {}, {resources} and {}", count(&["tool"]), count(&["prompt"]), count(&["call"]))
    }
}

fn masked(target: &Target, calls: &[Call]) -> Vec<Call> {
    let secrets = &target.secrets;
    let masked = |call: &Call| Call {
        name: secrets.mask(&call.name),
        arguments: call.arguments.iter().map(|(name, value)| (name.clone(), secrets.mask_json(value))).collect(),
        answers: call.answers.iter().map(|answer| secrets.mask_json(answer)).collect(),
        enabled: None,
    };
    calls.iter().map(masked).collect()
}

fn scratch_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::NamedTempFile::new_in(std::path::absolute(path)?.with_file_name(""))
}
