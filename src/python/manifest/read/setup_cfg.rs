//! `setup.cfg` and `tox.ini`.

use std::ops::Range;
use std::sync::Arc;

use super::pip;
use crate::python::manifest::list::{Include, List, Manifests, Part, Role};
use crate::python::manifest::requirement::normalized;
use crate::source::Source;
use crate::source::lines::{content, lines};

pub struct Setting<'a> {
    pub section: &'a str,
    /// Normalized, as a package name is.
    pub key: String,
    /// With its indented lines.
    pub value: Range<usize>,
}

pub fn read(source: &Arc<Source>, manifests: &mut Manifests) {
    for Setting { section, key, value } in settings(source.text()) {
        let role = match (section, key.as_str()) {
            ("options", "install-requires") => Role::Runtime,
            ("options", "tests-require") | ("options.extras_require", _) => Role::Extra,
            ("options", "python-requires") => {
                let location = source.at(content(source.text(), value));
                manifests.add_python(location.clone(), location.text());
                continue;
            }
            ("metadata", "name") => {
                manifests.own_names.push(normalized(source.text()[value].trim()));
                continue;
            }
            _ => continue,
        };
        let mut list = List::new(source.path(), role, pip::requirements(source, value.clone()));
        list.part = (section == "options.extras_require").then_some(Part::Extra(key));
        list.includes.extend(files(source, content(source.text(), value)));
        manifests.lists.push(list);
    }
}

/// The files in `file: a.txt, b.txt`.
fn files(source: &Arc<Source>, value: Range<usize>) -> impl Iterator<Item = Include> {
    let names = source.text()[value.clone()].strip_prefix("file:").unwrap_or_default();
    names.split_terminator(',').scan(value.end - names.len(), move |next, name| {
        let start = std::mem::replace(next, *next + name.len() + 1);
        Some(Include::new(source.at(content(source.text(), start..start + name.len()))))
    })
}

pub fn read_tox(source: &Arc<Source>, manifests: &mut Manifests) {
    for setting in settings(source.text()).into_iter().filter(|setting| setting.key == "deps") {
        manifests.lists.push(List::new(source.path(), Role::Extra, pip::requirements(source, setting.value)));
    }
}

pub fn settings(text: &str) -> Vec<Setting<'_>> {
    let mut settings: Vec<Setting> = Vec::new();
    let mut section = "";
    for range in lines(text, 0..text.len()) {
        let line = &text[range.clone()];
        if line.trim().is_empty() || line.trim_start().starts_with(['#', ';']) {
            continue;
        }
        if line.starts_with([' ', '\t']) {
            if let Some(setting) = settings.last_mut().filter(|setting| setting.section == section) {
                setting.value.end = range.end;
            }
        } else if let Some(header) = line.strip_prefix('[') {
            section = header.split(']').next().unwrap_or_default();
        } else if let Some((key, value)) = line.split_once(['=', ':']) {
            settings.push(Setting { section, key: normalized(key.trim()), value: range.end - value.len()..range.end });
        }
    }
    settings
}
