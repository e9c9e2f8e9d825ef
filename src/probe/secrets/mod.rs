//! Keeps the values that a server was given out of reports and recordings, also where the server repeats them.
//!
//! Any value may be a credential, so every one is masked unless it is known to be harmless.

mod collect;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::redaction::without_url_credentials;

/// Stands for a credential.
const REDACTED: &str = "[redacted]";
/// Stands for another value of the command, the URL or the environment.
const HIDDEN: &str = "[hidden]";
/// A shorter value is masked only where it is a whole word.
const DISTINCTIVE_LENGTH: usize = 8;
/// The fields whose words give a message its meaning, such as `"type": "text"`.
const IDENTIFYING_FIELDS: [&str; 9] =
    ["name", "type", "role", "method", "mimeType", "required", "resultType", "uri", "uriTemplate"];

#[derive(Clone, Default)]
pub struct Secrets {
    /// Longest first, so that a value is masked before any part of it.
    values: Vec<Secret>,
    /// Texts to show as others, before anything is masked.
    replacements: Vec<(String, String)>,
}

#[derive(Clone, PartialEq, Eq)]
struct Secret {
    text: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// Given as a credential.
    Credential,
    /// Could be one.
    Opaque,
    /// Could be one, but is made of letters, so that it may also be a tool's name or a word of our own messages.
    Word,
}

impl Secrets {
    fn insert(&mut self, value: &str, kind: Kind) {
        let quoted = Value::from(value).to_string();
        let escaped = quoted[1..quoted.len() - 1].to_owned();
        let decoded = percent_decode_str(value).decode_utf8_lossy().into_owned();
        let encoded = utf8_percent_encode(value, NON_ALPHANUMERIC).to_string();
        // Most encoders leave these four as they are.
        let encoded = encoded.replace("%2D", "-").replace("%2E", ".").replace("%5F", "_").replace("%7E", "~");
        let spellings = [value.to_owned(), escaped, decoded, encoded].into_iter().filter(|text| !text.is_empty());
        self.values.extend(spellings.map(|text| Secret { text, kind }));
        self.values.sort_by_cached_key(|secret| (usize::MAX - secret.text.len(), secret.text.clone(), secret.kind));
        self.values.dedup_by(|later, earlier| later.text == earlier.text);
    }

    pub fn replace(&mut self, text: String, shown: String) {
        self.replacements.push((text, shown));
    }

    /// For what a server or another program wrote.
    pub fn mask_output(&self, text: &str) -> String {
        without_url_credentials(&self.mask_up_to(Kind::Word, text))
    }

    /// For our own sentences, and for names.
    pub fn mask(&self, text: &str) -> String {
        self.mask_up_to(Kind::Opaque, text)
    }

    pub fn mask_json(&self, value: &Value) -> Value {
        self.mask_json_up_to(Kind::Word, value)
    }

    fn mask_json_up_to(&self, weakest: Kind, value: &Value) -> Value {
        let mask_field = |(key, field): (&String, &Value)| {
            let is_identifying = IDENTIFYING_FIELDS.contains(&key.as_str()) && !field.is_object();
            let weakest = if is_identifying { Kind::Opaque } else { Kind::Word };
            (self.mask(key), self.mask_json_up_to(weakest, field))
        };
        match value {
            Value::String(text) => self.mask_up_to(weakest, text).into(),
            Value::Array(items) => items.iter().map(|item| self.mask_json_up_to(weakest, item)).collect(),
            Value::Object(fields) => fields.iter().map(mask_field).collect(),
            Value::Number(number) => {
                let digits = number.to_string();
                let secret = self.values.iter().find(|secret| secret.text == digits);
                secret.map_or_else(|| value.clone(), |secret| secret.replacement().into())
            }
            other => other.clone(),
        }
    }

    fn mask_up_to(&self, weakest: Kind, text: &str) -> String {
        let text = self.replacements.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        let present = self.values.iter().filter(|secret| secret.kind <= weakest && text.contains(&secret.text));
        present.fold(text.clone(), |text, secret| secret.masked_in(&text))
    }
}

impl Secret {
    fn replacement(&self) -> &'static str {
        if self.kind == Kind::Credential { REDACTED } else { HIDDEN }
    }

    fn masked_in(&self, text: &str) -> String {
        let is_distinctive = self.text.len() >= DISTINCTIVE_LENGTH;
        let mut masked = String::with_capacity(text.len());
        let mut done = 0;
        for (start, _) in text.match_indices(&self.text) {
            let end = start + self.text.len();
            let is_inside_word =
                text[..start].ends_with(char::is_alphanumeric) || text[end..].starts_with(char::is_alphanumeric);
            if is_distinctive || !is_inside_word {
                masked.extend([&text[done..start], self.replacement()]);
                done = end;
            }
        }
        masked + &text[done..]
    }
}

