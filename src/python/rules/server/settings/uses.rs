//! Where one server's settings are given, changed, read and needed.

use super::super::mocks;
use super::super::unpacked::Unpacked;
use super::mount_path;
use super::table::ServerClass;
use crate::python::model::{Access, Instance, Model, Serving, Transport};
use crate::python::patch::List;
use crate::python::sdk::Type;
use crate::python::syntax::Node;

pub struct Uses<'a, 'm> {
    pub class: &'static ServerClass,
    pub construction: Node<'a>,
    /// Keywords of the construction.
    pub given: Vec<Node<'a>>,
    /// What reaches the construction through `**`, with the key or keyword that gives it.
    pub unpacked: Vec<(&'a str, Node<'a>)>,
    pub accesses: Vec<Access<'a>>,
    /// A mapping or a computed name that may stand for any setting.
    pub unknown: Option<Node<'a>>,
    /// The places that set or read a `mount_path` which has an effect.
    pub mount_paths: Vec<Node<'a>>,
    /// The `mount_path` arguments that have none.
    pub unread_mount_paths: Vec<Node<'a>>,
    pub over_http: Vec<&'m Serving<'a>>,
    /// Something may start it where no argument can be added.
    pub is_served_unseen: bool,
    /// One of the places may be about another server too.
    is_ambiguous: bool,
}

/// The uses of `.settings` in the whole project, whichever server they are about.
struct ProjectUses<'a> {
    accesses: Vec<Access<'a>>,
    /// Settings that are given to `getattr` or `setattr` with a computed name.
    with_computed_name: Vec<Node<'a>>,
    has_several_servers: bool,
}

impl<'a, 'm> Uses<'a, 'm> {
    pub fn of_each_server(model: &'m Model<'a>, class: &'static ServerClass) -> Vec<Self> {
        let names = class.settings.iter().map(|setting| setting.name).chain([mount_path::NAME]);
        let mut accesses: Vec<_> = names.flat_map(|name| model.accesses_of(Type::Settings, name)).collect();
        accesses.retain(|access| model.definitions(access.node).is_empty());
        accesses.extend(untraced_accesses(model).filter(|access| class.has_setting(access.name)));
        accesses.sort_by_key(|access| access.node);
        let lookups = ["getattr", "setattr"].into_iter().flat_map(|name| model.named(name)).filter_map(Node::call);
        let holders = lookups.filter(|&call| Access::of(call).is_none()).filter_map(|call| call.positional(0));
        let with_computed_name = holders.filter(|&holder| model.has_type(holder, Type::Settings)).collect();
        let mut constructions = model.constructions(class.of);
        let has_several_servers = constructions.len() > 1;
        constructions.extend(model.deferred_constructions(class.of));
        constructions.sort_unstable();
        let project = ProjectUses { accesses, with_computed_name, has_several_servers };
        constructions.iter().map(|&construction| Self::of(model, class, construction, &project)).collect()
    }

    fn of(
        model: &'m Model<'a>,
        class: &'static ServerClass,
        construction: Node<'a>,
        project: &ProjectUses<'a>,
    ) -> Self {
        let server = Instance { of: class.of, origin: Some(construction) };
        let declared = constructor_with_settings(model, construction);
        let is_declared = |name: &str| declared.is_some_and(|own| own.parameters().any(|given| given.name() == name));
        let is_lost = |name: &str| class.has_setting(name) && !is_declared(name);
        let is_lost_mount_path = |name: &str| name == mount_path::NAME && !is_declared(name);
        let is_about_server = |object| {
            let types = model.types(object);
            types.is_empty() || types.into_iter().any(|other| model.may_be_same(server, other))
        };

        let Unpacked { names: unpacked, opaque, .. } = Unpacked::by(model, construction);
        let accesses: Vec<_> =
            project.accesses.iter().copied().filter(|access| is_about_server(access.object)).collect();
        let named_places = unpacked.iter().copied().chain(accesses.iter().map(|access| (access.name, access.node)));
        let mount_paths = named_places.filter(|(name, _)| is_lost_mount_path(name)).map(|(_, place)| place).collect();
        let with_computed_name = project.with_computed_name.iter().copied().find(|&holder| is_about_server(holder));
        let servings: Vec<_> = model.servings_of(server).collect();
        let mut uses = Self {
            class,
            construction,
            given: construction.keywords().filter(|keyword| class.has_setting(keyword.name())).collect(),
            unpacked: unpacked.into_iter().filter(|(name, _)| is_lost(name)).collect(),
            accesses: accesses.into_iter().filter(|access| is_lost(access.name)).collect(),
            unknown: with_computed_name.or(opaque).filter(|_| declared.is_none()),
            mount_paths,
            unread_mount_paths: Vec::new(),
            over_http: servings.iter().copied().filter(|serving| serving.may_be_http()).collect(),
            is_served_unseen: false,
            is_ambiguous: false,
        };
        let is_served = servings.iter().any(|serving| model.is_test(construction) || !model.is_test(serving.site));
        let has_untraced_use = uses.accesses.iter().any(|access| model.values(access.object).is_empty());
        uses.is_served_unseen = !is_served || has_untraced_use || model.may_be_served_unseen(server);
        let may_be_another = |object| model.types(object).iter().any(|other| other.origin != Some(construction));
        uses.is_ambiguous = project.has_several_servers && uses.objects().any(may_be_another);
        if is_lost_mount_path(mount_path::NAME) {
            let arguments = mount_path::arguments(construction, &servings).into_iter();
            let (read, unread): (Vec<_>, _) = arguments.partition(|&given| mount_path::is_read(model, &uses, given));
            uses.mount_paths.extend(read);
            uses.unread_mount_paths = unread;
        }
        uses
    }

