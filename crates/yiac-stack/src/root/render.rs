//! Renders a YAML stack as a root module.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};
use yiac_config::{Account, Cloud, Data, Node, Resolved, Shape, Span};

use super::{
    Crossing, Facts, LongValues, Origin, Root, Secrecy, SecretUse, UPSTREAM_PREFIX, crossing,
};
use crate::address::reference::{PathStep, traversal};
use crate::address::{Class, Key, escape, identifier, implied};
use crate::entry::block::into_map;
use crate::entry::lower::{Uses, local_name, output_variable, secret_variable};
use crate::entry::moves::Move;
use crate::entry::scalars::read_booleans;
use crate::graph::{Stack, StackGraph};
use crate::provider::schema::Schemas;
use crate::provider::{BUILT_IN, short_source};

/// From this many entries, a stack names each module once in its outputs.
const MANY_ENTRIES: usize = 200;

impl StackGraph {
    /// `None` for an existing stack, and if the stack's settings, or an upstream's, have errors.
    pub fn root(&self, at: usize, facts: Facts) -> Option<Root> {
        let stack = &self.stacks[at];
        let Resolved {
            backend, accounts, ..
        } = stack.resolved.as_ref()?;
        if stack.source.existing().is_some() {
            return None;
        }
        let mut root = Root::default();
        root.json["terraform"]["backend"][backend.kind.as_str()] =
            backend.arguments(facts.local_base);
        root.logins.extend(backend.account.clone().map(|account| {
            (
                format!("/terraform/backend/{}", backend.kind.as_str()),
                account,
            )
        }));
        let mut all_uses: Vec<&Uses> = stack.blocks.values().map(|block| &*block.uses).collect();
        all_uses.extend(stack.outputs.values().map(|output| &output.uses));
        for (name, provider) in &stack.providers.0 {
            let source = short_source(&provider.pin.source);
            let held = facts
                .in_state
                .iter()
                .filter(|(held, _)| short_source(held) == source)
                .map(|(_, alias)| alias);
            let held = held.filter(|alias| {
                alias.is_none() || provider.account(accounts, alias.as_deref()).is_some()
            });
            let aliases: BTreeSet<_> = provider.aliases.iter().chain(held).collect();
            let mut blocks = Vec::new();
            for (place, alias) in aliases.iter().enumerate() {
                let account = provider.account(accounts, alias.as_deref());
                let mut arguments = provider.arguments(account);
                arguments.extend(
                    alias
                        .iter()
                        .map(|alias| ("alias".to_owned(), Data::Text(alias.clone()))),
                );
                blocks.push(body(&arguments));
                let pointer = if aliases.len() == 1 {
                    format!("/provider/{name}")
                } else {
                    format!("/provider/{name}/{place}")
                };
                root.logins
                    .extend(account.map(|account| (pointer, account.clone())));
                root.configured
                    .insert((source.to_owned(), (*alias).clone()));
            }
            root.json["provider"][name] = match blocks.len() {
                0 => continue,
                1 => blocks.remove(0),
                _ => blocks.into(),
            };
            root.json["terraform"]["required_providers"][name] = json!(provider.pin);
            root.providers
                .push((provider.pin.clone(), stack.lock_of(&provider.pin).cloned()));
            let origin = |span: &Span| Origin {
                entry: format!("providers.{name}"),
                span: span.clone(),
                fields: Vec::new(),
                inputs: Vec::new(),
                may_read_secret: provider.uses.holds_secret()
                    || !provider.uses.edges.is_empty()
                    || !provider.uses.outputs.is_empty(),
            };
            root.origins.extend(
                provider
                    .span
                    .as_ref()
                    .map(|span| (format!("provider.{name}"), origin(span))),
            );
            all_uses.push(&provider.uses);
        }
        self.add_blocks(at, stack, facts.schemas, &mut root);
        self.add_outputs(at, facts.schemas, &mut root);
        for (key, attribute) in &stack.exports {
            if let (output, None) = self.export(at, key, attribute) {
                let value = format!(
                    "${{{}{}}}",
                    key.address(),
                    traversal(&[PathStep::Name(attribute.clone())])
                );
                root.json["output"][output] =
                    json!({ "value": value, "sensitive": !self.is_safe(at, key, attribute) });
            }
        }
        for uses in all_uses {
            root.files.extend(uses.files.clone());
            for (name, span) in &uses.secrets {
                root.json["variable"][secret_variable(name)] =
                    json!({ "type": "string", "sensitive": true });
                root.secrets
                    .entry(name.clone())
                    .or_insert_with(|| SecretUse {
                        variable: format!("TF_VAR_{}", secret_variable(name)),
                        span: span.clone(),
                    });
            }
            for (stack, name, _) in &uses.outputs {
                root.json["variable"][output_variable(&self.stacks[*stack].id, name)] =
                    json!({ "type": "string" });
            }
            for edge in uses.edges.iter().filter(|edge| edge.stack != at) {
                if let Some(attribute) = &edge.attribute {
                    self.add_read(
                        at,
                        edge.stack,
                        &edge.key,
                        attribute,
                        facts.local_base,
                        &mut root,
                    )?;
                }
            }
        }
        root.long_values = LongValues::find(&root.json, &mut root.files);
        Some(root)
    }

