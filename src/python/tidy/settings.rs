//! What a project tells ruff, black, isort and flake8 about the layout of its code.

use std::fs;
use std::path::Path;

use ruff_python_ast::PythonVersion;
use ruff_python_formatter::QuoteStyle;
use toml_edit::{DocumentMut, Item};

use crate::project::within_repository;

/// Ends a circle of ruff's `extend`.
const MAX_EXTENDED_FILES: usize = 8;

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
    /// ruff's `ASYNC` rules are selected, which refuse a blocking call in an `async def`.
    pub lints_async: bool,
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
    pub fn of(folder: &Path) -> Self {
        let ruff = within_repository(folder).find_map(ruff_tables).unwrap_or_default();
        let pyprojects =
            Vec::from_iter(within_repository(folder).filter_map(|folder| read(&folder.join("pyproject.toml"))));
        let of_ruff = |key: &str| ruff.iter().find_map(|table| lookup(table, key));
        let of_pyproject = |key: &str| pyprojects.iter().find_map(|pyproject| lookup(pyproject, key));
        let is_set = |item: Option<&Item>| item.and_then(Item::as_bool) == Some(true);
        let is_isort_set = |key: &str| {
            is_set(of_ruff(&format!("lint.isort.{key}")))
                || is_set(of_ruff(&format!("isort.{key}")))
                || is_set(of_pyproject(&format!("tool.isort.{}", key.replace('-', "_"))))
        };

        let lengths = [of_ruff("line-length"), of_pyproject("tool.black.line-length")];
        let lengths = lengths.into_iter().flatten().filter_map(Item::as_integer);
        let mut widths = Vec::from_iter(lengths.filter_map(|length| u16::try_from(length).ok()));
        if widths.is_empty() {
            // flake8 is often given more room than the formatter, so its limit only counts if it is tighter.
            widths.extend(within_repository(folder).find_map(flake8_width).filter(|&width| width < 88));
        }
        widths.retain(|&width| width > 0);
        widths.sort_unstable();
        widths.dedup();

        let ruff_quotes = of_ruff("format.quote-style").and_then(Item::as_str).and_then(|name| name.parse().ok());
        let black_quotes = is_set(of_pyproject("tool.black.skip-string-normalization")).then_some(QuoteStyle::Preserve);
        let has_tabs = of_ruff("format.indent-style").and_then(Item::as_str) == Some("tab");
        let spaces = of_ruff("indent-width").and_then(Item::as_integer).and_then(|count| u8::try_from(count).ok());
        let spaces = spaces.filter(|&count| count > 0);
        let target = of_ruff("target-version").or(of_pyproject("project.requires-python"));
        let selections =
            ["lint.select", "lint.extend-select", "select", "extend-select"].into_iter().filter_map(of_ruff);
        let mut selected = selections.filter_map(Item::as_array).flatten().filter_map(|rule| rule.as_str());
        Self {
            lints_async: selected.any(|rule| rule == "ALL" || rule.starts_with("ASYNC")),
            widths,
            quotes: ruff_quotes.or(black_quotes),
            indent_unit: if has_tabs { Some("\t".to_owned()) } else { spaces.map(|count| " ".repeat(count.into())) },
            skips_magic_trailing_comma: is_set(of_ruff("format.skip-magic-trailing-comma"))
                || is_set(of_pyproject("tool.black.skip-magic-trailing-comma")),
            target: target.and_then(Item::as_str).and_then(oldest_python),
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
