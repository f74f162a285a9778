//! Tells redaction what a stack's code states in the clear.

use serde_json::Value;
use yiac_plan::Secrets;
use yiac_repo::Consumer;
use yiac_stack::{Code, Root};

/// HCL, templates and scripts. Variable files and data files are left out, since they may hold secrets.
const CODE_ENDINGS: [&str; 9] = [
    ".tf", ".tofu", ".tf.json", ".hcl", ".tftpl", ".tpl", ".tmpl", ".sh", ".ps1",
];

pub fn learn_code(consumer: &Consumer, stack: &Code, secrets: &mut Secrets) {
    let read = |path: &String| match stack {
        Code::Rendered(root) => {
            Some(String::from_utf8_lossy(&root.files().get(path)?.bytes).into_owned())
        }
        Code::Existing(_) => consumer.tree.text(path).ok(),
    };
    let paths: Vec<_> = match stack {
        Code::Rendered(root) => root.files().keys().collect(),
        Code::Existing(existing) => existing.paths().collect(),
    };
    let (code, others): (Vec<_>, Vec<_>) = paths
        .into_iter()
        .partition(|path| CODE_ENDINGS.iter().any(|ending| path.ends_with(ending)));
    let code: Vec<_> = code.into_iter().filter_map(read).collect();

    // A file of any name is a template if `templatefile` is given it.
    let calls = code
        .iter()
        .flat_map(|file| file.split("templatefile(").skip(1));
    let named: Vec<_> = calls
        .filter_map(|arguments| arguments.split(',').next())
        .collect();
    let is_template = |path: &&String| {
        named
            .iter()
            .any(|named| named.contains(path.rsplit('/').next().unwrap_or(path)))
    };
    let templates: Vec<_> = others
        .into_iter()
        .filter(is_template)
        .filter_map(read)
        .collect();
    code.into_iter()
        .chain(templates)
        .for_each(|file| secrets.add_code(file));

    let mut entries = String::new();
    for section in stack.root().into_iter().flat_map(Root::entry_sections) {
        add_strings(section, &mut entries);
    }
    secrets.add_code(entries);
}

/// Adds each key and each value as a line. A value that holds a tag is an expression, whose literals are quoted.
fn add_strings(value: &Value, code: &mut String) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_strings(item, code)),
        Value::Object(fields) => {
            for (key, field) in fields {
                code.extend([key, "\n"]);
                add_strings(field, code);
            }
        }
        Value::String(expression) if expression.starts_with("${") => {
            code.extend([expression, "\n"])
        }
        literal => code.extend([
            &literal
                .to_string()
                .replace("$${", "${")
                .replace("%%{", "%{"),
            "\n",
        ]),
    }
}
