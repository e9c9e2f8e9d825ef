//! The ways to start a high-level server that `servings` does not show: from a command, or by code we cannot see.

use rustc_hash::FxHashSet;

use super::{Instance, Model, Transport, Value};
use crate::launch::{self, Command, Word};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node};

const HTTP_METHODS: [&str; 6] =
    ["http_app", "run_http_async", "run_sse_async", "run_streamable_http_async", "sse_app", "streamable_http_app"];
const HIGH_LEVEL_SERVERS: [Type; 2] = [Type::MCPServer, Type::FastmcpServer];
/// The programs whose `run` command starts the server in a file.
const RUNNERS: [&str; 2] = ["fastmcp", "mcp"];

/// The servers that something may start over HTTP out of the model's sight.
pub(super) enum UnseenStarts<'a> {
    OfAny,
    Of(Vec<Instance<'a>>),
}

impl<'a> Model<'a> {
    /// Is it proven that this server is started, and only ever on stdio?
    pub fn is_only_on_stdio(&self, server: Instance<'a>) -> bool {
        let mut servings = self.servings_of(server).filter(|serving| !self.is_test(serving.site)).peekable();
        servings.peek().is_some()
            && servings.all(|serving| !serving.may_be_http())
            && !self.may_be_served_unseen(server)
    }

    /// May something start this server over HTTP where no fix can add an argument?
    pub fn may_be_served_unseen(&self, server: Instance<'a>) -> bool {
        let starts = self.unseen_starts.get_or_init(|| {
            if self.has_untraced_serving() || self.is_launched_over_http() {
                return UnseenStarts::OfAny;
            }
            let mentions = self.server_mentions().into_iter();
            let handed_over = mentions.filter(|&mention| !self.is_test(mention) && self.leaves_sight(mention));
            UnseenStarts::Of(handed_over.flat_map(|mention| self.types(mention)).collect())
        });
        match starts {
            _ if !HIGH_LEVEL_SERVERS.contains(&server.of) => false,
            UnseenStarts::OfAny => true,
            UnseenStarts::Of(servers) => servers.iter().any(|&other| self.may_be_same(server, other)),
        }
    }

    /// The commands of the launch files that run this program, each from the program's name on.
    pub fn commands_of(&self, program: &str) -> impl Iterator<Item = Command> {
        self.commands_with(program).filter_map(move |mut command| {
            let start = command.iter().position(|word| word.program() == program)?;
            Some(command.split_off(start))
        })
    }

    /// The commands of the launch files that hold this text.
    fn commands_with(&self, text: &str) -> impl Iterator<Item = Command> {
        let files = self.project.sources.values().filter(|source| launch::is_launch_file(source.path()));
        // A file that cannot be read is reported with the requirements.
        files.filter(move |file| file.text().contains(text)).flat_map(|file| launch::commands(file).unwrap_or_default())
    }

