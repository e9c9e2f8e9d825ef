//! One requirement, and how to rewrite it or add another beside it in whatever syntax holds it.

use super::versions::Versions;
use crate::finding::{Edit, Location};
use crate::source::lines::unquoted;
use crate::source::template::Template;

/// The SDK, and the two packages under which standalone `fastmcp` is published.
pub const SDK_PACKAGES: [&str; 3] = ["mcp", "fastmcp", "fastmcp-slim"];
/// The first major of `fastmcp` that is built on `mcp` 2.x.
pub const NEW_FASTMCP: u64 = 4;

#[derive(Clone, Debug)]
pub struct Requirement {
    pub location: Location,
    /// In lower case, with hyphens.
    pub name: String,
    pub extras: Vec<String>,
    /// As written; empty if there is none.
    pub specifier: String,
    pub versions: Versions,
    /// From the semicolon on; empty if there is none.
    pub marker: String,
    /// Why a fix cannot change the version, if it cannot.
    pub frozen: Option<Frozen>,
    /// Stands in a shell command without the quotes that its `<` or `>` needs.
    pub is_unquoted: bool,
    /// Takes a new specifier.
    pub rewrite: Template,
    /// Takes a name, `joiner` and a specifier. `None` where no other requirement can be written.
    pub neighbour: Option<Template>,
    pub joiner: &'static str,
    /// Whether a neighbour can carry a marker after its specifier.
    pub takes_marker: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frozen {
    Hashes,
    /// A URL, a repository or a folder.
    Direct,
    /// A variable, or anything else that is not a version.
    Computed,
}

impl Requirement {
    /// Reads PEP 508 text that stands at `location`, perhaps in a quoted form. Neighbours go after a space.
    pub fn parse(text: &str, location: Location) -> Option<Self> {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let start = text.trim_start();
        let mut rest = start.trim_start_matches(is_name);
        let name = &start[..start.len() - rest.len()];
        if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            return None;
        }
        let mut extras = Vec::new();
        if let Some(list) = rest.trim_start().strip_prefix('[') {
            let (list, after) = list.split_once(']')?;
            extras.extend(list.split(',').map(|extra| normalized(extra.trim())));
            rest = after;
        }
        let marker = &rest[rest.find(';').unwrap_or(rest.len())..];
        let written = &rest[..rest.len() - marker.len()];
        let from_specifier = written.trim_start_matches([' ', '\t', '(']);
        let specifier = from_specifier.trim_end_matches([' ', '\t', ')']);
        if !specifier.is_empty() && !specifier.starts_with(['<', '>', '=', '!', '~', '@', '$', '{', '%']) {
            return None;
        }
        let skipped = if specifier.is_empty() {
            written.find('(').map_or(0, |at| at + 1)
        } else {
            written.len() - from_specifier.len()
        };
        let at = text.len() - rest.len() + skipped;
        let rewrite = Template::new(location.range.clone(), &text[..at], &text[at + specifier.len()..]);
        let mut requirement = Self::new(location, name, specifier, rewrite);
        requirement.extras = extras;
        requirement.marker = marker.trim_end().to_owned();
        if specifier.starts_with('@') {
            requirement.frozen = Some(Frozen::Direct);
        }
        Some(requirement)
    }

    /// Reads PEP 508 text that stands in the file as it is.
    pub fn at(location: Location) -> Option<Self> {
        Self::parse(location.text(), location.clone())
    }

    /// A bare URL that names its package, as in `git+https://...#egg=mcp`, or is the SDK's own repository.
    pub fn of_url(url: &str, location: Location) -> Option<Self> {
        let egg = url.split_once("#egg=").and_then(|(_, name)| name.split('&').next());
        let name = egg.or(url.contains("/modelcontextprotocol/python-sdk").then_some("mcp"))?;
        Some(Self { frozen: Some(Frozen::Direct), ..Self::parse(name, location)? })
    }

