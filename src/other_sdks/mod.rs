//! `old-sdk`: Go and C# projects, of which only the manifest is read.

mod read;
mod toolchain;

use std::path::{Path, PathBuf};

use nodejs_semver::Range;

use crate::finding::{Finding, Problem};
use crate::language::{Analysis, Checker, Inventory, Language};
use crate::project::{Project, lowercase_name, mentions_mcp};
use crate::protocol::{VERSION, version};
use crate::rule::Rule;
use crate::runner::Toolchain;
use crate::source::Source;
use read::{Dependency, dependencies};

struct Sdk {
    packages: &'static [&'static str],
    /// The first release that speaks the new protocol.
    first_modern: &'static str,
    upgrade: &'static str,
    trap: &'static str,
}

const SDKS: [Sdk; 3] = [
    Sdk {
        packages: &["github.com/modelcontextprotocol/go-sdk"],
        first_modern: "1.7.0",
        upgrade: "move to v1.7.0 or later",
        trap: concat!(
            "over HTTP, ",
            version!(),
            " needs `Stateless: true` in `StreamableHTTPOptions`. `Elicit`, `CreateMessage` and `ListRoots` return an \
            error for its clients, and `ServerSession.ID` no longer tells them apart"
        ),
    },
    Sdk {
        packages: &["github.com/mark3labs/mcp-go"],
        first_modern: "1.0.0",
        upgrade: "move to v1.0.0 or later",
        trap: concat!(
            "`RequestElicitation`, `RequestSampling` and `RequestRoots` return an error for ",
            version!(),
            " clients, which also have no session to hold tools of their own"
        ),
    },
    Sdk {
        packages: &["ModelContextProtocol", "ModelContextProtocol.AspNetCore", "ModelContextProtocol.Core"],
        first_modern: "2.0.0",
        upgrade: "move to 2.0.0 or later",
        trap: "2.0 is stateless by default over HTTP, and `ElicitAsync`, `SampleAsync` and `RequestRootsAsync` then throw: \
            ask with `InputRequiredException`",
    },
];

pub struct OtherLanguages;

impl Language for OtherLanguages {
    fn name(&self) -> &'static str {
        "other"
    }

    fn claims(&self, path: &Path) -> bool {
        let name = lowercase_name(path);
        ["go.mod", "directory.packages.props", "directory.build.props"].contains(&name.as_str())
            || name.ends_with(".csproj")
            || name.ends_with(".fsproj")
    }

    /// Only manifests are claimed, so each folder that has a claimed file is a root.
    fn root_at(&self, folder: &Path) -> Option<PathBuf> {
        Some(folder.to_owned())
    }

    fn checker(&self) -> Box<dyn Checker> {
        Box::new(OtherSdkChecker)
    }

    fn toolchain(&self) -> &'static dyn Toolchain {
        &toolchain::UsersCommand
    }

    fn install_command(&self, _: &Project, _: &Path) -> Option<String> {
        None
    }
}

struct OtherSdkChecker;

impl Checker for OtherSdkChecker {
    fn check(&mut self, project: &Project) -> Analysis {
        let mut analysis = Analysis::default();
        // The SDKs' names do not contain `mcp`, so discovery cannot tell that a file it failed to decode has none.
        let unreadable = project.unreadable.iter().map(|file| file.problem.clone());
        analysis.problems.extend(unreadable.filter(|problem| OtherLanguages.claims(&problem.path)));
        let manifests = project.sources.values().filter(|source| OtherLanguages.claims(source.path()));
        for source in manifests.filter(|source| may_name_sdk(source.text())) {
            let dependencies = dependencies(source).unwrap_or_else(|problem| {
                analysis.problems.push(problem);
                Vec::new()
            });
            for dependency in dependencies {
                let names =
                    |sdk: &&Sdk| sdk.packages.iter().any(|package| package.eq_ignore_ascii_case(&dependency.name));
                let Some(sdk) = SDKS.iter().find(names) else { continue };
                analysis.findings.extend(old_sdk(sdk, &dependency));
                let requirement = Some(dependency.version).filter(|version| !version.is_empty());
                analysis.inventory.get_or_insert(Inventory {
                    sdk: dependency.name,
                    requirement,
                    manifest_only: true,
                    ..Inventory::default()
                });
            }
        }
        analysis
    }

    fn validate(&self, source: &Source) -> Result<(), Problem> {
        dependencies(&Source::new(source.path(), source.text())).map(drop)
    }
}

fn may_name_sdk(text: &str) -> bool {
    mentions_mcp(text.as_bytes()) || text.to_ascii_lowercase().contains("modelcontextprotocol")
}

fn old_sdk(sdk: &Sdk, Dependency { name, version, location }: &Dependency) -> Option<Finding> {
    let is_old = reaches(version, sdk.first_modern) == Some(false);
    let help = format!(
        "{}\n{}\nthis project's source was not read: test the running server with `mcp-migrate probe`",
        sdk.upgrade, sdk.trap
    );
    let message = format!("`{name}` {version} does not speak {VERSION}");
    is_old.then(|| Finding::error(Rule::OldSdk, location.clone(), message).help(help))
}

/// Whether a requirement installs the `first` release or a later one. `None` for a tag, a path or a variable.
fn reaches(version: &str, first: &str) -> Option<bool> {
    // Go and NuGet take the lowest version in a range.
    let lowest = version.trim_start_matches(['[', '(', 'v']).split([',', ']', '-', '+']).next()?;
    let installed = Range::parse(lowest).ok().filter(|_| lowest.contains(|next: char| next.is_ascii_digit()))?;
    Some(installed.allows_any(&Range::parse(format!(">={first}")).ok()?))
}
