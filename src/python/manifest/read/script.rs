//! The commands that a Python file runs, as an installer script, a `noxfile.py` or a client's launcher does.

use memchr::memmem;

use crate::launch::{Command, Quoting, Word};
use crate::python::manifest::requirement::Requirement;
use crate::python::syntax::{File, Kind, Node};

/// Methods whose arguments are packages, as on a nox session or a Modal image.
const INSTALL_METHODS: [&str; 3] = ["install", "pip_install", "uv_pip_install"];
/// Stands for an argument that is computed.
const COMPUTED: &str = "$computed";

/// A quick look at the text, which saves looking into the tree of nearly every file.
pub fn may_install_sdk(text: &str) -> bool {
    let has = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    let starts_string = |at: usize| text[..at].trim_end_matches("fast").ends_with(['"', '\'']);
    memmem::find_iter(text.as_bytes(), "mcp").any(starts_string) && ["install", "--with", "uvx"].into_iter().any(has)
}

pub fn commands(file: &File) -> Vec<Command> {
    let sequences = || file.all(Kind::List).chain(file.all(Kind::Tuple));
    let mut commands = Vec::from_iter(sequences().filter_map(in_sequence));
    commands.extend(file.all(Kind::Call).filter_map(in_call));
    // `[pip, "install", *PACKAGES]`, and the same in a loop over the packages.
    let installs_computed = |words: &Command| {
        let mut arguments = words.iter().skip_while(|word| word.text != "install");
        arguments.next().is_some() && arguments.all(|word| word.text == COMPUTED || word.text.starts_with('-'))
    };
    if commands.iter().any(|words| installs_computed(words) && words.iter().any(|word| word.program() == "pip")) {
        commands.extend(
            sequences().filter(|sequence| lists_packages(*sequence)).map(|list| pip_install(list, list.children())),
        );
    }
    commands
}

fn in_sequence(sequence: Node) -> Option<Command> {
    let mut words = Vec::from_iter(program_beside(sequence).into_iter().chain(sequence.children()).map(word));
    // An installer whose path is computed, as in `[pip_path, "install", ...]`.
    if let [program, subcommand, ..] = &mut words[..]
        && program.text == COMPUTED
        && subcommand.text == "install"
    {
        program.text = "pip".to_owned();
    }
    words.iter().any(|word| word.text != COMPUTED).then_some(words)
}

/// The `command` that goes with a list of `args`, in a call or a dictionary.
fn program_beside(arguments: Node) -> Option<Node> {
    let holder = arguments.parent();
    if holder.is(Kind::Keyword) && holder.name() == "args" {
        return holder.parent().keyword("command")?.value();
    }
    holder.item("command").filter(|_| holder.item("args") == Some(arguments))
}

fn in_call(call: Node) -> Option<Command> {
    let arguments = call.arguments().filter(|argument| !argument.is(Kind::Keyword));
    if !INSTALL_METHODS.contains(&call.callee_name()) {
        return (arguments.clone().count() > 2).then(|| arguments.map(word).collect());
    }
    let packages = arguments.flat_map(|argument| match argument.kind() {
        Kind::List => Vec::from_iter(argument.children()),
        _ => vec![argument],
    });
    // A method of that name may install anything, so a bare `"mcp"` is no evidence.
    let is_known = call.callee_name() != "install" || call.file.path().ends_with("noxfile.py") || lists_packages(call);
    is_known.then(|| pip_install(call, packages))
}

/// Has a string that can only be a requirement on the SDK.
fn lists_packages(holder: Node) -> bool {
    let strings = holder.children().filter(|element| element.string().is_some());
    let mut requirements = strings.filter_map(|string| Requirement::in_literal(&string.location()));
    let is_argument_list = holder.children().any(|element| matches!(element.string(), Some("install" | "--with")));
    !is_argument_list
        && requirements.any(|sdk| sdk.is_sdk_or_fastmcp() && !(sdk.specifier.is_empty() && sdk.extras.is_empty()))
}

fn pip_install<'a>(holder: Node<'a>, packages: impl Iterator<Item = Node<'a>>) -> Command {
    let implied = ["pip", "install"].map(|text| Word::new(holder.location(), text.to_owned(), Quoting::Element));
    implied.into_iter().chain(packages.map(word)).collect()
}

fn word(argument: Node) -> Word {
    Word::new(argument.location(), argument.string().unwrap_or(COMPUTED).to_owned(), Quoting::Element)
}