    /// Reads a one-line string literal of TOML or Python that is an element of a list.
    pub fn in_literal(literal: &Location) -> Option<Self> {
        let inside = unquoted(literal)?;
        let quote = &literal.source.text()[inside.range.end..literal.range.end];
        let neighbour = Template::beside_element(&literal.source, literal.range.clone(), quote, quote);
        Some(Self { neighbour: Some(neighbour), ..Self::at(inside)? })
    }

    pub fn new(location: Location, name: &str, specifier: &str, rewrite: Template) -> Self {
        let versions = Versions::parse(specifier);
        Self {
            name: normalized(name),
            extras: Vec::new(),
            specifier: specifier.to_owned(),
            frozen: versions.is_none().then_some(Frozen::Computed),
            versions: versions.unwrap_or_else(Versions::any),
            marker: String::new(),
            is_unquoted: false,
            rewrite,
            neighbour: Some(Template::insertion(location.range.end, " ", "")),
            joiner: "",
            takes_marker: true,
            location,
        }
    }

    pub fn is_sdk(&self) -> bool {
        self.name == "mcp"
    }

    pub fn is_fastmcp(&self) -> bool {
        self.is_sdk_or_fastmcp() && !self.is_sdk()
    }

    pub fn is_sdk_or_fastmcp(&self) -> bool {
        SDK_PACKAGES.contains(&self.name.as_str())
    }

    /// For the SDK or `fastmcp`: the first major that speaks the new protocol.
    pub fn new_major(&self) -> u64 {
        if self.is_fastmcp() { NEW_FASTMCP } else { 2 }
    }

    pub fn allows_old(&self) -> bool {
        self.versions.admits_below(&[self.new_major()])
    }

    pub fn is_old_only(&self) -> bool {
        !self.versions.admits_from(&[self.new_major()])
    }

    pub fn has_known_versions(&self) -> bool {
        matches!(self.frozen, None | Some(Frozen::Hashes))
    }

    pub fn has_extra(&self, extra: &str) -> bool {
        self.extras.iter().any(|own| own == extra)
    }

    /// Name and specifier, for a message. A URL or a variable's default may hold a credential, so neither is shown.
    pub fn shown(&self) -> String {
        if !self.has_known_versions() {
            return self.name.clone();
        }
        let has_operator = self.specifier.starts_with(['<', '>', '=', '!']) || self.specifier.starts_with("~=");
        let space = if has_operator || self.specifier.is_empty() { "" } else { " " };
        format!("{}{space}{}", self.name, self.specifier)
    }

    pub fn set_specifier(&self, specifier: &str) -> Edit {
        self.rewrite.fill(&self.location.source, specifier)
    }

    /// `None` if the extras are not written between the name and the specifier, as in Poetry's tables.
    pub fn add_extra(&self, extra: &str) -> Option<Edit> {
        let before = self.rewrite.before.trim_end_matches([' ', '(']);
        let with_extra = match before.strip_suffix(']') {
            Some(open) => format!("{open},{extra}]"),
            None if normalized(before).ends_with(&self.name) => format!("{before}[{extra}]"),
            None => return None,
        };
        let rewrite = Template { before: with_extra + &self.rewrite.before[before.len()..], ..self.rewrite.clone() };
        self.frozen.is_none().then(|| rewrite.fill(&self.location.source, &self.specifier))
    }

    pub fn add_neighbour(&self, name: &str, specifier: &str, marker: &str) -> Option<Edit> {
        let neighbour = self.neighbour.as_ref().filter(|_| self.frozen.is_none())?;
        let marker = if self.takes_marker { marker } else { "" };
        Some(neighbour.fill(&self.location.source, &format!("{name}{}{specifier}{marker}", self.joiner)))
    }
}

pub fn normalized(name: &str) -> String {
    name.to_ascii_lowercase().replace(['_', '.'], "-")
}
