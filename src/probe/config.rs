//! The servers of a client's configuration: `.mcp.json`, `claude_desktop_config.json` or an editor's `mcp.json`.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::target::{MAX_NAME_CHARACTERS, Target};
use super::transcript::one_line;
use super::{env_file, json_file};
use crate::finding::Problem;
use crate::runner::Launch;

/// An editor starts the servers in the folder that holds one of these.
const EDITOR_FOLDERS: [&str; 2] = [".vscode", ".cursor"];

#[derive(Deserialize)]
#[serde(expecting = "an object with `mcpServers`")]
struct Config {
    #[serde(rename = "mcpServers", alias = "servers")]
    servers: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    command: Option<String>,
    args: Vec<String>,
    env: BTreeMap<String, Value>,
    env_file: Option<String>,
    cwd: Option<String>,
    #[serde(alias = "serverUrl")]
    url: Option<String>,
    headers: BTreeMap<String, String>,
}

/// Every enabled server, or the one named. An entry that is wrong does not hold up the others.
pub fn read(path: &Path, only: Option<&str>) -> Result<Vec<Result<Target, Problem>>, Problem> {
    let Config { servers } = json_file::read(path)?;
    let workspace = workspace_of(path)?;
    let mut targets = Vec::new();
    for (name, entry) in &servers {
        let is_wanted = only.map_or(entry["disabled"] != true, |only| only == name);
        if is_wanted {
            targets.push(match target(entry, &workspace) {
                Ok(target) => Ok(Target { name: one_line(name, MAX_NAME_CHARACTERS), ..target }),
                Err(reason) => Err(Problem::new(path, format!("`{name}`: {reason}"))),
            });
        }
    }
    match only {
        _ if !targets.is_empty() => Ok(targets),
        Some(name) if !servers.is_empty() => {
            let names: Vec<_> = servers.keys().map(String::as_str).collect();
            Err(Problem::new(path, format!("there is no server `{name}`, only {}", names.join(", "))))
        }
        _ => Err(Problem::new(path, "it lists no enabled server")),
    }
}

fn workspace_of(config: &Path) -> Result<PathBuf, Problem> {
    let mut folder = std::path::absolute(config).map_err(|error| Problem::new(config, error))?;
    folder.pop();
    if EDITOR_FOLDERS.iter().any(|name| folder.ends_with(name)) {
        folder.pop();
    }
    Ok(folder)
}

fn target(entry: &Value, workspace: &Path) -> Result<Target, String> {
    // Serde's message would quote the value, which may be a credential.
    let entry = Entry::deserialize(entry).map_err(|_| {
        "`command`, `cwd`, `envFile` and `url` must be strings, `args` a list of strings, and `env` and `headers` \
        objects of strings"
    })?;
    let mut variables = Variables { workspace, used: BTreeMap::new() };
    let mut target = match (&entry.command, &entry.url) {
        (Some(command), None) => Target::stdio(launch(command, &entry, &mut variables)?),
        (None, Some(url)) => {
            let mut target = Target::http(&variables.expand(url)?).map_err(|reason| format!("`url` is {reason}"))?;
            for (name, value) in &entry.headers {
                target.set_header(name, &variables.expand(value)?)?;
            }
            target
        }
        _ => return Err("it needs either `command` or `url`".to_owned()),
    };
    for (name, value) in &variables.used {
        target.secrets.add_setting(name, value);
    }
    Ok(target)
}

fn launch(command: &str, entry: &Entry, variables: &mut Variables) -> Result<Launch, String> {
    let workspace = variables.workspace;
    let folder = workspace.join(variables.expand(entry.cwd.as_deref().unwrap_or_default())?);
    let mut program = variables.expand(command)?;
    if Path::new(&program).components().count() > 1 && folder.join(&program).is_file() {
        program = folder.join(program).to_string_lossy().into_owned();
    }
    let arguments = entry.args.iter().map(|argument| variables.expand(argument)).collect::<Result<_, _>>()?;
    let mut environment = BTreeMap::new();
    if let Some(file) = &entry.env_file {
        let file = workspace.join(variables.expand(file)?);
        environment = env_file::read(&file).map_err(|problem| format!("its `envFile` {problem}"))?;
    }
    for (name, value) in &entry.env {
        match value {
            Value::Null => environment.remove(name),
            Value::String(text) => environment.insert(name.clone(), variables.expand(text)?),
            other => environment.insert(name.clone(), other.to_string()),
        };
    }
    Ok(Launch { program, arguments, environment, folder: Some(folder) })
}

struct Variables<'a> {
    workspace: &'a Path,
    /// Those taken from the environment.
    used: BTreeMap<String, String>,
}

impl Variables<'_> {
    /// Fills in each `${...}`.
    fn expand(&mut self, mut text: &str) -> Result<String, String> {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("${")
            && let Some((reference, after)) = rest.split_once('}')
        {
            let value = match self.of_editor(reference) {
                Some(value) => value,
                None => self.of_environment(reference)?,
            };
            expanded.extend([before, &value]);
            text = after;
        }
        Ok(expanded + text)
    }

    fn of_editor(&self, name: &str) -> Option<String> {
        let value: PathBuf = match name {
            "workspaceFolder" | "workspaceRoot" | "cwd" => self.workspace.into(),
            "workspaceFolderBasename" => self.workspace.file_name()?.into(),
            "userHome" => std::env::home_dir()?,
            "pathSeparator" | "/" => MAIN_SEPARATOR_STR.into(),
            _ => return None,
        };
        Some(value.to_string_lossy().into_owned())
    }

    /// `NAME`, `env:NAME` or `NAME:-default`. What an editor would ask for, `input:NAME`, is taken from there too.
    fn of_environment(&mut self, reference: &str) -> Result<String, String> {
        let (name, default) = match reference.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (reference, None),
        };
        let name = match name.strip_prefix("input:") {
            Some(input) => input.to_uppercase().replace('-', "_"),
            None => name.strip_prefix("env:").unwrap_or(name).to_owned(),
        };
        let value = match (std::env::var(&name).ok(), default) {
            (Some(value), _) if !value.is_empty() => value,
            (_, Some(default)) => default.to_owned(),
            (Some(empty), None) => empty,
            (None, None) => return Err(format!("the variable `{name}` is not set")),
        };
        self.used.insert(name, value.clone());
        Ok(value)
    }
}
