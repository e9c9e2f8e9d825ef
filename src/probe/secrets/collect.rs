//! Finds the values in headers, URLs, commands and environments.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;
use ureq::http::{HeaderName, header};

use super::{DISTINCTIVE_LENGTH, Kind, Secrets};
use crate::probe::calls::Call;
use crate::probe::url::{Url, is_common_segment};
use crate::protocol::{LEGACY_VERSIONS, VERSION};

/// A shorter value is masked only if it is a password, or stands in a header or a query.
const MIN_LENGTH: usize = 4;
/// Ports and sizes have at most this many digits.
const MAX_HARMLESS_DIGITS: usize = 5;
/// What parts the values of a command line, a JSON text or a connection string.
const SEPARATORS: &str = "=,;:&\"'{}[]()";

const CREDENTIAL_NAME_PARTS: [&str; 8] = ["key", "token", "secret", "pass", "auth", "credential", "cookie", "header"];
/// Too short to look for inside other words.
const CREDENTIAL_NAMES: [&str; 6] = ["pat", "pw", "pwd", "pin", "dsn", "sig"];
/// The starts of the names of variables that every shell or toolchain sets.
const SYSTEM_VARIABLES: [&str; 6] = ["PATH", "LANG", "LC_", "TERM", "LS_COLORS", "HOSTNAME"];

impl Secrets {
    pub fn add_header(&mut self, name: &HeaderName, value: &str) {
        if [header::HOST, header::ORIGIN, header::ACCEPT, header::CONTENT_TYPE, header::USER_AGENT].contains(name) {
            return;
        }
        if value.len() >= MIN_LENGTH || names_a_credential(name.as_str()) {
            self.insert(value, Kind::Credential);
        }
        if let Some((_scheme, token)) = value.split_once(' ').filter(|_| name.as_str().ends_with("authorization")) {
            self.insert(token.trim(), Kind::Credential);
            let decoded = BASE64_STANDARD.decode(token.trim()).unwrap_or_default();
            self.add_password(&String::from_utf8_lossy(&decoded));
            return;
        }
        for part in value.split(is_separator).filter(|part| part.len() >= DISTINCTIVE_LENGTH) {
            self.insert(part, Kind::Credential);
        }
    }

    pub fn add_url(&mut self, url: &Url) {
        self.add_address(&url.with_credentials());
    }

    /// `folder` is where the command runs.
    pub fn add_arguments(&mut self, arguments: &[String], folder: Option<&Path>) {
        let mut previous = "";
        for argument in arguments {
            let is_file = folder.unwrap_or(Path::new("")).join(argument).exists();
            let is_module = previous == "-m";
            if !is_file && !is_module {
                self.add_setting(previous, argument);
            }
            let is_flag = argument.starts_with('-') && !argument.contains('=');
            previous = if is_flag { argument } else { "" };
        }
    }

