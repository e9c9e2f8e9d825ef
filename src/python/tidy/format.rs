//! Lays out changed code with ruff's formatter, one logical line at a time.
//!
//! A new line is always formatted, and an edited one if it was formatted before. So a formatted file stays formatted,
//! and in any other file the author's own layout stays.

use ruff_python_formatter::{MagicTrailingComma, PyFormatOptions, QuoteStyle, format_module_source};

use super::commas::with_trailing_commas;
use super::document::{Document, Line};
use crate::python::patch::{indent_unit, prefers_single_quotes};
use crate::python::style::Settings;
use crate::python::syntax::File;
use crate::tree::diff::Hunk;

/// The line lengths to choose from in a project that sets none.
const COMMON_WIDTHS: [u16; 4] = [88, 100, 110, 120];
/// So many of a file's long lines are tried at each width.
const WIDTH_SAMPLES: usize = 6;
/// An edited line is looked for this far from its place in a hunk.
const SEARCH_DISTANCE: usize = 20;
const MAX_COMMA_ROUNDS: usize = 6;
/// Two lines that share this much of their text are one line, before and after an edit.
const MIN_SIMILARITY: f64 = 0.5;

#[derive(Clone)]
pub struct Formatter<'a> {
    options: PyFormatOptions,
    unit: &'a str,
    width: u16,
    /// The linter wants a comma after the last item of every list that is broken over lines.
    adds_commas: bool,
}

impl<'a> Formatter<'a> {
    /// What the settings leave open is taken from the file as its author left it.
    pub fn new(settings: &'a Settings, file: &'a File, lines: &[Line]) -> Self {
        let has_blocks = lines.iter().any(|line| line.opens_block);
        let unit = settings.indent_unit.as_deref().filter(|_| !has_blocks).unwrap_or_else(|| indent_unit(file.root()));
        let usual_quotes = || if prefers_single_quotes(file) { QuoteStyle::Single } else { QuoteStyle::Double };
        let mut options = PyFormatOptions::default().with_quote_style(settings.quotes.unwrap_or_else(usual_quotes));
        if settings.skips_magic_trailing_comma {
            options = options.with_magic_trailing_comma(MagicTrailingComma::Ignore);
        }
        if let Some(target) = settings.target {
            options = options.with_target_version(target);
        }
        if unit == "\t" {
            // The formatter's crate does not export this type, whose default is the tab.
            options = options.with_indent_style(Default::default());
        } else if let Some(spaces) = u8::try_from(unit.len()).ok().and_then(|spaces| spaces.try_into().ok()) {
            options = options.with_indent_width(spaces);
        }
        let widths = if settings.widths.is_empty() { &COMMON_WIDTHS[..] } else { &settings.widths };
        let adds_commas = settings.lints.has("COM812") && !settings.skips_magic_trailing_comma;
        Self { options, unit, width: widths[0], adds_commas }.with_likeliest_width(widths, lines)
    }

    /// The shortest of the widths at which the formatter leaves most of the file's long lines alone.
    fn with_likeliest_width(self, widths: &[u16], lines: &[Line]) -> Self {
        let is_long =
            |line: &&Line| line.code.len() < 400 && line.width() > usize::from(self.width) && !line.is_docstring();
        let sample_count = if widths.len() > 1 { WIDTH_SAMPLES } else { 0 };
        let samples = Vec::from_iter(lines.iter().filter(is_long).take(sample_count));
        let mut best = (usize::MAX, self.clone());
        for &width in widths {
            let candidate = Self { width, ..self.clone() };
            let misfits = samples.iter().filter(|line| !candidate.leaves_alone(line)).count();
            if misfits < best.0 {
                best = (misfits, candidate);
            }
            if misfits == 0 {
                break;
            }
        }
        best.1
    }

    /// Fixes indent by four spaces in a file that had no block to show them otherwise.
    pub fn indent_first_blocks(&self, old: &Document, new: &mut Document) {
        if self.unit == "    " || old.lines.iter().any(|line| line.opens_block) {
            return;
        }
        let reindented = |text: &str| {
            let depth = (text.len() - text.trim_start_matches(' ').len()) / 4;
            self.unit.repeat(depth) + &text[4 * depth..]
        };
        for line in new.lines.iter_mut().filter(|line| !line.indentation().is_empty()) {
            line.above = line.above.split_inclusive('\n').map(reindented).collect();
            line.code = line.code.split_inclusive('\n').map(reindented).collect();
        }
    }

