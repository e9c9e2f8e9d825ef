//! What goes wrong on a worker thread, or when calls overlap.

use rustc_hash::FxHashSet;

use super::files;
use super::sharing::Sharing;
use crate::python::model::{Instance, Model, Value};
use crate::python::sdk::{Type, is_within};
use crate::python::syntax::{Kind, Node, Role, conditions};

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    EventLoop,
    ThreadBound,
    Write,
    Read,
}

#[derive(Clone, Copy)]
pub struct Hazard<'a> {
    pub cause: Cause,
    pub site: Node<'a>,
    pub state: Option<Node<'a>>,
    /// Every call raises here.
    pub is_certain: bool,
}

const NEED_A_LOOP: &str = "asyncio.get_running_loop asyncio.get_event_loop asyncio.create_task asyncio.ensure_future \
    asyncio.current_task asyncio.all_tasks asyncio.Future asyncio.gather signal.signal sniffio.current_async_library";
/// Of asyncio's and anyio's objects.
const LOOP_METHODS: &str = "create_task create_future call_soon call_later call_at run_in_executor put_nowait \
    get_nowait send_nowait set set_result set_exception cancel release start_soon";
const THREAD_BOUND: &str = "sqlite3 threading.local playwright.sync_api tkinter win32com comtypes shelve dbm";
/// Connections that carry one conversation at a time.
const ONE_AT_A_TIME: &str = "duckdb psycopg psycopg2.connect pymysql MySQLdb mysql.connector.connect pyodbc pymssql \
    oracledb.connect apsw sqlalchemy.orm.Session socket serial imaplib smtplib ftplib http.client paramiko pexpect \
    selenium subprocess.Popen websocket googleapiclient";
const PROCESS_WIDE: &str = "os.chdir os.umask os.putenv random.seed numpy.random.seed locale.setlocale time.tzset \
    contextlib.chdir contextlib.redirect_stdout contextlib.redirect_stderr matplotlib.pyplot pyautogui";
const MUTATORS: &str = "append appendleft extend insert add update setdefault pop popleft popitem remove discard clear \
    sort reverse move_to_end";

fn lists(words: &str, path: &str) -> bool {
    words.split(' ').any(|word| is_within(path, word))
}

pub fn find<'a>(sharing: &Sharing<'a, '_>) -> Vec<Hazard<'a>> {
    let nodes = || sharing.reach.functions.iter().flat_map(|function| function.executed());
    let mut hazards: Vec<_> = nodes().filter_map(|node| hazard(sharing, node)).collect();
    hazards.extend(files::rewritten(sharing));
    let written: FxHashSet<_> =
        hazards.iter().filter(|it| it.cause == Cause::Write).filter_map(|it| it.state).collect();
    let names: FxHashSet<_> = written.iter().map(|state| state.name()).collect();
    for site in nodes().filter(|it| matches!(it.kind(), Kind::Name | Kind::Attribute) && names.contains(it.name())) {
        if let Some(state) =
            sharing.state(site).filter(|state| written.contains(state) && !is_locked(sharing.model, site))
        {
            hazards.push(Hazard { cause: Cause::Read, site, state: Some(state), is_certain: false });
        }
    }
    hazards
}

fn hazard<'a>(sharing: &Sharing<'a, '_>, site: Node<'a>) -> Option<Hazard<'a>> {
    let model = sharing.model;
    let write =
        |state| (!is_locked(model, site)).then_some(Hazard { cause: Cause::Write, site, state, is_certain: false });
    match site.kind() {
        Kind::Call => of_call(sharing, site).or_else(|| {
            let receiver = site.receiver().filter(|_| model.run_by(site).is_empty());
            let is_process_wide = model.paths(site.callee()?).any(|it| lists(PROCESS_WIDE, it));
            let changed = receiver.filter(|&it| lists(MUTATORS, site.callee_name()) && may_be_container(model, it));
            let advanced = site
                .positional(0)
                .filter(|_| model.is_call_of(site, &["builtins.setattr", "heapq.heappush", "heapq.heappop"]));
            if is_process_wide { write(None) } else { write(Some(sharing.state(changed.or(advanced)?)?)) }
        }),
        Kind::Name if site.is_stored() && !sharing.is_per_request(site.scope_of(site.name())?) => {
            write(sharing.state(site))
        }
        Kind::Attribute if model.types(site.object()?).iter().any(|it| it.of == Type::External("threading.local")) => {
            let state = sharing.state(site.object()?)?;
            let is_set_here = model.named(site.name()).all(|it| !it.is_stored() || sharing.reach.contains(it.owner()));
            (!is_set_here).then_some(Hazard { cause: Cause::ThreadBound, site, state: Some(state), is_certain: false })
        }
        Kind::Attribute | Kind::Subscript if site.is_stored() => {
            let object = site.object()?;
            if model.paths(object).any(|path| ["os.environ", "sys"].contains(&path)) {
                return write(None);
            }
            let is_static = model.values(object).iter().any(|it| matches!(it, Value::Module(_) | Value::Class(_)));
            write(Some(sharing.state(site).filter(|_| is_static || sharing.state(object).is_some())?))
        }
        _ => None,
    }
}