    /// Most variables have nothing to do with the server, so one that holds a plain word is not masked.
    pub fn add_inherited_environment(&mut self) {
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            if names_a_credential(&name) || value.contains("://") {
                self.add_setting(&name, &value);
            } else if !SYSTEM_VARIABLES.iter().any(|start| name.starts_with(start)) {
                let is_plain =
                    value.len() < DISTINCTIVE_LENGTH || (is_word(&value) && value.len() < 2 * DISTINCTIVE_LENGTH);
                if !is_plain {
                    self.add_value(&name, &value);
                }
            }
        }
    }

    /// The arguments of a tool call are the user's own to show, but for those that are named as credentials.
    pub fn add_calls(&mut self, calls: &[Call]) {
        for call in calls {
            call.arguments.iter().for_each(|(name, value)| self.add_named_credentials(name, value));
            call.answers.iter().for_each(|answer| self.add_named_credentials("", answer));
        }
    }

    fn add_named_credentials(&mut self, name: &str, value: &Value) {
        match value {
            Value::String(text) if names_a_credential(name) && !name.eq_ignore_ascii_case("key") => {
                self.add_value(name, text)
            }
            Value::Array(items) => items.iter().for_each(|item| self.add_named_credentials(name, item)),
            Value::Object(fields) => fields.iter().for_each(|(name, field)| self.add_named_credentials(name, field)),
            _ => {}
        }
    }

    /// A value, and the values inside it, since it may be a command line, a JSON text or a connection string.
    pub fn add_setting(&mut self, name: &str, value: &str) {
        if names_a_credential(name) || !value.contains(is_separator) {
            self.add_value(name, value);
        }
        let is_whole_value_harmless = is_harmless(value) && !value.starts_with('-');
        if is_whole_value_harmless {
            return;
        }
        let mut previous = name;
        for piece in value.split(|next: char| next.is_whitespace() || "\"'".contains(next)) {
            if piece.contains("://") {
                self.add_address(piece);
                continue;
            }
            for part in piece.split_inclusive(is_separator) {
                let bare = part.trim_end_matches(is_separator);
                let is_name = part.ends_with('=') && is_word(bare);
                let is_scheme = ["Bearer", "Basic"].contains(&bare);
                if !is_name && !is_scheme {
                    self.add_value(previous, bare);
                }
                if !bare.is_empty() && !is_scheme {
                    previous = bare;
                }
            }
        }
    }

    /// A URL of any scheme.
    fn add_address(&mut self, address: &str) {
        let Some((_scheme, rest)) = address.split_once("://") else { return };
        let (location, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
        let (user, host_and_path) = location.rsplit_once('@').unwrap_or(("", location));
        if !user.is_empty() {
            self.insert(&BASE64_STANDARD.encode(user), Kind::Credential);
            self.add_value("", user);
            self.add_password(user);
        }
        for segment in host_and_path.split('/').skip(1).filter(|segment| !is_common_segment(segment)) {
            self.add_value("", segment);
        }
        for pair in query.split(['&', '#']) {
            let value = pair.split_once('=').map_or(pair, |(_name, value)| value);
            if value.len() > 1 && !is_boolean(value) {
                self.insert(
                    value,
                    if is_word(value) && !names_a_credential(pair) { Kind::Word } else { Kind::Credential },
                );
            }
        }
    }

    fn add_password(&mut self, user_and_password: &str) {
        if let Some((_user, password)) = user_and_password.split_once(':') {
            self.insert(password, Kind::Credential);
        }
    }

    fn add_value(&mut self, name: &str, value: &str) {
        if value.len() < MIN_LENGTH || is_boolean(value) || value.starts_with("--") || is_existing_path(value) {
            return;
        }
        if names_a_credential(name) {
            self.insert(value, Kind::Credential);
        } else if !is_harmless(value) {
            self.insert(value, if is_word(value) { Kind::Word } else { Kind::Opaque });
        }
    }
}

fn names_a_credential(name: &str) -> bool {
    // `GIT_AUTHOR_NAME` and `keyword` hold none, and `AUTHORIZATION` does.
    let name = name.to_ascii_lowercase().replace("authoriz", "auth").replace("author", "").replace("keyword", "");
    let mut words = name.split(|next: char| !next.is_ascii_alphabetic());
    CREDENTIAL_NAME_PARTS.iter().any(|part| name.contains(part)) || words.any(|word| CREDENTIAL_NAMES.contains(&word))
}

/// A small number, a version, an IP address or a file.
fn is_harmless(value: &str) -> bool {
    let is_small_number =
        |part: &str| part.len() <= MAX_HARMLESS_DIGITS && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_protocol_version = value == VERSION || LEGACY_VERSIONS.contains(&value);
    value.split('.').all(is_small_number) || is_protocol_version || value.starts_with("--") || is_existing_path(value)
}

fn is_existing_path(value: &str) -> bool {
    value.contains(['/', '\\', '.']) && Path::new(value).exists()
}

fn is_boolean(value: &str) -> bool {
    ["true", "false", "null", "none"].iter().any(|word| value.eq_ignore_ascii_case(word))
}

fn is_word(value: &str) -> bool {
    value.chars().all(|character| character.is_ascii_alphabetic() || "-_.".contains(character))
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || SEPARATORS.contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_by_its_words() {
        for name in ["HTTP_AUTHORIZATION", "GITHUB_PAT", "--pw", "apiKey"] {
            assert!(names_a_credential(name), "{name}");
        }
        for name in ["GIT_AUTHOR_NAME", "PATH", "keywords", "shipping"] {
            assert!(!names_a_credential(name), "{name}");
        }
    }
}
