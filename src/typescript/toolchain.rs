//! How a TypeScript or JavaScript project is installed, built and started.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::model::Model;
use super::package::{self, Package, Packages};
use super::syntax::is_code;
use super::{TypeScriptChecker, load, sdk};
use crate::language::Checker;
use crate::project::{Project, mentions_mcp};
use crate::runner::{Entry, Generation, Installed, Job, Toolchain, path_text};
use crate::wording::portable_path;

const GET_NODE: &str = "get Node.js from https://nodejs.org";
const GET_MANAGER: &str = "`npm install --global` or `corepack enable` installs it";
/// Every manager is to install the build's tools too, into `node_modules`, and may refresh its lock file even in CI.
const INSTALL_VARIABLES: [(&str, &str); 4] = [
    ("NODE_ENV", "development"),
    ("YARN_NODE_LINKER", "node-modules"),
    ("YARN_ENABLE_IMMUTABLE_INSTALLS", "false"),
    ("HUSKY", "0"),
];
/// What a file calls to put a server on a transport.
const SERVING_CALLS: [&str; 6] = [
    "StdioServerTransport",
    "serveStdio",
    "createMcpHandler",
    "NodeStreamableHTTPServerTransport",
    "WebStandardStreamableHTTPServerTransport",
    "SSEServerTransport",
];

/// The ranks of the ways to start a server.
const BINARY: u32 = 0;
const START_SCRIPT: u32 = 10;
const MAIN_FILE: u32 = 20;
const INDEX_FILE: u32 = 30;
const SERVING_FILE: u32 = 40;

pub struct NodeToolchain;

impl Toolchain for NodeToolchain {
    /// A server that has moved may still use the old SDK as a client.
    fn generation(&self, project: &Project) -> Generation {
        let mut checker = TypeScriptChecker::default();
        checker.check(project);
        let has_new_server = Packages::read(project).all().any(|package| package.dependency(sdk::SERVER).is_some());
        if checker.old_version().is_some() && !has_new_server { Generation::Old } else { Generation::New }
    }

    fn install(&self, job: &Job) -> Result<Installed, String> {
        let project = job.project;
        let packages = Packages::read(project);
        let declares_sdk = |package: &&Package| package.dependencies.iter().any(|entry| sdk::is_sdk(&entry.name));
        let users = Vec::from_iter(packages.all().filter(declares_sdk));
        let install_command = package::install_command(project);
        let manager = install_command.split(' ').next().unwrap_or("npm");
        install_packages(job, manager)?;

        let has_build = |package: &&Package| package.json["scripts"]["build"].is_string();
        let root_build = packages.all().filter(has_build).find(|package| package.folder() == project.root);
        for package in root_build.map_or_else(|| users.iter().copied().filter(has_build).collect(), |root| vec![root]) {
            run_manager(job, manager, &["run", "build"], package.folder())?;
        }

        let mut entries = Vec::from_iter(users.iter().flat_map(|package| declared_entries(job, package)));
        entries.extend(source_entries(job, &packages));
        provide_tsx(job, &entries)?;
        let sdk = users.iter().find_map(|package| installed_sdk(package));
        Ok(Installed { sdk, programs: Some(project.root.join("node_modules/.bin")), entries, ..Installed::default() })
    }
}

fn install_packages(job: &Job, manager: &str) -> Result<(), String> {
    let project = job.project;
    let flags: &[&str] = match manager {
        "npm" => &["--no-audit", "--no-fund", "--include=dev"],
        "pnpm" => &["--no-frozen-lockfile"],
        _ => &[],
    };
    let settings = project.sources.values().filter(|source| !is_code(source)).map(|source| source.text());
    let inputs = (Vec::from_iter(settings), manager);
    if !project.root.join("node_modules").exists() {
        job.forget_done()?;
    }
    job.unless_done(inputs, || run_manager(job, manager, &[&["install"], flags].concat(), &project.root))
}

fn run_manager(job: &Job, manager: &str, arguments: &[&str], folder: &Path) -> Result<(), String> {
    let mut command = job.command(script_name(manager), arguments);
    command.folder = Some(folder.to_owned());
    command.environment.extend(INSTALL_VARIABLES.map(|(name, value)| (name.to_owned(), value.to_owned())));
    job.run(&command, if manager == "npm" { GET_NODE } else { GET_MANAGER }).map(drop)
}

