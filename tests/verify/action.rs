//! The script of the GitHub Action, run with the variables that `action.yml` gives it.

use std::path::Path;
use std::process::Command;

use crate::common::{BINARY, Run, repository};
use crate::project::Project;

#[test]
fn a_shallow_checkout_of_a_pull_request_is_compared_with_its_base() {
    let project = Project::with_mock("stdio", "stdio new-menu");
    let base = project.git(&["rev-parse", "HEAD"]);
    project.commit();
    let (checkout, summary) = (project.outside.path().join("checkout"), project.outside.path().join("summary.md"));
    let origin = format!("file://{}", project.folder.path().display());
    project.git(&["clone", "--quiet", "--depth=1", &origin, checkout.to_str().unwrap()]);

    let mut script = Command::new("bash");
    script.arg(repository().join(".github/action/verify.sh")).current_dir(checkout);
    let programs = Path::new(BINARY).parent().unwrap();
    script.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    script.envs([("INPUT_PATHS", "."), ("INPUT_VERIFY_ARGS", "-- sh serve.sh"), ("INPUT_SUMMARY", "true")]);
    script.envs([("INPUT_TESTS", "grep -q v1.2.0 go.mod"), ("BASE_COMMIT", &base)]);
    let run = Run::of(script.env("GITHUB_STEP_SUMMARY", &summary).env("XDG_CACHE_HOME", project.outside.path()));

    let summary = std::fs::read_to_string(summary).unwrap();
    assert_eq!(run.code, 1, "{run:#?}");
    assert!(summary.contains("Coffee.") && summary.contains("the tests passed before, and fail now"), "{summary}");
}
