//! The server to probe, and how to reach it.

use std::path::Path;

use ureq::http::{HeaderMap, HeaderName, HeaderValue};

use super::env_file;
use super::secrets::Secrets;
use super::transcript::one_line;
use super::url::Url;
use crate::redaction::ELLIPSIS;
use crate::runner::Launch;

pub(super) const MAX_NAME_CHARACTERS: usize = 60;

pub struct Target {
    /// What reports call it. Holds no credential.
    pub name: String,
    pub endpoint: Endpoint,
    pub secrets: Secrets,
}

pub enum Endpoint {
    Http(Remote),
    Stdio(Launch),
}

#[derive(Clone)]
pub struct Remote {
    pub url: Url,
    /// The user's own, sent to this URL's origin and nowhere else.
    pub headers: HeaderMap,
}

impl Target {
    pub fn http(url: &str) -> Result<Self, String> {
        Self::http_with(url, Secrets::default())
    }

    /// `secrets` are what else the server was given.
    pub fn http_with(url: &str, mut secrets: Secrets) -> Result<Self, String> {
        let url = Url::parse(url)?;
        secrets.add_url(&url);
        Ok(Self { name: url.to_string(), endpoint: Endpoint::Http(Remote { url, headers: HeaderMap::new() }), secrets })
    }

    /// A server may print its arguments or its environment, above all as it fails.
    pub fn stdio(launch: Launch) -> Self {
        let folder = launch.folder.as_deref();
        let mut secrets = Secrets::default();
        secrets.add_inherited_environment();
        secrets.add_arguments(&launch.arguments, folder);
        // Many servers load this file by themselves.
        let own_settings = env_file::read(&folder.unwrap_or(Path::new("")).join(".env")).unwrap_or_default();
        for (name, value) in own_settings.iter().chain(&launch.environment) {
            secrets.add_setting(name, value);
        }
        Self { name: command_name(&launch), endpoint: Endpoint::Stdio(launch), secrets }
    }

    /// The error does not quote the value.
    pub fn set_header(&mut self, name: &str, value: &str) -> Result<(), String> {
        let Endpoint::Http(remote) = &mut self.endpoint else {
            return Err("a server on stdio takes no headers; give it credentials in its environment".to_owned());
        };
        let name = HeaderName::try_from(name.trim()).map_err(|_| "a header's name is not valid".to_owned())?;
        let value = value.trim();
        let checked = HeaderValue::try_from(value).ok().filter(|_| value.is_ascii());
        let checked = checked.ok_or_else(|| format!("the value of the header `{name}` is not printable ASCII"))?;
        self.secrets.add_header(&name, value);
        remote.headers.insert(name, checked);
        Ok(())
    }

    pub fn remote(&self) -> Option<&Remote> {
        match &self.endpoint {
            Endpoint::Http(remote) => Some(remote),
            Endpoint::Stdio(_) => None,
        }
    }
}

/// The program, and the files and the module among its arguments. Any other argument may be a credential.
pub fn command_name(launch: &Launch) -> String {
    let folder = launch.folder.as_deref().unwrap_or(Path::new(""));
    let mut words = vec![file_name(&program_name(launch))];
    let mut previous = "";
    for argument in &launch.arguments {
        if folder.join(argument).is_file() {
            words.push(file_name(argument));
        } else if argument == "-m" || previous == "-m" {
            words.push(argument.clone());
        } else if words.last().is_none_or(|last| last != ELLIPSIS) {
            words.push(ELLIPSIS.to_owned());
        }
        previous = argument;
    }
    one_line(&words.join(" "), MAX_NAME_CHARACTERS)
}

/// What stands in the program's place may be a whole command line, or the setting of a variable.
pub fn program_name(launch: &Launch) -> String {
    let program = &launch.program;
    match program.find(|next: char| next.is_whitespace() || "=:".contains(next)) {
        Some(end) if !Path::new(program).is_file() => format!("{}{ELLIPSIS}", &program[..end]),
        _ => program.clone(),
    }
}

fn file_name(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}
