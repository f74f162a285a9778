//! Two stacks must not give one name where the cloud makes names unique. Some creates succeed for a name that is
//! taken, and then either stack's delete removes what the other still uses.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use sha2::{Digest, Sha256};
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
struct Claim {
    name: String,
    /// The name as the cloud compares it.
    compared: String,
    scope: String,
}

impl Claim {
    /// Equal for two entries of the type `kind` that claim one name. It takes less room than the claim itself.
    fn digest(&self, kind: &str) -> [u8; 32] {
        Sha256::digest(format!("{kind}\0{}\0{}", self.scope, self.compared)).into()
    }
}

/// An error for both entries of each pair, with its stack.
pub(super) fn check(
    graph: &StackGraph,
    types: &BTreeMap<String, UniqueName>,
) -> Vec<(usize, Diagnostic)> {
    let claims: Vec<Vec<_>> = (graph.stacks.par_iter())
        .map(|stack| {
            let claims = stack.blocks.iter().filter_map(|(key, block)| {
                let claim = claim(graph, stack, key, block, types.get(&key.kind)?)?;
                Some((claim.digest(&key.kind), key))
            });
            claims.collect()
        })
        .collect();
    let mut owners = HashMap::with_capacity(claims.iter().map(Vec::len).sum());
    let mut errors = Vec::new();
    for (at, claims) in claims.iter().enumerate() {
        for &(ref digest, key) in claims {
            let (first_at, first_key) = *owners.entry(digest).or_insert((at, key));
            let (stack, block) = (&graph.stacks[at], &graph.stacks[at].blocks[key]);
            let place = |it: &Block| (it.span.path().to_owned(), it.span.bytes());
            // Within one stack, only the entries of one loop are held against each other.
            if first_at == at
                && (first_key == key || place(&stack.blocks[first_key]) != place(block))
            {
                continue;
            }
            let Some(Claim { name, scope, .. }) =
                claim(graph, stack, key, block, &types[&key.kind])
            else {
                continue;
            };
            if first_at == at {
                let message = format!(
                    "two keys of this loop both make the name `{name}`, which is unique {scope}"
                );
                let help = "put the key in the name, as in `!sub \"NAME-${each.key}\"`";
                errors.push((at, Diagnostic::new(&block.span, message, help)));
                continue;
            }
            let first = (
                first_at,
                first_key,
                &graph.stacks[first_at].blocks[first_key],
            );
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
fn claim(
    graph: &StackGraph,
    stack: &Stack,
    key: &Key,
    block: &Block,
    rule: &UniqueName,
) -> Option<Claim> {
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
    let compared = match rule.ignore_case {
        true => name.to_lowercase(),
        false => name.clone(),
    };
    Some(Claim {
        name,
        compared,
        scope,
    })
}

/// A catalog module gives its `name` to the resource of its own type. A consumer's module may do anything with it.
fn given_name(
    graph: &StackGraph,
    key: &Key,
    block: &Block,
    argument: Option<&str>,
) -> Option<String> {
    let field = match key.class {
        Class::Resource => argument.unwrap_or("name"),
        Class::Module if graph.catalog.get(&key.kind)?.module.is_from_platform() => "name",
        _ => return None,
    };
    match block.arguments().remove(field)? {
        Data::Text(name) => Some(name),
        _ => None,
    }
}

fn resource_group(graph: &StackGraph, block: &Block) -> Option<String> {
    let arguments = block.arguments();
    let written = match arguments
        .get("resource_group")
        .or(arguments.get("resource_group_name"))?
    {
        Data::Map(group) => group.get("name")?,
        other => other,
    };
    let Data::Code(code) = written else {
        return if let Data::Text(name) = written {
            Some(name.clone())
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
        .arguments()
        .remove("name")?
    {
        Data::Text(name) => Some(name),
        _ => None,
    }
}
