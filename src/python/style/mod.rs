//! What a project tells ruff, black, isort and flake8 about how its code is written.

mod lints;
mod pinned;
mod size;

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ruff_python_ast::PythonVersion;
use ruff_python_formatter::QuoteStyle;
use rustc_hash::FxHashMap;
use toml_edit::{DocumentMut, Item};

use crate::project::within_repository;
pub use lints::Lints;
pub use size::{SIZE_RULES, SizeRule};

/// Ends a circle of ruff's `extend`.
const MAX_EXTENDED_FILES: usize = 8;

/// The settings of each folder, which are read when they are first asked for.
#[derive(Default)]
pub struct Styles(RefCell<FxHashMap<PathBuf, Arc<Settings>>>);

impl Styles {
    pub fn of(&self, file: &Path) -> Arc<Settings> {
        let folder = file.parent().unwrap_or(file);
        Arc::clone(self.0.borrow_mut().entry(folder.to_owned()).or_insert_with(|| Arc::new(Settings::of(folder))))
    }
}

#[derive(Default)]
pub struct Settings {
    /// The line lengths that its tools are set to, shortest first. They may disagree.
    pub widths: Vec<u16>,
    pub quotes: Option<QuoteStyle>,
    /// One level of indentation. A file that has any keeps its own.
    pub indent_unit: Option<String>,
    pub skips_magic_trailing_comma: bool,
    pub target: Option<PythonVersion>,
    pub imports: ImportSettings,
    pub lints: Lints,
    /// One for each of `SIZE_RULES`, where the project sets it.
    pub size_limits: [Option<usize>; SIZE_RULES.len()],
}

#[derive(Default)]
pub struct ImportSettings {
    /// `import a` and `from b import c` are sorted together, and not one kind after the other.
    pub mixes_kinds: bool,
    pub has_one_name_per_line: bool,
    /// A name with `as` shares a statement with the others.
    pub combines_renamed: bool,
}

impl Settings {
    /// For the files in a folder. A file that cannot be read sets nothing: the layout then follows the code.
    fn of(folder: &Path) -> Self {
        let folders = Vec::from_iter(within_repository(folder));
        let upwards = || folders.iter().copied();
        let ruff = upwards().find_map(ruff_tables).unwrap_or_default();
        let pyprojects = Vec::from_iter(upwards().filter_map(|folder| read(&folder.join("pyproject.toml"))));
        let of_ruff = |key: &str| ruff.iter().find_map(|table| lookup(table, key));
        // The linter's settings may stand at the top too.
        let of_lint = |key: &str| of_ruff(&format!("lint.{key}")).or_else(|| of_ruff(key));
        let of_pyproject = |key: &str| pyprojects.iter().find_map(|pyproject| lookup(pyproject, key));
        let is_set = |item: Option<&Item>| item.and_then(Item::as_bool) == Some(true);
        let is_isort_set = |key: &str| {
            is_set(of_lint(&format!("isort.{key}")))
                || is_set(of_pyproject(&format!("tool.isort.{}", key.replace('-', "_"))))
        };

        let lengths = [of_ruff("line-length"), of_pyproject("tool.black.line-length")];
        let lengths = lengths.into_iter().flatten().filter_map(Item::as_integer);
        let mut widths = Vec::from_iter(lengths.filter_map(|length| u16::try_from(length).ok()));
        if widths.is_empty() {
            // flake8 is often given more room than the formatter, so its limit only counts if it is tighter.
            widths.extend(upwards().find_map(flake8_width).filter(|&width| width < 88));
        }
        widths.retain(|&width| width > 0);
        widths.sort_unstable();
        widths.dedup();

        let ruff_quotes = of_ruff("format.quote-style").and_then(Item::as_str).and_then(|name| name.parse().ok());
        let black_quotes = is_set(of_pyproject("tool.black.skip-string-normalization")).then_some(QuoteStyle::Preserve);
        let has_tabs = of_ruff("format.indent-style").and_then(Item::as_str) == Some("tab");
        let spaces = of_ruff("indent-width").and_then(Item::as_integer).and_then(|count| u8::try_from(count).ok());
        let spaces = spaces.filter(|&count| count > 0);
        let [target, required] = [of_ruff("target-version"), of_pyproject("project.requires-python")]
            .map(|version| version.and_then(Item::as_str).and_then(oldest_python));
        let oldest_supported = target.into_iter().chain(required).min();
        let lists = |key: &str| {
            let codes = of_lint(key).and_then(Item::as_array).into_iter().flatten();
            Vec::from_iter(codes.filter_map(|code| Some(code.as_str()?.to_owned())))
        };
        let runs_ruff = !ruff.is_empty() || upwards().any(names_ruff);
        Self {
            lints: Lints::of(runs_ruff, lists, oldest_supported, || pinned::oldest_ruff(folder)),
            size_limits: SIZE_RULES.map(|rule| of_lint(rule.key)?.as_integer()?.try_into().ok()),
            widths,
            quotes: ruff_quotes.or(black_quotes),
            indent_unit: if has_tabs { Some("\t".to_owned()) } else { spaces.map(|count| " ".repeat(count.into())) },
            skips_magic_trailing_comma: is_set(of_ruff("format.skip-magic-trailing-comma"))
                || is_set(of_pyproject("tool.black.skip-magic-trailing-comma")),
            target: target.or(required),
            imports: ImportSettings {
                mixes_kinds: is_isort_set("force-sort-within-sections"),
                has_one_name_per_line: is_isort_set("force-single-line"),
                combines_renamed: is_isort_set("combine-as-imports"),
            },
        }
    }
}

