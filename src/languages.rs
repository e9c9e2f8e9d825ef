//! The list of languages. Nothing above this layer names one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::language::Language;
use crate::source::Source;
use crate::source::outline::Outline;
use crate::{other_sdks, python, rust, typescript};

pub const ALL: &[&dyn Language] =
    &[&python::PythonLanguage, &rust::RustLanguage, &typescript::TypeScriptLanguage, &other_sdks::OtherLanguages];

const MAX_SHEBANG_BYTES: u64 = 256;

/// The language whose project a file makes: by its name or, if it has no extension, by its `#!` line.
pub fn claiming(path: &Path) -> Option<&'static dyn Language> {
    let by_first_line = || {
        let line = shebang(path)?;
        ALL.iter().find(|language| language.claims_script(&line))
    };
    ALL.iter().find(|language| language.claims(path)).or_else(by_first_line).copied()
}

/// `None` for a file that is not source code, or does not parse.
pub fn outline(source: &Source) -> Option<Outline> {
    ALL.iter().find_map(|language| language.outline(source))
}

fn shebang(path: &Path) -> Option<Vec<u8>> {
    // Opening a FIFO would block.
    if path.extension().is_some() || !path.is_file() {
        return None;
    }
    let mut start = Vec::new();
    File::open(path).ok()?.take(MAX_SHEBANG_BYTES).read_to_end(&mut start).ok()?;
    let line = start.split(|&byte| byte == b'\n').next()?;
    line.starts_with(b"#!").then(|| line.to_vec())
}
