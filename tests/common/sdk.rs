//! Python environments that hold a real SDK.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const MCP_1: &str = "mcp==1.30.0";
pub const MCP_2: &str = "mcp==2.4.1";

/// The interpreter of a virtual environment with just these requirements, made on first use.
pub fn python(requirements: &[&str]) -> PathBuf {
    let mut sorted = requirements.to_vec();
    sorted.sort_unstable();
    let mut hasher = DefaultHasher::new();
    sorted.hash(&mut hasher);
    let interpreter = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
    let home = cached(&format!("venv-{:016x}", hasher.finish()), |home| {
        let mut create = Command::new(system_python());
        create.args(["-m", "venv"]).arg(home);
        // pip installs uv, and uv installs the rest many times as fast.
        if sorted == ["uv"] {
            succeed(&mut create);
            succeed(Command::new(home.join(interpreter)).args(["-m", "pip", "install", "--quiet", "uv"]));
            return;
        }
        succeed(create.arg("--without-pip"));
        if !sorted.is_empty() {
            let install = ["-m", "uv", "pip", "install", "--quiet", "--compile-bytecode", "--python"];
            succeed(Command::new(python(&["uv"])).args(install).arg(home.join(interpreter)).args(&sorted));
        }
    });
    home.join(interpreter)
}

/// The interpreter for scripts that need only the standard library.
pub fn system_python() -> &'static str {
    if cfg!(windows) { "python" } else { "python3" }
}

/// A folder that `fill` fills once, however many threads and test binaries ask for it.
pub fn cached(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
    fs::create_dir_all(cache).unwrap();
    let lock = File::create(cache.join(format!("{name}.lock"))).unwrap();
    lock.lock().unwrap();
    let folder = cache.join(name);
    let ready = folder.join(".ready");
    if !ready.exists() {
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir(&folder).unwrap();
        fill(&folder);
        File::create(ready).unwrap();
    }
    folder
}

pub fn succeed(command: &mut Command) {
    let run = super::Run::of(command);
    assert_eq!(run.code, 0, "{command:?}\n{}{}", run.stdout, run.stderr);
}