    pub fn format_changes(&self, old: &Document, new: &mut Document, hunks: &[Hunk]) {
        for hunk in hunks {
            for index in hunk.new.clone() {
                let line = &new.lines[index];
                let Some(formatted) = self.formatted(line).filter(|formatted| *formatted != line.code) else {
                    continue;
                };
                let code = match former_self(old, hunk, index, line) {
                    Some(former) if !self.leaves_alone(former) => self.formatted_like(former, line),
                    _ => Some(formatted),
                };
                if let Some(code) = code {
                    new.lines[index].code = code.into();
                }
            }
        }
    }

    /// For an edited line that the formatter would have changed before the edit too.
    fn formatted_like(&self, former: &Line, line: &Line) -> Option<String> {
        let keeping_quotes = Self { options: self.options.clone().with_quote_style(QuoteStyle::Preserve), ..*self };
        let limit = usize::from(self.width);
        let has_outgrown_limit = !line.code.contains('\n') && line.width() > limit && former.width() <= limit;
        (has_outgrown_limit || keeping_quotes.leaves_alone(former)).then(|| keeping_quotes.formatted(line))?
    }

    fn leaves_alone(&self, line: &Line) -> bool {
        self.formatted(line).is_some_and(|formatted| formatted == line.code)
    }

    pub fn formatted_module(&self, text: &str) -> Option<String> {
        let options = self.options.clone().with_line_width(self.width.try_into().ok()?);
        let format = |text: &str| Some(format_module_source(text, options.clone()).ok()?.into_code());
        // A new comma makes the formatter break the list further, which can call for more commas within it.
        let with_commas = |code: &String| format(&self.adds_commas.then(|| with_trailing_commas(code))??);
        std::iter::successors(format(text), with_commas).take(MAX_COMMA_ROUNDS).last()
    }

    fn formatted(&self, line: &Line) -> Option<String> {
        let (before, after) = self.surroundings(line).filter(|_| !line.is_docstring())?;
        let module = self.formatted_module(&format!("{before}{}\n{after}", line.code))?;
        let code = module.strip_prefix(&before)?.strip_suffix(&after)?.trim_matches('\n');
        // The formatter drops the form feeds that start a page.
        let form_feeds = &line.code[..line.code.len() - line.code.trim_start_matches('\x0c').len()];
        Some(form_feeds.to_owned() + &with_comments_as_written(code, &line.code))
    }

    /// The least code, before and after a line, that makes a module of it. `None` if its indentation is irregular.
    fn surroundings(&self, line: &Line) -> Option<(String, String)> {
        let depth = line.indentation().len() / self.unit.len();
        if line.indentation() != self.unit.repeat(depth) {
            return None;
        }
        let at = |depth: usize, code: &str| format!("{}{code}\n", self.unit.repeat(depth));
        let block = |depth: usize, header: &str| at(depth, header) + &at(depth + 1, "pass");
        let keyword = line.first_word();
        let is_case = line.opens_block && keyword == "case";
        let opener = |outer: usize| at(outer, if is_case && outer + 1 == depth { "match _:" } else { "if _:" });
        let earlier_clause = match keyword {
            "elif" => block(depth, "if _:"),
            "except" => block(depth, "try:"),
            _ => String::new(),
        };
        let after = match keyword {
            _ if line.is_decorator() => block(depth, "def _():"),
            _ if !line.opens_block => String::new(),
            "match" => block(depth + 1, "case _:"),
            _ => at(depth + 1, "pass"),
        };
        Some(((0..depth).map(opener).collect::<String>() + &earlier_clause, after))
    }
}

/// The old line of which the new one at `index` is an edited form.
fn former_self<'a>(old: &'a Document<'a>, hunk: &Hunk, index: usize, line: &Line) -> Option<&'a Line<'a>> {
    let place = (index - hunk.new.start) * hunk.old.len() / hunk.new.len();
    let nearby = old.lines[hunk.old.clone()].iter().skip(place.saturating_sub(SEARCH_DISTANCE));
    let scored = nearby.take(2 * SEARCH_DISTANCE).map(|old| (strsim::sorensen_dice(&old.code, &line.code), old));
    let similar = scored.filter(|(similarity, _)| *similarity >= MIN_SIMILARITY);
    similar.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, old)| old)
}

/// The formatter puts a space after each `#`. A file that it formats has those already, and no other file wants them.
fn with_comments_as_written(formatted: &str, written: &str) -> String {
    let mut code = formatted.to_owned();
    for comment in written.lines().flat_map(|line| line.match_indices('#').map(|(at, _)| &line[at..])) {
        if !code.contains(comment) {
            code = code.replacen(&format!("# {}", &comment[1..]), comment, 1);
        }
    }
    code
}
