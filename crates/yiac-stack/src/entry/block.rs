//! Turns one entry into the body of its block.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};
use yiac_config::{Data, Node, PackedMap, PackedNode, Resolved, Shape, Span, conform};

use crate::address::implied;
use crate::address::{Class, Key};
use crate::entry::Entry;
use crate::entry::ignored::Ignored;
use crate::entry::lower::{Lower, Uses};
use crate::entry::moves::Move;

/// The engine's own arguments, which would run commands or add instances that no entry shows.
const META_ARGUMENTS: [&str; 6] = [
    "count",
    "for_each",
    "provisioner",
    "connection",
    "dynamic",
    "lifecycle",
];

/// The keys of a module's entry that are for `yiac`, and are no inputs.
pub(super) const OWN_KEYS: [&str; 6] = [
    "account",
    "depends_on",
    "import_id",
    "lifecycle",
    "moved_from",
    "name",
];

/// One entry, lowered: a `module`, `resource` or `data` block of the root module.
pub struct Block {
    pub span: Span,
    /// The provider of the entry's type. A module's is not used.
    pub provider: String,
    arguments: PackedMap,
    /// Arguments that the engine reads as written, not as templates.
    pub meta: BTreeMap<&'static str, Value>,
    pub extras: Arc<Extras>,
    pub uses: Arc<Uses>,
}

/// What follows from the fields that any entry may have, such as `account` and `moved_from`.
#[derive(Default)]
pub struct Extras {
    pub account: Option<Node>,
    /// The fields that go to a provider, if the entry also has others.
    provider_fields: Option<PackedNode>,
    /// What a module's entry leaves to others to change.
    pub ignored: Ignored,
    pub moves: Vec<Move>,
    pub imports: Vec<Value>,
    /// The addresses for which `import_id` says `create`.
    pub created: Vec<String>,
}

/// Most entries have no extras, and share these.
static NO_EXTRAS: LazyLock<Arc<Extras>> = LazyLock::new(Arc::default);

impl Block {
    pub fn arguments(&self) -> BTreeMap<String, Data> {
        self.arguments.unpack()
    }

    /// The fields of a `resource.*` or `data.*` entry that its provider's schema checks.
    pub fn provider_fields(&self, entry: &Entry) -> Node {
        self.extras
            .provider_fields
            .as_ref()
            .map_or_else(|| entry.body(), |fields| fields.unpack())
    }
}

impl Lower<'_> {
    pub fn block(&mut self, key: &Key, entry: &Entry, resolved: Option<&Resolved>) -> Block {
        let no_tags = BTreeMap::new();
        let common_tags = resolved.map_or(&no_tags, |it| &it.settings.common_tags);
        let mut body = entry.body();
        self.find_misleading(key, &body);
        let field_count = body.pairs().len();
        let mut meta = BTreeMap::new();
        let (mut moves, mut imports, mut created) = Default::default();
        if key.class != Class::Data {
            moves = body
                .take("moved_from")
                .map(|from| self.moves(key, &from))
                .unwrap_or_default();
            (imports, created) = body
                .take("import_id")
                .map(|id| self.imports(key, &id))
                .unwrap_or_default();
        }
        let after = body
            .take("depends_on")
            .map(|list| self.entry_list(&list))
            .filter(|after| !after.is_empty());
        meta.extend(after.map(|after| ("depends_on", json!(after))));
        // A few types have an argument of this name.
        let is_declared = |name: &Node| {
            resolved.is_none_or(|it| {
                it.accounts
                    .0
                    .iter()
                    .any(|account| account.name == name.key())
            })
        };
        let account = (key.class == Class::Module || body.get("account").is_some_and(is_declared))
            .then(|| body.take("account"))
            .flatten();
        let provider = (key.class != Class::Module)
            .then(|| body.take("provider"))
            .flatten();
        let provider = provider.map_or(implied(&key.kind).to_owned(), |name| name.key().to_owned());
        let mut ignored = Ignored::default();
        let (arguments, provider_fields, has_extras) = if key.class == Class::Module {
            if let Some(lifecycle) = body.take("lifecycle") {
                ignored = self.module_lifecycle(key, lifecycle);
            }
            let has_extras = body.pairs().len() < field_count;
            (
                self.module_arguments(key, entry, body, common_tags),
                None,
                has_extras,
            )
        } else {
            let lifecycle = (key.class == Class::Resource)
                .then(|| body.take("lifecycle"))
                .flatten();
            meta.extend(lifecycle.map(|written| ("lifecycle", self.lifecycle(written))));
            self.reject_meta_arguments(&body);
            let has_extras = body.pairs().len() < field_count;
            (
                into_map(conform(&body, &Shape::Any, &key.kind, self)),
                has_extras.then(|| PackedNode::new(&body)),
                has_extras,
            )
        };
        let extras = Extras {
            account,
            provider_fields,
            ignored,
            moves,
            imports,
            created,
        };
        Block {
            span: entry.span.clone(),
            provider,
            arguments: PackedMap::new(&arguments),
            meta,
            extras: match has_extras {
                true => Arc::new(extras),
                false => NO_EXTRAS.clone(),
            },
            uses: std::mem::take(&mut self.uses).shared(),
        }
    }

    /// Refuses the engine's own arguments at the top of an entry, and `dynamic` blocks at any depth.
    fn reject_meta_arguments(&mut self, body: &Node) {
        for (name, value) in body.pairs() {
            if META_ARGUMENTS.contains(&name.key()) {
                let message = format!(
                    "`{}` is the engine's argument, not the provider's",
                    name.key()
                );
                let help =
                    "write an entry for each instance, or put the logic in a module of your own";
                self.fail::<()>(&name.span, message, help);
            } else {
                self.reject_dynamic_blocks(name, value);
            }
        }
    }

    fn reject_dynamic_blocks(&mut self, name: &Node, value: &Node) {
        let has_loop = || {
            value
                .pairs()
                .iter()
                .any(|(_, it)| it.get("for_each").is_some())
        };
        if name.key() == "dynamic" && has_loop() {
            self.fail::<()>(
                &name.span,
                "`dynamic` blocks cannot be written in YAML",
                "write a list of blocks",
            );
            return;
        }
        for (name, value) in value.items().iter().flat_map(Node::pairs) {
            self.reject_dynamic_blocks(name, value);
        }
    }
}

/// An entry's own tags, over the stack's.
pub fn tagged(own: Data, common: &BTreeMap<String, String>) -> Data {
    let common = common
        .iter()
        .map(|(key, value)| (key.clone(), Data::Text(value.clone())));
    match own {
        Data::Code(code) => Data::Code(format!(
            "merge({}, {code})",
            Data::Map(common.collect()).to_hcl()
        )),
        own => Data::Map(common.chain(into_map(own)).collect()),
    }
}

pub fn into_map(data: Data) -> BTreeMap<String, Data> {
    match data {
        Data::Map(pairs) => pairs,
        _ => BTreeMap::new(),
    }
}
