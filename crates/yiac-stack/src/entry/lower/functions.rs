//! Lowers `!fn`, which calls one of the engine's pure functions.

use std::ops::RangeInclusive;

use yiac_config::{Data, Kind, Node, Shape, Tag, conform, suggest};

use super::Lower;

const ANY: usize = usize::MAX;

/// The functions whose result follows from their arguments alone, by how many arguments they take.
const PURE: [(RangeInclusive<usize>, &str); 8] = [
    (
        1..=1,
        "abs alltrue anytrue base64decode base64encode base64gunzip base64gzip base64sha256 base64sha512 basename can \
         ceil chomp cidrnetmask compact csvdecode dirname distinct flatten floor jsondecode jsonencode keys length lower \
         md5 one reverse sensitive sha1 sha256 sha512 signum sort strrev sum title tobool tolist tomap tonumber toset \
         tostring transpose trimspace upper urldecode urlencode values yamldecode yamlencode",
    ),
    (
        2..=2,
        "chunklist cidrcontains cidrhost contains element endswith formatdate indent index log parseint pow regex \
         regexall rsadecrypt setsubtract split startswith strcontains textdecodebase64 textencodebase64 timeadd timecmp \
         trim trimprefix trimsuffix uuidv5 zipmap",
    ),
    (3..=3, "cidrsubnet matchkeys replace slice substr"),
    (1..=3, "range"),
    (2..=3, "lookup"),
    (0..=ANY, "merge"),
    (
        1..=ANY,
        "cidrsubnets coalesce coalescelist concat format formatlist max min setintersection setunion try",
    ),
    (2..=ANY, "join setproduct"),
];

/// The functions that read the file at their one argument. They are pure only of a file that the stack brings along.
const FILE_READERS: &str = "file filebase64 filebase64sha256 filebase64sha512 fileexists filemd5 filesha1 filesha256 filesha512";

/// The engine's other functions, each group with why it is refused and what to do.
const REFUSED: [(&str, &str, &str); 7] = [
    (
        "plantimestamp timestamp",
        "is impure: it gives another time in each plan",
        "write the time, or keep one in a `resource.time_static` entry",
    ),
    (
        "bcrypt uuid",
        "is impure: it gives another value in each plan",
        "keep the value in an entry, such as `resource.random_uuid`, or `resource.random_password` for its `bcrypt_hash`",
    ),
    (
        "abspath pathexpand",
        "is impure: it gives another path on each machine",
        "write `!path FILE`",
    ),
    (
        "fileset",
        "is impure: it lists whatever a folder holds on each machine",
        "write `!zip FOLDER`, or a `!path` for each file",
    ),
    (
        "templatefile templatestring",
        "is impure: its template may call any function",
        "fill the text in with `!sub`, `!join` or `format`",
    ),
    (
        "nonsensitive",
        "would show a secret in plans and outputs",
        "use the value as it is, which keeps it hidden",
    ),
    (
        "ephemeralasnull issensitive",
        "is impure: it depends on how the engine marks a value",
        "use the value as it is",
    ),
];

fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split_whitespace()
}

fn allowed() -> impl Iterator<Item = (&'static str, RangeInclusive<usize>)> {
    let groups = PURE.into_iter().chain([(1..=1, FILE_READERS)]);
    groups.flat_map(|(count, list)| names(list).map(move |name| (name, count.clone())))
}

fn describe(count: &RangeInclusive<usize>) -> String {
    match (*count.start(), *count.end()) {
        (1, 1) => "1 argument".into(),
        (1, ANY) => "at least 1 argument".into(),
        (least, ANY) => format!("at least {least} arguments"),
        (least, most) if least == most => format!("{least} arguments"),
        (least, most) => format!("{least} to {most} arguments"),
    }
}

impl Lower<'_> {
    pub(super) fn function(&mut self, call: &Node) -> Option<Data> {
        let [(written, arguments)] = call.pairs() else {
            return self.fail(
                &call.span,
                "`!fn` takes one function and its arguments",
                "write `!fn {NAME: [ARGUMENTS]}`, such as `!fn {upper: [text]}`",
            );
        };
        let name = written.key();
        let count = self.argument_count(written)?;
        let Kind::List(items) = &arguments.kind else {
            return self.fail(
                &written.span,
                format!("the arguments of `{name}` must be a list"),
                format!("put them in brackets, even if there is one: `!fn {{{name}: [ARGUMENT]}}`"),
            );
        };
        if !count.contains(&items.len()) {
            return self.fail(
                &written.span,
                format!("`{name}` takes {}, but has {}", describe(&count), items.len()),
                "the outer brackets hold the arguments, so an argument that is a list needs its own: `[[a, b]]`",
            );
        }
        let is_shipped = |it: &Node| matches!(it.kind, Kind::Tagged(Tag::Path | Tag::Zip, _));
        if names(FILE_READERS).any(|it| it == name) && !items.iter().all(is_shipped) {
            return self.fail(
                &items[0].span,
                format!("`{name}` reads only a file that `!path` or `!zip` names"),
                format!("write `!fn {{{name}: [!path FILE]}}`"),
            );
        }
        self.uses.marks_sensitive |= name == "sensitive";
        // These two read their argument as `!json` and `!yaml` do.
        let shape = match name {
            "jsonencode" | "yamlencode" => Shape::Document,
            _ => Shape::Json,
        };
        let was_in_function = std::mem::replace(&mut self.in_function, true);
        let lowered: Vec<_> = items
            .iter()
            .map(|item| conform(item, &shape, name, self).to_hcl())
            .collect();
        self.in_function = was_in_function;
        Some(Data::Code(format!("{name}({})", lowered.join(", "))))
    }

    /// How many arguments the function takes, if it may be called.
    fn argument_count(&mut self, written: &Node) -> Option<RangeInclusive<usize>> {
        let name = written.key();
        if let Some((_, count)) = allowed().find(|(it, _)| *it == name) {
            return Some(count);
        }
        let refusal = REFUSED
            .iter()
            .find(|(list, ..)| names(list).any(|it| it == name));
        match refusal {
            Some((_, why, help)) => self.fail(&written.span, format!("`{name}` {why}"), *help),
            None if name.contains("::") => self.fail(
                &written.span,
                format!("`{name}` is not one of the engine's own functions"),
                "call a provider's function in a module of your own",
            ),
            None => self.fail(
                &written.span,
                format!("there is no function `{name}`"),
                suggest(name, allowed().map(|(name, _)| name)),
            ),
        }
    }
}
