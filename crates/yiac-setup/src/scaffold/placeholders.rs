//! What `init` writes for a value that it does not know. Nobody can own a name with `<` in it, or an ID of zeros.

use yiac_config::{CONFIG_FILE, Tree, walk};
use yiac_repo::WORKFLOWS;

pub(super) const NO_NUMBER: &str = "000000000000";
pub(super) const NO_GUID: &str = "00000000-0000-0000-0000-000000000000";

const MEANINGS: [(&str, &str); 21] = [
    (
        "<workspace>",
        "the workspace that you use by hand; list several under `workspaces`",
    ),
    (
        "<value>",
        "the variable's value, which decides where the state is",
    ),
    ("<state-key>", "that environment's key in the backend"),
    ("<owner>", "the repository's owner on GitHub"),
    ("<repository>", "the repository's name"),
    (
        "<owner-id>",
        "from `gh api repos/OWNER/NAME --jq .owner.id`",
    ),
    ("<repository-id>", "from `gh api repos/OWNER/NAME --jq .id`"),
    (
        "<storage>",
        "a name for the state storage that nobody has taken",
    ),
    (
        "<staging-storage>",
        "a name for staging's state storage that nobody has taken",
    ),
    (
        "<prod-storage>",
        "a name for prod's state storage that nobody has taken",
    ),
    ("<project>", "the project's ID"),
    ("<staging-project>", "the ID of staging's own project"),
    ("<prod-project>", "the ID of prod's own project"),
    ("<project-number>", "the project's number"),
    ("<reviewer>", "the login of someone who approves applies"),
    (NO_NUMBER, "the ID that its line names"),
    (NO_GUID, "the ID that its line names"),
    ("000000000001", "the ID of staging's own account"),
    ("000000000002", "the ID of prod's own account"),
    (
        "00000000-0000-0000-0000-000000000001",
        "the ID of staging's own subscription",
    ),
    (
        "00000000-0000-0000-0000-000000000002",
        "the ID of prod's own subscription",
    ),
];

/// Each placeholder in a consumer, with what it stands for and where it is.
pub(crate) fn find(tree: &dyn Tree) -> Vec<String> {
    let below = ["blueprints", "environments", WORKFLOWS]
        .map(|dir| walk(tree, dir, &|_| false).unwrap_or_default())
        .concat();
    let paths = [CONFIG_FILE, "config.yml"]
        .into_iter()
        .chain(below.iter().map(String::as_str));
    let yaml = paths.filter(|path| path.ends_with(".yaml") || path.ends_with(".yml"));
    let files: Vec<_> = yaml
        .filter_map(|path| Some((path, tree.text(path).ok()?)))
        .collect();
    let describe = |(placeholder, meaning): (&str, &str)| {
        let holds = |line: &str| {
            let code = line.split('#').next().unwrap_or_default();
            let mut words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
            if placeholder.starts_with('<') {
                code.contains(placeholder)
            } else {
                words.any(|it| it == placeholder)
            }
        };
        let place = |(path, text): &(&str, String)| {
            let lines = text.lines().zip(1..).filter(|(line, _)| holds(line));
            let numbers: Vec<_> = lines
                .map(|(_, number): (_, usize)| number.to_string())
                .collect();
            (!numbers.is_empty()).then(|| format!("{path}:{}", numbers.join(",")))
        };
        let places: Vec<_> = files.iter().filter_map(place).collect();
        (!places.is_empty()).then(|| format!("`{placeholder}`, {meaning} ({})", places.join(" ")))
    };
    MEANINGS.into_iter().filter_map(describe).collect()
}
