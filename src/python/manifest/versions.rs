//! Which versions a specifier admits, in the dialects of PEP 440, Poetry and conda.

use std::fmt;

use pep440_rs::{Version, VersionSpecifiers};
use serde::Deserialize;

/// Alternatives, of which one must hold.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Versions(Vec<VersionSpecifiers>);

/// The numbers of a version, at least one.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Release(pub Vec<u64>);

const OPERATOR: [char; 6] = ['<', '>', '=', '!', '~', '^'];
/// No real specifier is longer, and `admits` takes quadratic time.
const MAX_SPECIFIER_BYTES: usize = 500;

impl Versions {
    pub fn any() -> Self {
        Self(vec![VersionSpecifiers::empty()])
    }

    /// The dialects differ only in what they add to PEP 440, so one reader serves them all.
    pub fn parse(specifier: &str) -> Option<Self> {
        if specifier.len() > MAX_SPECIFIER_BYTES {
            return None;
        }
        let alternative = |text: &str| {
            let standard: Option<Vec<String>> = clauses(text).into_iter().map(standardized).collect();
            standard?.join(",").parse().ok()
        };
        specifier.replace("||", "|").split('|').map(alternative).collect::<Option<_>>().map(Self)
    }

    /// Is a version admitted that is at least `from`, and below `until` if that is given?
    /// A pre-release counts as its release.
    pub fn admits(&self, from: &[u64], until: Option<&[u64]>) -> bool {
        let (from, until) = (Version::new(from), until.map(Version::new));
        let is_inside = |version: &Version| {
            let release = version.only_release();
            release >= from && until.as_ref().is_none_or(|until| release < *until)
        };
        // The admitted set can only begin at a version that is named, or just past one.
        self.0.iter().any(|specifiers| {
            let edges = specifiers.iter().flat_map(|specifier| at_and_past(specifier.version()));
            edges.chain([from.clone()]).any(|version| is_inside(&version) && specifiers.contains(&version))
        })
    }

    pub fn admits_from(&self, from: &[u64]) -> bool {
        self.admits(from, None)
    }

    pub fn admits_below(&self, until: &[u64]) -> bool {
        self.admits(&[0], Some(until))
    }

    pub fn contains(&self, release: &[u64]) -> bool {
        self.contains_version(&Version::new(release))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let specifiers = self.0.iter().chain(&other.0).flat_map(|specifiers| specifiers.iter());
        let mut edges = specifiers.flat_map(|specifier| at_and_past(specifier.version())).chain([Version::new([0])]);
        edges.any(|version| self.contains_version(&version) && other.contains_version(&version))
    }

    fn contains_version(&self, version: &Version) -> bool {
        self.0.iter().any(|specifiers| specifiers.contains(version))
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let alternatives = self.0.iter().map(|specifiers| specifiers.to_string().replace(' ', ""));
        formatter.write_str(&Vec::from_iter(alternatives).join(" || "))
    }
}

impl TryFrom<String> for Versions {
    type Error = &'static str;

    fn try_from(specifier: String) -> Result<Self, Self::Error> {
        Self::parse(&specifier).ok_or("not a specifier")
    }
}

impl Release {
    pub fn parse(version: &str) -> Option<Self> {
        version.parse::<Version>().ok().map(|version| Self(version.release().to_vec()))
    }
}

impl TryFrom<String> for Release {
    type Error = &'static str;

    fn try_from(version: String) -> Result<Self, Self::Error> {
        Self::parse(&version).ok_or("not a version")
    }
}

/// The specifier with a cap below this major in place of its upper bounds.
pub fn capped_below(specifier: &str, major: u64) -> String {
    let is_old = |text: &&str| !text.is_empty() && Versions::parse(text).is_some_and(|old| old.admits_below(&[major]));
    let oldest = specifier.split('|').find(is_old).unwrap_or_default();
    let cap = format!("<{major}");
    let mut kept = clauses(oldest);
    kept.retain(|clause| !clause.starts_with('<') && *clause != "*");
    kept.push(&cap);
    kept.join(if specifier.contains(", ") { ", " } else { "," })
}

pub fn dotted(release: &[u64]) -> String {
    Version::new(release).to_string()
}

/// Clauses are parted by commas or, in Poetry, by a space before an operator.
fn clauses(alternative: &str) -> Vec<&str> {
    let mut clauses = Vec::new();
    for mut rest in alternative.split(',').map(str::trim) {
        while !rest.is_empty() {
            let version = rest.trim_start_matches(OPERATOR).trim_start();
            let end = rest.len() - version.trim_start_matches(|c: char| !c.is_whitespace()).len();
            clauses.push(&rest[..end]);
            rest = rest[end..].trim_start();
        }
    }
    clauses
}

fn standardized(clause: &str) -> Option<String> {
    let version = clause.trim_start_matches(OPERATOR);
    let operator = &clause[..clause.len() - version.len()];
    let version = version.trim_start();
    let bounded = |fixed_parts: fn(&[u64]) -> usize| {
        let parsed: Version = version.parse().ok()?;
        let fixed = &parsed.release()[..fixed_parts(parsed.release()).min(parsed.release().len())];
        Some(format!(">={version},<{}", next(fixed)))
    };
    match operator {
        _ if version == "*" => Some(">=0".to_owned()),
        "^" => bounded(|release| release.iter().take_while(|&&part| part == 0).count() + 1),
        "~" => bounded(|_| 2),
        "" | "===" => Some(format!("=={version}")),
        "=" => Some(format!("=={}.*", version.split('=').next()?.trim_end_matches(['.', '*']))),
        "==" | "!=" => Some(format!("{operator}{version}")),
        _ => Some(format!("{operator}{}", version.trim_end_matches(".*"))),
    }
}

fn at_and_past(version: &Version) -> [Version; 3] {
    let just_past = Version::new(version.release().iter().chain(&[0, 0, 1]));
    [version.clone(), just_past, next(version.release())]
}

fn next(release: &[u64]) -> Version {
    let last = release.len() - 1;
    Version::new(release.iter().enumerate().map(|(index, part)| part.saturating_add(u64::from(index == last))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_which_majors_a_specifier_admits() {
        let old_only = ["<2", "==1.*", "~=1.9", "^1.2", "~1.9", "1.9.4", "=1.9", ">=1.2 <2", "<2.0.0a1", "===1.9.4"];
        let new_only = [">=2", ">=2.0.0b1", "==2.0.0rc1", "^2.1", ">=1,!=1.*", ">2.1,<2.2"];
        let both = ["", "*", ">1.30", "<=2", ">=1.2, <3", "^1.2 || ^2", "!=2.0.*", ">=1.*"];
        for (specifiers, expected) in
            [(&old_only[..], (true, false)), (&new_only, (false, true)), (&both, (true, true))]
        {
            for specifier in specifiers {
                let versions = Versions::parse(specifier).unwrap();
                assert_eq!((versions.admits_below(&[2]), versions.admits_from(&[2])), expected, "{specifier}");
            }
        }
    }

    #[test]
    fn a_cap_keeps_the_lower_bounds() {
        for (open, capped) in [
            ("", "<2"),
            ("*", "<2"),
            (">=1.2", ">=1.2,<2"),
            (">= 1.2, != 1.5, <3", ">= 1.2, != 1.5, <2"),
            ("^2 || >=1.4", ">=1.4,<2"),
        ] {
            assert_eq!(capped_below(open, 2), capped);
        }
    }
}
