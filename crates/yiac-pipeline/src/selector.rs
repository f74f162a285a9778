//! Which stacks a selector names.

use yiac_config::suggest;
use yiac_error::Error;

/// The places in `ids` that any selector matches. A selector is an ID, a prefix of whole parts, or a glob of either.
pub fn matching(selectors: &[String], ids: &[&str]) -> Result<Vec<usize>, Error> {
    let prefixes = |id: &'_ str| -> Vec<usize> {
        id.match_indices(['/', '@'])
            .map(|(at, _)| at)
            .chain([id.len()])
            .collect()
    };
    let mut chosen = std::collections::BTreeSet::new();
    for selector in selectors {
        let pattern = selector
            .trim_start_matches("./")
            .trim_start_matches("environments/")
            .trim_end_matches('/');
        let glob = globset::GlobBuilder::new(pattern)
            .literal_separator(true)
            .build();
        let glob = glob
            .map_err(|error| {
                Error::usage(error.to_string(), "Write a stack ID, a prefix or a glob.")
            })?
            .compile_matcher();
        let found: Vec<_> = (0..ids.len())
            .filter(|&at| {
                prefixes(ids[at])
                    .into_iter()
                    .any(|end| glob.is_match(&ids[at][..end]))
            })
            .collect();
        if found.is_empty() {
            let known = ids
                .iter()
                .flat_map(|id| prefixes(id).into_iter().map(|end| &id[..end]));
            return Err(Error::usage(
                format!("no stack matches `{selector}`"),
                suggest(pattern, known),
            ));
        }
        chosen.extend(found);
    }
    Ok(chosen.into_iter().collect())
}
