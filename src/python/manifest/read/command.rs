//! What a command line installs: `pip install`, `uv run --with`, `uvx` and their kin.

use std::ops::Range;
use std::sync::Arc;

use super::installer::{Argument, Installer, installer};
use crate::launch::{Command, Quoting, Word};
use crate::python::manifest::list::{Include, List, Manifests, Role, Target};
use crate::python::manifest::requirement::{Frozen, Requirement, SDK_PACKAGES, normalized};
use crate::python::manifest::versions::Versions;
use crate::source::Source;
use crate::source::lines::unquoted;
use crate::source::template::Template;

/// Options that install the project, or its list of requirements.
const PROJECT_OPTIONS: [&str; 9] = [
    "-r",
    "-e",
    "--requirement",
    "--requirements",
    "--editable",
    "--directory",
    "--project",
    "--with-editable",
    "--with-requirements",
];

const LIST_OPTIONS: [&str; 4] = ["-r", "-c", "--requirement", "--constraint"];

/// Adds a list for each environment that the commands of one file fill.
pub fn read(source: &Arc<Source>, commands: &[Command], manifests: &mut Manifests) {
    let mut shared = List::new(source.path(), Role::Command, []);
    for words in commands {
        let has = |wanted: &str| words.iter().any(|word| word.text == wanted);
        shared.extends_project |= (has("uv") && has("sync")) || ((has("poetry") || has("pdm")) && has("install"));
        manifests.runs_fastmcp |= words.windows(2).any(|pair| pair[0].program() == "fastmcp" && pair[1].text == "run");
        let Some((installer, arguments)) = installer(words) else { continue };
        if installer == Installer::Packages {
            read_packages(arguments, &mut shared);
        } else {
            let mut list = List::new(source.path(), Role::Command, []);
            read_run(installer, arguments, &mut list);
            manifests.lists.extend(Some(list).filter(|list| !list.requirements.is_empty()));
        }
    }
    manifests.lists.extend(Some(shared).filter(|list| !list.requirements.is_empty() || !list.includes.is_empty()));
}

fn read_packages(arguments: Vec<Argument>, list: &mut List) {
    for argument in arguments {
        match argument {
            Argument::Option(option, word, 0) if LIST_OPTIONS.contains(&option) => {
                list.extends_project |= PROJECT_OPTIONS.contains(&option);
                list.includes.push(Include::new(unquoted(&word.location).unwrap_or_else(|| word.location.clone())));
            }
            Argument::Option(option, ..) => list.extends_project |= PROJECT_OPTIONS.contains(&option),
            Argument::Plain(word) if word.text.starts_with(['.', '/']) || word.text.ends_with(".whl") => {
                list.extends_project = true
            }
            Argument::Plain(word) => {
                list.requirements.extend(requirement(word, 0..word.text.len(), word.followed_by(None)))
            }
            Argument::Flag(_) => {}
        }
    }
}

fn read_run(installer: Installer, arguments: Vec<Argument>, list: &mut List) {
    let mut package: Option<&str> = None;
    let mut in_project = installer == Installer::Run;
    let mut arguments = arguments.into_iter();
    let mut first = None;
    while (first.is_none() || installer == Installer::ToolInstall)
        && let Some(argument) = arguments.next()
    {
        match argument {
            Argument::Option(option @ ("--with" | "-w" | "--from" | "--spec"), word, start) => {
                let beside = || word.followed_by(Some("--with"));
                list.requirements
                    .extend(comma_separated(&word.text, start).filter_map(|part| requirement(word, part, beside())));
                package = package.or(matches!(option, "--from" | "--spec").then(|| &word.text[start..]));
            }
            Argument::Option(option, ..) => list.extends_project |= PROJECT_OPTIONS.contains(&option),
            Argument::Flag(flag) => in_project &= flag != "--no-project",
            Argument::Plain(word) => first = first.or(Some(word)),
        }
    }
    let Some(first) = first else { return };
    if installer != Installer::Run && package.is_none() {
        list.requirements.extend(requirement(first, 0..first.text.len(), first.preceded_by("--with")));
        package = Some(&first.text);
    }
    let later = arguments.filter_map(|argument| if let Argument::Plain(word) = argument { Some(word) } else { None });
    let mut files = [first].into_iter().chain(later).map(|word| word.text.as_str());
    // `mcp run` takes `server.py:app`.
    let script = files.find_map(|file| file.strip_suffix(".py").or(file.split_once(".py:").map(|(stem, _)| stem)));
    // A host starts a script that it knows by its full path from a folder of its own.
    list.extends_project |= in_project && !script.is_some_and(|script| script.starts_with('/') || script.contains(':'));
    let name = |package: &str| normalized(package.split(['[', '@', '=', '<', '>', '~']).next().unwrap_or(package));
    list.target = match package {
        Some(folder) if folder.starts_with(['.', '/', '$']) => {
            list.extends_project = true;
            None
        }
        Some(package) if !SDK_PACKAGES.contains(&name(package).as_str()) => Some(Target::Package(name(package))),
        _ => {
            script.and_then(|script| script.rsplit(['/', '\\']).next()).map(|stem| Target::Script(format!("{stem}.py")))
        }
    };
}

/// `--with` takes several packages, though a comma may also part extras or the clauses of a specifier.
fn comma_separated(text: &str, start: usize) -> impl Iterator<Item = Range<usize>> {
    let mut in_extras = false;
    let is_separator = move |&(at, c): &(usize, char)| {
        in_extras = c == '[' || (in_extras && c != ']');
        c == ',' && at >= start && !in_extras && !text[at + 1..].trim_start().starts_with(['<', '>', '=', '!', '~'])
    };
    let ends = text.char_indices().filter(is_separator).map(|(at, _)| at).chain([text.len()]);
    ends.scan(start, |next, end| Some(std::mem::replace(next, end + 1)..end))
}

fn requirement(word: &Word, part: Range<usize>, neighbour: Template) -> Option<Requirement> {
    let text = &word.text[part.clone()];
    // conda's `channel::name`, and `name@version` as Poetry and uvx write it.
    let channel = text.find("::").map_or(0, |at| at + 2);
    let mut requirement = match text.split_once('@') {
        Some((name, "latest")) => Requirement::parse(name, word.location.clone())?,
        Some((name, version)) if Versions::parse(version).is_some() => {
            let named = Requirement::parse(name, word.location.clone())?;
            Requirement {
                extras: named.extras,
                ..Requirement::new(named.location, &named.name, version, named.rewrite)
            }
        }
        _ => Requirement::parse(&text[channel..], word.location.clone())
            .or_else(|| Requirement::of_url(text, word.location.clone()))?,
    };
    let before = word.text.get(..part.start + channel)?.to_owned() + &requirement.rewrite.before;
    requirement.rewrite = word.replaced(&before, &(requirement.rewrite.after + &word.text[part.end..]));
    if word.is_redirected {
        requirement.versions = Versions::any();
        requirement.is_unquoted = true;
    }
    // Quotes of ours would change what a variable, or a quote inside the word, means.
    if matches!(word.quoting, Quoting::Shell(_)) && word.text.contains(['$', '`', '\\']) {
        requirement.frozen = requirement.frozen.or(Some(Frozen::Computed));
    }
    let neighbour = (word.quoting != Quoting::Field).then_some(neighbour);
    Some(Requirement { neighbour, takes_marker: false, ..requirement })
}
