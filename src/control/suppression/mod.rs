//! `# mcp-migrate: ignore[rule]` and `# mcp-migrate: file-ignore[rule]` comments.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use super::selection::Selector;
use crate::finding::{Finding, Location};
use crate::languages;
use crate::rule::Rule;
use crate::source::Source;
use crate::source::outline::{Comment, Outline};

const PREFIX: &str = "mcp-migrate:";
const FORMS: &str =
    "write `mcp-migrate: ignore[rule]` for a statement, or `mcp-migrate: file-ignore[rule]` for the file";
/// What other linters call it. Any other word after the prefix is taken for prose.
const FOREIGN_VERBS: [&str; 7] = ["ignore", "noqa", "disable", "allow", "skip", "off", "suppress"];

#[derive(Debug, Default)]
pub struct Suppressions {
    valid: Vec<Suppression>,
    invalid: Vec<Finding>,
}

/// One name in one comment.
#[derive(Debug)]
struct Suppression {
    selector: Selector,
    name: Location,
    scope: Range<usize>,
    is_used: bool,
}

impl Suppressions {
    pub fn may_be_in(source: &Source) -> bool {
        memchr::memmem::find(source.text().as_bytes(), PREFIX.as_bytes()).is_some()
    }

    pub fn read(source: &Arc<Source>) -> Self {
        let mut suppressions = Self::default();
        let outline = languages::outline(source).unwrap_or_else(|| Outline::of_lines(source));
        for comment in outline.comments {
            let text = &source.text()[comment.range.clone()];
            let starts: Vec<usize> = text.match_indices(PREFIX).map(|(at, _)| at).collect();
            for (index, &start) in starts.iter().enumerate().filter(|&(_, &start)| follows_opener(&text[..start])) {
                let end = starts.get(index + 1).copied().unwrap_or(text.len());
                suppressions
                    .read_directive(&source.at(comment.range.start + start..comment.range.start + end), &comment);
            }
        }
        suppressions
    }

    fn read_directive(&mut self, directive: &Location, comment: &Comment) {
        let source = &directive.source;
        let offset_of = |rest: &str| directive.range.end - rest.len();
        let rest = directive.text()[PREFIX.len()..].trim_start();
        let (verb, rest) =
            rest.split_at(rest.find(|next: char| !next.is_alphabetic() && !"-_".contains(next)).unwrap_or(rest.len()));
        let list = rest.trim_start().strip_prefix('[');
        let names = list.and_then(|list| Some((offset_of(list), list.split_once(']')?.0)));
        // In a PEP 723 header, the comment's own line is the statement.
        let line = source.line_at(directive.range.start);
        let before = &source.text()[comment.range.start.max(line.start)..directive.range.start];
        let is_in_commented_code =
            line.start == comment.range.start && before.starts_with('#') && before.contains(['"', '\'']);
        let scope = match verb {
            "ignore" if is_in_commented_code => Some(line),
            "ignore" if !comment.is_header => Some(comment.scope.clone()),
            "ignore" | "file-ignore" => Some(0..source.text().len()),
            _ => None,
        };
        if let (Some(scope), Some((start, names))) =
            (scope, names.filter(|(_, names)| names.contains(char::is_alphanumeric)))
        {
            self.read_names(&source.at(start..start + names.len()), &scope);
        } else if list.is_some() || verb.to_lowercase().split(['-', '_']).any(|word| FOREIGN_VERBS.contains(&word)) {
            let place = source.at(directive.range.start..offset_of(rest));
            self.invalid
                .push(Finding::warning(Rule::InvalidSuppression, place, "this comment suppresses nothing").help(FORMS));
        }
    }

    fn read_names(&mut self, list: &Location, scope: &Range<usize>) {
        let mut start = list.range.start;
        for word in list.text().split(',') {
            let end = start + word.trim_end().len();
            let name = list.source.at(end - word.trim().len()..end);
            match name.text().parse() {
                _ if name.range.is_empty() => {}
                Ok(selector) => self.valid.push(Suppression { selector, name, scope: scope.clone(), is_used: false }),
                Err(message) => self.invalid.push(Finding::warning(Rule::InvalidSuppression, name, message)),
            }
            start += word.len() + 1;
        }
    }

    pub fn suppresses(&mut self, finding: &Finding) -> bool {
        let mut is_suppressed = false;
        for suppression in self.valid.iter_mut().filter(|suppression| suppression.covers(finding)) {
            (suppression.is_used, is_suppressed) = (true, true);
        }
        is_suppressed
    }

    /// What is wrong with the comments themselves, once every finding has been seen.
    /// `is_checked` says which rules had their chance to fire.
    pub fn findings(self, is_checked: impl Fn(Rule) -> bool) -> Vec<Finding> {
        // A name that is needed only some of the time can be excused in turn.
        let (excuses, others): (Vec<_>, Vec<_>) = self.valid.into_iter().partition(|suppression| {
            matches!(suppression.selector, Selector::Rule(Rule::UnusedSuppression | Rule::InvalidSuppression))
        });
        let had_chance = |selector: Selector| {
            Rule::all()
                .filter(|&rule| selector.covers(rule) && !["probe", "verify"].contains(&rule.group()))
                .all(&is_checked)
        };
        let unused = others.into_iter().filter(|one| !one.is_used && had_chance(one.selector)).map(
            |Suppression { name, .. }| {
                let message = format!("`{}` finds nothing here, so it need not be ignored", name.text());
                Finding::warning(Rule::UnusedSuppression, name, message)
                    .help("remove the name from the comment, or the comment if that was its last")
            },
        );
        unused.chain(self.invalid).filter(|finding| !excuses.iter().any(|excuse| excuse.covers(finding))).collect()
    }
}

impl Suppression {
    fn covers(&self, finding: &Finding) -> bool {
        (self.scope.start..=self.scope.end).contains(&finding.location.range.start)
            && self.selector.covers(finding.rule)
    }
}

/// A directive opens a comment, or a comment within one, as in `# noqa: E501  # mcp-migrate: ...`.
fn follows_opener(before: &str) -> bool {
    let before = before.trim_end();
    ["#", "//", "/*", "<!--"].iter().any(|opener| before.ends_with(opener))
        && !before.ends_with("`#")
        && !before.ends_with("`//")
}
