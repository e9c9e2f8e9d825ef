use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::*;
use crate::discovery::discover;
use crate::finding::Location;

fn projects(paths: &[PathBuf]) -> Vec<Project> {
    let discovery = discover(paths, &|_| Ok(false)).unwrap();
    let projects = discovery.projects(&|_| Ok(false)).filter(|(language, _)| language.name() == "python");
    projects.map(|(_, project)| project).collect()
}

fn findings(project: &Project, reads_all: bool) -> BTreeSet<String> {
    let findings = PythonChecker { reads_all, ..PythonChecker::default() }.check(project).findings;
    let place = |location: &Location| format!("{:?} {:?}", location.source.path(), location.range);
    findings
        .iter()
        .map(|finding| format!("{} {:?} {}", place(&finding.location), finding.severity, finding.message))
        .collect()
}

/// `TREE=folder` tries other projects than the cases.
#[test]
fn skipping_files_costs_no_finding() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/rules");
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = match std::env::var_os("TREE") {
        Some(tree) => entries(tree.into()).collect(),
        None => entries(cases).flat_map(entries).filter(|case| case.is_dir()).collect(),
    };
    let differences = |project: &Project| &findings(project, true) ^ &findings(project, false);
    let projects = projects(&folders);
    assert!(!projects.is_empty());
    assert_eq!(projects.par_iter().flat_map(differences).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_mere_mention_of_mcp_draws_in_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("requirements.txt", ""),
        ("server.py", "import importlib, mcp\nimportlib.import_module('used')"),
        ("used.py", ""),
        ("starter.py", "import server"),
        ("catalogue.py", "import other\nclass McpListing: ...\nkind = 'mcp.listed'"),
        ("other.py", ""),
        ("shop.py", "import catalogue"),
        ("web.py", "from http import server\n__import__(name)"),
        ("old_web.py", "from http import server\nprint 'not Python 3'"),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let project = projects(&[folder.path().to_owned()]).remove(0);
    let loaded = Loader::default().load(&project, &Modules::of(&project), false);
    let names: Vec<_> = loaded.files.iter().map(|file| file.path().file_name().unwrap()).collect();
    assert_eq!(names, ["catalogue.py", "server.py", "starter.py", "used.py"]);
}

#[test]
fn the_changed_names_of_both_libraries_start_a_search_for_old_paths() {
    let names = &renames::CHANGED_NAMES;
    assert!(names.contains("FastMCP") && names.contains("tool") && !names.contains("*"));
}
