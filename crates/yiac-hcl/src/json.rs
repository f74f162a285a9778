//! Reads HCL's JSON syntax, as in `main.tf.json` and `terragrunt.hcl.json`, into the tree that the native syntax gives.

use hcl_edit::Ident;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{Attribute, Block, BlockLabel, Body};
use hcl_edit::template::{StringTemplate, Template};
use serde_json::Value;

use crate::parsed::{Fault, Loss};

/// JSON does not tell blocks from attributes. These are the blocks that we read, each with its number of labels.
const TOP_BLOCKS: [(&str, usize); 15] = [
    ("resource", 2),
    ("data", 2),
    ("module", 1),
    ("variable", 1),
    ("output", 1),
    ("provider", 1),
    ("dependency", 1),
    ("generate", 1),
    ("feature", 1),
    ("include", 1),
    ("locals", 0),
    ("terraform", 0),
    ("dependencies", 0),
    ("remote_state", 0),
    ("exclude", 0),
];
const TERRAFORM_BLOCKS: [(&str, usize); 3] = [("backend", 1), ("cloud", 0), ("extra_arguments", 1)];

pub(crate) fn body(text: &str) -> (Body, Option<Fault>) {
    let fault = |loss| Fault { at: 0, loss };
    let mut reader = Reader { has_fault: false };
    match serde_json::from_str(text) {
        Ok(json) => (
            reader.body(&json, &TOP_BLOCKS),
            reader.has_fault.then(|| fault(Loss::Values)),
        ),
        Err(_) => (Body::new(), Some(fault(Loss::Blocks))),
    }
}

/// The fields of an object, or of each in a list of objects. The key `//` holds a comment.
fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let objects = one_or_more(value).iter().filter_map(Value::as_object);
    objects.flatten().filter(|(key, _)| *key != "//")
}

fn one_or_more(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

struct Reader {
    has_fault: bool,
}

impl Reader {
    fn body(&mut self, json: &Value, blocks: &[(&str, usize)]) -> Body {
        let mut body = Body::new();
        for (key, value) in fields(json) {
            let Ok(name) = Ident::try_new(key) else {
                self.has_fault = true;
                continue;
            };
            match blocks.iter().find(|(kind, _)| kind == key) {
                Some(("include", _)) if value["path"].is_string() => {
                    self.blocks(Block::new(name), 0, value, &mut body)
                }
                Some(&(_, labels)) => self.blocks(Block::new(name), labels, value, &mut body),
                None => body.push(Attribute::new(name, self.expression(value))),
            }
        }
        body
    }

    /// Adds the blocks in `json`, whose keys give `header` that many more `labels`.
    fn blocks(&mut self, header: Block, labels: usize, json: &Value, into: &mut Body) {
        if labels > 0 {
            for (label, value) in fields(json) {
                let mut header = header.clone();
                header.labels.push(BlockLabel::from(label.as_str()));
                self.blocks(header, labels - 1, value, into);
            }
            return;
        }
        let inner: &[_] = match header.has_ident("terraform") {
            true => &TERRAFORM_BLOCKS,
            false => &[],
        };
        for json in one_or_more(json) {
            let mut block = header.clone();
            block.body = self.body(json, inner);
            into.push(block);
        }
    }

    fn expression(&mut self, json: &Value) -> Expression {
        match json {
            Value::Null => Expression::null(),
            Value::Bool(value) => (*value).into(),
            Value::Number(number) => number.to_string().into(),
            Value::String(text) => self.template(text),
            Value::Array(items) => items.iter().map(|it| self.expression(it)).collect(),
            Value::Object(fields) => (fields.iter())
                .map(|(key, value)| (self.template(key), self.expression(value)))
                .collect(),
        }
    }

    fn template(&mut self, text: &str) -> Expression {
        if !text.contains("${") && !text.contains("%{") {
            return text.into();
        }
        match text.parse::<Template>() {
            Ok(template) => StringTemplate::from(template).into(),
            Err(_) => {
                self.has_fault = true;
                Ident::new("_").into()
            }
        }
    }
}
