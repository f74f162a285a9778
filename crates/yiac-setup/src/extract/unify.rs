//! Finds one value that stands for each copy's, with variables where they differ.

use yiac_config::{Kind, Node, Span, Tag, Tree, in_scope, one_line, walk, yaml_stem};
use yiac_repo::{Edit, Edits};

use super::Extent;
use super::copy::Copy;
use super::inputs::{Inputs, is_text, meaning};

/// One value of each copy that has it, with the copy's place among them all.
pub(super) type Values<'n> = Vec<(usize, &'n Node)>;

pub(super) struct Unifier<'a> {
    pub tree: &'a dyn Tree,
    pub copies: &'a [Copy<'a>],
    /// The blueprint's folder.
    pub folder: &'a str,
    pub extent: Extent,
    pub inputs: Inputs,
    /// The files that move into the blueprint.
    pub edits: Edits,
}

/// Where a value stands, for its input's name and description.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub heading: &'a str,
    pub label: &'a str,
    pub field: &'a str,
}

pub(super) fn tagged(tag: Tag, inner: Node) -> Node {
    Node {
        span: inner.span.clone(),
        kind: Kind::Tagged(tag, Box::new(inner)),
    }
}

impl Unifier<'_> {
    /// An entry's fields. One that only some copies have is null in the others, which leaves it out.
    pub fn fields(&mut self, bodies: &Values, place: Place) -> Node {
        if bodies
            .iter()
            .any(|(_, it)| !matches!(it.kind, Kind::Map(_) | Kind::Null))
        {
            return self.value(bodies, place);
        }
        let mut fields: Vec<(Node, Node)> = Vec::new();
        for (key, _) in bodies.iter().flat_map(|(_, body)| body.pairs()) {
            if fields.iter().any(|(known, _)| known.key() == key.key()) {
                continue;
            }
            let null = Node {
                kind: Kind::Null,
                span: key.span.clone(),
            };
            let values = bodies
                .iter()
                .map(|(at, body)| (*at, body.get(key.key()).unwrap_or(&null)));
            let place = Place {
                field: key.key(),
                ..place
            };
            fields.push((key.clone(), self.value(&values.collect(), place)));
        }
        Node {
            kind: Kind::Map(fields),
            span: bodies[0].1.span.clone(),
        }
    }

    pub fn value(&mut self, values: &Values, place: Place) -> Node {
        let first = values[0].1;
        if let Some(moved) = self.moved_file(values) {
            return moved;
        }
        if let Some(parts) = self.part_by_part(values, place) {
            return Node {
                kind: parts,
                span: first.span.clone(),
            };
        }
        if values.iter().all(|(_, it)| meaning(it) == meaning(first)) {
            let mut same = first.clone();
            same.move_to(self.folder);
            return same;
        }
        self.template(values)
            .unwrap_or_else(|| self.input(values, place))
    }

    pub fn input(
        &mut self,
        values: &Values,
        Place {
            heading,
            label,
            field,
        }: Place,
    ) -> Node {
        let mut all = vec![None; self.copies.len()];
        values
            .iter()
            .for_each(|(at, value)| all[*at] = Some((*value).clone()));
        let description = match field {
            "" => format!("The value of {heading}.{label}."),
            _ if field.starts_with("has ") => format!("Whether the stack has {heading}.{label}."),
            _ => format!("The {field} of {heading}.{label}."),
        };
        let name = self.inputs.add(label, field, description, all);
        tagged(Tag::Var, Node::quoted(name, &values[0].1.span))
    }

    /// Unifies the parts of values that have the same outline. A list of scalars that differ is better as one input.
    fn part_by_part(&mut self, values: &Values, place: Place) -> Option<Kind> {
        match &values[0].1.kind {
            Kind::Map(pairs) => {
                let mut columns = Vec::new();
                for (key, _) in pairs {
                    let of_copy = |&(at, map): &(usize, _)| {
                        let same_size =
                            Some(Node::pairs(map)).filter(|it| it.len() == pairs.len())?;
                        let (_, value) = same_size
                            .iter()
                            .find(|(other, _)| one_line(other) == one_line(key))?;
                        Some((at, value))
                    };
                    columns.push((key, values.iter().map(of_copy).collect::<Option<Values>>()?));
                }
                let pair = |(key, column): (&Node, Values)| {
                    (
                        key.clone(),
                        self.value(
                            &column,
                            Place {
                                field: key.key(),
                                ..place
                            },
                        ),
                    )
                };
                (!pairs.is_empty()).then(|| Kind::Map(columns.into_iter().map(pair).collect()))
            }
            Kind::List(items) => {
                let is_alike = |(_, it): &(usize, &Node)| matches!(&it.kind, Kind::List(other) if other.len() == items.len());
                values.iter().all(is_alike).then_some(())?;
                let column = |index: usize| {
                    Values::from_iter(values.iter().map(|(at, it)| (*at, &it.items()[index])))
                };
                let columns: Vec<_> = (0..items.len()).map(column).collect();
                let needs_input = |column: &Values| {
                    column
                        .iter()
                        .any(|(_, it)| it.text().is_some() && meaning(it) != meaning(column[0].1))
                        && self.template(column).is_none()
                };
                let is_plain_list = items.iter().all(|it| it.text().is_some());
                (!is_plain_list || !columns.iter().any(needs_input)).then_some(())?;
                Some(Kind::List(
                    columns.iter().map(|it| self.value(it, place)).collect(),
                ))
            }
            Kind::Tagged(tag @ (Tag::Json | Tag::Yaml | Tag::Join | Tag::Fn), _) => {
                let inner = self.part_by_part(&inside(values, *tag)?, place)?;
                let span = values[0].1.span.clone();
                Some(Kind::Tagged(*tag, Box::new(Node { kind: inner, span })))
            }
            _ => None,
        }
    }

    /// A `!sub`, `!var` or `!ref` that gives each copy's text from its `yiac.*` variables.
    pub fn template(&self, values: &Values) -> Option<Node> {
        let span = &values[0].1.span;
        if let Some(references) = inside(values, Tag::Ref) {
            return Some(tagged(
                Tag::Ref,
                Node::quoted(self.pattern(&references)?, span),
            ));
        }
        values
            .iter()
            .all(|(_, it)| it.text().is_some() && is_text(it))
            .then_some(())?;
        let pattern = self.pattern(values)?;
        let name = pattern
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'));
        Some(match name.filter(|name| !name.contains('}')) {
            Some(name) => tagged(Tag::Var, Node::quoted(name, span)),
            None => tagged(Tag::Sub, Node::quoted(pattern, span)),
        })
    }

    /// Tries each set of the variables, smallest first, in the place of their values in each copy's text.
    fn pattern(&self, texts: &Values) -> Option<String> {
        let placeholder = |name: &str| format!("${{yiac.{name}}}");
        let gives_all = |pattern: &String| {
            texts.iter().all(|(at, text)| {
                let builtins = self.copies[*at].builtins.iter();
                let filled = builtins.fold(pattern.clone(), |it, (name, value)| {
                    it.replace(&placeholder(name), value)
                });
                filled == text.key().replace("${", "$${")
            })
        };
        texts.iter().find_map(|(at, text)| {
            let builtins = &self.copies[*at].builtins;
            let mut sets: Vec<usize> = (1..1 << builtins.len()).collect();
            sets.sort_by_key(|set| set.count_ones());
            let patterns = sets.into_iter().map(|set| {
                let chosen = builtins
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| set & (1 << bit) != 0);
                let escaped = text.key().replace("${", "$${");
                chosen.fold(escaped, |it, (_, (name, value))| {
                    replace_word(&it, value, &placeholder(name))
                })
            });
            patterns.into_iter().find(gives_all)
        })
    }

    /// Moves a file or a folder into the blueprint, if each copy has its own with the same name and content.
    fn moved_file(&mut self, values: &Values) -> Option<Node> {
        let first = values[0].1;
        let is_wanted = self.extent == Extent::Everything
            && values.iter().all(|(_, it)| one_line(it) == one_line(first));
        let mut contents = Vec::new();
        for (at, value) in values.iter().filter(|_| is_wanted) {
            let folder = &self.copies[*at].folder;
            let path = value
                .named_path()
                .filter(|path| in_scope(path, folder) && path != folder)?;
            let mut files = walk(self.tree, &path, &|_| false).ok()?;
            files.extend(files.is_empty().then_some(path));
            files.retain(|file| !self.tree.is_ignored(file));
            let content = |file: &String| {
                let below = file[folder.len() + 1..].to_owned();
                let is_resources = !below.contains('/') && yaml_stem(&below).is_some();
                (!is_resources).then_some(())?;
                Some((
                    below,
                    self.tree.read(file).ok()?,
                    self.tree.is_executable(file),
                ))
            };
            contents.push((
                folder,
                files.iter().map(content).collect::<Option<Vec<_>>>()?,
            ));
        }
        let (source, files) = contents
            .first()
            .filter(|(_, first)| contents.iter().all(|(_, it)| it == first))?;
        for (below, ..) in files {
            self.edits.insert(
                format!("{}/{below}", self.folder),
                Edit::CopyOf(format!("{source}/{below}")),
            );
            self.edits.extend(
                contents
                    .iter()
                    .map(|(folder, _)| (format!("{folder}/{below}"), Edit::Remove)),
            );
        }
        let mut moved = first.clone();
        // Its path now counts from the blueprint.
        moved.visit_mut(&mut |node| node.span = Span::file(&format!("{}/", self.folder)));
        Some(moved)
    }
}

/// What each value's tag holds, if all have this tag.
fn inside<'n>(values: &Values<'n>, wanted: Tag) -> Option<Values<'n>> {
    let inner = |&(at, value): &(usize, &'n Node)| match &value.kind {
        Kind::Tagged(tag, inner) if *tag == wanted => Some((at, &**inner)),
        _ => None,
    };
    values.iter().map(inner).collect()
}

/// Replaces `word` where it starts a word of `text`. It may go on, as a region does in a zone's name.
pub(super) fn replace_word(text: &str, word: &str, by: &str) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(word) {
        result += before;
        let is_inside = result.ends_with(char::is_alphanumeric)
            || after.chars().take(2).filter(|c| c.is_lowercase()).count() == 2;
        result += if is_inside { word } else { by };
        rest = after;
    }
    result + rest
}
