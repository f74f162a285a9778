//! Judges whether a value may differ between environments: sizes, counts and names may, and who is let in may not.

use std::collections::BTreeSet;
use std::net::IpAddr;

use yiac_config::Node;

use super::Parity;
use super::leaves::{Leaf, leaves};
use crate::Stack;

/// The words of the fields that give a size, a count, a name or a place.
const EXPECTED: &str = "account capacity count cpu days gb instance location max memory min name region replicas \
    replication retention size sku subscription tags tier zone zones";
/// The words of the fields that only name a thing, even a firewall.
const NAMING: &str = "description labels location name region tags";
/// The words of the types and fields that decide what traffic passes.
const FIREWALL: &str = "acl acls allow allowed allowlist authorized deny egress firewall ingress nsg restriction \
    security trusted waf wafv2";
const RANGE: &str = "address addresses cidr cidrs ip ips prefixes range ranges";
const NETWORK_TYPES: [&str; 5] = ["network", "subnet", "subnetwork", "vnet", "vpc"];
/// The fields in which a network or a subnet gives its own addresses.
const OWN_RANGES: [&str; 7] = [
    "address_prefixes",
    "address_space",
    "cidr",
    "cidr_block",
    "ip_cidr_range",
    "ipv6_cidr_block",
    "secondary_ip_range",
];

/// What a value of an entry decides.
#[derive(PartialEq)]
enum Role {
    /// A firewall's rule, or any range of addresses but a network's own.
    Access,
    OwnRange,
    Other,
}

fn has_word(text: &str, list: &str) -> bool {
    let mut words = text.split(['.', '_', '[', '-']);
    words.any(|word| list.split_whitespace().any(|it| it == word))
}

fn is_range(path: &str, value: &str) -> bool {
    let mut parts = value.split([' ', ',', '[', ']', '/', '-']);
    has_word(path, RANGE) || parts.any(|part| part.parse::<IpAddr>().is_ok())
}

/// `path` starts with one of the entry's fields, after a dot.
fn role(kind: &str, path: &str, value: &str) -> Role {
    let field = path
        .trim_start_matches('.')
        .split(['.', '['])
        .next()
        .unwrap_or_default();
    let is_network = NETWORK_TYPES.contains(&kind.rsplit('_').next().unwrap_or(kind));
    if has_word(kind, FIREWALL) || has_word(path, FIREWALL) {
        let is_name = has_word(field, NAMING) && !is_range(path, value);
        if is_name { Role::Other } else { Role::Access }
    } else if is_network && OWN_RANGES.contains(&field) {
        Role::OwnRange
    } else if is_range(path, value) {
        Role::Access
    } else {
        Role::Other
    }
}

fn by_words(path: &str) -> Parity {
    if has_word(path, EXPECTED) {
        Parity::Expected
    } else {
        Parity::Other
    }
}

/// For a value at `path` inside an entry of the type `kind`.
pub(super) fn of_field(kind: &str, path: &str, value: &str) -> Parity {
    match role(kind, path, value) {
        Role::Access => Parity::Other,
        Role::OwnRange => Parity::Expected,
        Role::Other => by_words(path),
    }
}

/// Whether an entry of the type `kind` has a say in who is let in.
pub(super) fn decides_access(kind: &str, body: &Node) -> bool {
    let all = leaves(body, "");
    all.iter()
        .any(|it| role(kind, &it.path, &it.value) == Role::Access)
}

/// What the inputs of a blueprint decide, going by the fields that take them.
#[derive(Default)]
pub(super) struct Inputs {
    access: BTreeSet<String>,
    own_ranges: BTreeSet<String>,
}

impl Inputs {
    pub fn of(stacks: [&Stack; 2]) -> Self {
        let mut inputs = Self::default();
        for (key, entry) in stacks.iter().flat_map(|stack| &stack.written) {
            for Leaf { path, value, node } in leaves(&entry.body(), "") {
                let names = node.variables().into_iter().map(|given| given.name);
                match role(&key.kind, &path, &value) {
                    Role::Access => inputs.access.extend(names),
                    Role::OwnRange => inputs.own_ranges.extend(names),
                    Role::Other => {}
                }
            }
        }
        inputs
    }

    /// For a value at `path`, which starts with the input's name.
    pub fn parity(&self, name: &str, path: &str, value: &str) -> Parity {
        if self.access.contains(name) || has_word(path, FIREWALL) {
            Parity::Other
        } else if self.own_ranges.contains(name) {
            Parity::Expected
        } else if is_range(path, value) {
            Parity::Other
        } else {
            by_words(path)
        }
    }
}
