//! Edits whose text is not known yet, such as the place for a new version or for one more dependency.

use std::ops::Range;
use std::sync::Arc;

use super::{Edit, Source};

/// An edit with a gap in its text.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub range: Range<usize>,
    pub before: String,
    pub after: String,
}

impl Template {
    pub fn new(range: Range<usize>, before: impl Into<String>, after: impl Into<String>) -> Self {
        Self { range, before: before.into(), after: after.into() }
    }

    pub fn insertion(at: usize, before: impl Into<String>, after: impl Into<String>) -> Self {
        Self::new(at..at, before, after)
    }

    /// A new element beside this one, in a list parted by commas.
    pub fn beside_element(source: &Source, element: Range<usize>, open: &str, close: &str) -> Self {
        let text = source.text();
        let line = source.line_at(element.end);
        let lead = &text[source.line_at(element.start).start..element.start];
        // The list may stand in a comment, as the header of a script does.
        if !lead.trim_start_matches('#').trim().is_empty() {
            return Self::insertion(element.end, format!(", {open}"), close);
        }
        match text[element.end..line.end].trim_start().strip_prefix(',').map(str::trim_start) {
            Some(rest) if rest.is_empty() || rest.starts_with('#') => {
                Self::insertion(line.end, format!("\n{lead}{open}"), format!("{close},"))
            }
            _ => Self::insertion(element.start, open, format!("{close},\n{lead}")),
        }
    }

    pub fn fill(&self, source: &Arc<Source>, text: &str) -> Edit {
        source.at(self.range.clone()).replace(format!("{}{text}{}", self.before, self.after))
    }
}
