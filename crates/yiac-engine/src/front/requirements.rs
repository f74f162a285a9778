//! Reads which versions of its providers a module accepts. The engine does not check those of a provider behind the front.

use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;
use serde_json::Value;
use yiac_hcl::{attribute, key_name};

/// One mention of a provider, in `required_providers` or in a `provider` block.
#[derive(Debug, PartialEq)]
pub(super) struct Requirement {
    /// What the module calls it.
    pub name: String,
    pub source: Option<String>,
    pub versions: Option<String>,
}

impl Requirement {
    fn new(name: &str, source: Option<&str>, versions: Option<&str>) -> Self {
        Self {
            name: name.to_owned(),
            source: source.map(str::to_lowercase),
            versions: versions.map(str::to_owned),
        }
    }
}

/// Stands for a constraint that is not a plain string, and admits no version.
const UNREADABLE: &str = "?";

/// `None` if the text does not parse.
pub(super) fn in_hcl(text: &str) -> Option<Vec<Requirement>> {
    let body: Body = text.parse().ok()?;
    let required = body
        .get_blocks("terraform")
        .flat_map(|it| it.body.get_blocks("required_providers"))
        .flat_map(|it| it.body.attributes())
        .map(|it| match it.value.as_object() {
            Some(fields) => {
                let field = |name| fields.iter().find(|it| key_name(it.0) == Some(name));
                let field = |name| field(name).map(|(_, value)| plain(value.expr()));
                Requirement::new(&it.key, field("source"), field("version"))
            }
            None => Requirement::new(&it.key, None, Some(plain(&it.value))),
        });
    let configured = body.get_blocks("provider").filter_map(|it| {
        let versions = attribute(it, "version").map(plain);
        Some(Requirement::new(it.labels.first()?, None, versions))
    });
    Some(required.chain(configured).collect())
}

fn plain(value: &Expression) -> &str {
    value.as_str().unwrap_or(UNREADABLE)
}

pub(super) fn in_json(text: &str) -> Option<Vec<Requirement>> {
    #[derive(serde::Deserialize)]
    struct File {
        #[serde(default)]
        terraform: Value,
        #[serde(default)]
        provider: Value,
    }
    let file: File = serde_json::from_str(text).ok()?;
    let required = blocks(&file.terraform).flat_map(|it| named(&it["required_providers"]));
    let all = required.chain(named(&file.provider));
    let read = all.flat_map(|(name, it)| {
        blocks(it).map(|it| {
            let versions = it["version"].as_str().or(it.as_str());
            Requirement::new(name, it["source"].as_str(), versions)
        })
    });
    Some(read.collect())
}

/// In JSON, a block is written alone or in a list.
fn blocks(value: &Value) -> impl Iterator<Item = &Value> {
    let alone = std::slice::from_ref(value);
    value.as_array().map_or(alone, Vec::as_slice).iter()
}

fn named(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    blocks(value).filter_map(Value::as_object).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_way_to_write_a_constraint() {
        let expected = Some(vec![
            Requirement::new("cloud", Some("hashicorp/aws"), Some("~> 6.0")),
            Requirement::new("random", None, Some(">= 3")),
            Requirement::new("local", None, Some("< 2")),
        ]);
        let hcl = r#"terraform {
          required_providers {
            cloud = { "source" = "HashiCorp/aws", version = "~> 6.0", configuration_aliases = [cloud.b] }
            random = ">= 3"
          }
        }
        provider "local" { version = "< 2" }"#;
        assert_eq!(in_hcl(hcl), expected);
        let json = r#"{"terraform": [{"required_providers": {
          "cloud": {"source": "hashicorp/aws", "version": "~> 6.0"}, "random": ">= 3"}}],
          "provider": {"local": [{"version": "< 2"}]}}"#;
        assert_eq!(in_json(json), expected);
    }
}
