//! Loads one module, and applies its `module.yaml`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use yiac_config::{
    Diagnostic, Field, Kind, Link, Node, Shape, Span, Tree, load_yaml, suggest, typed, yaml_stem,
};

use super::guard::{Guard, Guards};
use super::imports::Imports;
use super::module::Module;

static MANIFEST: LazyLock<Shape> = LazyLock::new(Shape::of::<Manifest>);

/// A module, with what its `module.yaml` adds.
pub struct Loaded {
    pub module: Module,
    /// What an entry may hold: the module's inputs, and the fields that are names.
    pub shape: Shape,
    pub manifest: Manifest,
    pub(crate) guards: Guards,
    /// For the module and each local one that it calls, by the start of its resources' addresses.
    pub(crate) imports: BTreeMap<String, Imports>,
}

/// `module.yaml`
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Manifest {
    pub description: String,
    pub category: String,
    /// Whether deleting it loses data.
    pub stateful: bool,
    /// Why it has no tests.
    pub untested: Option<String>,
    /// Why its example is planned, and not applied as its cloud's other examples are.
    pub planned_only: Option<String>,
    /// The inputs that a later release will drop.
    pub deprecated: BTreeMap<String, Deprecation>,
    pub references: BTreeMap<String, Link>,
    /// How each resource is imported along with the main one.
    pub imports: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub struct Deprecation {
    /// The field to write instead.
    pub r#use: String,
    /// What else the author must know.
    pub note: Option<String>,
}

impl Deprecation {
    pub fn advice(&self) -> String {
        let note = self.note.as_ref().map(|it| format!(": {}", it.trim()));
        format!("use `{}`{}", self.r#use, note.unwrap_or_default())
    }
}

/// `callers` are the folders of the modules that led here.
pub(super) fn load(
    tree: &dyn Tree,
    mount: &str,
    dir: &str,
    callers: &[&str],
) -> Result<Loaded, Vec<Diagnostic>> {
    let module = Module::read(tree, mount, dir).map_err(|error| vec![error])?;
    if !module
        .files
        .keys()
        .any(|path| yiac_config::is_hcl_module(path))
    {
        return Err(vec![Diagnostic::new(
            &Span::file(dir),
            format!("{dir} has no .tf file"),
            "add main.tf and variables.tf",
        )]);
    }
    let mut shape = Shape::Object(module.inputs.clone());
    let mut errors = Vec::new();
    let names = tree
        .list(dir)
        .unwrap_or_default()
        .into_iter()
        .map(|entry| entry.name);
    let manifests = names.filter(|name| yaml_stem(name) == Some("module"));
    let documents: Vec<_> = manifests
        .filter_map(|name| load_yaml(tree, &format!("{dir}/{name}"), &mut errors))
        .collect();
    let mut manifest = Manifest::default();
    let mut import_rules = None;
    let mut documents = documents.into_iter().flatten();
    if let Some(mut written) = documents.next() {
        let second = documents.next().map(|it| it.span);
        errors.extend(
            second.map(|at| {
                Diagnostic::new(&at, "a module.yaml is one YAML document", "merge the two")
            }),
        );
        if let Some(Kind::Map(references)) =
            written.get_mut("references").map(|node| &mut node.kind)
        {
            for modules in references
                .iter_mut()
                .filter_map(|(_, reference)| reference.get_mut("module"))
            {
                modules.kind = Kind::List(modules.items().to_vec());
            }
        }
        manifest = typed(&written, &MANIFEST, &mut errors).unwrap_or_default();
        for (key, _) in written
            .get("references")
            .into_iter()
            .flat_map(|references| references.pairs())
        {
            let Some(link) = manifest.references.get(key.key()) else {
                continue;
            };
            let path: Vec<_> = key.key().split('.').collect();
            if !add_name(&mut shape, &mut Vec::new(), &path, &Arc::new(link.clone())) {
                let help = suggest(&link.input, module.inputs.keys().map(String::as_str));
                errors.push(Diagnostic::new(
                    &key.span,
                    format!("the module has no input `{}`", link.input),
                    help,
                ));
            }
        }
        errors.extend(unknown_deprecations(&written, &shape));
        import_rules = written.take("imports");
    }
    let main = module
        .main_resource(dir.rsplit('/').next().unwrap_or_default())
        .map(str::to_owned);
    let own_imports = Imports::read(import_rules.as_ref(), &module, main.clone(), &mut errors);
    let mut imports = BTreeMap::from([(String::new(), own_imports)]);
    let mut guards = Guards::from_iter(manifest.stateful.then(|| {
        (
            String::new(),
            Guard {
                main,
                resources: module.resources.clone(),
            },
        )
    }));
    for (name, called) in module
        .calls
        .iter()
        .filter(|(_, called)| !callers.contains(&called.as_str()))
    {
        let Ok(inner) = load(tree, mount, called, &[callers, &[dir]].concat()) else {
            continue;
        };
        guards.extend(
            inner
                .guards
                .into_iter()
                .map(|(start, guard)| (format!("module.{name}.{start}"), guard)),
        );
        imports.extend(
            inner
                .imports
                .into_iter()
                .map(|(start, rules)| (format!("module.{name}.{start}"), rules)),
        );
    }
    if errors.is_empty() {
        Ok(Loaded {
            module,
            shape,
            manifest,
            guards,
            imports,
        })
    } else {
        Err(errors)
    }
}

/// Each deprecated input and its replacement must be a field of the module's entries.
fn unknown_deprecations(manifest: &Node, entry: &Shape) -> Vec<Diagnostic> {
    let (Some(deprecated), Shape::Object(fields)) = (manifest.get("deprecated"), entry) else {
        return Vec::new();
    };
    let pairs = deprecated.pairs().iter();
    pairs
        .flat_map(|(input, it)| [Some(input), it.get("use")])
        .flatten()
        .filter(|name| !fields.contains_key(name.key()))
        .map(|name| {
            Diagnostic::new(
                &name.span,
                format!("the module has no input `{}`", name.key()),
                suggest(name.key(), fields.keys().map(String::as_str)),
            )
        })
        .collect()
}

/// Adds the name field `key` to each object that has the link's input, where `key`'s parents end the `trail`.
fn add_name(shape: &mut Shape, trail: &mut Vec<String>, key: &[&str], link: &Arc<Link>) -> bool {
    let fields = match shape {
        Shape::List(element) | Shape::Map(element) => return add_name(element, trail, key, link),
        Shape::Object(fields) => fields,
        _ => return false,
    };
    let mut added = false;
    for (name, field) in fields.iter_mut() {
        trail.push(name.clone());
        added |= add_name(&mut field.shape, trail, key, link);
        trail.pop();
    }
    let Some((name, parents)) = key.split_last() else {
        return added;
    };
    let is_below = trail.len() >= parents.len() && trail[trail.len() - parents.len()..] == *parents;
    let input = link.input.rsplit('.').next().unwrap_or_default();
    let Some(target) = fields.get(input).filter(|_| is_below) else {
        return added;
    };
    let one = Shape::Name(link.clone());
    let shape = match target.shape {
        Shape::List(_) => Shape::List(Box::new(one)),
        Shape::Map(_) => Shape::Map(Box::new(one)),
        _ => one,
    };
    let required = *name == input && target.required;
    let description = format!(
        "Names an entry of {}, and fills `{input}`.",
        link.module.join(" or ")
    );
    fields.insert(
        name.to_string(),
        Field {
            default: None,
            shape,
            required,
            fills: Some(input.to_owned()),
            description,
        },
    );
    true
}
