//! Writes the JSON Schemas, and the settings that give them to the YAML language server.

use std::fs;

use serde_json::{Value, json};
use yiac_config::{
    CONFIG_FILE, Library, blueprint_schema, common_vars_schema, config_schema, custom_tags,
};
use yiac_error::Error;
use yiac_host::Host;
use yiac_repo::Consumer;

const FOLDER: &str = ".schemas";
const SETTINGS: &str = ".vscode/settings.json";

#[derive(Default)]
pub struct Written {
    pub files: Vec<String>,
    /// What the schemas lack, and what is left to do.
    pub notes: Vec<String>,
}

/// What becomes of the schemas that an earlier command wrote.
#[derive(Clone, Copy, PartialEq)]
pub enum OldSchemas {
    Keep,
    Replace,
}

/// An editor's own settings are never replaced.
pub fn write(consumer: &Consumer, host: &Host, old: OldSchemas) -> Result<Written, Error> {
    let refresh = old == OldSchemas::Replace;
    let (catalog, mut written) = (consumer.catalog(host, &|_| true), Written::default());
    for (name, loaded) in &catalog.modules {
        let error = loaded.as_ref().err().and_then(|errors| errors.first());
        written.notes.extend(
            error.map(|it| format!("The fields of `{name}` are not checked: {}.", it.message)),
        );
    }
    let error = consumer
        .graph
        .errors
        .iter()
        .find(|error| error.span.path().starts_with("config.y"));
    written.notes.extend(error.map(|it| {
        format!(
            "Remote modules may be missing: {}: {}.",
            it.span, it.message
        )
    }));

    let library = Library::new(&*consumer.tree, &*consumer.platform, &|| None);
    let mut common_vars = common_vars_schema();
    library.add_use(&mut common_vars);
    for name in library.names() {
        let error = library.get(name).and_then(|it| it.errors.first());
        written.notes.extend(
            error.map(|it| format!("The inputs of `{name}` are not checked: {}.", it.message)),
        );
    }

    let has = |name: &str, text: &str| {
        fs::read_to_string(consumer.root.join(name)).is_ok_and(|it| it.contains(text))
    };
    let mut put = |name: &str, content: &Value, replace: bool| {
        let path = consumer.root.join(name);
        let is_ours = || {
            path.symlink_metadata().is_ok_and(|it| it.is_file()) && has(name, "\"title\": \"Y-IaC ")
        };
        if path.symlink_metadata().is_err() || (replace && is_ours()) {
            let folder = fs::create_dir_all(path.parent().unwrap_or(&consumer.root));
            folder
                .and_then(|()| fs::write(&path, format!("{content:#}\n")))
                .map_err(|error| Error::file(&path, error))?;
            written.files.push(name.to_owned());
        } else if replace {
            return Err(Error::usage(
                format!("{name} is not a schema that yiac wrote"),
                "Move it away.",
            ));
        }
        Ok::<_, Error>(())
    };
    let mut settings = json!({ "yaml.customTags": custom_tags() });
    // The language server matches a pattern at any depth, and a stack may have a config.yaml too.
    let config = if consumer.root.join(CONFIG_FILE).exists() {
        CONFIG_FILE
    } else {
        "config.yml"
    };
    for (kind, mut schema, globs) in [
        (
            "config",
            config_schema(),
            vec![config, "!environments/*/*/*/*", "!blueprints/*/*"],
        ),
        (
            "common_vars",
            common_vars,
            vec![
                "environments/**/common_vars.{yaml,yml}",
                "blueprints/*/common_vars.{yaml,yml}",
            ],
        ),
        (
            "blueprint",
            blueprint_schema(),
            vec!["blueprints/*/blueprint.{yaml,yml}"],
        ),
        (
            "resources",
            catalog.resources_schema(),
            vec![
                "environments/*/*/*/!(common_vars).{yaml,yml}",
                "blueprints/*/!(common_vars|blueprint).{yaml,yml}",
            ],
        ),
    ] {
        let name = format!("{FOLDER}/{kind}.json");
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = format!("Y-IaC {kind}").into();
        put(&name, &schema, refresh)?;
        settings["yaml.schemas"][format!("./{name}")] = globs.into();
    }
    put(SETTINGS, &settings, false)?;
    if !has(SETTINGS, &format!("{FOLDER}/blueprint.json")) {
        written.notes.push(format!(
            "{SETTINGS} was left as it is. Add these to it:\n{settings:#}"
        ));
    }
    Ok(written)
}
