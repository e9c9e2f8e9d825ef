//! What the manifests say of the SDK and of the standalone `fastmcp` package, before any source rule runs.

use std::ops::RangeInclusive;

use super::list::{List, Manifests, Role};
use super::requirement::{NEW_FASTMCP, Requirement};
use super::usage::{Code, Fastmcp};
use super::versions::Versions;

/// Those that are told apart. An older release counts as 2.
pub const FASTMCP_MAJORS: RangeInclusive<u64> = 2..=NEW_FASTMCP;
const LAST_OLD_MINOR: u64 = 30;

#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// The `mcp` requirement as written.
    pub requirement: Option<String>,
    pub allows_old: bool,
    /// False too if a lock file holds 1.x and the requirement allows that.
    pub allows_new: bool,
    /// The highest 1.x minor version that the requirement or a lock file allows, if either caps it.
    pub newest_old_minor: Option<u64>,
    /// The requirement on the standalone `fastmcp` package, as written.
    pub fastmcp: Option<String>,
    /// A requirement keeps the project on 1.x whatever we write, so its code must not be moved.
    pub held_back: bool,
    /// The project rules out Python 3.10, so it can have `mcp` 2.4.
    pub needs_python_3_11: bool,
    fastmcp_bounds: Option<FastmcpBounds>,
    /// The oldest release in a lock file.
    locked_fastmcp: Option<Vec<u64>>,
    fastmcp_versions: Vec<Versions>,
}

#[derive(Clone, Debug)]
struct FastmcpBounds {
    /// In order, and not empty.
    majors: Vec<u64>,
    has_floor: bool,
    has_cap: bool,
}

impl Declared {
    pub(super) fn of(manifests: &Manifests, held_back: bool) -> Self {
        let (sdk, fastmcp) = (deciding(manifests.named("mcp")), deciding(manifests.fastmcp()));
        let allows = |from: &[u64], until: Option<&[u64]>| {
            !sdk.is_empty() && sdk.iter().all(|requirement| requirement.versions.admits(from, until))
        };
        let newest_allowed = (0..=LAST_OLD_MINOR).rfind(|&minor| allows(&[1, minor], Some(&[2])));
        let locked_old = manifests.locked.iter().filter(|locked| locked.name == "mcp" && locked.release[0] == 1);
        let locked_minor = locked_old.filter_map(|locked| locked.release.get(1).copied()).min();
        let allows_old = allows(&[0], Some(&[2]));
        let locked_fastmcp = manifests.locked.iter().filter(|locked| locked.is_fastmcp());
        Self {
            requirement: sdk.first().map(|requirement| requirement.shown()),
            allows_old,
            allows_new: allows(&[2], None) && !(allows_old && locked_minor.is_some()),
            newest_old_minor: newest_allowed
                .filter(|&minor| minor < LAST_OLD_MINOR)
                .into_iter()
                .chain(locked_minor)
                .min(),
            fastmcp: fastmcp.first().map(|requirement| requirement.shown()),
            held_back,
            needs_python_3_11: !manifests.pythons.is_empty()
                && manifests.pythons.iter().all(|python| !python.versions.admits_below(&[3, 11])),
            fastmcp_bounds: FastmcpBounds::of(&fastmcp, &sdk),
            locked_fastmcp: locked_fastmcp.map(|locked| locked.release.clone()).min(),
            fastmcp_versions: Vec::from_iter(fastmcp.iter().map(|requirement| requirement.versions.clone())),
        }
    }

    /// Does a lock file or a requirement keep `fastmcp` below this release?
    pub fn holds_fastmcp_below(&self, release: &[u64]) -> bool {
        self.locked_fastmcp.as_deref().is_some_and(|locked| locked < release)
            || self.fastmcp_versions.iter().any(|versions| !versions.admits_from(release))
    }

    /// The major of `fastmcp` that a project which imports it is deployed on. A lock file says so. Otherwise it is
    /// one that both the requirement and the code allow: the newest under a cap, and the oldest without one.
    pub fn deployed_fastmcp(&self, code: Code, for_code: RangeInclusive<u64>) -> Fastmcp {
        let deployed = |major, is_open| Fastmcp { major, is_open, newest_for_code: *for_code.end() };
        let is_allowed = |major: &u64| self.fastmcp_bounds.as_ref().is_none_or(|bounds| bounds.majors.contains(major));
        let locked_major = self.locked_fastmcp.as_ref().map(|release| release[0].clamp(2, NEW_FASTMCP));
        if let Some(locked) = locked_major.filter(is_allowed) {
            return deployed(locked, false);
        }
        // Only 4 installs with `mcp` 2.x.
        if code == Code::New && is_allowed(&NEW_FASTMCP) {
            return deployed(NEW_FASTMCP, false);
        }
        let mut possible = Vec::from_iter(for_code.clone().filter(is_allowed));
        if possible.is_empty() {
            possible.extend(FASTMCP_MAJORS.filter(is_allowed));
        }
        let (oldest, newest) = (possible[0], possible[possible.len() - 1]);
        let is_unproven = oldest < NEW_FASTMCP && newest == NEW_FASTMCP && for_code == FASTMCP_MAJORS;
        let is_held_by_sdk = code == Code::Absent && self.allows_old && !self.allows_new;
        match &self.fastmcp_bounds {
            Some(bounds) if bounds.has_cap => deployed(newest, false),
            Some(bounds) => deployed(oldest, is_unproven && !bounds.has_floor),
            None if newest == NEW_FASTMCP && !is_held_by_sdk => deployed(newest, oldest < newest),
            None => deployed(oldest, false),
        }
    }
}

impl FastmcpBounds {
    /// `None` if no requirement gives versions that can be installed.
    fn of(fastmcp: &[&Requirement], sdk: &[&Requirement]) -> Option<Self> {
        let bounds = || fastmcp.iter().filter(|fastmcp| fastmcp.has_known_versions()).map(|fastmcp| &fastmcp.versions);
        bounds().next()?;
        let is_admitted = |&major: &u64| {
            let from = [if major == 2 { 0 } else { major }];
            let next = [major + 1];
            let until = (major < NEW_FASTMCP).then_some(&next[..]);
            bounds().all(|versions| versions.admits(&from, until))
        };
        let suits_sdk = |&major: &u64| {
            sdk.iter().all(|sdk| if major < NEW_FASTMCP { sdk.allows_old() } else { !sdk.is_old_only() })
        };
        let mut majors = Vec::from_iter(FASTMCP_MAJORS.filter(is_admitted));
        if majors.iter().any(suits_sdk) {
            majors.retain(suits_sdk);
        }
        let has_floor = bounds().any(|versions| !versions.contains(&[0]));
        let has_cap = bounds().any(|versions| !versions.admits_from(&[NEW_FASTMCP + 1]));
        (!majors.is_empty()).then_some(Self { majors, has_floor, has_cap })
    }
}

/// The requirements that the server cannot be installed without, or else all that are for this project.
fn deciding<'a>(mut found: Vec<(&List, &'a Requirement)>) -> Vec<&'a Requirement> {
    found.retain(|(list, _)| list.role != Role::Foreign);
    if found.iter().any(|(list, _)| list.is_essential()) {
        found.retain(|(list, _)| list.is_essential());
    }
    found.into_iter().map(|(_, requirement)| requirement).collect()
}
