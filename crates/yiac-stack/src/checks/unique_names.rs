//! Two stacks must not give one name where the cloud makes names unique. Some creates succeed for a name that is
//! taken, and then either stack's delete removes what the other still uses.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Deserialize;
use yiac_config::{Data, Diagnostic};

use crate::address::{Class, Key};
use crate::entry::block::Block;
use crate::{Stack, StackGraph};

const RESOURCE_GROUP: &str = "azurerm_resource_group";

#[derive(Deserialize, JsonSchema)]
pub(super) struct UniqueName {
    scope: Scope,
    /// The provider's argument that holds the name, if that is not `name`.
    argument: Option<String>,
    #[serde(default)]
    ignore_case: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Scope {
    /// All of a cloud's customers.
    Global,
    /// An account, a subscription, a project or an organisation.
    Account,
    /// One region of an account.
    Region,
    /// One resource group of a subscription.
    ResourceGroup,
}

/// An entry's name, and the words for where it must be unique.
struct Claim<'a> {
    name: &'a str,
    scope: String,
}

/// An error for both entries of each pair, with its stack.
pub(super) fn check(
    graph: &StackGraph,
    types: &BTreeMap<String, UniqueName>,
) -> Vec<(usize, Diagnostic)> {
    let (mut owners, mut errors) = (HashMap::new(), Vec::new());
    for (at, stack) in graph.stacks.iter().enumerate() {
        for (key, block) in &stack.blocks {
            let Some(rule) = types.get(&key.kind) else {
                continue;
            };
            let Some(Claim { name, scope }) = claim(graph, stack, key, block, rule) else {
                continue;
            };
            let compared = if rule.ignore_case {
                name.to_lowercase()
            } else {
                name.to_owned()
            };
            let first = *owners
                .entry((&key.kind, scope.clone(), compared))
                .or_insert((at, key, block));
            if first.0 == at {
                continue;
            }
            for ((at, _, block), (other_at, other_key, other)) in
                [(first, (at, key, block)), ((at, key, block), first)]
            {
                let message = format!(
                    "`{other_key}` of {} also has the name `{name}`, which is unique {scope}",
                    graph.stacks[other_at].id
                );
                let help = format!(
                    "it is at {}; rename one, or keep one and list the other under `forget` in its stack",
                    other.span
                );
                errors.push((at, Diagnostic::new(&block.span, message, help)));
            }
        }
    }
    errors
}

/// `None` where only a plan could tell the name or its scope.
fn claim<'a>(
    graph: &StackGraph,
    stack: &Stack,
    key: &Key,
    block: &'a Block,
    rule: &UniqueName,
) -> Option<Claim<'a>> {
    let name = given_name(graph, key, block, rule.argument.as_deref())?;
    let location = stack.location(block, &key.kind);
    // Without a declared account, only the stacks of one environment can be taken to share one.
    let account = match &location.account {
        Some(id) => format!("the account {id}"),
        None => format!("the account of {}", stack.environment()),
    };
    let region = location.region.as_deref();
    let scope = match rule.scope {
        // Each of AWS's partitions has names of its own.
        Scope::Global => {
            match ["cn-", "us-gov-"]
                .into_iter()
                .find(|start| region.is_some_and(|it| it.starts_with(start)))
            {
                Some(start) => format!("in the regions {start}*"),
                None => "in the whole cloud".to_owned(),
            }
        }
        Scope::Account => format!("in {account}"),
        Scope::Region => format!("in {} of {account}", region.unwrap_or("the default region")),
        Scope::ResourceGroup => {
            format!(
                "in the resource group {} of {account}",
                resource_group(graph, block)?.to_lowercase()
            )
        }
    };
    Some(Claim { name, scope })
}

/// A catalog module gives its `name` to the resource of its own type. A consumer's module may do anything with it.
fn given_name<'a>(
    graph: &StackGraph,
    key: &Key,
    block: &'a Block,
    argument: Option<&str>,
) -> Option<&'a str> {
    let field = match key.class {
        Class::Resource => argument.unwrap_or("name"),
        Class::Module if graph.catalog.get(&key.kind)?.module.is_from_platform() => "name",
        _ => return None,
    };
    match block.arguments.get(field)? {
        Data::Text(name) => Some(name),
        _ => None,
    }
}

fn resource_group<'a>(graph: &'a StackGraph, block: &'a Block) -> Option<&'a str> {
    let written = match block
        .arguments
        .get("resource_group")
        .or(block.arguments.get("resource_group_name"))?
    {
        Data::Map(group) => group.get("name")?,
        other => other,
    };
    let Data::Code(code) = written else {
        return if let Data::Text(name) = written {
            Some(name)
        } else {
            None
        };
    };
    let mut groups = block
        .uses
        .edges
        .iter()
        .filter(|edge| edge.key.kind == RESOURCE_GROUP);
    let edge = groups.find(|edge| {
        let attribute = edge.attribute.as_deref().unwrap_or_default();
        let from_afar =
            crate::entry::lower::local_name(&graph.stacks[edge.stack].id, &edge.key, attribute);
        [
            format!("{}.{attribute}", edge.key.address()),
            format!("local.{from_afar}"),
        ]
        .contains(code)
    })?;
    match graph.stacks[edge.stack]
        .blocks
        .get(&edge.key)?
        .arguments
        .get("name")?
    {
        Data::Text(name) => Some(name),
        _ => None,
    }
}
