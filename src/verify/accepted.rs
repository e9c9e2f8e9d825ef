//! The differences that the user has accepted, in a file of the project. It holds no answer of the server's.

use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use crate::finding::Problem;
use crate::fix;
use crate::source::Source;
use crate::wording::{counted, shown};

const FILE_NAME: &str = "mcp-migrate-accepted.toml";
const EMPTY_FILE: &str = "# The differences that `mcp-migrate verify` accepts. Delete a line to have one reported again.\n\
    version = 1\n\n[accepted]\n";
const VERSION: i64 = 1;
const ALL: &str = "all";

pub struct Accepted<'a> {
    path: PathBuf,
    document: DocumentMut,
    /// From `--accept`.
    asked: &'a [String],
    /// The ids of this run's differences.
    seen: Vec<String>,
    added: usize,
}

impl<'a> Accepted<'a> {
    pub fn read(root: &Path, asked: &'a [String]) -> Result<Self, Problem> {
        let path = root.join(FILE_NAME);
        let bytes = fix::content(&path).map_err(|error| Problem::new(&path, error))?;
        let source = Source::decode(path.clone(), bytes.unwrap_or_else(|| EMPTY_FILE.into()))?;
        let document = source.text().parse::<DocumentMut>();
        let document = document.map_err(|error| Problem::new(&path, format!("not valid TOML: {}", error.message())))?;
        let has_table = document.get("accepted").is_some_and(toml_edit::Item::is_table_like);
        match document.get("version").and_then(toml_edit::Item::as_integer) {
            Some(VERSION) if has_table => Ok(Self { path, document, asked, seen: Vec::new(), added: 0 }),
            Some(version) if version > VERSION => {
                Err(Problem::new(path, "a later release wrote it; upgrade mcp-migrate"))
            }
            _ => Err(Problem::new(path, format!("it needs `version = {VERSION}` and a table `[accepted]`"))),
        }
    }

    /// Whether a difference was accepted before, or is now. `title` reminds the reader of the file what it is about.
    pub fn includes(&mut self, id: &str, title: &str) -> bool {
        self.seen.push(id.to_owned());
        if self.document["accepted"].get(id).is_some() {
            return true;
        }
        let is_asked = self.asked.iter().any(|asked| asked == id || asked == ALL);
        if is_asked {
            self.document["accepted"][id] = toml_edit::value(title);
            self.added += 1;
        }
        is_asked
    }

    /// Returns a sentence for the user, if the file changed.
    pub fn save(self) -> Result<Option<String>, Problem> {
        if let Some(unknown) = self.asked.iter().find(|&asked| asked != ALL && !self.seen.contains(asked)) {
            return Err(Problem::new("--accept", format!("no difference of this run has the id `{unknown}`")));
        }
        if self.added == 0 {
            return Ok(None);
        }
        let written = fix::replace_file(&self.path, self.document.to_string().as_bytes());
        written.map_err(|error| Problem::new(&self.path, error))?;
        Ok(Some(format!("Added {} to `{}`. Commit that file.", counted(self.added, "difference"), shown(&self.path))))
    }
}
