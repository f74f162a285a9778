//! Chooses what a `resource.` entry writes before any plan has been seen.
//!
//! A plan shows which arguments differ from their defaults, so most are left to that. It shows nothing for a value that
//! the cloud may choose by itself, so this has to tell a person's choice from the cloud's.

use serde_json::Value;

use super::schema::{Part, Parts};
use super::{Draft, Writing, below};
use crate::object::Object;
use crate::values::{document, is_distinct_id, is_document, is_zero, items, text_of};

/// How the names end of the arguments that say what an object is, though the cloud may choose them too.
const CHOSEN: &str = "name bucket identifier cidr_block cidr_range ami image engine engine_version kubernetes_version class \
    instance_type node_type size storage storage_type volume_type sku tier location availability_zone zone username policy \
    ingress egress route security_rule hash_key encrypted vpc_id subnet_id subnet_ids subnets group_ids security_groups \
    kms_key_id key_arn role_arn instance_profile allocation_id prefix description destination \
    retention_period multi_az";

/// Provider-made arguments, which only repeat others.
const NEVER: [&str; 6] = [
    "id",
    "tags_all",
    "timeouts",
    "name_prefix",
    "bucket_prefix",
    "identifier_prefix",
];

/// The provider turns this on as it imports a database, which a destroy would then leave with no snapshot.
const IMPORTS_OWN: &str = "skip_final_snapshot";

/// The values that a cloud starts with, where nothing else tells them from a choice.
const DEFAULTS: [(&str, &str); 2] = [
    ("ephemeral_storage.size", "512"),
    ("tracing_config.mode", "PassThrough"),
];

impl Draft {
    /// `others` are the objects that get entries or resources of their own beside this one.
    pub(super) fn choose(&mut self, object: &Object, others: &[&Object]) {
        let parts = self.parts.clone();
        for (name, part) in parts.iter() {
            let value = &object.values[name];
            let is_held =
                |other: &&Object| other.points_at(object) && mirrors(name, value, other.kind());
            let repeats = NEVER.contains(&name.as_str()) && (part.is_computed || part.is_block);
            if repeats || name == IMPORTS_OWN {
                self.writing.insert(name.clone(), Writing::Never);
            } else if name == "region" && part.is_computed {
                let is_elsewhere = value
                    .as_str()
                    .is_some_and(|it| object.id.ends_with(&format!("@{it}")));
                self.writing
                    .extend(is_elsewhere.then(|| (name.clone(), Writing::IfSet)));
            } else if !(part.is_computed && others.iter().any(is_held)) {
                self.choose_part(name, part, value, name);
            }
        }
    }

    /// Says whether the part is worth writing.
    fn choose_part(&mut self, name: &str, part: &Part, value: &Value, path: &str) -> bool {
        if part.is_deprecated && !part.is_required {
            return false;
        }
        let is_default = DEFAULTS.contains(&(path, &text_of(value).unwrap_or_default()));
        let is_chosen = match &part.inner {
            Some(_)
                if !part.is_required && items(value).len() == 1 && value[0]["enabled"] == false =>
            {
                false
            }
            Some(inner) => self.choose_inside(inner, &part.elements(value), path),
            None if is_zero(value) || is_default || is_clouds_own(value) => false,
            None if part.is_required => true,
            None if part.is_computed => is_named_like_a_choice(name),
            None => is_never_a_default(part, value) || (name == "enabled" && path != name),
        };
        if is_chosen {
            self.writing.insert(path.to_owned(), Writing::IfSet);
        }
        is_chosen
    }

    pub(super) fn choose_inside(&mut self, parts: &Parts, elements: &[&Value], path: &str) -> bool {
        let mut is_chosen = false;
        for element in elements {
            for (name, part) in parts {
                is_chosen |= self.choose_part(name, part, &element[name], &below(path, name));
            }
        }
        is_chosen
    }
}

/// Whether a resource of this other type stands for the attribute, as `aws_route` does for a table's `route`.
/// An entry that wrote both would undo each one's changes with the other.
pub fn mirrors(attribute: &str, value: &Value, other: &str) -> bool {
    let is_rules = items(value).first().is_some_and(Value::is_object);
    format!("{other}_").contains(&format!("_{attribute}_")) && (is_rules || is_document(value))
        || (is_rules && other.ends_with("_rule"))
}

fn is_named_like_a_choice(name: &str) -> bool {
    let ends = |ending: &str| format!("_{name}").ends_with(&format!("_{ending}"));
    CHOSEN.split_whitespace().any(ends) && !["dns_name", "ca_cert_identifier"].into_iter().any(ends)
}

/// Whether a value is what a cloud starts with. AWS gives a key and a topic a policy, and says so in its `Id`.
pub fn is_clouds_own(value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    let policy = document(text).unwrap_or_default();
    ["default", "disabled", "standard"].contains(&text.to_lowercase().as_str())
        || text.starts_with("default:")
        || text.starts_with("default.")
        || policy["Id"]
            .as_str()
            .is_some_and(|id| id.contains("default"))
}

fn is_never_a_default(part: &Part, value: &Value) -> bool {
    part.is_sensitive
        || value.is_array()
        || value.is_object()
        || is_document(value)
        || value.as_str().is_some_and(is_distinct_id)
}