/// Whether two texts differ only where one has a hidden value. Two runs need not have been given the same values.
pub fn differ_only_where_hidden(first: &Value, second: &Value) -> bool {
    let (Some(first), Some(second)) = (first.as_str(), second.as_str()) else { return false };
    fits(first, second) || fits(second, first)
}

fn fits(masked: &str, text: &str) -> bool {
    let (masked_words, words) = (masked.split_whitespace(), text.split_whitespace());
    let word_fits = |(masked_word, word): (&str, &str)| match (masked_word.find(HIDDEN), masked_word.rfind(HIDDEN)) {
        (Some(first), Some(last)) => {
            word.starts_with(&masked_word[..first]) && word.ends_with(&masked_word[last + HIDDEN.len()..])
        }
        _ => masked_word == word,
    };
    masked.contains(HIDDEN)
        && masked_words.clone().count() == words.clone().count()
        && masked_words.zip(words).all(word_fits)
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use ureq::http::HeaderName;

    use super::*;
    use crate::probe::url::Url;

    fn masked_header(name: &'static str, value: &str, text: &str) -> String {
        let mut secrets = Secrets::default();
        secrets.add_header(&HeaderName::from_static(name), value);
        secrets.mask_output(text)
    }

    fn of_arguments(arguments: &[&str]) -> Secrets {
        let mut secrets = Secrets::default();
        secrets.add_arguments(&Vec::from_iter(arguments.iter().map(ToString::to_string)), None);
        secrets
    }

    #[test]
    fn masks_the_parts_of_a_header_that_a_server_may_repeat() {
        assert_eq!(masked_header("authorization", "Bearer abc", "bad token abc, abcd"), "bad token [redacted], abcd");
        assert_eq!(masked_header("authorization", "Basic bWU6aHVudGVyMg==", "me:hunter2"), "me:[redacted]");
        assert_eq!(masked_header("cookie", "a=1; sid=0123456789", "sid 0123456789"), "sid [redacted]");
        assert_eq!(masked_header("x-key", r#"a"b\c"#, r#"{"k":"a\"b\\c"}"#), r#"{"k":"[redacted]"}"#);
    }

    #[test]
    fn leaves_ordinary_headers_alone() {
        assert_eq!(masked_header("x-debug", "1", "id 1"), "id 1");
        assert_eq!(masked_header("host", "example.test", "example.test"), "example.test");
    }

    #[test]
    fn masks_a_path_and_a_query_as_the_server_reads_them() {
        let mut secrets = Secrets::default();
        secrets.add_url(&Url::parse("https://example.test/u/k7Qz/mcp?key=abc%2Bdef%3D&b4re&t=x9").unwrap());
        let masked = secrets.mask_output("/k7Qz/mcp: abc%2Bdef%3D is abc+def=, b4re, x9");
        assert_eq!(masked, "/[hidden]/mcp: [redacted] is [redacted], [redacted], [redacted]");
    }

    #[test]
    fn masks_each_value_in_a_command_whatever_its_name() {
        for (argument, repeated) in [
            ("GH=zebra-42", "zebra-42"),
            ("--pin=9137", "9137"),
            ("swordfish", "swordfish"),
            (r#"{"k": "zebra-42"}"#, "zebra-42"),
            ("host=db;pw=zebra/42", "zebra%2F42"),
            ("serve --as zebra-42", "zebra-42"),
            ("postgres://me:pw@db/main", "pw"),
            ("https://host.test/s/zebra-42/mcp", "zebra-42"),
        ] {
            let masked = of_arguments(&[argument]).mask_output(&format!("got {repeated}."));
            assert!(masked.starts_with("got ["), "{argument}: {masked}");
        }
    }

    #[test]
    fn flags_files_modules_and_small_numbers_stay() {
        let arguments = ["--port", "8000", "Cargo.toml", "-m", "tides.server", "--debug=true", "127.0.0.1"];
        assert_eq!(of_arguments(&arguments).mask_output(&arguments.join(" ")), arguments.join(" "));
    }

    #[test]
    fn a_word_stays_where_it_is_a_name() {
        let masked = of_arguments(&["text"]).mask_json(&json!({"type": "text", "text": "some text"}));
        assert_eq!(masked, json!({"type": "text", "text": "some [hidden]"}));
    }

    #[test]
    fn only_a_hidden_value_stands_for_any_other() {
        assert!(differ_only_where_hidden(&json!("Runs ([hidden]) code"), &json!("Runs (python) code")));
        assert!(!differ_only_where_hidden(&json!("Runs [hidden] code"), &json!("Runs python tests")));
        assert!(!differ_only_where_hidden(&json!("Acts for [redacted]"), &json!("Acts for nobody")));
    }
}
