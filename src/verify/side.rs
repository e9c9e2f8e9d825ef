//! One of the two versions: its copy, its installation, and commands that run in it.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use super::checkout::Checkout;
use super::{Context, Version, cache, versions};
use crate::finding::Problem;
use crate::probe::Secrets;
use crate::project::Project;
use crate::runner::{Generation, Installed, Job, Launch, path_text};

pub struct Side<'a> {
    pub context: &'a Context<'a>,
    /// `old` or `new`.
    pub name: &'static str,
    /// As read from the copy.
    pub project: Project,
    pub installed: Installed,
    /// Holds the copy and the environment.
    pub home: PathBuf,
    pub checkout: Checkout,
    description: String,
    generation: Generation,
}

impl<'a> Side<'a> {
    pub fn check_out(
        context: &'a Context<'a>,
        name: &'static str,
        version: versions::Version,
    ) -> Result<Self, Problem> {
        (context.request.progress)(&format!("Copying the {name} version"));
        let subject = &context.subject;
        let home = context.cache.folder.join(name);
        // Under the folder's own name, which a project may take for its own.
        let folder = home.join("copy").join(subject.base().file_name().unwrap_or_default());
        // The installer's own lists lie in `home`, and must not pass for those of a workspace around the project.
        let checkout = cache::fence(&home.join("copy"))
            .and_then(|()| Checkout::create(folder, version.files))
            .map_err(|error| context.problem(&format!("cannot copy the {name} version: {error}")))?;
        let project = subject.load_from(&checkout.folder)?;
        let mut project = project.ok_or_else(|| context.problem(&format!("the {name} version holds no project")))?;
        checkout.leave_out_build(&mut project);
        let generation = subject.language.toolchain().generation(&project);
        let description = version.description;
        Ok(Self { context, name, project, installed: Installed::default(), home, checkout, description, generation })
    }

    pub fn is_on_old_sdk(&self) -> bool {
        self.generation == Generation::Old
    }

    pub fn version(&self) -> Version {
        Version { source: self.description.clone(), sdk: self.installed.sdk.clone() }
    }

    /// With `--before`, the old version may be on the new SDK too.
    pub fn install_as_old(&mut self, new: &Self) -> Result<(), Problem> {
        let generation = if self.generation == Generation::New { Generation::New } else { Generation::Old };
        self.install(generation, &new.project.root, None)
    }

    pub fn install_as_new(&mut self, old: &Self) -> Result<(), Problem> {
        self.install(Generation::New, &self.project.root.clone(), Some(&old.installed))
    }

    fn install(&mut self, generation: Generation, new_root: &Path, old: Option<&Installed>) -> Result<(), Problem> {
        let Context { request, subject, cache, .. } = self.context;
        (request.progress)(&format!("Installing the {} version", self.name));
        let (project, home, shared) = (&self.project, &self.home, &cache.folder);
        let job = Job {
            project,
            generation,
            home,
            shared,
            new_root,
            old,
            tests: request.tests,
            limit: request.build_timeout,
        };
        let installed = subject.language.toolchain().install(&job);
        self.checkout.keep_build().map_err(|error| Problem::new(&self.home, error))?;
        self.installed = installed.map_err(|failure| self.problem("cannot be built", &failure))?;
        Ok(())
    }

    /// `cause` may hold the output of the project's own code.
    pub fn problem(&self, what: &str, cause: &str) -> Problem {
        self.context.problem(&format!("the {} version {what}: {}", self.name, self.secrets().mask_output(cause)))
    }

    /// They also turn the paths of this copy into the user's own, which makes them the same in both versions.
    pub fn secrets(&self) -> Secrets {
        let mut secrets = self.context.secrets.clone();
        secrets.replace(path_text(&self.checkout.folder), path_text(self.context.subject.base()));
        secrets.replace(path_text(&self.home), "<cache>".to_owned());
        secrets
    }

    /// A command that runs in the root of the copy, on this installation. `defaults` yield to the user's variables.
    pub fn command(&self, words: &[String], defaults: &BTreeMap<String, String>) -> Launch {
        let words = Vec::from_iter(words.iter().map(|word| self.relocated(word)));
        let mut launch = Launch::of_words(&words).unwrap_or_default();
        launch.program = self.program(&launch.program);
        launch.folder = Some(self.project.root.clone());

        let from_files = defaults.iter().chain(&self.context.subject.settings);
        for (name, value) in from_files.filter(|(name, _)| env::var_os(name).is_none()) {
            launch.environment.insert(name.clone(), self.relocated(value));
        }
        let inherited =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        for (name, value) in inherited.filter(|(name, _)| !["PATH", "HOME"].contains(&name.as_str())) {
            let relocated = self.relocated(&value);
            // What was not copied, such as an environment or a folder of data, stays where it is.
            let is_left_out = Path::new(&value).exists() && !Path::new(&relocated).exists();
            if relocated != value && !is_left_out {
                launch.environment.insert(name, relocated);
            }
        }
        launch.environment.extend(self.installed.environment.clone());
        launch.environment.insert("PWD".to_owned(), path_text(&self.project.root));
        // A server that runs git must not find a repository around the cache.
        launch.environment.insert("GIT_CEILING_DIRECTORIES".to_owned(), path_text(&self.home));
        let search_path = env::var_os("PATH").unwrap_or_default();
        let folders = self.installed.programs.iter().cloned().chain(env::split_paths(&search_path));
        launch.environment.extend(env::join_paths(folders).map(|path| ("PATH".to_owned(), path_text(path.as_ref()))));
        launch
    }

    /// A path into the working tree would make both versions run, or change, the user's own files.
    fn relocated(&self, word: &str) -> String {
        let subject = &self.context.subject;
        if word.contains(&path_text(&self.context.cache.folder)) {
            return word.to_owned();
        }
        // It may be written from the folder that the user is in, or through a link.
        let is_from_root = Path::new(word).is_relative() && self.project.root.join(word).exists();
        let real_path = Path::new(word).canonicalize().ok().filter(|path| path.starts_with(subject.root()));
        match real_path.filter(|_| word.contains(['/', '.']) && !is_from_root) {
            Some(path) => path_text(&subject.path_in(&self.checkout.folder, &path)),
            None => replace_folder(word, &path_text(subject.base()), &path_text(&self.checkout.folder)),
        }
    }

    /// `.venv/bin/python` and `target/debug/server` stand for the program of that name in this installation.
    fn program(&self, given: &str) -> String {
        let path = Path::new(given);
        let in_copy = Some(self.project.root.join(path)).filter(|path| path.starts_with(&self.checkout.folder));
        let own_script = in_copy.filter(|file| path.components().count() > 1 && file.is_file());
        let installed = self.installed.programs.as_ref().zip(path.file_name()).map(|(folder, name)| folder.join(name));
        own_script.or(installed.filter(|file| file.is_file())).map_or_else(|| given.to_owned(), |file| path_text(&file))
    }
}

/// Replaces a folder's path wherever it is whole, and not the start of a longer name.
fn replace_folder(text: &str, folder: &str, replacement: &str) -> String {
    let mut pieces = text.split(folder);
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for rest in pieces {
        let is_whole = !rest.starts_with(|next: char| next.is_alphanumeric() || "-_.".contains(next));
        replaced.extend([if is_whole { replacement } else { folder }, rest]);
    }
    replaced
}