    /// As by `mcp run server.py --transport sse`, `uvicorn --factory server:mcp.sse_app` or `python -c "..."`.
    fn is_launched_over_http(&self) -> bool {
        let names_http_method =
            |word: &Word| HTTP_METHODS.iter().any(|method| word.text.contains(&format!(".{method}")));
        let calls_run =
            |word: &Word| word.text.split(".run(").skip(1).any(|rest| rest.contains("http") || rest.contains("sse"));
        let is_in_code = |command: Command| command.iter().any(|word| names_http_method(word) || calls_run(word));
        let is_by_runner = |command: Command| runs_over_http(command.iter().map(|word| word.text.as_str()));
        let is_subprocess = |list: Node<'a>| {
            let words = list.children().map(|word| word.string().unwrap_or_default());
            runs_over_http(words.skip_while(|word| !RUNNERS.contains(word)))
        };
        let mentioning = self.files.iter().filter(|file| file.text().contains("--transport"));
        ["_app", ".run"].into_iter().flat_map(|text| self.commands_with(text)).any(is_in_code)
            || RUNNERS.into_iter().flat_map(|runner| self.commands_of(runner)).any(is_by_runner)
            || mentioning.flat_map(|file| file.all(Kind::List)).any(is_subprocess)
            || self.is_run_by_a_task()
    }

    /// Task runners such as poe and hatch keep their commands in `pyproject.toml`.
    fn is_run_by_a_task(&self) -> bool {
        let pyproject = self.project.sources.get(&self.project.root.join("pyproject.toml"));
        pyproject.into_iter().flat_map(|source| source.text().lines()).any(|line| {
            let words = line.split([' ', '"', '\'', ',']).filter(|word| !word.is_empty());
            runs_over_http(words.skip_while(|word| !RUNNERS.contains(word)))
        })
    }

    /// Is this an object of which nothing is known, but that its function starts like a server?
    pub fn is_started_like_a_server(&self, object: Node<'a>) -> bool {
        let mut methods =
            HTTP_METHODS.into_iter().chain(["run"]).flat_map(|method| object.owner().named_within(method));
        self.values(object).is_empty()
            && methods.any(|method| method.object().is_some_and(|of| of.text() == object.text()))
    }

    /// A method that serves HTTP is called on an object of which nothing is known.
    fn has_untraced_serving(&self) -> bool {
        let names_http = |run: &Node<'a>| {
            let Some(call) = run.call() else { return false };
            match call.argument("transport", 0).and_then(|given| self.constant(given)?.string()) {
                Some(name) => Transport::named(name).is_some_and(|transport| transport != Transport::Stdio),
                None => call.keyword("transport").is_some(),
            }
        };
        let methods = HTTP_METHODS.into_iter().flat_map(|method| self.named(method));
        let mut sites = methods.chain(self.named("run").filter(names_http)).filter(|&site| !self.is_test(site));
        sites.any(|site| site.object().is_some_and(|object| self.values(object).is_empty()))
    }

    /// Is this expression handed to a library, or has it an attribute taken by a computed name?
    fn leaves_sight(&self, mention: Node<'a>) -> bool {
        let Some(call) = mention.call_given().filter(|&call| self.run_by(call).is_empty()) else {
            return false;
        };
        let may_serve = |value: &Value<'a>| match *value {
            Value::External("builtins.getattr") => call
                .positional(1)
                .and_then(Node::string)
                .is_none_or(|name| name == "run" || HTTP_METHODS.contains(&name)),
            Value::External(path) => !sdk::is_sdk_path(path) && !sdk::is_within(path, "builtins"),
            Value::Class(_) => false,
            _ => true,
        };
        call.callee().is_some_and(|callee| self.values(callee).iter().any(may_serve))
    }

    /// The expressions that stand for a high-level server, found by following the names under which one is kept.
    fn server_mentions(&self) -> Vec<Node<'a>> {
        let is_server = |node: &Node<'a>| HIGH_LEVEL_SERVERS.iter().any(|&of| self.has_type(*node, of));
        let classes = self.all(Kind::Class).filter(|class| class.arguments().next().is_some());
        let own_calls = classes.flat_map(|class| self.named(class.name())).filter_map(Node::call).filter(is_server);
        let constructions = HIGH_LEVEL_SERVERS.into_iter().flat_map(|of| self.constructions(of));
        let mut mentions: Vec<_> = constructions.chain(own_calls).collect();
        let (mut followed, mut done) = (FxHashSet::default(), 0);
        while let Some(&mention) = mentions.get(done) {
            done += 1;
            for name in self.next_names(mention).into_iter().filter(|&name| followed.insert(name)) {
                let uses = self.named(name).filter(|node| !node.is_stored());
                mentions.extend(uses.map(|node| node.call().unwrap_or(node)).filter(is_server));
            }
        }
        mentions
    }

    /// The variables, parameters and functions that pass on the value of this expression.
    fn next_names(&self, mention: Node<'a>) -> Vec<&'a str> {
        let callees = mention.call_given().map(|call| self.run_by(call)).unwrap_or_default();
        let parameters = callees.into_iter().flat_map(Node::parameters);
        let returning = mention.parent().only(Kind::Return).map(Node::owner);
        let holders = mention.assigned_to().into_iter().chain(returning).chain(parameters);
        holders.map(Node::name).chain(mention.alias_name()).filter(|name| !name.is_empty()).collect()
    }
}

/// Do these words, from the name of the program on, run a server on another transport than stdio?
fn runs_over_http<'w>(words: impl Iterator<Item = &'w str>) -> bool {
    let arguments = words.skip_while(|&word| word != "run").flat_map(|word| word.splitn(2, '='));
    let mut option = arguments.skip_while(|word| !["--transport", "-t"].contains(word));
    option.nth(1).is_some_and(|transport| transport != Transport::Stdio.name())
}