    /// An entry's arguments, completed by its provider's schema where that is at hand.
    fn block_body(&self, at: usize, key: &Key, written: &Node, schemas: &Schemas) -> Value {
        let stack = &self.stacks[at];
        let arguments = stack.blocks[key].arguments();
        if key.class == Class::Module {
            return body(&arguments);
        }
        if let Some((known, resolved)) = self.type_of(at, key, schemas).zip(stack.resolved.as_ref())
        {
            let mut typed = known.arguments(key, &arguments, &resolved.settings.common_tags);
            read_booleans(&mut typed, written, &known.arguments);
            return body(&into_map(typed));
        }
        let (mut as_text, mut untyped) = (body(&arguments), Data::Map(arguments));
        if read_booleans(&mut untyped, written, &Shape::Any) {
            if implied(&key.kind) == BUILT_IN {
                return body(&into_map(untyped));
            }
            // Only a schema says which reading holds, and a fingerprint has none. It gets both: `//` is a comment.
            as_text["//"] = untyped.to_json().to_string().into();
        }
        as_text
    }

    fn add_blocks(&self, at: usize, stack: &Stack, schemas: &Schemas, root: &mut Root) {
        let mut mounted = BTreeSet::new();
        for (key, block) in &stack.blocks {
            let written = stack.written[key].body();
            let mut body = self.block_body(at, key, &written, schemas);
            block
                .meta
                .iter()
                .for_each(|(name, value)| body[name] = value.clone());
            let fields = written.pairs().iter().map(|(name, _)| name);
            let origin = Origin {
                entry: key.to_string(),
                span: block.span.clone(),
                fields: fields
                    .map(|name| (name.key().to_owned(), name.span.clone()))
                    .collect(),
                inputs: Origin::inputs_of(&written),
                may_read_secret: self.tainted.contains(&(at, key.clone())),
            };
            root.origins.insert(key.address(), origin);
            let Some(module) = self
                .catalog
                .get(&key.kind)
                .map(|it| &it.module)
                .filter(|_| key.class == Class::Module)
            else {
                root.json[key.class.section()][&key.kind][key.block()] = body;
                continue;
            };
            let (dir, copied) = block
                .extras
                .ignored
                .copy_of(module)
                .unwrap_or((module.dir.clone(), Vec::new()));
            root.files.extend(copied);
            body["source"] = format!("./{dir}").into();
            root.json["module"][key.block()] = body;
            if mounted.insert(&key.kind) {
                root.files.extend(module.files.clone());
            }
            let is_tainted = self.tainted.contains(&(at, key.clone()));
            let public = module.outputs.iter().filter(|(_, sensitive)| !**sensitive);
            let names: Vec<_> = public.map(|(name, _)| name).collect();
            if !names.is_empty() {
                let value = module_outputs(&key.address(), &names, is_tainted, stack.blocks.len());
                root.json["output"][key.block()]["value"] = value;
            }
        }
        let blocks = || stack.blocks.values();
        let lists: [(_, Vec<_>); 3] = [
            (
                "moved",
                blocks()
                    .flat_map(|block| &block.extras.moves)
                    .map(Move::block)
                    .collect(),
            ),
            (
                "import",
                blocks()
                    .flat_map(|block| block.extras.imports.clone())
                    .collect(),
            ),
            ("removed", stack.removed.clone()),
        ];
        lists
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
            .for_each(|(name, list)| root.json[name] = json!(list));
    }

