//! Finds the paths that a module's HCL mentions, so that those files are copied with it and count in its fingerprint.
//!
//! Each function takes code whose comments are blanked.

const OWN_FOLDER: &str = "path.module";

/// What follows each `${path.module}/`, to the end of its string.
pub fn below_own_folder(code: &str) -> impl Iterator<Item = &str> {
    code.split("${path.module}/")
        .skip(1)
        .filter_map(|rest| rest.split(['"', '\n']).next())
}

/// Whether `path.module` goes into a function or a local, from where any string may be joined to it.
pub fn hands_on_own_folder(code: &str) -> bool {
    code.lines().any(|line| {
        line.split(OWN_FOLDER)
            .skip(1)
            .any(|rest| !rest.starts_with("}/"))
    })
}

/// Each string that climbs out of a folder, from its first `../`. A module's `source` is followed elsewhere.
pub fn climbing(code: &str) -> impl Iterator<Item = &str> {
    let lines = code
        .lines()
        .filter(|line| line.split_whitespace().next() != Some("source"));
    lines
        .flat_map(|line| line.split('"'))
        .filter_map(|text| Some(&text[text.find("../")?..]))
}

/// Where the code climbs out of its folder in a way that leaves no path to read.
pub fn climbs_unseen(code: &str) -> Option<usize> {
    let is_joined = |line: &&str| line.contains(OWN_FOLDER) && line.contains("\"..\"");
    let line = code
        .lines()
        .find(|line| line.contains("dirname(path.module") || is_joined(line))?;
    code.find(line)
}

/// The part of a path that no placeholder changes: all of it, or the folder above the first placeholder.
pub fn fixed_part(path: &str) -> &str {
    let placeholder = ["${", "%"]
        .iter()
        .filter_map(|start| path.find(start))
        .min();
    placeholder.map_or(path, |at| {
        path[..at].rsplit_once('/').map_or("", |(folder, _)| folder)
    })
}

/// Where a function such as `file` or `templatefile` is given a path that starts with `path.cwd`.
pub fn reads_cwd(code: &str) -> Option<usize> {
    code.match_indices("path.cwd")
        .map(|(at, _)| at)
        .find(|&at| {
            let call = code[..at]
                .trim_end_matches(['{', '$', '"'])
                .trim_end()
                .strip_suffix('(')
                .unwrap_or_default();
            call.rsplit(|c: char| !c.is_ascii_alphanumeric())
                .next()
                .is_some_and(|name| name.contains("file"))
        })
}