fn of_call<'a>(sharing: &Sharing<'a, '_>, site: Node<'a>) -> Option<Hazard<'a>> {
    let model = sharing.model;
    let makes_own_loop = || site.owner().named_within("set_event_loop").next().is_some();
    if model.paths(site.callee()?).any(|path| NEED_A_LOOP.split(' ').any(|it| it == path)) {
        let is_certain = is_unconditional(site) && !makes_own_loop();
        return Some(Hazard { cause: Cause::EventLoop, site, state: None, is_certain });
    }
    // A connection that is handed to a library is used there.
    let arguments =
        site.arguments().chain(site.keywords().filter_map(Node::value)).filter(|_| model.run_by(site).is_empty());
    site.receiver().into_iter().chain(arguments).find_map(|object| {
        let (cause, instance) =
            model.types(object).into_iter().find_map(|it| Some((cause_of(it, site, object)?, it)))?;
        let state = sharing.state(object)?;
        let is_made_elsewhere = instance.origin.is_some_and(|it| it.function().is_none());
        let is_certain = instance.of == Type::External("sqlite3.connect")
            && cause == Cause::ThreadBound
            && is_made_elsewhere
            && is_unconditional(site);
        let is_guarded = cause == Cause::Write && is_locked(model, site);
        (!is_guarded).then_some(Hazard {
            cause,
            site,
            state: Some(instance.origin.filter(|_| cause == Cause::ThreadBound).unwrap_or(state)),
            is_certain,
        })
    })
}

fn cause_of(instance: Instance, call: Node, object: Node) -> Option<Cause> {
    let is_unbound = instance.origin.is_some_and(|it| it.keyword("check_same_thread").is_some());
    if lists("asyncio anyio", instance.of.name()) {
        (call.receiver() == Some(object) && lists(LOOP_METHODS, call.callee_name())).then_some(Cause::EventLoop)
    } else if lists(THREAD_BOUND, instance.of.name()) && !is_unbound && instance.of != Type::External("threading.local")
    {
        Some(Cause::ThreadBound)
    } else {
        (is_unbound || lists(ONE_AT_A_TIME, instance.of.name())).then_some(Cause::Write)
    }
}

/// `add` or `update` on a library's client is a request, and no change to the client.
fn may_be_container<'a>(model: &Model<'a>, object: Node<'a>) -> bool {
    let values = model.values(object);
    let is_foreign = |value: &Value| match value {
        Value::Instance(it) => !lists("builtins collections weakref json cachetools", it.of.name()),
        Value::Member(..) | Value::External(_) => true,
        _ => value.literal().is_some_and(|it| it.is(Kind::None)),
    };
    values.is_empty() || !values.iter().all(is_foreign) || values.iter().all(|it| it.literal().is_some())
}

pub fn is_locked<'a>(model: &Model<'a>, site: Node<'a>) -> bool {
    let is_lock = |manager: Node<'a>| match &model.types(manager)[..] {
        [] => manager.text().to_lowercase().contains("lock"),
        types => types.iter().any(|it| lists("threading filelock", it.of.name())),
    };
    let blocks = site.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::With));
    blocks.flat_map(Node::children).filter_map(|item| item.only(Kind::WithItem)?.value()).any(is_lock)
}

/// Is this reached on every call, with nothing to catch a failure?
pub fn is_unconditional(site: Node) -> bool {
    conditions(site).is_empty()
        && !site.local_ancestors().any(|node| matches!(node.kind(), Kind::Try | Kind::For | Kind::While))
}
