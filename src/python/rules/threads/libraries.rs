//! What is known of libraries on worker threads. `rules/python/threads.toml` explains each list.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::python::sdk;

pub static LIBRARIES: LazyLock<Libraries> =
    LazyLock::new(|| sdk::table(include_str!("../../../../rules/python/threads.toml")));

#[derive(Deserialize)]
pub struct Libraries {
    pub safe: Safe,
    pub hazards: Hazards,
    pub containers: Containers,
    pub files: Files,
}

#[derive(Deserialize)]
pub struct Safe {
    calls: Paths,
    pub objects: Paths,
    exceptions: Paths,
}

#[derive(Deserialize)]
pub struct Hazards {
    pub need_a_loop: Paths,
    pub loop_libraries: Paths,
    pub loop_methods: Paths,
    pub thread_bound: Paths,
    pub one_at_a_time: Paths,
    pub process_wide: Paths,
    pub locks: Paths,
}

#[derive(Deserialize)]
pub struct Containers {
    pub libraries: Paths,
    pub changing_methods: Paths,
    pub changing_functions: Paths,
}

#[derive(Deserialize)]
pub struct Files {
    pub reading_functions: Paths,
    pub reading_methods: Paths,
    pub changing_methods: Paths,
    pub loaders: Paths,
    pub savers: Paths,
}

/// Names and dotted paths, each of which also stands for everything in it.
#[derive(Deserialize)]
pub struct Paths(FxHashSet<String>);

impl Paths {
    pub fn covers(&self, path: &str) -> bool {
        let parents = (0..path.len()).filter(|&at| path.as_bytes()[at] == b'.').map(|dot| &path[..dot]);
        parents.chain([path]).any(|candidate| self.0.contains(candidate))
    }
}

impl Safe {
    pub fn allows_call(&self, path: &str) -> bool {
        (self.calls.covers(path) || sdk::is_sdk_path(path)) && !self.exceptions.covers(path)
    }
}
