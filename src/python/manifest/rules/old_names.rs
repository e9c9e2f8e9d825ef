//! `old-name-in-text`: a module or name of 1.x in text that no source rule reads, as in a `python -c` line.

use std::ops::Range;
use std::sync::Arc;

use super::context::Context;
use crate::finding::{Edit, Finding, Fix, Location};
use crate::python::manifest::kind::Kind;
use crate::python::manifest::mentions::{self, Mention};
use crate::python::manifest::read;
use crate::python::renames::{self, Change};
use crate::rule::Rule;
use crate::source::Source;

pub fn check(context: &Context) -> Vec<Finding> {
    if !context.needs_new_sdk() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for source in &context.manifests.mentioning {
        let mentions = mentions::in_text(context.files.project, source);
        let mentions = match Kind::of_source(source) {
            Some(Kind::Lock | Kind::Requirements) => continue,
            Some(Kind::Python | Kind::SetupPy) => in_programs_of_python(context, source, mentions),
            _ => mentions,
        };
        let of_file = mentions.iter().filter_map(|mention| finding(context, source, mention));
        // One look at a document shows its reader the rest.
        let limit = if mentions::is_document(context.files.project, source.path()) { 1 } else { usize::MAX };
        findings.extend(of_file.take(limit));
    }
    findings
}

/// The imports in strings, which run for certain if they are given to `python -c`.
fn in_programs_of_python(context: &Context, source: &Arc<Source>, mut mentions: Vec<Mention>) -> Vec<Mention> {
    let text = source.text();
    mentions.retain(|mention| text[..mention.start].ends_with("from ") || text[..mention.start].ends_with("import "));
    let Some(Ok(file)) = (!mentions.is_empty()).then(|| (context.files.parse)(source)) else { return Vec::new() };
    let in_string = |Mention { start, .. }| {
        let string = mentions::string_at(&file, start)?;
        let follows_option = string.previous_sibling().is_some_and(|option| option.string() == Some("-c"));
        Some(Mention { start, is_in_force: follows_option || text[string.start()..start].contains(" -c ") })
    };
    mentions.into_iter().filter_map(in_string).collect()
}

fn finding(context: &Context, source: &Arc<Source>, mention: &Mention) -> Option<Finding> {
    let text = source.text();
    let module = source.at(word_at(text, mention.start));
    let before = text[source.line_at(mention.start).start..mention.start].trim_end();
    let imported = if before.ends_with("from") { imported_names(&module) } else { Vec::new() };
    let is_loaded = !imported.is_empty() || before.ends_with("import") || before.ends_with(" -m");
    let paths = imported.iter().map(|name| format!("{}.{}", module.text(), name.text()));
    let (path, change) = paths.chain([module.text().to_owned()]).find_map(|path| {
        let change = renames::change(&path)?;
        Some((path, change))
    })?;
    let new_package = if path.starts_with("fastmcp") { "`fastmcp` 4" } else { "`mcp` 2.x" };
    let help = match &change {
        Change::Moved(new) => format!("write `{new}`"),
        Change::Removed(advice) => (*advice).to_owned(),
        Change::SpelledOut(_) | Change::OwnRule => "move this code into a Python file, and run this again".to_owned(),
    };
    if is_loaded && mention.is_in_force {
        let message = format!("this loads `{path}`, which {new_package} does not have");
        // A fix must leave a well-formed file, which a template is not.
        let may_edit = || !context.is_held_back && read::validate(source).is_ok();
        let edits = renamed_import(&module, &imported).filter(|_| may_edit());
        return Some(Finding::error(Rule::OldNameInText, module, message).help(help).fix(edits.map(Fix::safe)));
    }
    // In prose, `mcp.` is as often the start of a sample's own variable.
    let is_module = is_loaded || module.text().matches('.').count() > 1;
    let message = format!("this text names `{path}`, which {new_package} does not have");
    is_module.then(|| Finding::undecided(Rule::OldNameInText, module, message).help(help))
}

/// The dotted name that starts here.
fn word_at(text: &str, start: usize) -> Range<usize> {
    let mut words = text[start..].split(|next: char| !next.is_ascii_alphanumeric() && next != '_' && next != '.');
    start..start + words.next().unwrap_or_default().trim_end_matches('.').len()
}

/// `A` and `B` in `from module import A, B`.
fn imported_names(module: &Location) -> Vec<Location> {
    let text = module.source.text();
    let mut names = Vec::new();
    let mut rest = text[module.range.end..].strip_prefix(" import ");
    while let Some(list) = rest {
        let name = word_at(text, text.len() - list.trim_start_matches([' ', '(']).len());
        rest = text[name.end..].strip_prefix(',');
        names.extend((!name.is_empty()).then(|| module.source.at(name)));
    }
    names
}

/// The edits for a one-line program that imports names only to show that they can be imported.
fn renamed_import(module: &Location, names: &[Location]) -> Option<Vec<Edit>> {
    let source = &module.source;
    let line = source.line_at(module.range.start);
    let rest = &source.text()[names.last()?.range.end..line.end];
    let is_whole_program = source.text()[line.start..module.range.start].contains("-c") && rest.contains(['"', '\'']);
    if !is_whole_program || rest.starts_with(" as ") || names.iter().any(|name| rest.contains(name.text())) {
        return None;
    }
    let mut edits = Vec::new();
    let mut new_modules = Vec::new();
    for name in names {
        let old = format!("{}.{}", module.text(), name.text());
        let new = match renames::change(&old) {
            Some(Change::Moved(new)) => new,
            Some(_) => return None,
            None => old,
        };
        let (new_module, new_name) = new.rsplit_once('.')?;
        edits.push(name.clone().replace(new_name));
        new_modules.push(new_module.to_owned());
    }
    new_modules.dedup();
    let [new_module] = &new_modules[..] else { return None };
    edits.push(module.clone().replace(new_module));
    Some(edits)
}