/// What `package.json` names, as far as the build has made it.
fn declared_entries(job: &Job, package: &Package) -> Vec<Entry> {
    let name = package.name().unwrap_or_default();
    let short_name = name.rsplit('/').next().unwrap_or(name);
    let mut binaries = match &package.json["bin"] {
        Value::Object(binaries) => Vec::from_iter(binaries.iter().map(|(command, file)| (command.as_str(), file))),
        file => vec![(short_name, file)],
    };
    binaries.dedup_by_key(|(_, file)| *file);
    let file_at = |path: &Value| {
        Some(package.folder().join(path.as_str()?).components().collect::<PathBuf>()).filter(|file| file.is_file())
    };
    let mut entries = Vec::new();
    for (command, file) in binaries.into_iter().filter_map(|(command, path)| Some((command, file_at(path)?))) {
        let mut entry = file_entry(job, file, BINARY + u32::from(!mentions_mcp(command.as_bytes())));
        entry.names.extend([command, name].map(str::to_owned));
        entries.push(entry);
    }
    if package.json["scripts"]["start"].is_string() {
        let folder = portable_path(package.folder(), &job.project.root);
        entries.push(Entry {
            label: if folder.is_empty() { "npm start".to_owned() } else { format!("npm --prefix {folder} start") },
            words: [&script_name("npm"), "--silent", "--prefix", &path_text(package.folder()), "start"]
                .map(str::to_owned)
                .into(),
            file: package.source.path().to_owned(),
            names: Vec::new(),
            rank: START_SCRIPT,
        });
    }
    entries.extend(file_at(&package.json["main"]).map(|file| file_entry(job, file, MAIN_FILE)));
    entries
}

/// The files that serve, and an `index` or `main` beside them or in the folder above.
fn source_entries(job: &Job, packages: &Packages) -> Vec<Entry> {
    let mut checker = TypeScriptChecker::default();
    checker.check(job.project);
    let loaded = load::load(job.project, packages, &checker.files);
    let model = Model::new(job.project, packages, &loaded, false);
    let calls = SERVING_CALLS.iter().flat_map(|name| model.sdk_calls(name)).chain(model.stdio_starts());
    let mut serving = Vec::from_iter(calls.filter(|call| !model.is_test(call.file)).map(|call| call.file.path()));
    serving.sort_unstable();
    serving.dedup();
    let is_index = |path: &&PathBuf| {
        let is_near = |file: &&Path| file.ancestors().skip(1).take(2).any(|folder| Some(folder) == path.parent());
        path.file_stem().is_some_and(|stem| stem == "index" || stem == "main") && serving.iter().any(is_near)
    };
    let indexes =
        job.project.sources.iter().filter(|(_, source)| is_code(source)).map(|(path, _)| path).filter(is_index);
    let mut entries = Vec::from_iter(indexes.map(|path| {
        let depth = path.strip_prefix(&job.project.root).map_or(0, |relative| relative.iter().take(9).count());
        file_entry(job, path.clone(), INDEX_FILE + depth as u32)
    }));
    entries.extend(serving.iter().map(|&path| file_entry(job, path.to_owned(), SERVING_FILE)));
    entries
}

fn file_entry(job: &Job, file: PathBuf, rank: u32) -> Entry {
    let relative = portable_path(&file, &job.project.root);
    let is_typescript =
        file.extension().is_some_and(|extension| ["ts", "mts", "cts", "tsx"].iter().any(|known| extension == *known));
    let (runner, program) = if is_typescript { ("tsx", path_text(&tsx(job))) } else { ("node", "node".to_owned()) };
    Entry {
        label: format!("{runner} {relative}"),
        words: vec![program, relative.clone()],
        file,
        names: vec![relative],
        rank,
    }
}

/// The project's own, or else one that both versions share.
fn tsx(job: &Job) -> PathBuf {
    let program = Path::new("node_modules/.bin").join(script_name("tsx"));
    Some(job.project.root.join(&program))
        .filter(|own| own.exists())
        .unwrap_or_else(|| job.shared.join("tsx").join(program))
}

/// Only where no built or declared entry comes before a TypeScript file.
fn provide_tsx(job: &Job, entries: &[Entry]) -> Result<(), String> {
    let program = tsx(job);
    let is_needed =
        entries.iter().min_by_key(|entry| entry.rank).is_some_and(|first| first.words[0] == path_text(&program));
    if !is_needed || program.exists() {
        return Ok(());
    }
    let folder = job.shared.join("tsx");
    // Without a manifest of its own, npm would install into a folder further up.
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(folder.join(package::MANIFEST), "{}"))
        .map_err(|error| format!("cannot write to {}: {error}", folder.display()))?;
    run_manager(job, "npm", &["install", "--no-audit", "--no-fund", "tsx"], &folder)
}

fn installed_sdk(package: &Package) -> Option<String> {
    let name = [sdk::SERVER, sdk::OLD, sdk::CLIENT].into_iter().find(|name| package.dependency(name).is_some())?;
    let mut manifests =
        package.folder().ancestors().map(|folder| folder.join("node_modules").join(name).join(package::MANIFEST));
    let manifest: Value = manifests.find_map(|path| std::fs::read_to_string(path).ok())?.parse().ok()?;
    Some(format!("{name} {}", manifest["version"].as_str()?))
}

/// On Windows, Node's tools are batch files.
fn script_name(tool: &str) -> String {
    if cfg!(windows) && tool != "bun" { format!("{tool}.cmd") } else { tool.to_owned() }
}
