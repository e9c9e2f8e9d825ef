//! The files that build backends put in a package.

use std::path::Path;
use std::sync::Arc;

use super::module::{Gap, Module};
use crate::finding::Location;
use crate::python::manifest::importers::is_test;
use crate::python::manifest::read::{setup_cfg, setup_py};
use crate::python::manifest::requirement::normalized;
use crate::python::syntax::File;
use crate::source::Source;
use crate::source::lines::{content, unquoted};
use crate::source::template::Template;
use crate::source::toml::Toml;

/// Arrays in `pyproject.toml` that name the files of a package.
const FILE_ARRAYS: [&str; 9] = [
    "tool.hatch.build.include",
    "tool.hatch.build.only-include",
    "tool.hatch.build.packages",
    "tool.hatch.build.targets.*.include",
    "tool.hatch.build.targets.*.only-include",
    "tool.hatch.build.targets.*.packages",
    "tool.pdm.build.includes",
    "tool.poetry.include",
    "tool.poetry.packages",
];

impl Module<'_> {
    /// Each entry is an element of a list, and the string literal inside it that names a file or module.
    fn in_list(&self, entries: &[(Location, Location)]) -> Option<Gap> {
        let named = || entries.iter().filter_map(|(element, literal)| Some((element, unquoted(literal)?)));
        if named().any(|(_, name)| self.is_covered_by(name.text())) {
            return None;
        }
        let (element, name, counterpart) =
            named().find_map(|(element, name)| Some((element, name.clone(), self.counterpart(name.text())?)))?;
        let (source, range) = (&element.source, element.range.clone());
        let (open, close) = (&source.text()[range.start..name.range.start], &source.text()[name.range.end..range.end]);
        Some((name, Some(Template::beside_element(source, range, open, close).fill(source, &counterpart))))
    }

    pub(super) fn in_pyproject(&self, toml: &Toml) -> Vec<Gap> {
        let arrays = FILE_ARRAYS.into_iter().chain(["tool.setuptools.py-modules"]).flat_map(|path| toml.all(path));
        let lists = arrays.filter_map(|item| item.as_array()).filter_map(|array| {
            let entries = array.iter().filter_map(|element| {
                let name = element
                    .as_inline_table()
                    .map_or(Some(element), |table| table.get("include").or(table.get("path")))?;
                Some((toml.locate(element.span())?, toml.locate(name.span())?))
            });
            self.in_list(&entries.collect::<Vec<_>>())
        });
        lists.chain(self.in_forced_includes(toml)).chain(self.in_automatic_discovery(toml)).collect()
    }

    fn in_forced_includes(&self, toml: &Toml) -> Vec<Gap> {
        let tables = ["tool.hatch.build.force-include", "tool.hatch.build.targets.*.force-include"]
            .into_iter()
            .flat_map(|path| toml.all(path));
        let gaps = tables.filter_map(|item| {
            let table = item.as_table_like().filter(|table| !table.iter().any(|(file, _)| self.is_covered_by(file)))?;
            let (from, to) = table.iter().find_map(|(file, to)| Some((self.counterpart(file)?, to)))?;
            let folder = to.as_str()?.trim_end_matches(|c| c != '/');
            let location = toml.locate(to.span())?;
            let entry = format!("{from:?} = {:?}", format!("{folder}{}.py", self.stem));
            let edit = if item.is_inline_table() {
                location.clone().insert_after(format!(", {entry}"))
            } else {
                toml.source.at(toml.source.line_at(location.range.end)).insert_after(format!("\n{entry}"))
            };
            Some((location, Some(edit)))
        });
        gaps.collect()
    }

    /// With no list of files, a backend ships the one module that it finds, and never one whose name starts with `_`.
    fn in_automatic_discovery(&self, toml: &Toml) -> Option<Gap> {
        let (name, location) = toml.string("project.name").or(toml.string("tool.poetry.name"))?;
        let has = |paths: &[&str]| paths.iter().any(|path| toml.get(path).is_some());
        let has_setup = ["setup.py", "setup.cfg"]
            .iter()
            .any(|file| self.project.sources.contains_key(&self.project.root.join(file)));
        if self.is_in_package || has(&FILE_ARRAYS) || !has(&["build-system", "project.scripts"]) {
            return None;
        }
        let main = self.importers.iter().find(|importer| normalized(importer) == normalized(name));
        let folder = self.path.trim_end_matches(|c| c != '/');
        let backend = toml.string("build-system.build-backend").map_or("setuptools", |(backend, _)| backend);
        let (table, setting) = match backend.split(['.', '_']).next()? {
            "setuptools"
                if folder.is_empty()
                    && !has_setup
                    && !has(&["tool.setuptools.py-modules", "tool.setuptools.packages"]) =>
            {
                // Setuptools finds a lone module only where there is no package.
                let is_package = |file: &Path| file.ends_with("__init__.py") && !is_test(self.project, file);
                let [only] = &self.importers[..] else { return None };
                if self.project.sources.keys().any(|file| is_package(file)) {
                    return None;
                }
                ("tool.setuptools", format!("py-modules = [{only:?}, {:?}]", self.stem))
            }
            "hatchling" if folder.is_empty() => {
                ("tool.hatch.build.targets.wheel", format!("only-include = [\"{}.py\", {:?}]", main?, self.path))
            }
            "poetry" => {
                let from = if folder.is_empty() { "" } else { ", from = \"src\"" };
                let entry = |stem: &str| format!("{{ include = \"{stem}.py\"{from} }}");
                ("tool.poetry", format!("packages = [{}, {}]", entry(main?), entry(&self.stem)))
            }
            "flit" => return (main.is_some() || has(&["tool.flit.module"])).then_some((location, None)),
            _ => return None,
        };
        Some((location, toml.add_setting(table, &setting)))
    }

    pub(super) fn in_setup_py(&self, file: &File) -> Option<Gap> {
        let literals = setup_py::argument(file, "py_modules").into_iter().flatten();
        let elements = literals.filter(|literal| literal.is_element);
        self.in_list(&elements.map(|literal| (literal.location.clone(), literal.location)).collect::<Vec<_>>())
    }

    pub(super) fn in_setup_cfg(&self, source: &Arc<Source>) -> Option<Gap> {
        let text = source.text();
        let setting = setup_cfg::settings(text).into_iter().find(|setting| setting.key == "py-modules")?;
        let names = || text[setting.value.clone()].split([',', '\n']).map(str::trim).filter(|name| !name.is_empty());
        let counterpart = names()
            .find_map(|name| self.counterpart(name))
            .filter(|_| !names().any(|name| self.is_covered_by(name)))?;
        let value = source.at(setting.value.clone());
        let gap = if value.text().contains('\n') {
            format!("\n{}", source.indentation_at(value.range.end))
        } else {
            ", ".to_owned()
        };
        Some((source.at(content(text, setting.value.clone())), Some(value.insert_after(gap + &counterpart))))
    }
}