    /// The output, and the field of it, through which other stacks read a value.
    pub(super) fn export(
        &self,
        stack: usize,
        key: &Key,
        attribute: &str,
    ) -> (String, Option<String>) {
        let value = format!("{key}.{attribute}");
        match self.is_safe(stack, key, attribute) {
            _ if key.class == Class::Output => (
                crossing::secret_export(attribute),
                Some(attribute.to_owned()),
            ),
            true if key.class == Class::Module => (key.block(), Some(attribute.to_owned())),
            true => (format!("_value__{}", escape(&value)), None),
            false => (crossing::secret_export(&value), None),
        }
    }

    fn add_read(
        &self,
        reader: usize,
        stack: usize,
        key: &Key,
        attribute: &str,
        local_base: &Path,
        root: &mut Root,
    ) -> Option<()> {
        let upstream = &self.stacks[stack];
        let backend = &upstream.resolved.as_ref()?.backend;
        let local = local_name(&upstream.id, key, attribute);
        if root.json["locals"].get(&local).is_some() {
            return Some(());
        }
        let label = identifier(&format!("{UPSTREAM_PREFIX}{}", upstream.id));
        root.json["data"]["terraform_remote_state"][&label] =
            json!({ "backend": backend.kind.as_str(), "config": backend.arguments(local_base) });
        // Another environment's apply identity does not trust this one's job.
        let own = Cloud::of(backend.kind.as_str())
            .zip(self.stacks[reader].resolved.as_ref())
            .and_then(|(cloud, it)| it.accounts.default_for(cloud));
        let account = own
            .filter(|_| !backend.has_own_account)
            .or(backend.account.as_ref());
        let account = account.map(|it| Account {
            is_default: Some(it) == own,
            ..it.clone()
        });
        root.logins.extend(account.map(|account| {
            (
                format!("/data/terraform_remote_state/{label}/config"),
                account,
            )
        }));
        let (output, field) = self.export(stack, key, attribute);
        let (key, attribute) = (key.clone(), attribute.to_owned());
        // Only the other stack's state can tell more, and a plan looks there first.
        let secrecy = if self.is_safe(stack, &key, &attribute) {
            Secrecy::None
        } else {
            Secrecy::Whole
        };
        let crossing = Crossing {
            upstream: stack,
            source: label,
            output,
            field,
            key,
            attribute,
            local,
        };
        root.read_exported(&crossing, &secrecy);
        root.crossings.push(crossing);
        Some(())
    }
}

/// An object of these outputs of the module at `address`, in a stack that has so many `entries`.
///
/// The engine searches the outputs of every module each time that one is named, so a large stack names the module once.
/// The object then waits for all of the module's resources. A small stack names each output, so that an apply which
/// fails half way still exports what it made.
fn module_outputs(address: &str, names: &[&String], is_tainted: bool, entries: usize) -> Value {
    // An output may derive from a secret input without saying so; only the engine can tell.
    let guarded = |value: &str| match is_tainted {
        true => format!("nonsensitive(issensitive(jsonencode({value})) ? null : {value})"),
        false => value.to_owned(),
    };
    if entries >= MANY_ENTRIES {
        let (value, names) = (guarded("value"), json!(names));
        let pairs = format!("for name, value in {address} : name => {value}");
        return format!("${{{{{pairs} if contains({names}, name)}}}}").into();
    }
    let field = |name: &&String| {
        let value = guarded(&format!("{address}.{name}"));
        (name.to_string(), format!("${{{value}}}"))
    };
    names.iter().map(field).collect()
}

/// A block's own keys are names, not templates.
fn body(arguments: &BTreeMap<String, Data>) -> Value {
    arguments
        .iter()
        .map(|(name, value)| (name.clone(), value.to_expression()))
        .collect()
}