    pub fn server(&self) -> Instance<'a> {
        Instance { of: self.class.of, origin: Some(self.construction) }
    }

    /// The expressions for the server or its settings, wherever a setting is used.
    fn objects(&self) -> impl Iterator<Item = Node<'a>> {
        let servers = self.over_http.iter().filter_map(|serving| serving.site.object());
        self.accesses.iter().map(|access| access.object).chain(servers)
    }

    /// Is every use one that a fix can rewrite, with no test expecting it to stay as it is?
    pub fn are_all_seen(&self, model: &Model<'a>) -> bool {
        let runs_an_override = |serving: &&Serving<'a>| serving.site.name() == "run" && model.is_overridden(serving);
        self.unpacked.is_empty()
            && self.unknown.is_none()
            && self.mount_paths.is_empty()
            && !self.is_served_unseen
            && !self.is_ambiguous
            && !self.over_http.iter().any(runs_an_override)
            && self.construction.callee_name() != "__init__"
            && model.constructed(self.construction).is_some()
            && !self.accesses.iter().any(|access| access.is_by_string())
            && !self.is_watched_by_a_test(model)
    }

    /// Does a test look at the settings of a mock, or at the arguments with which one was built or served?
    fn is_watched_by_a_test(&self, model: &Model<'a>) -> bool {
        let is_set_by_project = |name| self.stores(name).any(|store| !model.is_test(store));
        let is_mocked = |holder: &Node<'a>| model.is_test(*holder) && !model.has_type(*holder, Type::Settings);
        let mut mocked_settings = model.named("settings").filter(is_mocked).filter_map(Node::attribute);
        let is_serving_watched =
            |serving: &&Serving<'a>| mocks::watches_method(model, self.class.of, serving.site.name());
        mocked_settings.any(|setting| is_set_by_project(setting.name()))
            || self.over_http.iter().any(is_serving_watched)
            || !self.given.is_empty() && mocks::watches_construction(model, self.construction)
    }

    pub fn given(&self, name: &str) -> Option<Node<'a>> {
        self.given.iter().find(|keyword| keyword.name() == name)?.value()
    }

    pub fn stores(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        let accesses = self.accesses.iter().filter(move |access| access.name == name);
        accesses.map(|access| access.node).filter(|node| node.is_stored())
    }

    pub fn is_accessed(&self, name: &str) -> bool {
        self.accesses.iter().any(|access| access.name == name)
    }

    pub fn may_use(&self, name: &str) -> bool {
        let is_unpacked = self.unpacked.iter().any(|&(unpacked, _)| unpacked == name);
        self.unknown.is_some() || self.given(name).is_some() || self.is_accessed(name) || is_unpacked
    }

    pub fn may_be_served_on(&self, transport: Transport) -> bool {
        self.is_served_unseen || self.over_http.iter().any(|serving| serving.transports.contains(&transport))
    }

    /// Has one of the given keywords a comment?
    pub fn has_comments(&self) -> bool {
        let list = List::of(self.construction);
        self.given.iter().any(|&keyword| !list.comment(keyword).is_empty() || !list.comments_above(keyword).is_empty())
    }

    pub fn without_given(&self) -> List<'a> {
        let mut list = List::of(self.construction);
        for &keyword in &self.given {
            list.remove(keyword);
        }
        list
    }
}

/// As in `server.settings.port = 9000` and then `server.run()`, where nothing else is known of `server`.
fn untraced_accesses<'a>(model: &Model<'a>) -> impl Iterator<Item = Access<'a>> {
    let is_of_server = |settings: &Node<'a>| {
        settings.object().is_some_and(|server| !model.is_test(server) && model.is_started_like_a_server(server))
    };
    model.named("settings").filter(is_of_server).filter_map(Node::attribute).filter_map(Access::of)
}

/// For `super().__init__(...)` in a subclass that makes its own `settings`, the `__init__` that does so.
fn constructor_with_settings<'a>(model: &Model<'a>, construction: Node<'a>) -> Option<Node<'a>> {
    let server_class = construction.function()?.class().filter(|_| construction.callee_name() == "__init__")?;
    let classes = model.subclasses(server_class).chain([server_class]);
    let mut stores = classes.flat_map(|class| model.attribute_bindings(class, "settings"));
    stores.find_map(|store| store.function().filter(|method| method.name() == "__init__"))
}
