//! The lines around a finding's places, in the form that miette draws.
//!
//! miette draws from one text, so the excerpts of all files are laid end to end. They are cut to size first,
//! because it cannot draw very long lines.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::finding::{Finding, Location};
use crate::redaction::Redactor;
use crate::source::{Position, Source};
use crate::wording::{printable, shown};

const MAX_LINES: usize = 16;
const MAX_LINE_BYTES: usize = 320;
/// How much of a long line is kept before the marked place.
const LEAD_BYTES: usize = 60;

#[derive(Debug, Default)]
pub struct Excerpts {
    text: String,
    parts: Vec<Part>,
    /// Each label, with its true place in its file.
    labels: Vec<(LabeledSpan, Position)>,
}

#[derive(Debug)]
struct Part {
    name: String,
    first_line: usize,
    range: Range<usize>,
}

struct Mark<'a> {
    location: &'a Location,
    /// `None` for the finding's own place.
    text: Option<&'a str>,
    /// The marked text, cut to `MAX_LINES`.
    range: Range<usize>,
    /// The marked lines and, in source code, one on either side.
    lines: Range<usize>,
}

impl Excerpts {
    pub fn of(finding: &Finding, redactor: &mut Redactor) -> Self {
        let mut groups = vec![vec![Mark::new(&finding.location, None, redactor)]];
        for label in &finding.labels {
            let mark = Mark::new(&label.location, Some(&label.text), redactor);
            match groups.iter_mut().find(|group| group.iter().any(|other| other.is_beside(&mark))) {
                Some(group) => group.push(mark),
                None => groups.push(vec![mark]),
            }
        }
        // A label on the finding's own place is its caption, and needs no second underline.
        if groups[0][1..].iter().any(|mark| mark.range == groups[0][0].range) {
            groups[0].remove(0);
        }
        let mut excerpts = Self::default();
        for group in groups.iter().filter(|group| !group[0].location.source.text().is_empty()) {
            excerpts.push(group, finding, redactor);
        }
        excerpts
    }

    pub fn labels(&self) -> impl Iterator<Item = LabeledSpan> {
        self.labels.iter().map(|(label, _)| label.clone())
    }

    fn push(&mut self, marks: &[Mark], finding: &Finding, redactor: &mut Redactor) {
        let source = &marks[0].location.source;
        let first = marks.iter().map(|mark| mark.lines.start).min().unwrap_or_default();
        let last = marks.iter().map(|mark| mark.lines.end).max().unwrap_or_default();
        let marked = Vec::from_iter(marks.iter().map(|mark| mark.range.clone()));
        let redacted = redactor.lines(source, first..last, &marked, Some(finding));
        let start = self.text.len();
        // For each line: the part of it that is shown, and where that went.
        let mut windows: Vec<(Range<usize>, usize)> = Vec::new();
        for line in lines_from(source, first).take_while(|line| line.start <= last) {
            let focus = Some(marks[0].range.start).filter(|at| (line.start..=line.end).contains(at));
            let window = window(source.text(), &line, focus.unwrap_or(line.start));
            self.text.push_str(if window.start > line.start { "…" } else { "" });
            windows.push((window.clone(), self.text.len()));
            self.text.push_str(&printable(&redacted.text(window.clone())));
            self.text.push_str(if window.end < line.end { "…\n" } else { "\n" });
        }
        let moved = |offset: usize| {
            let (window, start) = windows.iter().rfind(|(window, _)| window.start <= offset).unwrap_or(&windows[0]);
            start + printable(&redacted.text(window.start..offset.clamp(window.start, window.end))).len()
        };
        for (index, mark) in marks.iter().enumerate() {
            let (text, span) =
                (mark.text.map(|text| printable(text).into_owned()), moved(mark.range.start)..moved(mark.range.end));
            let label = if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            self.labels.push((label(text, span), mark.location.position()));
        }
        let name = printable(&shown(source.path())).into_owned();
        self.parts.push(Part { name, first_line: source.position(first).line, range: start..self.text.len() });
        // Keeps a label at the start of the next part from touching this one.
        self.text.push('\n');
    }
}

impl SourceCode for Excerpts {
    /// With context, the whole part that holds `span`. Without, just its place, for the part's title.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        context_lines: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |part: &&Part| part.range.start <= span.offset() && span.offset() + span.len() <= part.range.end;
        let part = self.parts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let text = &self.text[part.range.clone()];
        let label = self.labels.iter().find(|(label, _)| context_lines == 0 && label.inner() == span);
        let Position { line, column } = label.map_or(Position { line: part.first_line, column: 1 }, |&(_, at)| at);
        let (name, whole, lines) = (part.name.clone(), part.range.clone().into(), text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(name, text.as_bytes(), whole, line - 1, column - 1, lines)))
    }
}

impl<'a> Mark<'a> {
    fn new(location: &'a Location, text: Option<&'a str>, redactor: &mut Redactor) -> Self {
        let (source, start) = (&location.source, location.range.start);
        let limit = lines_from(source, start).take(MAX_LINES).last().map_or(start, |line| line.end);
        let end = start + source.text()[start..location.range.end.min(limit)].trim_end_matches('\n').len();
        let (first, last) = (source.line_at(start), source.line_at(end));
        if !redactor.shows_context(source) {
            return Self { location, text, range: start..end, lines: first.start..last.end };
        }
        let above = source.line_at(first.start.saturating_sub(1));
        let below = lines_from(source, last.start).nth(1).filter(|line| !line.is_empty()).unwrap_or(last);
        let top = if above.is_empty() { first.start } else { above.start };
        Self { location, text, range: start..end, lines: top..below.end }
    }

    /// Only one place on a long line can be shown at a time.
    fn is_beside(&self, other: &Self) -> bool {
        let source = &self.location.source;
        std::sync::Arc::ptr_eq(source, &other.location.source)
            && self.lines.start <= other.lines.end + 2
            && other.lines.start <= self.lines.end + 2
            && (source.line_at(other.range.start).len() <= MAX_LINE_BYTES || self.range == other.range)
    }
}

/// The line that holds `offset`, and those after it.
fn lines_from(source: &Source, offset: usize) -> impl Iterator<Item = Range<usize>> {
    let next = |line: &Range<usize>| (line.end + 1 < source.text().len()).then(|| source.line_at(line.end + 1));
    std::iter::successors(Some(source.line_at(offset)), next)
}

fn window(text: &str, line: &Range<usize>, focus: usize) -> Range<usize> {
    if line.len() <= MAX_LINE_BYTES {
        return line.clone();
    }
    let start = text.ceil_char_boundary(focus.saturating_sub(LEAD_BYTES).max(line.start));
    start..text.floor_char_boundary((start + MAX_LINE_BYTES).min(line.end))
}
