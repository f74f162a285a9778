//! Tells redaction what a stack's code states in the clear.

use serde_json::Value;
use yiac_plan::Secrets;
use yiac_stack::Root;

use crate::Consumer;

/// HCL and templates. Variable files and data files are left out, since they may hold secrets.
const CODE_ENDINGS: [&str; 7] = [".tf", ".tofu", ".tf.json", ".hcl", ".tftpl", ".tpl", ".tmpl"];

pub(super) fn learn_code(consumer: &Consumer, root: &Root, secrets: &mut Secrets) {
    let is_code = |path: &&String| CODE_ENDINGS.iter().any(|ending| path.ends_with(ending));
    let modules = root.files.iter().filter(|(path, _)| is_code(path));
    modules.for_each(|(_, file)| secrets.add_code(String::from_utf8_lossy(&file.bytes).into_owned()));
    if root.folder.is_some() {
        let paths = root.json["files"].as_object().into_iter().flat_map(|files| files.keys()).filter(is_code);
        return paths.filter_map(|path| consumer.tree.text(path).ok()).for_each(|code| secrets.add_code(code));
    }
    let mut code = String::new();
    ["resource", "data", "module"].iter().for_each(|section| add_strings(&root.json[section], &mut code));
    secrets.add_code(code);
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
        Value::String(expression) if expression.starts_with("${") => code.extend([expression, "\n"]),
        literal => code.extend([&literal.to_string().replace("$${", "${").replace("%%{", "%{"), "\n"]),
    }
}
