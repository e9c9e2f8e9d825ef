//! Go and C# projects are built by the user's own command, such as `go run .` or `dotnet run`.

use super::OtherLanguages;
use crate::language::Language;
use crate::project::Project;
use crate::rule::Rule;
use crate::runner::{Generation, Installed, Job, Toolchain};

pub struct UsersCommand;

impl Toolchain for UsersCommand {
    fn generation(&self, project: &Project) -> Generation {
        let findings = OtherLanguages.checker().check(project).findings;
        if findings.iter().any(|finding| finding.rule == Rule::OldSdk) { Generation::Old } else { Generation::New }
    }

    fn install(&self, job: &Job) -> Result<Installed, String> {
        let inventory = OtherLanguages.checker().check(job.project).inventory;
        let sdk = inventory.and_then(|found| Some(format!("{} {}", found.sdk, found.requirement?)));
        Ok(Installed { sdk, ..Installed::default() })
    }
}
