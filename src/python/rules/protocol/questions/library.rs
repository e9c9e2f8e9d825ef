//! What is known of the functions and methods outside the project.

use crate::python::sdk::{self, Type};
use crate::python::syntax::Node;

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nature {
    Pure,
    /// Changes nothing, but may give another result the next time.
    Reads,
    /// Gives another result every time.
    Varies,
    Unknown,
}

const BUILTINS: &str = "abs all any ascii bin bool bytes callable chr dict divmod enumerate filter float format \
    frozenset getattr hasattr hex int isinstance issubclass len list map max min oct ord pow range repr reversed \
    round set slice sorted str sum tuple type zip";
const PURE: &str = "base64 collections.Counter collections.OrderedDict collections.defaultdict copy \
    dataclasses.asdict datetime.date.fromisoformat datetime.datetime.fromisoformat datetime.datetime.strptime \
    datetime.timedelta decimal.Decimal fractions hashlib html ipaddress json.dumps json.loads math os.path.basename \
    os.path.dirname os.path.join os.path.normpath os.path.splitext pathlib.PurePath pydantic.Field \
    pydantic.create_model re shlex string textwrap typing urllib.parse";
const READS: &str = "glob os.environ.get os.getcwd os.getenv os.listdir os.path os.stat pathlib.Path.cwd \
    pathlib.Path.home shutil.which";
const VARIES: &str = "builtins.id datetime.date.today datetime.datetime.now datetime.datetime.utcnow os.urandom \
    random secrets time.monotonic time.perf_counter time.time time.time_ns uuid";
const PURE_METHODS: &str = "as_posix capitalize casefold center check_client_capability copy count decode digest \
    encode endswith find findall format fullmatch get group groups hexdigest index is_absolute is_relative_to isalnum \
    isalpha isdigit isidentifier islower isnumeric isoformat isspace isupper items join joinpath keys ljust lower \
    lstrip match model_dump model_dump_json partition relative_to removeprefix removesuffix rfind rjust rpartition \
    rsplit rstrip search split splitlines startswith strftime strip sub title upper values with_name with_suffix zfill";
const READING_METHODS: &str = "absolute exists expanduser glob is_dir is_file is_symlink iterdir read_bytes read_text \
    resolve rglob stat";
/// Where objects come from whose methods are those of the lists above.
const PLAIN_DATA: &str = "builtins collections datetime decimal hashlib json os.environ os.getenv os.path pathlib \
    pydantic re shlex textwrap urllib.parse";

fn has_name(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

fn has_path(list: &str, path: &str) -> bool {
    list.split(' ').any(|listed| sdk::is_within(path, listed))
}

pub fn function(path: &str) -> Nature {
    let is_builtin = |name: &str| has_name(BUILTINS, name) || name.ends_with("Error") || name.starts_with("str.");
    let is_model = sdk::is_sdk_path(path) && sdk::is_model(sdk::type_of(path));
    match () {
        () if has_path(VARIES, path) => Nature::Varies,
        () if path.strip_prefix("builtins.").is_some_and(is_builtin) => Nature::Pure,
        () if is_model || path == "pathlib.Path" || has_path(PURE, path) => Nature::Pure,
        () if has_path(READS, path) => Nature::Reads,
        () => Nature::Unknown,
    }
}

/// For a call of a method on plain data.
pub fn method(call: Node) -> Nature {
    match call.callee_name() {
        // With one argument, it renames a file.
        "replace" if call.arguments().count() >= 2 => Nature::Pure,
        name if has_name(PURE_METHODS, name) => Nature::Pure,
        name if has_name(READING_METHODS, name) => Nature::Reads,
        _ => Nature::Unknown,
    }
}

/// Is an instance of this type text, a number, a collection, a path or one of the SDK's messages?
pub fn is_plain_data(of: Type) -> bool {
    has_path(PLAIN_DATA, of.name()) && !sdk::is_within(of.name(), "builtins.open")
        || sdk::is_model(of)
        || of == Type::AcceptedElicitation
}
