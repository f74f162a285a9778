//! Takes a stack's environment from the names in its path. A doubtful name never makes production anything less.

use std::collections::{BTreeMap, HashMap, HashSet};

/// The words for each environment.
const SYNONYMS: [&[&str]; 9] = [
    &["prod", "production", "prd"],
    &["dev", "development", "develop"],
    &["staging", "stage", "stg"],
    &["test", "tst"],
    &["preprod", "preproduction"],
    &["nonprod", "nonproduction"],
    &["qa"],
    &["uat"],
    &["sandbox"],
];

/// An environment, by its place in `SYNONYMS`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Environment(usize);

pub(super) const PRODUCTION: Environment = Environment(0);

/// Where a word stands in a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Position {
    Alone,
    First,
    Middle,
    Last,
}

/// A word for an environment, in the name of a folder or a file.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mention {
    pub environment: Environment,
    pub spelling: &'static str,
    pub position: Position,
}

/// The words of a name in lower case. `preProd`, `pre-prod` and `preprod` are all one word.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && c.is_uppercase()).then_some(' '));
        spaced.push(if c.is_alphabetic() {
            c.to_ascii_lowercase()
        } else {
            ' '
        });
    }
    let mut words: Vec<String> = Vec::new();
    for word in spaced.split_whitespace() {
        match words.last_mut() {
            Some(last) if matches!(&**last, "pre" | "non") && word.starts_with("prod") => {
                *last += word
            }
            _ => words.push(word.to_owned()),
        }
    }
    words
}

/// The environment that a name mentions: production if it does, or else the last one.
pub(super) fn mention(name: &str) -> Option<Mention> {
    let words = words(name);
    let mentions = words.iter().enumerate().filter_map(|(at, word)| {
        let environment = SYNONYMS.iter().position(|it| it.contains(&word.as_str()))?;
        Some(Mention {
            environment: Environment(environment),
            spelling: SYNONYMS[environment].iter().find(|it| *it == word)?,
            position: match (at == 0, at + 1 == words.len()) {
                (true, true) => Position::Alone,
                (true, false) => Position::First,
                (false, false) => Position::Middle,
                (false, true) => Position::Last,
            },
        })
    });
    mentions.max_by_key(|it| it.environment == PRODUCTION)
}

/// Names are alike if both end with an environment, or differ in nothing else.
type Likeness = (Position, Vec<String>);

fn likeness(name: &str, mention: Mention) -> Likeness {
    let mut others = words(name);
    others.retain(|word| mention.position != Position::Last && word != mention.spelling);
    (mention.position, others)
}

/// How a path names its environment.
#[derive(Clone, Copy)]
pub(super) struct Named {
    pub mention: Mention,
    /// Which part of the path does.
    pub part: usize,
    /// Whether the path also names a lesser environment, further out.
    pub overrules: bool,
}

pub(super) struct Environments<'a> {
    /// For each folder, the environments that like names in it mention.
    siblings: HashMap<(&'a str, Likeness), HashSet<Environment>>,
    spellings: BTreeMap<&'static str, usize>,
}

/// The offset of each part of a path.
fn starts(path: &str) -> impl Iterator<Item = usize> {
    [0].into_iter()
        .chain(path.match_indices('/').map(|(at, _)| at + 1))
}

/// Each part of a path that mentions an environment, with the path before it and what it is like.
fn mentions(path: &str) -> impl Iterator<Item = (usize, (&str, Likeness), Mention)> {
    let parts = path.split('/').zip(starts(path)).enumerate();
    parts.filter_map(|(part, (name, start))| {
        let mention = mention(name)?;
        Some((part, (&path[..start], likeness(name, mention)), mention))
    })
}

impl<'a> Environments<'a> {
    pub fn among(paths: impl Iterator<Item = &'a str>) -> Self {
        let (mut siblings, mut spellings) = (HashMap::<_, HashSet<_>>::new(), BTreeMap::new());
        for (_, kind, it) in paths.flat_map(mentions) {
            siblings.entry(kind).or_default().insert(it.environment);
            *spellings.entry(it.spelling).or_default() += 1;
        }
        Self {
            siblings,
            spellings,
        }
    }

    /// Production if any folder of the path says so, or else what the outermost says.
    ///
    /// A word in a longer name, as in `dev-portal`, counts only beside a folder such as `prod-portal`.
    pub fn of(&self, path: &'a str) -> Option<Named> {
        let counts = |(_, kind, it): &(usize, (&'a str, Likeness), Mention)| {
            let siblings = self.siblings.get(kind);
            it.position == Position::Alone
                || it.environment == PRODUCTION
                || siblings.is_some_and(|it| it.len() > 1)
        };
        let all: Vec<_> = mentions(path).filter(counts).collect();
        let production = all.iter().position(|(.., it)| it.environment == PRODUCTION);
        let (part, kind, mention) = all.get(production.unwrap_or(0))?.clone();
        let has_counterpart = self.siblings.get(&kind).is_some_and(|it| it.len() > 1);
        if production.is_none() && !has_counterpart && self.lies_in_unknown_environment(path, part)
        {
            return None;
        }
        let overrules = production.is_some_and(|at| at > 0);
        Some(Named {
            mention,
            part,
            overrules,
        })
    }

    /// Whether a folder above that `part` of the path stands beside environments, as `live` may beside `staging`.
    fn lies_in_unknown_environment(&self, path: &'a str, part: usize) -> bool {
        let mut parents = starts(path).take(part).map(|start| &path[..start]);
        parents.any(|it| {
            self.siblings
                .contains_key(&(it, (Position::Alone, Vec::new())))
        })
    }

    /// The spelling that the repository uses most.
    pub fn name(&self, environment: Environment) -> &'static str {
        let spellings = SYNONYMS[environment.0].iter().rev();
        let most_used = spellings.max_by_key(|it| self.spellings.get(*it));
        most_used.copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_production_unless_it_clearly_says_otherwise() {
        let cases = [
            ("env/production/load-test", "prod"),
            ("env/staging/test", "staging"),
            ("env/live/test", ""),
            ("load-test/prod", "prod"),
            ("tools/dev-portal", ""),
            ("apps/a-test-viewer", ""),
            ("apps/b-prod-viewer", "prod"),
            ("tools/prod-keys", "prod"),
            ("tools/product", ""),
            ("apps/shop-dev", "dev"),
            ("apps/shop-pre-prod", "preprod"),
            ("apps/dev-portal-prod01", "prod"),
            ("non-prod/qa/db", "nonprod"),
            ("ProdEu/test", "prod"),
        ];
        let environments = Environments::among(cases.iter().map(|(path, _)| *path));
        for (path, expected) in cases {
            let name = environments
                .of(path)
                .map(|it| environments.name(it.mention.environment));
            assert_eq!(name.unwrap_or_default(), expected, "{path}");
        }
    }
}
