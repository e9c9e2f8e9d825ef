//! A range of releases of a crate, such as those of rmcp that some code may have been written for.

use semver::{Comparator, Op, Version, VersionReq};

#[derive(Clone, Debug)]
pub struct Releases {
    pub oldest: Version,
    /// Only its major and minor numbers count.
    pub newest: Version,
    /// The range as a requirement, which [`Self::parse`] reads back.
    pub requirement: String,
}

impl Releases {
    pub fn any() -> Self {
        Self::allowed_by(&VersionReq::STAR)
    }

    pub fn only(version: &Version) -> Self {
        let release = Version::new(version.major, version.minor, version.patch);
        Self { requirement: format!("={release}"), oldest: release.clone(), newest: release }
    }

    pub fn allowed_by(requirement: &VersionReq) -> Self {
        let oldest = requirement.comparators.iter().filter_map(lowest).max().unwrap_or(Version::new(0, 0, 0));
        let (major, minor) = requirement.comparators.iter().map(highest).min().unwrap_or((u64::MAX, 0));
        Self { oldest, newest: Version::new(major, minor, 0), requirement: requirement.to_string() }
    }

    pub fn parse(requirement: &str) -> Option<Self> {
        Some(Self::allowed_by(&requirement.parse().ok()?))
    }

    pub fn is_one_release(&self) -> bool {
        self.requirement == format!("={}", self.oldest)
    }

    /// Whether some release of the range is older than this one.
    pub fn may_precede(&self, major: u64, minor: u64) -> bool {
        (self.oldest.major, self.oldest.minor) < (major, minor)
    }

    /// Whether every release of the range is older than this one.
    pub fn precedes(&self, major: u64, minor: u64) -> bool {
        (self.newest.major, self.newest.minor) < (major, minor)
    }
}

fn lowest(bound: &Comparator) -> Option<Version> {
    let is_upper_bound = matches!(bound.op, Op::Less | Op::LessEq);
    (!is_upper_bound).then(|| Version::new(bound.major, bound.minor.unwrap_or(0), bound.patch.unwrap_or(0)))
}

/// The highest major and minor numbers that a bound allows.
fn highest(bound: &Comparator) -> (u64, u64) {
    match (bound.op, bound.minor) {
        (Op::Greater | Op::GreaterEq, _) => (u64::MAX, 0),
        (Op::Less, None | Some(0)) => (bound.major.saturating_sub(1), u64::MAX),
        (Op::Less, Some(minor)) if bound.patch.unwrap_or(0) == 0 => (bound.major, minor - 1),
        (Op::Caret, _) if bound.major > 0 => (bound.major, u64::MAX),
        (_, minor) => (bound.major, minor.unwrap_or(u64::MAX)),
    }
}
