//! Cuts a root down to some of its entries, for a plan against an empty state that is never applied.

use serde_json::Value;

use super::Root;

impl Root {
    /// Keeps the providers, and the entries whose labels hold `mark`. Those must read no other entry.
    pub fn keep_only(&mut self, mark: &str) {
        let keep = |blocks: &mut Value| {
            if let Some(blocks) = blocks.as_object_mut() {
                blocks.retain(|label, _| label.contains(mark));
            }
        };
        let Some(sections) = self.json.as_object_mut() else {
            return;
        };
        for (name, section) in sections.iter_mut() {
            match (name.as_str(), section) {
                ("module", calls) => keep(calls),
                ("resource", Value::Object(types)) => {
                    types.values_mut().for_each(keep);
                    types.retain(|_, blocks| !is_empty(blocks));
                }
                ("import", Value::Array(all)) => {
                    all.retain(|it| it["to"].as_str().is_some_and(|to| to.contains(mark)));
                }
                ("terraform", Value::Object(settings)) => _ = settings.remove("backend"),
                ("provider" | "variable", _) => {}
                (_, other) => *other = Value::Null,
            }
        }
        sections.retain(|_, section| !is_empty(section));
        self.logins
            .retain(|pointer, _| pointer.starts_with("/provider/"));
        self.drop_providers_that_read_entries();
    }

    /// Such a provider, as for a cluster that the stack makes, would stop a plan that has no use for it.
    fn drop_providers_that_read_entries(&mut self) {
        let used = ["resource", "module"]
            .map(|it| self.json[it].to_string())
            .concat();
        let reads_entry = |block: &Value| {
            let code = block.to_string();
            code.matches("${").count() > code.matches("${var.").count()
        };
        if let Some(Value::Object(providers)) = self.json.get_mut("provider") {
            providers.retain(|name, block| !reads_entry(block) || used.contains(name.as_str()));
        }
    }

    /// Leaves only the `import` blocks of its resources, so that the engine reads the objects and compares nothing.
    pub fn keep_only_imports(&mut self) {
        let resources = self
            .json
            .as_object_mut()
            .and_then(|it| it.remove("resource"));
        let resources = resources.unwrap_or_default();
        let imports = self.json.get_mut("import").and_then(Value::as_array_mut);
        for import in imports.into_iter().flatten() {
            let address = import["to"].as_str().unwrap_or_default();
            let (kind, label) = address.split_once('.').unwrap_or_default();
            let provider = resources[kind][label]["provider"].as_str();
            import["provider"] = provider.unwrap_or(crate::address::implied(kind)).into();
        }
    }
}

fn is_empty(section: &Value) -> bool {
    match section {
        Value::Object(all) => all.is_empty(),
        Value::Array(all) => all.is_empty(),
        _ => true,
    }
}
