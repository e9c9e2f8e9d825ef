//! Turns each page `rules/<group>/<name>.md` into a variant of `Rule`, so no rule lacks its page.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut variants = String::new();
    let mut entries = String::new();
    for page in pages(&Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("rules"))? {
        let name = page.file_stem().unwrap_or_default().to_string_lossy();
        let folder = page.parent().and_then(Path::file_name).unwrap_or_default();
        let variant: String = name.split('-').map(capitalized).collect();
        let text = fs::read_to_string(&page)?;
        let second_group = text.lines().find_map(|line| line.strip_prefix("Also in the group `")?.strip_suffix("`."));
        writeln!(variants, "{variant},")?;
        writeln!(
            entries,
            "Entry {{ rule: Rule::{variant}, name: {name:?}, group: {folder:?}, second_group: {second_group:?}, \
            page: include_str!({page:?}) }},"
        )?;
    }
    let code = format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule {{ {variants} }}
        const ENTRIES: &[Entry] = &[{entries}];"
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("rules.rs"), code)?)
}

fn pages(rules: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut pages = Vec::new();
    for group in fs::read_dir(rules)? {
        let group = group?.path();
        if group.is_dir() {
            for file in fs::read_dir(group)? {
                pages.push(file?.path());
            }
        }
    }
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.sort();
    Ok(pages)
}

fn capitalized(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
