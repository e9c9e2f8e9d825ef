//! Which installer a command line calls, and with which arguments.

use crate::launch::{Word, is_printer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Installer {
    /// Every argument is a package.
    Packages,
    /// `uv run`: options, then a command.
    Run,
    /// `uvx`: options, then a package to run.
    Tool,
    /// `uv tool install`: a package, with options on either side.
    ToolInstall,
}

const INSTALLERS: [(&str, &[&str], Installer); 20] = [
    ("pip", &["install"], Installer::Packages),
    ("pipenv", &["install"], Installer::Packages),
    ("poetry", &["add"], Installer::Packages),
    ("pixi", &["add"], Installer::Packages),
    ("rye", &["add"], Installer::Packages),
    ("pdm", &["add"], Installer::Packages),
    ("conda", &["install"], Installer::Packages),
    ("conda", &["create"], Installer::Packages),
    ("mamba", &["install"], Installer::Packages),
    ("mamba", &["create"], Installer::Packages),
    ("micromamba", &["install"], Installer::Packages),
    ("micromamba", &["create"], Installer::Packages),
    ("uv", &["add"], Installer::Packages),
    ("uv", &["run"], Installer::Run),
    ("uv", &["tool", "run"], Installer::Tool),
    ("uv", &["tool", "install"], Installer::ToolInstall),
    ("uvx", &[], Installer::Tool),
    ("pipx", &["run"], Installer::Tool),
    ("pipx", &["install"], Installer::ToolInstall),
    ("pipx", &["inject"], Installer::Packages),
];

/// Options whose value is the next word.
const VALUE_OPTIONS: &str = "-C -E -G -P -b -c -e -f -i -n -p -r -t -w --abi --allow-insecure-host --cache-dir --cert \
    --channel --color --config-file --config-setting --config-settings --constraint --constraints --default-index \
    --directory --editable --env-file --exclude-newer --extra --extra-index-url --extras --find-links --from --group \
    --index --index-strategy --index-url --keyring-provider --link-mode --log --name --no-binary --no-extra --no-group \
    --only-binary --only-group --optional --overrides --package --pip-args --platform --prefix --prerelease --project \
    --proxy --python --python-platform --python-preference --python-version --refresh-package --reinstall-package \
    --requirement --requirements --resolution --retries --root --spec --src --target --timeout --trusted-host \
    --upgrade-package --upgrade-strategy --with --with-editable --with-requirements";

pub enum Argument<'a> {
    Flag(&'a str),
    /// An option, the word that holds its value, and where in that word's text the value starts.
    Option(&'a str, &'a Word, usize),
    Plain(&'a Word),
}

/// The installer may follow anything that passes its arguments on, such as `sudo` or `python -m`.
pub fn installer(words: &[Word]) -> Option<(Installer, Vec<Argument<'_>>)> {
    let names = words.iter().map(Word::program).take_while(|name| !is_printer(name));
    let known = names.enumerate().filter(|(_, name)| INSTALLERS.iter().any(|(known, ..)| known == name));
    // Only a few wrap one another, as in `uv pip install`.
    known.take(4).find_map(|(at, name)| {
        let mut arguments = arguments(&words[at + 1..]);
        let plain = arguments.iter().enumerate().filter_map(|(index, argument)| match argument {
            Argument::Plain(word) => Some((index, word.text.as_str())),
            _ => None,
        });
        let (indices, plain): (Vec<usize>, Vec<&str>) = plain.take(2).unzip();
        let &(_, subcommand, installer) =
            INSTALLERS.iter().find(|(known, subcommand, _)| *known == name && plain.starts_with(subcommand))?;
        for &index in indices[..subcommand.len()].iter().rev() {
            arguments.remove(index);
        }
        Some((installer, arguments))
    })
}

fn arguments(words: &[Word]) -> Vec<Argument<'_>> {
    let mut arguments = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let text = word.text.as_str();
        arguments.push(if !text.starts_with('-') {
            Argument::Plain(word)
        } else if let Some((option, _)) = text.split_once('=') {
            Argument::Option(option, word, option.len() + 1)
        } else if VALUE_OPTIONS.split(' ').any(|option| option == text)
            && let Some(value) = words.next()
        {
            Argument::Option(text, value, 0)
        } else {
            Argument::Flag(text)
        });
    }
    arguments
}
