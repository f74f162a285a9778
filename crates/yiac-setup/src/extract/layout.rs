//! Decides what goes into the blueprint, what stays in each copy's folder, and what each file then says.

use std::collections::BTreeMap;

use yiac_config::{
    BLUEPRINTS_FOLDER, Comments, Kind, Node, Span, Tree, holds_entries, load_yaml, mentions,
    write_yaml, yaml_stem,
};
use yiac_error::Error;
use yiac_repo::{Edit, Edits};

use super::Extent;
use super::copy::{Copy, Form, Item, SETTINGS_STEM};
use super::inputs::Inputs;
use super::resources_file::ResourcesFile;
use super::settings::{map_of, with_stack};
use super::unify::{Place, Unifier, Values, replace_word};

/// The same item in each copy that has it, with the copy's place among them all.
type Group<'a> = Vec<(usize, &'a Item)>;

/// By path.
type Files<'a> = BTreeMap<String, ResourcesFile<'a>>;

pub(super) fn map<'a>(pairs: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    map_of(
        pairs
            .into_iter()
            .map(|(key, value)| (text(key), value))
            .collect(),
    )
}

fn text(text: &str) -> Node {
    Node::quoted(text, &Span::file(""))
}

/// For YAML that comes from no file.
pub(super) fn plain_comments() -> Comments {
    Comments::of("-", "", &[])
}

/// The edits, and the names of the blueprint's inputs.
pub(super) fn edits(
    tree: &dyn Tree,
    copies: &[Copy],
    name: &str,
    extent: Extent,
) -> Result<(Edits, Vec<String>), Error> {
    let folder = format!("{BLUEPRINTS_FOLDER}/{name}");
    let read = |path: &str| {
        tree.text(path)
            .map_err(|error| Error::file(path.as_ref(), error))
    };
    let mut inputs = Inputs::default();
    for item in copies.iter().flat_map(|it| &it.items) {
        inputs.variables.extend(
            item.label()
                .into_iter()
                .chain([&item.body])
                .flat_map(variables),
        );
    }
    let mut unifier = Unifier {
        tree,
        copies,
        folder: &folder,
        extent,
        inputs,
        edits: Edits::new(),
    };
    let (mut shared, mut kept) = (Files::new(), Files::new());
    for group in groups(copies) {
        if let Some(item) = unifier.item(&group) {
            let name = group[0]
                .1
                .path()
                .rsplit('/')
                .next()
                .filter(|it| yaml_stem(it) != Some("blueprint"));
            let path = format!("{folder}/{}", name.unwrap_or("resources.yaml"));
            shared.entry(path).or_default().add(&item, group[0]);
        } else {
            group.iter().for_each(|&(at, item)| {
                kept.entry(item.path().to_owned())
                    .or_default()
                    .add(item, (at, item))
            });
        }
    }
    if shared.is_empty() {
        return Err(Error::usage(
            "these stacks have no entry in common",
            "Name stacks that are copies of each other.",
        ));
    }
    let Unifier {
        inputs, mut edits, ..
    } = unifier;
    let sections = shared.values().flat_map(|file| &file.sections);
    let mut read_variables: Vec<_> = sections
        .flat_map(|(_, section)| variables(section))
        .collect();
    // A file with no entries stays, since its comments would go nowhere.
    let items = copies.iter().flat_map(|it| &it.items);
    edits.extend(items.map(|item| (item.path().to_owned(), Edit::Remove)));
    for (path, file) in shared.into_iter().chain(kept) {
        edits.insert(path, Edit::Write(file.text(tree, copies)?.into()));
    }
    if let Some(first) = same_settings(tree, copies).filter(|_| extent == Extent::Everything) {
        read_variables.extend(
            load_yaml(tree, first, &mut Vec::new())
                .iter()
                .flatten()
                .flat_map(variables),
        );
        edits.insert(
            format!("{folder}/{SETTINGS_STEM}.yaml"),
            Edit::CopyOf(first.to_owned()),
        );
        edits.extend(
            copies
                .iter()
                .filter_map(|it| Some((it.settings.clone()?, Edit::Remove))),
        );
    }
    read_variables.retain(|name| !inputs.all.iter().any(|it| it.name == *name));
    read_variables.sort();
    read_variables.dedup();
    let manifest = manifest(name, &folder, &inputs, &read_variables);
    edits.insert(
        format!("{folder}/blueprint.yaml"),
        Edit::Write(manifest.into()),
    );
    let mut environments: BTreeMap<String, String> = BTreeMap::new();
    for (at, copy) in copies.iter().enumerate() {
        let listed = tree.list(&copy.environment_folder).unwrap_or_default();
        let file = listed
            .into_iter()
            .map(|it| it.name)
            .find(|it| yaml_stem(it) == Some(SETTINGS_STEM));
        let path = format!(
            "{}/{}",
            copy.environment_folder,
            file.as_deref().unwrap_or("common_vars.yaml")
        );
        let before = match environments.remove(&path) {
            Some(edited) => edited,
            None => file.map(|_| read(&path)).transpose()?.unwrap_or_default(),
        };
        let after = with_stack(&path, &before, usage(name, copy, at, &inputs));
        environments.insert(path, after);
    }
    edits.extend(
        environments
            .into_iter()
            .map(|(path, text)| (path, Edit::Write(text.into()))),
    );
    let names = inputs.all.into_iter().map(|it| it.name);
    Ok((edits, names.chain(read_variables).collect()))
}

