//! Makes the virtual environment of one version: with uv, or else with `venv` and pip.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Sdk, requirements};
use crate::python::files::is_python;
use crate::runner::{self, Job, Launch, path_text};

const GET_UV: &str = "see https://docs.astral.sh/uv";
const GET_PYTHON: &str = "install Python 3.10 or later, or uv (https://docs.astral.sh/uv)";
const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// The copy has no tags to take a version from, so the usual build plugins are given one.
const VERSION_VARIABLES: [&str; 4] = [
    "SETUPTOOLS_SCM_PRETEND_VERSION",
    "PDM_BUILD_SCM_VERSION",
    "POETRY_DYNAMIC_VERSIONING_BYPASS",
    "UV_DYNAMIC_VERSIONING_BYPASS",
];

pub struct Environment {
    folder: PathBuf,
    /// Where the modules of a project that is not installed are found.
    source_folder: Option<PathBuf>,
}

/// What decides the content of an environment.
#[derive(Hash)]
struct Plan {
    lines: Vec<String>,
    /// Holds the SDK to one generation.
    bound: String,
    /// The lock file's versions.
    locked: Vec<String>,
    /// The old version's, so that only what must change does.
    previous: Vec<String>,
    interpreter: Option<String>,
}

impl Environment {
    pub fn create(job: &Job, sdk: Sdk) -> Result<Self, String> {
        let project = job.project;
        let requirements::Requirements { lines, is_package } = requirements::of(project, sdk.package(), job.tests);
        let mut source_folders = [project.root.join("src"), project.root.clone()].into_iter();
        let source_folder = source_folders.find(|folder| !is_package && folder.is_dir());
        let environment = Self { folder: job.home.join("venv"), source_folder };
        let old_packages = job.old.into_iter().flat_map(|old| &old.packages);
        let plan = Plan {
            lines,
            bound: sdk.bound(job.generation),
            locked: requirements::locked(project),
            previous: old_packages.map(|(name, version)| format!("{name}=={version}")).collect(),
            interpreter: job.old.and_then(|old| old.interpreter.clone()),
        };
        // Of a module, only the name can change what is installed.
        let files = project.sources.iter().map(|(path, source)| {
            (path, if is_python(path) && !path.ends_with("setup.py") { "" } else { source.text() })
        });
        let wanted_python = (std::env::var_os("UV_PYTHON"), std::fs::read(job.new_root.join(".python-version")).ok());
        let inputs = (&plan, Vec::from_iter(files), wanted_python);
        if !environment.python().exists() {
            job.forget_done()?;
        }
        job.unless_done(inputs, || environment.install(job, &plan, is_package))?;
        Ok(environment)
    }

    fn install(&self, job: &Job, plan: &Plan, is_package: bool) -> Result<(), String> {
        let has_uv = runner::run(&job.command("uv", &["--version"]), job.limit).is_ok_and(|uv| uv.succeeded());
        let python = path_text(&self.python());
        let install_project = if has_uv {
            self.install_with_uv(job, plan)?;
            installer(job, "uv", &["pip", "install", "--python", &python, "--no-deps", "-e", "."])
        } else {
            self.install_with_pip(job, plan)?;
            installer(job, &python, &["-m", "pip", "install", "--no-deps", "-e", "."])
        };
        let pyproject = requirements::toml_at(job.project, "pyproject.toml");
        if !is_package && pyproject.is_some_and(|toml| toml.get("project.scripts").is_some()) {
            // Such a project may ask for its own version. It does not claim that it can be built, so this may fail.
            let _ = job.run(&install_project, GET_PYTHON);
        }
        Ok(())
    }

    fn install_with_uv(&self, job: &Job, plan: &Plan) -> Result<(), String> {
        let (folder, python) = (path_text(&self.folder), path_text(&self.python()));
        let mut create = job.command("uv", &["venv", "--quiet", &folder]);
        create.folder = Some(job.new_root.to_owned());
        create.arguments.extend(plan.interpreter.iter().map(|interpreter| format!("--python={interpreter}")));
        let _ = std::fs::remove_dir_all(&self.folder);
        job.run(&create, GET_UV)?;

        let wanted = job.write("requirements.in", &plan.lines.join("\n"))?;
        let bound = job.write("bound.txt", &plan.bound)?;
        // uv keeps the versions that its output file already has, where it can.
        let preferred = if plan.locked.is_empty() { &plan.previous } else { &plan.locked };
        let resolved = job.write("requirements.txt", &preferred.join("\n"))?;
        let common = ["--quiet", "--python", &python];
        let compile = [
            "pip",
            "compile",
            &wanted,
            "--constraint",
            &bound,
            "--output-file",
            &resolved,
            "--emit-find-links",
            "--emit-index-url",
        ];
        let resolution = job.run(&installer(job, "uv", &[&compile[..], &common].concat()), GET_UV);
        resolution
            .map_err(|failure| format!("its requirements cannot be resolved with `{}`: {failure}", plan.bound))?;
        let install = ["pip", "install", "--no-deps", "--requirement", &resolved];
        job.run(&installer(job, "uv", &[&install[..], &common].concat()), GET_UV).map(drop)
    }

    fn install_with_pip(&self, job: &Job, plan: &Plan) -> Result<(), String> {
        let interpreter = plan.interpreter.as_deref().unwrap_or(SYSTEM_PYTHON);
        job.run(&job.command(interpreter, &["-m", "venv", "--clear", &path_text(&self.folder)]), GET_PYTHON)?;
        let wanted = job.write("requirements.in", &plan.lines.join("\n"))?;
        let install = |constraints: &[String]| {
            let constraints = job.write("bound.txt", &constraints.join("\n"))?;
            let arguments = ["-m", "pip", "install", "--quiet", "--requirement", &wanted, "--constraint", &constraints];
            job.run(&installer(job, &path_text(&self.python()), &arguments), GET_PYTHON).map(drop)
        };
        // pip takes a lock file's versions all together or not at all.
        let bound = std::slice::from_ref(&plan.bound);
        if !plan.locked.is_empty() && install(&[bound, &plan.locked].concat()).is_ok() {
            return Ok(());
        }
        install(bound)
    }

    pub fn programs(&self) -> PathBuf {
        self.folder.join(if cfg!(windows) { "Scripts" } else { "bin" })
    }

    pub fn python(&self) -> PathBuf {
        self.programs().join(format!("python{}", std::env::consts::EXE_SUFFIX))
    }

    /// They also keep `uv run` and `poetry run` in this environment.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let folder = path_text(&self.folder);
        let mut variables = BTreeMap::from([
            ("VIRTUAL_ENV".to_owned(), folder.clone()),
            ("UV_PROJECT_ENVIRONMENT".to_owned(), folder),
            ("UV_NO_SYNC".to_owned(), "1".to_owned()),
            // The server is started several times, and what Python compiles stays in the cache.
            ("PYTHONDONTWRITEBYTECODE".to_owned(), String::new()),
            ("FASTMCP_CHECK_FOR_UPDATES".to_owned(), "off".to_owned()),
        ]);
        variables.extend(self.source_folder.as_ref().map(|folder| ("PYTHONPATH".to_owned(), path_text(folder))));
        variables
    }
}

fn installer(job: &Job, program: &str, arguments: &[&str]) -> Launch {
    let mut command = job.command(program, arguments);
    let takes_version_from_git =
        requirements::toml_at(job.project, "pyproject.toml").is_none_or(|toml| toml.get("project.version").is_none());
    if takes_version_from_git {
        command.environment.extend(VERSION_VARIABLES.map(|name| (name.to_owned(), "0.0.0".to_owned())));
    }
    command
}
