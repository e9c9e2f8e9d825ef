//! The files that a Dockerfile copies into an image.

use std::sync::Arc;

use super::module::{Gap, Module};
use crate::launch::dockerfile;
use crate::source::Source;

impl Module<'_> {
    pub(super) fn in_dockerfile(&self, source: &Arc<Source>) -> Vec<Gap> {
        let instructions = dockerfile::instructions(source.text());
        let gaps = instructions.split(|instruction| instruction.name == "FROM").filter_map(|stage| {
            let copies = stage.iter().filter(|instruction| matches!(instruction.name.as_str(), "COPY" | "ADD"));
            let copies: Vec<_> = copies.filter_map(|copy| Some((copy, copy.commands(source).pop()?))).collect();
            let copied = || {
                copies.iter().flat_map(|(copy, words)| words.iter().rev().skip(1).map(move |file| (copy, words, file)))
            };
            if copied().any(|(.., file)| self.is_covered_by(&file.text)) {
                return None;
            }
            let (copy, words, file, counterpart) = copied().find_map(|(copy, words, file)| {
                Some((copy, words, file, self.counterpart(&file.text).filter(|_| file.text.ends_with(".py"))?))
            })?;
            // Docker refuses an instruction with an open quote, so nothing is shipped by it.
            if words.iter().any(|word| word.text.contains(['"', '\''])) {
                return None;
            }
            let to = &words.last()?.text;
            let to = if to.ends_with(".py") {
                format!("{}{}.py", to.trim_end_matches(|c| c != '/'), self.stem)
            } else {
                to.clone()
            };
            let options: String = words
                .iter()
                .filter(|word| word.text.starts_with("--"))
                .map(|word| format!("{} ", word.location.text()))
                .collect();
            let is_plain = |path: &str| path.chars().all(|c| c.is_alphanumeric() || "/._-~${}".contains(c));
            let files = if is_plain(&to) && is_plain(&counterpart) {
                format!("{counterpart} {to}")
            } else {
                serde_json::json!([counterpart, to]).to_string()
            };
            let line = format!("COPY {options}{files}\n{}", source.indentation_at(copy.start));
            Some((file.location.clone(), Some(source.at(copy.start..copy.start).replace(line))))
        });
        gaps.collect()
    }
}