fn variables(node: &Node) -> Vec<String> {
    let found = mentions(node, &mut Vec::new()).into_iter();
    found.map(|(name, _)| name.to_owned()).collect()
}

/// The first copy's settings file, if every copy has one with the same text.
fn same_settings<'a>(tree: &dyn Tree, copies: &'a [Copy]) -> Option<&'a str> {
    let texts = copies
        .iter()
        .map(|copy| tree.text(copy.settings.as_ref()?).ok());
    let texts: Vec<_> = texts.collect::<Option<_>>()?;
    copies[0]
        .settings
        .as_deref()
        .filter(|_| texts.iter().all(|it| *it == texts[0]))
}

/// Matches items by type and label. Labels that differ only by the environment's name, or the like, match too.
fn groups<'a>(copies: &'a [Copy]) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut known: BTreeMap<(&str, String), usize> = BTreeMap::new();
    for (at, copy) in copies.iter().enumerate() {
        for item in &copy.items {
            let label = item.label_text();
            let general = copy.builtins.iter().fold(label.clone(), |it, (_, value)| {
                replace_word(&it, value, "\0")
            });
            let keys = [label, general].map(|label| (item.heading.key(), label));
            let mut candidates = keys.iter().filter_map(|key| known.get(key).copied());
            let group =
                candidates.find(|&group| groups[group].iter().all(|(other, _)| *other != at));
            let group = group.unwrap_or_else(|| {
                groups.push(Group::new());
                groups.len() - 1
            });
            groups[group].push((at, item));
            keys.into_iter()
                .for_each(|key| _ = known.entry(key).or_insert(group));
        }
    }
    groups
}

impl Unifier<'_> {
    /// The blueprint's item for a group. `None` if each copy keeps its own.
    fn item(&mut self, group: &Group) -> Option<Item> {
        let (first, is_everywhere) = (group[0].1, group.len() == self.copies.len());
        let (heading, label) = (first.heading.key(), first.label_text());
        let is_entry = holds_entries(heading) && !matches!(first.form, Form::Whole);
        let takes_if = is_entry
            && group.iter().all(|(_, it)| {
                it.body.get("if").is_none() && !matches!(it.body.kind, Kind::Tagged(..))
            });
        if heading == "forget" || !(is_everywhere || (takes_if && group.len() > 1)) {
            return None;
        }
        let place = Place {
            heading,
            label: &label,
            field: "",
        };
        let bodies: Values = group.iter().map(|(at, it)| (*at, &it.body)).collect();
        let labels: Values = group
            .iter()
            .filter_map(|(at, it)| Some((*at, it.label()?)))
            .collect();
        let form = match &first.form {
            Form::Listed if group.iter().all(|(_, it)| matches!(it.form, Form::Listed)) => {
                Form::Listed
            }
            Form::Whole => Form::Whole,
            _ => Form::Keyed(self.value(
                &labels,
                Place {
                    field: "label",
                    ..place
                },
            )),
        };
        let mut body = if is_entry {
            self.fields(&bodies, place)
        } else {
            self.value(&bodies, place)
        };
        if let (false, Kind::Map(fields)) = (is_everywhere, &mut body.kind) {
            let answers = ["false", "true"].map(|text| Node {
                kind: Kind::Scalar {
                    text: text.to_owned(),
                    plain: true,
                },
                span: Span::file(""),
            });
            let has = |at: usize| {
                (
                    at,
                    &answers[usize::from(group.iter().any(|(other, _)| *other == at))],
                )
            };
            let field = format!("has {label}");
            let condition = self.input(
                &(0..self.copies.len()).map(has).collect(),
                Place {
                    field: &field,
                    ..place
                },
            );
            fields.insert(0, (text("if"), condition));
        }
        Some(Item {
            heading: first.heading.clone(),
            form,
            body,
        })
    }
}

/// `variables` are those that the copies read already. Each becomes an input, which takes the variable of its name.
fn manifest(name: &str, folder: &str, inputs: &Inputs, variables: &[String]) -> String {
    let found = inputs.all.iter().map(|input| {
        let default = input.default().map(|mut default| {
            default.move_to(folder);
            ("default", default)
        });
        let keys = [
            ("type", text(&input.written_type())),
            ("description", text(&input.description)),
        ];
        (input.name.as_str(), map(keys.into_iter().chain(default)))
    });
    let declared = map(found.chain(
        variables
            .iter()
            .map(|name| (name.as_str(), map([("type", text("any"))]))),
    ));
    let description = (
        "description",
        text(&format!("What the {name} stacks share.")),
    );
    let declared = (!declared.pairs().is_empty()).then_some(("inputs", declared));
    write_yaml(
        &map([description].into_iter().chain(declared)),
        &mut plain_comments(),
    )
}

/// A copy's key and value under `use`.
fn usage(blueprint: &str, copy: &Copy, at: usize, inputs: &Inputs) -> (Node, Node) {
    let given = inputs.all.iter().filter_map(|it| {
        Some((
            it.name.as_str(),
            it.given(at, it.default().as_ref())?.clone(),
        ))
    });
    let mut with = map(given);
    with.move_to(&copy.environment_folder);
    let blueprint = (blueprint != copy.name).then(|| ("blueprint", text(blueprint)));
    let with = (!with.pairs().is_empty()).then_some(("with", with));
    (text(copy.name), map(blueprint.into_iter().chain(with)))
}
