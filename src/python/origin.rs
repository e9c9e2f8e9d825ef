//! Which SDK a project was written for, before any fix.

use std::ops::RangeInclusive;

use super::model::Model;
use super::renames::{self, Generation};
use super::sdk::{self, Type};
use super::syntax::Kind;
use crate::python::manifest::{Code, Declared, Fastmcp};

/// In a stored version, what stands between the SDK's and that of `fastmcp`.
const BEFORE_FASTMCP: &str = ", fastmcp ";

pub struct Origin {
    pub code: Code,
    pub declared: Declared,
    /// `None` if no file imports the standalone package.
    pub fastmcp: Option<Fastmcp>,
}

impl Origin {
    /// `fastmcp_majors` are those that the code can run on, if it imports that package.
    pub fn of(model: &Model, declared: Declared, fastmcp_majors: Option<RangeInclusive<u64>>) -> Self {
        let code = code(model);
        let deployed = |majors| {
            // An import that may fail does not show which SDK is installed.
            let mut new_imports =
                model.all(Kind::Alias).filter(|&alias| model.generation_of_import(alias) == Some(Generation::New));
            let is_proven = code != Code::New || new_imports.any(|alias| !model.is_import_guarded(alias));
            declared.deployed_fastmcp(if is_proven { code } else { Code::Neutral }, majors)
        };
        Self { code, fastmcp: fastmcp_majors.map(deployed), declared }
    }

    /// The origin that an earlier run saw, when it stored this `old_version`.
    pub fn moved_from(mut self, version: &str) -> Self {
        let (sdk, fastmcp_major) = version.split_once(BEFORE_FASTMCP).unwrap_or((version, ""));
        if matches!(self.code, Code::New | Code::Neutral) {
            self.code = Code::Old;
            self.declared.newest_old_minor = sdk.strip_prefix("1.").and_then(|minor| minor.parse().ok());
        }
        if let (Some(fastmcp), Ok(major)) = (&mut self.fastmcp, fastmcp_major.parse()) {
            *fastmcp = Fastmcp { major, is_open: false, ..*fastmcp };
        }
        self
    }

    /// `1`, or `1.12` if nothing later than that could have run; `1, fastmcp 2` with the standalone package.
    pub fn old_version(&self) -> Option<String> {
        let minor = self.declared.newest_old_minor.map(|minor| format!(".{minor}")).unwrap_or_default();
        let old_fastmcp = self.fastmcp.filter(|_| self.ran_fastmcp_before(4));
        let fastmcp = old_fastmcp.map(|fastmcp| format!("{BEFORE_FASTMCP}{}", fastmcp.major)).unwrap_or_default();
        self.is_migrating().then(|| format!("1{minor}{fastmcp}"))
    }

    /// Did the project run on 1.x, so that what it did there is what must be kept?
    pub fn is_migrating(&self) -> bool {
        let is_held_below_2 = self.declared.allows_old && !self.declared.allows_new;
        match self.code {
            Code::Old => true,
            Code::Both => false,
            Code::Neutral => is_held_below_2 || self.ran_fastmcp_before(4),
            Code::Absent | Code::New => self.ran_fastmcp_before(4),
        }
    }

    /// Did the project run on a standalone `fastmcp` older than this major version?
    pub fn ran_fastmcp_before(&self, major: u64) -> bool {
        self.fastmcp.is_some_and(|fastmcp| fastmcp.major < major)
    }

    /// Could the project only have run on a 1.x older than this minor version?
    pub fn ran_before(&self, minor: u64) -> bool {
        self.is_migrating() && self.declared.newest_old_minor.is_some_and(|newest| newest < minor)
    }

    pub fn may_be_rewritten(&self) -> bool {
        self.code != Code::Both && !self.declared.held_back
    }
}

fn code(model: &Model) -> Code {
    let is_sdk = |&alias: &_| model.import_path(alias).is_some_and(|path| sdk::is_sdk_path(&path));
    let imports: Vec<_> = model.all(Kind::Alias).filter(is_sdk).collect();
    let loads = model.named("import_module").filter_map(|name| name.call());
    let loaded = Vec::from_iter(loads.flat_map(|call| model.paths(call)).filter(|path| sdk::is_sdk_path(path)));
    let switches = model.version_switches();
    let has = |generation| {
        let mut unswitched = imports.iter().filter(|&&alias| !switches.iter().any(|switch| switch.contains(alias)));
        unswitched.any(|&alias| model.generation_of_import(alias) == Some(generation))
            || imports.is_empty() && loaded.iter().any(|path| renames::generation(path) == Some(generation))
    };
    let is_supported =
        || imports.iter().any(|&alias| model.import_path(alias).is_some_and(|path| path.starts_with(sdk::SUPPORT)));
    let has_old_decorators = || {
        let mut low_level = model.handlers().iter().filter(|handler| handler.server.of == Type::Server);
        low_level.any(|handler| sdk::Decorator::named(handler.registration.callee_name()).is_some())
    };
    match () {
        () if imports.is_empty() && loaded.is_empty() => Code::Absent,
        () if imports.is_empty() && has(Generation::Old) && has(Generation::New) => Code::Both,
        () if has(Generation::Old) => Code::Old,
        () if !switches.is_empty() => Code::Both,
        () if has_old_decorators() && !is_supported() => {
            if has(Generation::New) && model.all(Kind::Call).any(|call| call.callee_name() == "hasattr") {
                Code::Both
            } else {
                Code::Old
            }
        }
        () if has(Generation::New) => Code::New,
        () => Code::Neutral,
    }
}