/// ruff's settings in this very folder, then those that they extend.
fn ruff_tables(folder: &Path) -> Option<Vec<Item>> {
    let with_table = |path: std::path::PathBuf| {
        let document = read(&path)?;
        let table = if path.ends_with("pyproject.toml") { lookup(&document, "tool.ruff")?.clone() } else { document };
        Some((path, table))
    };
    let first = [".ruff.toml", "ruff.toml", "pyproject.toml"].iter().find_map(|name| with_table(folder.join(name)))?;
    let chain = std::iter::successors(Some(first), |(path, table)| {
        with_table(path.parent()?.join(table.get("extend")?.as_str()?))
    });
    Some(chain.take(MAX_EXTENDED_FILES).map(|(_, table)| table).collect())
}

/// As a hook, or as a tool for development.
fn names_ruff(folder: &Path) -> bool {
    let files = [".pre-commit-config.yaml", "pyproject.toml", "requirements-dev.txt"];
    files.iter().filter_map(|name| read_text(&folder.join(name))).any(|text| text.contains("ruff"))
}

fn flake8_width(folder: &Path) -> Option<u16> {
    let texts = [".flake8", "setup.cfg", "tox.ini"].map(|name| read_text(&folder.join(name)));
    texts.iter().flatten().flat_map(|text| text.lines()).find_map(|line| {
        let (key, value) = line.split_once('=')?;
        (key.trim().replace('_', "-") == "max-line-length").then(|| value.trim().parse().ok())?
    })
}

/// Of `py311`, or of a requirement such as `>=3.11,<4`.
fn oldest_python(text: &str) -> Option<PythonVersion> {
    let floor = text.split(',').find(|bound| !bound.contains(['<', '!']))?;
    let after_major = floor.split_once('3')?.1.trim_start_matches('.');
    let minor = after_major.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()?;
    Some(PythonVersion { major: 3, minor })
}

fn read(path: &Path) -> Option<Item> {
    Some(read_text(path)?.parse::<DocumentMut>().ok()?.into_item())
}

/// Reading a FIFO would block.
fn read_text(path: &Path) -> Option<String> {
    path.is_file().then(|| fs::read_to_string(path).ok())?
}

/// black and isort take `line_length` for `line-length`.
fn lookup<'a>(table: &'a Item, dotted_key: &str) -> Option<&'a Item> {
    dotted_key.split('.').try_fold(table, |table, key| table.get(key).or_else(|| table.get(key.replace('-', "_"))))
}
